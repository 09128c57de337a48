//! `cargo xtask package`: the zip, laid out for the Asset Library.

use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::addon::Bundle;
use crate::files::{self, Files};
use crate::paths;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Builds for this platform, and returns the path of the zip in `folder`.
pub fn build(folder: &Path) -> Result<PathBuf> {
    write(&Bundle::build()?, folder)
}

/// Makes one zip with the libraries of several, which were built from this commit.
pub fn join(zips: &[PathBuf], folder: &Path) -> Result<PathBuf> {
    let mut libraries = Files::new();
    for zip in zips {
        let found =
            libraries_in(zip).with_context(|| format!("could not join {}", zip.display()))?;
        for (name, content) in found {
            ensure!(!libraries.contains_key(&name), "two zips have {name}");
            libraries.insert(name, content);
        }
    }
    write(&Bundle::around(libraries)?, folder)
}

fn libraries_in(zip: &Path) -> Result<Files> {
    let mut archive = ZipArchive::new(File::open(zip)?)?;
    let mut libraries = Files::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        if let Some(name) = entry.name().strip_prefix(&format!("{}/bin/", paths::ADDON)) {
            let content = libraries.entry(format!("bin/{name}")).or_default();
            entry.read_to_end(content)?;
        }
    }
    ensure!(
        !libraries.is_empty(),
        "it has none of Boresight's libraries"
    );
    Ok(libraries)
}

/// A zip for one platform has that platform in its name.
fn write(bundle: &Bundle, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(match bundle.platforms[..] {
        [only] => format!("boresight-{VERSION}-{}.zip", only.name),
        _ => format!("boresight-{VERSION}.zip"),
    });
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in &bundle.files {
        let options = SimpleFileOptions::default().unix_permissions(0o644);
        zip.start_file(format!("{}/{name}", paths::ADDON), options)?;
        zip.write_all(content)?;
    }
    files::write(&path, zip.finish()?.get_ref())?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addon::{Library, Platform};

    /// Each library holds its own path.
    fn libraries_of(platform: Platform) -> Files {
        let paths = Library::BOTH.map(|library| platform.path_of(library));
        paths.map(|path| (path.clone(), path.into_bytes())).into()
    }

    fn zip_of(platform: Platform, folder: &Path) -> PathBuf {
        write(&Bundle::around(libraries_of(platform)).unwrap(), folder).unwrap()
    }

    #[test]
    fn a_joined_zip_has_every_platform_that_went_in() {
        let folder = tempfile::tempdir().unwrap();
        let platforms = [0, 2, 4].map(|index| Platform::ALL[index]);
        let zips = platforms.map(|platform| zip_of(platform, folder.path()));
        let joined = join(&zips, folder.path()).unwrap();
        assert!(joined.ends_with(format!("boresight-{VERSION}.zip")));
        let expected: Files = platforms.into_iter().flat_map(libraries_of).collect();
        assert_eq!(libraries_in(&joined).unwrap(), expected);
    }

    #[test]
    fn two_builds_for_one_platform_are_not_joined() {
        let folder = tempfile::tempdir().unwrap();
        let zip = zip_of(Platform::ALL[0], folder.path());
        let error = join(&[zip.clone(), zip], folder.path()).unwrap_err();
        assert!(error.to_string().contains("two zips"), "{error}");
    }
}
