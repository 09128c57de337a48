//! Getting Boresight by git URL.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, paths, process};

/// A repository with one commit: what `git add --all` would take from the checkout.
pub struct Repository {
    work: PathBuf,
    url: String,
}

impl Repository {
    pub fn of_checkout(work: &Path) -> Result<Self> {
        // Cargo keeps a copy of every URL that it has fetched, so this one is the same in each run.
        let folder = paths::target().join("snapshot.git");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        process::output(git().args(["init", "--bare"]).arg(&folder))?;
        for step in [
            "add --all",
            "commit --no-verify --no-gpg-sign --message Snapshot",
        ] {
            let mut git = git();
            git.current_dir(paths::root()).arg("--git-dir").arg(&folder);
            git.args([
                "--work-tree",
                ".",
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test",
            ]);
            process::output(git.args(step.split(' ')))?;
        }
        let path = folder.to_string_lossy().replace('\\', "/");
        Ok(Self {
            work: work.to_owned(),
            url: format!("file:///{}", path.trim_start_matches('/')),
        })
    }

    /// Runs `cargo xtask install` in a fresh clone.
    pub fn install_into(&self, project: &Path) -> Result<()> {
        let clone = self.work.join("clone");
        process::output(git().args(["clone", &self.url]).arg(&clone))?;
        // With the checkout's times and build folder, cargo compiles only the libraries' own crate
        // again. A file that git lacks still fails the build.
        for file in paths::files_under(&clone, &[])? {
            let original = paths::root().join(file.strip_prefix(&clone)?);
            let modified = original.metadata()?.modified()?;
            File::options()
                .write(true)
                .open(file)?
                .set_modified(modified)?;
        }
        let mut cargo = process::cargo();
        cargo
            .current_dir(clone)
            .env("CARGO_TARGET_DIR", paths::target());
        process::run(cargo.args(["xtask", "install"]).arg(project))
    }

    /// Runs `tests/scratch/core_user.rs` as a project that depends on the core by git URL.
    pub fn use_core(&self) -> Result<()> {
        let project = self.work.join("core-user");
        let main = files::read(&paths::root().join("tests/scratch/core_user.rs"))?;
        files::write(&project.join("src/main.rs"), &main)?;
        let manifest = format!(
            "[package]\nname = \"core-user\"\nedition = \"2024\"\n\n\
             [dependencies]\nboresight-core = {{ git = \"{}\" }}\n",
            self.url
        );
        fs::write(project.join("Cargo.toml"), manifest)?;
        // The same versions as the checkout's, so that no release of a dependency breaks the test.
        fs::copy(paths::root().join("Cargo.lock"), project.join("Cargo.lock"))?;
        let mut cargo = process::cargo();
        cargo
            .current_dir(project)
            .env("CARGO_TARGET_DIR", paths::target());
        // As in the checkout, whose builds of the dependencies then serve.
        cargo.args(["--config", "profile.dev.package.\"*\".debug=false"]);
        process::output(cargo.arg("run")).map(drop)
    }
}

fn git() -> Command {
    let mut git = Command::new("git");
    // A hook that runs the tests has these set for the checkout's own repository.
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    git
}
