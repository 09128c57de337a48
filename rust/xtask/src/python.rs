//! Tools from PyPI, each in a virtual environment of its own in the cache.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{paths, process};

/// gdformat and gdlint.
pub const GDTOOLKIT: Environment = Environment(&["gdtoolkit==4.5.0"]);
/// Builds an engine from source.
pub const SCONS: Environment = Environment(&["scons==4.9.1"]);
/// Links for other platforms, and for an older C library than the one installed.
pub const ZIGBUILD: Environment = Environment(&["cargo-zigbuild==0.24.1", "ziglang==0.17.1"]);

/// The packages to install. The first names the folder.
pub struct Environment(&'static [&'static str]);

impl Environment {
    /// The command for one of its programs, at the top of the checkout. Installs it on first use.
    pub fn tool(&self, name: &str) -> Result<Command> {
        if process::output(Command::new(self.program(name)).arg("--version")).is_err() {
            self.install()?;
        }
        let mut command = Command::new(self.program(name));
        command.current_dir(paths::root());
        Ok(command)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        let bin = if cfg!(windows) { "Scripts" } else { "bin" };
        self.home().join(bin).join(name)
    }

    fn home(&self) -> PathBuf {
        paths::cache().join(self.0[0].replace("==", "-"))
    }

    fn install(&self) -> Result<()> {
        let (home, names) = (self.home(), self.0.join(" "));
        eprintln!("Installing {names} in {}", home.display());
        let python = ["python3", "python", "py"]
            .into_iter()
            .find(|python| process::output(Command::new(python).arg("--version")).is_ok())
            .with_context(|| {
                format!("{names} needs Python 3. Install it, and put it on the PATH")
            })?;
        fs::create_dir_all(&home)?;
        let mut venv = Command::new(python);
        process::run(venv.args(["-m", "venv", "--clear"]).arg(&home)).context(
            "could not make a virtual environment. On Debian and Ubuntu, install python3-venv",
        )?;
        let mut pip = Command::new(self.program("python"));
        process::run(pip.args(["-m", "pip", "install"]).args(self.0))
    }
}
