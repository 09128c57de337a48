//! The official release of Godot.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use crate::process;

const VERSION: &str = "4.6.3-stable";
const CHECKSUMS: &str = "SHA512-SUMS.txt";

/// The release's tag. `$BORESIGHT_GODOT_VERSION` names another, such as `4.5-stable`.
pub fn version() -> String {
    chosen_version().unwrap_or(VERSION.into())
}

pub fn chosen_version() -> Option<String> {
    (std::env::var("BORESIGHT_GODOT_VERSION").ok()).filter(|version| !version.is_empty())
}

/// The folder that holds the release's files. `$BORESIGHT_GODOT_URL` names a mirror of it.
pub fn base_url() -> String {
    std::env::var("BORESIGHT_GODOT_URL").unwrap_or_else(|_| {
        format!(
            "https://github.com/godotengine/godot/releases/download/{}",
            version()
        )
    })
}

pub struct Release {
    archive: String,
    /// The path in the archive of the editor, or of the template that is wanted.
    pub program: String,
}

impl Release {
    pub fn for_this_platform() -> Result<Self> {
        let name = |platform: &str| format!("Godot_v{}_{platform}", version());
        let (archive, program) = match (OS, ARCH) {
            ("linux", "x86_64") => (name("linux.x86_64"), name("linux.x86_64")),
            ("linux", "aarch64") => (name("linux.arm64"), name("linux.arm64")),
            ("windows", "x86_64") => (name("win64.exe"), name("win64_console.exe")),
            ("windows", "aarch64") => {
                (name("windows_arm64.exe"), name("windows_arm64_console.exe"))
            }
            ("macos", _) => (
                name("macos.universal"),
                "Godot.app/Contents/MacOS/Godot".into(),
            ),
            _ => bail!("there is none for {OS} on {ARCH}"),
        };
        Ok(Self {
            archive: archive + ".zip",
            program,
        })
    }

    /// Every platform's templates come in one archive.
    pub fn export_templates(wanted: &str) -> Self {
        Self {
            archive: format!("Godot_v{}_export_templates.tpz", version()),
            program: format!("templates/{wanted}"),
        }
    }

    /// Downloads, checks and unpacks it as `home`, which appears whole or not at all. Returns the
    /// program's path.
    pub fn fetch(&self, base_url: &str, home: &Path) -> Result<PathBuf> {
        let cache = home.parent().context("the cache has no parent folder")?;
        fs::create_dir_all(cache)?;
        let work = tempfile::tempdir_in(cache)?;
        eprintln!("Downloading {}", self.archive);

        let checksums = fs::read_to_string(download(base_url, CHECKSUMS, work.path())?)?;
        let published = (checksums.lines().filter_map(|line| line.split_once(' ')))
            .find_map(|(sum, name)| (name.trim_matches([' ', '*']) == self.archive).then_some(sum))
            .with_context(|| format!("{CHECKSUMS} does not list {}", self.archive))?;
        let archive = download(base_url, &self.archive, work.path())?;
        let actual = format!("{:x}", Sha512::digest(fs::read(&archive)?));
        ensure!(
            actual.eq_ignore_ascii_case(published),
            "{} does not match its published SHA-512",
            self.archive
        );

        let unpacked = work.path().join("unpacked");
        zip::ZipArchive::new(File::open(archive)?)?.extract(&unpacked)?;
        if home.exists() {
            fs::remove_dir_all(home)?;
        }
        fs::rename(unpacked, home)?;
        Ok(home.join(&self.program))
    }
}

/// With curl, which every platform ships, and which knows the user's proxies and certificates.
/// It gives up within seconds on a host that does not answer, or on a transfer that stalls.
fn download(base_url: &str, name: &str, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(name);
    let mut curl = Command::new("curl");
    curl.args([
        "--fail",
        "--location",
        "--progress-bar",
        "--connect-timeout",
        "5",
    ]);
    curl.args(["--speed-limit", "1000", "--speed-time", "10", "--output"]);
    process::run(curl.arg(&path).arg(format!("{base_url}/{name}")))
        .with_context(|| format!("could not download {name}"))?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    use super::*;

    const PROGRAM: &[u8] = b"not quite an engine";

    #[derive(Clone, Copy, PartialEq)]
    enum Fault {
        None,
        WrongChecksum,
        CutConnection,
    }

    fn archive() -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let executable = zip::write::SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file("godot", executable).unwrap();
        zip.write_all(PROGRAM).unwrap();
        zip.finish().unwrap().into_inner()
    }

    /// Answers the two requests of one fetch, on loopback.
    fn serve(fault: Fault) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let archive = archive();
        let summed = if fault == Fault::WrongChecksum {
            PROGRAM
        } else {
            &archive
        };
        let sums = format!("00  other.zip\n{:x}  godot.zip\n", Sha512::digest(summed));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().take(2).map(Result::unwrap) {
                let head = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
                let wants_sums = head[0].contains(CHECKSUMS);
                let body = if wants_sums {
                    sums.as_bytes()
                } else {
                    &archive
                };
                let length = body.len();
                let cut = fault == Fault::CutConnection && !wants_sums;
                write!(
                    stream,
                    "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n"
                )
                .unwrap();
                stream
                    .write_all(&body[..if cut { length / 2 } else { length }])
                    .unwrap();
            }
        });
        url
    }

    fn fetch(url: &str, cache: &Path) -> Result<PathBuf> {
        let release = Release {
            archive: "godot.zip".into(),
            program: "godot".into(),
        };
        release.fetch(url, &cache.join("home"))
    }

    fn assert_refused(url: &str, reason: &str) {
        let cache = tempfile::tempdir().unwrap();
        let error = fetch(url, cache.path()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert_eq!(
            cache.path().read_dir().unwrap().count(),
            0,
            "files are left"
        );
    }

    #[test]
    fn a_good_file_is_unpacked() {
        let cache = tempfile::tempdir().unwrap();
        let program = fetch(&serve(Fault::None), cache.path()).unwrap();
        assert_eq!(fs::read(&program).unwrap(), PROGRAM);
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_ne!(program.metadata().unwrap().permissions().mode() & 0o100, 0);
        }
    }

    #[test]
    fn a_wrong_checksum_leaves_nothing() {
        assert_refused(&serve(Fault::WrongChecksum), "SHA-512");
    }

    #[test]
    fn a_cut_connection_leaves_nothing() {
        assert_refused(&serve(Fault::CutConnection), "could not download godot.zip");
    }
}
