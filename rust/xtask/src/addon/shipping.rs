//! The libraries that users get, which must run on other machines than the one that built them.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::glibc;
use super::platform::{Library, Platform, System};
use crate::files::{self, Files};
use crate::python::ZIGBUILD;
use crate::{paths, process};

/// Both libraries, by their paths in the addon.
pub fn compile(platform: Platform) -> Result<Files> {
    (Library::BOTH.into_iter())
        .map(|library| Ok((platform.path_of(library), compile_one(platform, library)?)))
        .collect()
}

pub fn compile_one(platform: Platform, library: Library) -> Result<Vec<u8>> {
    let slices = (platform.targets.iter())
        .map(|target| compile_for(platform, target, library))
        .collect::<Result<Vec<_>>>()?;
    let content = match platform.system {
        System::MacOs => join_slices(&slices)?,
        System::Linux | System::Windows => files::read(&slices[0])?,
    };
    if platform.system == System::Linux {
        glibc::check(&content)?;
    }
    Ok(content)
}

/// Both libraries share their builds of most crates, and one path: the next build overwrites it.
fn compile_for(platform: Platform, target: &str, library: Library) -> Result<PathBuf> {
    let folder = paths::target().join("shipping");
    let mut cargo = builder(platform.system, target)?;
    cargo.args(["--locked", "--release", "--package", "boresight"]);
    cargo.args(["--config", "profile.release.strip=\"symbols\""]);
    process::run(cargo.args(library.flags()).arg("--target-dir").arg(&folder))?;
    Ok((folder.join(target).join("release")).join(platform.built_file()))
}

fn builder(system: System, target: &str) -> Result<Command> {
    if system == System::Linux {
        let mut cargo = ZIGBUILD.tool("cargo-zigbuild")?;
        cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", ZIGBUILD.program("python"));
        let target = format!("{target}.2.{}", glibc::NEWEST_MINOR);
        cargo.args(["zigbuild", "--target", &target]);
        return Ok(cargo);
    }
    let mut cargo = process::cargo();
    cargo.args(["build", "--target", target]);
    if system == System::Windows {
        // Godot does not need the Visual C++ runtime, so players may not have it.
        let flags = format!("target.{target}.rustflags=[\"-Ctarget-feature=+crt-static\"]");
        cargo.args(["--config", &flags]);
    }
    Ok(cargo)
}

/// A universal macOS library. It is signed ad hoc, as Apple silicon loads no unsigned code.
fn join_slices(slices: &[PathBuf]) -> Result<Vec<u8>> {
    let work = tempfile::tempdir()?;
    let universal = work.path().join("libboresight.dylib");
    let mut lipo = Command::new("lipo");
    process::run(
        lipo.arg("-create")
            .args(slices)
            .arg("-output")
            .arg(&universal),
    )?;
    let mut codesign = Command::new("codesign");
    process::run(codesign.args(["--force", "--sign", "-"]).arg(&universal))?;
    files::read(&universal)
}
