//! Building the addon, and laying it in a Godot project.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{paths, process};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    /// A release build of the editor's library, which also stands in for the game's.
    Optimised,
    /// Release builds of both. The game's leaves out the F1 help.
    Shipping,
}

pub fn build(profile: Profile) -> Result<()> {
    let bin = paths::root().join(paths::ADDON).join("bin");
    let library = |variant: &str| bin.join(format!("{DLL_PREFIX}boresight{variant}{DLL_SUFFIX}"));
    let mut built = compile(profile, &[])?;
    copy(&built, &library(".editor"))?;
    if profile == Profile::Shipping {
        built = compile(profile, &["--no-default-features"])?;
    }
    copy(&built, &library(""))
}

/// Copies the addon into `project`, as a user would.
pub fn install(project: &Path) -> Result<()> {
    let source = paths::root().join(paths::ADDON);
    for file in paths::files_under(&source, &[])? {
        copy(
            &file,
            &project.join(paths::ADDON).join(file.strip_prefix(&source)?),
        )?;
    }
    Ok(())
}

fn compile(profile: Profile, flags: &[&str]) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Optimised | Profile::Shipping => ("release", "release"),
    };
    let mut cargo = process::cargo();
    cargo.args([
        "build",
        "--locked",
        "--package",
        "boresight",
        "--profile",
        name,
    ]);
    process::run(cargo.args(flags))?;
    Ok((paths::target().join(folder)).join(format!("{DLL_PREFIX}boresight{DLL_SUFFIX}")))
}

/// Leaves an equal file alone, and replaces another as a whole: writing into a library would
/// crash an editor that has it loaded.
fn copy(from: &Path, to: &Path) -> Result<()> {
    let content = fs::read(from).with_context(|| format!("could not read {}", from.display()))?;
    if fs::read(to).is_ok_and(|old| old == content) {
        return Ok(());
    }
    let draft = to.with_extension("draft");
    (fs::create_dir_all(to.parent().unwrap_or(to)))
        .and_then(|()| fs::write(&draft, content))
        .and_then(|()| fs::rename(&draft, to))
        .with_context(|| format!("could not write {}", to.display()))
}
