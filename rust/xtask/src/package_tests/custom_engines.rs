//! What the library does on custom builds of the engine.
//!
//! Such a build takes half an hour. So a copy of the engine's program in which some classes and
//! methods have other names stands in for a slimmed one, and a feature tag for `precision=double`.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use super::game;
use crate::process::{self, PATIENCE, is_error};
use crate::project::Project;
use crate::tally::Tally;
use crate::{files, paths};

/// `game` has the witness in it, and `empty` has only the addon.
pub fn check(game: &Project, empty: &Project, tally: &mut Tally) {
    let mut double = empty.command();
    double.env("GODOT_EDITOR_CUSTOM_FEATURES", "double");
    tally.check(
        "package/double_precision_gets_one_message",
        check_refused(double, "precision=double"),
    );
    // Elsewhere, the program is signed or is only a launcher.
    if cfg!(target_os = "linux") {
        tally.check(
            "package/a_slimmed_engine_aims_true",
            without(&["XRController3D", "set_use_xr"], game, game::check_aim),
        );
        tally.check(
            "package/a_missing_class_gets_one_message",
            without(&["RayCast3D"], empty, |engine| {
                check_refused(engine, "built without RayCast3D")
            }),
        );
    }
}

/// Runs `check` on `project`, with an engine that knows none of these classes and methods.
fn without(names: &[&str], project: &Project, check: fn(Command) -> Result<()>) -> Result<()> {
    let work = tempfile::tempdir()?;
    let engine = work.path().join("godot");
    fs::copy(&project.godot, &engine)?;
    let mut program = files::read(&engine)?;
    for name in names {
        let string = format!("{name}\0");
        let places: Vec<_> = memchr::memmem::find_iter(&program, &string).collect();
        ensure!(!places.is_empty(), "the engine's program lacks {name}");
        for place in places {
            program[place] = b'Q';
        }
    }
    fs::write(&engine, program)?;
    let mut command = Command::new(engine);
    command.arg("--path").arg(&project.folder);
    check(command)
}

/// The engine must start and quit, with one error that has `cause` in it.
fn check_refused(mut engine: Command, cause: &str) -> Result<()> {
    engine.args(["--headless", "--quit-after", "10", "--script"]);
    engine.arg(paths::root().join("tests/scratch/idle.gd"));
    let log = process::capture(&mut engine, PATIENCE, |_| {})?;
    let errors: Vec<_> = log.lines.iter().filter(|line| is_error(line)).collect();
    ensure!(
        log.failure.is_none() && matches!(errors[..], [only] if only.contains(cause)),
        "{:?}\n{}",
        log.failure,
        log.lines.join("\n")
    );
    Ok(())
}
