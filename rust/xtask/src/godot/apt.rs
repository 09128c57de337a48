//! Debian's apt, with lists and a cache of its own, as if nothing were installed. It needs no root.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub struct Apt {
    work: PathBuf,
}

impl Apt {
    /// Fetches the lists of `suites` from this machine's own mirror. `kind` is `deb` or `deb-src`.
    pub fn new(work: &Path, kind: &str, suites: &[&str]) -> Result<Self> {
        ensure!(Path::new(KEYRING).exists(), "this is not Debian");
        let mut targets = Command::new("apt-get");
        targets.args([
            "indextargets",
            "--no-release-info",
            "--format",
            "$(REPO_URI)",
        ]);
        let targets = process::output(&mut targets)?;
        let mirror = (targets.lines().find(|uri| uri.ends_with("/debian/")))
            .context("there is no Debian mirror among apt's sources")?;

        for folder in ["lists/partial", "archives/partial", "none"] {
            fs::create_dir_all(work.join(folder))?;
        }
        fs::write(work.join("status"), "")?;
        let source = |suite| format!("{kind} [signed-by={KEYRING}] {mirror} {suite} main\n");
        let sources: String = suites.iter().map(source).collect();
        fs::write(work.join("sources.list"), sources)?;
        let apt = Self {
            work: work.to_owned(),
        };
        process::run(apt.command().arg("update"))?;
        Ok(apt)
    }

    pub fn command(&self) -> Command {
        let mut apt = Command::new("apt-get");
        for (option, path) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "none"),
            ("Dir::Etc::PreferencesParts", "none"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", ""),
            ("Dir::Cache::Archives", "archives"),
        ] {
            let path = self.work.join(path);
            apt.arg("-o").arg(format!("{option}={}", path.display()));
        }
        // As root, apt would fetch as another user, who can't write to the cache.
        apt.args(["-o", "APT::Sandbox::User=root"]);
        apt.args(["-o", "Debug::NoLocking=true", "-o", "Acquire::Retries=3"]);
        apt.stdout(std::io::stderr());
        apt
    }
}
