//! Playing a Windows export under Wine.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::export::Export;
use crate::paths;
use crate::process::{self, Log, PATIENCE};
use crate::python::ZIGBUILD;

pub fn require() -> Result<()> {
    process::require("wine", "On Debian, install wine and wine64")
}

pub fn play(export: &Export, args: &[&str], on_line: impl FnMut(&str)) -> Result<Log> {
    add_random_numbers(export.folder.path())?;
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", paths::cache().join("wine"));
    wine.env("WINEDEBUG", "-all");
    // Wine would otherwise offer to download .NET and a browser, and add entries to the user's menus.
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    wine.env("BORESIGHT_RIGS", format!("Z:{}", paths::rigs().display()));
    wine.arg(&export.main_file).arg("--headless").args(args);
    // An engine that is built without optimisation takes minutes over the longest tests.
    process::capture(&mut wine, PATIENCE * 5, on_line)
}

/// Rust's standard library needs a DLL that Windows 10 has and Wine 8 lacks.
fn add_random_numbers(folder: &Path) -> Result<()> {
    let mut zig = ZIGBUILD.tool("python")?;
    zig.args("-m ziglang cc -target x86_64-windows-gnu -shared -O2".split(' '));
    zig.arg("tests/scratch/bcryptprimitives.c").arg("-o");
    process::run(zig.arg(folder.join("bcryptprimitives.dll")))
}
