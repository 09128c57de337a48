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

/// What a build with `deprecated=no` lacks of Godot 4.5's API, and the godot crate asks for.
/// `script_instance_create` is left out, since renaming it would rename a longer name too.
const DEPRECATED: [(&str, &[&str]); 3] = [
    ("methods", &["add_custom_monitor", "is_class"]),
    ("array_methods", &["bsearch"]),
    (
        "functions",
        &[
            "array_ref",
            "callable_custom_create",
            "classdb_construct_object",
            "classdb_register_extension_class",
            "classdb_register_extension_class2",
            "classdb_register_extension_class3",
            "classdb_register_extension_class4",
            "get_godot_version",
            "mem_alloc",
            "mem_free",
            "mem_realloc",
            "script_instance_create2",
        ],
    ),
];

/// `game` has the witness in it, and `empty` has only the addon.
pub fn check(game: &Project, empty: &Project, tally: &mut Tally) {
    let mut double = empty.command();
    double.env("GODOT_EDITOR_CUSTOM_FEATURES", "double");
    tally.check(
        "package/double_precision_gets_one_message",
        check_one_error(double, "precision=double"),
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
                check_one_error(engine, "built without RayCast3D")
            }),
        );
        for (kind, names) in DEPRECATED {
            tally.check(
                &format!("package/an_engine_without_deprecated_{kind}_aims_true"),
                without(names, game, game::check_aim),
            );
        }
        tally.check(
            "package/a_missing_function_gets_one_message",
            without(&["classdb_construct_object2"], empty, |engine| {
                check_one_error(engine, "lacks classdb_construct_object2")
            }),
        );
        // The library calls this for each of its monitors as the engine quits.
        tally.check(
            "package/a_missing_method_gets_one_message",
            without(&["has_custom_monitor"], empty, |engine| {
                check_one_error(engine, "Performance.has_custom_monitor")
            }),
        );
    }
}

/// Runs `check` on `project`, with an engine that knows none of these classes, methods and functions.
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
fn check_one_error(mut engine: Command, cause: &str) -> Result<()> {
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
