//! Playing a Windows export under Wine.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::export::Export;
use crate::paths;
use crate::process::{self, Log, PATIENCE};

pub fn require() -> Result<()> {
    let advice = "On Debian, install wine, wine64 and g++-mingw-w64-x86-64-posix";
    process::require("wine", advice)?;
    process::require("x86_64-w64-mingw32-g++", advice)
}

pub fn play(export: &Export, args: &[&str], on_line: impl FnMut(&str)) -> Result<Log> {
    add_random_numbers(export.folder.path())?;
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", paths::cache().join("wine"));
    wine.env("WINEDEBUG", "-all");
    // Wine would otherwise offer to download .NET and a browser, and add entries to the user's menus.
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    wine.arg(&export.main_file).arg("--headless").args(args);
    // An engine that is built without optimisation takes minutes over the longest tests.
    process::capture(&mut wine, PATIENCE * 5, on_line)
}

/// Rust's standard library needs a DLL that Windows 10 has and Wine 8 lacks.
fn add_random_numbers(folder: &Path) -> Result<()> {
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.arg(paths::root().join("tests/scratch/bcryptprimitives.c"));
    process::run(
        gcc.args(["-shared", "-o"])
            .arg(folder.join("bcryptprimitives.dll")),
    )
}
