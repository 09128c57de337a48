//! gdformat and gdlint, in a virtual environment of their own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{paths, process};

const VERSION: &str = "4.5.0";

/// The command for `gdformat` or `gdlint`, which are installed on first use.
pub fn tool(name: &str) -> Result<Command> {
    let mut command = Command::new(install()?.join(name));
    command.current_dir(paths::root());
    Ok(command)
}

/// Returns the folder with the tools.
fn install() -> Result<PathBuf> {
    let home = paths::cache().join(format!("gdtoolkit-{VERSION}"));
    let bin = home.join(if cfg!(windows) { "Scripts" } else { "bin" });
    if process::output(Command::new(bin.join("gdlint")).arg("--version")).is_ok() {
        return Ok(bin);
    }
    eprintln!("Installing gdtoolkit {VERSION} in {}", home.display());
    let python = ["python3", "python", "py"]
        .into_iter()
        .find(|python| process::output(Command::new(python).arg("--version")).is_ok())
        .context("gdtoolkit needs Python 3. Install it, and put it on the PATH")?;
    fs::create_dir_all(&home)?;
    process::run(
        Command::new(python)
            .args(["-m", "venv", "--clear"])
            .arg(&home),
    )
    .context("could not make a virtual environment. On Debian and Ubuntu, install python3-venv")?;
    let package = format!("gdtoolkit=={VERSION}");
    process::run(Command::new(bin.join("python")).args(["-m", "pip", "install", &package]))?;
    Ok(bin)
}
