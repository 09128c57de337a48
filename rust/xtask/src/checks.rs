//! `cargo xtask test`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Platform, Profile};
use crate::api::Api;
use crate::ports::{self, Port};
use crate::process::{self, PATIENCE};
use crate::project::Project;
use crate::python::GDTOOLKIT;
use crate::tally::Tally;
use crate::{
    editor_tests, engine_tests, example, godot, help, layers, network, package_tests, paths, soak,
};

/// The names that pick other checks than those in `tests/cases/`.
const SUITES: &[&str] = &[
    "rendered",
    "multiplayer",
    "api",
    "manual",
    "package",
    "editor",
    "soak",
    "shipped",
    "example",
    "layers",
];

/// The one set-up in which the engine tests also run on the shipped library.
const SHIPPED_SETUP: &str = "jolt-interpolated";

/// With a `name` or a `setup`, only those engine tests run.
pub fn run(name: Option<&str>, setup: Option<&str>, only: Option<&str>) -> Result<()> {
    let setups = engine_tests::setups(setup)?;
    let port = name.and_then(Port::named);
    ensure!(
        only.is_none() || port.is_some() || name == Some("platforms"),
        "--only goes with `test windows`, `test web` or `test platforms`"
    );
    if name == Some("platforms") {
        return report(&check_platforms(only)?);
    }
    let godot = godot::find()?;
    if let Some(port) = port {
        return report(&ports::run(port, &godot, setup, only.unwrap_or(""))?);
    }
    addon::build(Profile::Debug)?;
    let tests = Project::open(&godot, paths::TESTS)?;

    let mut tally = Tally::default();
    let everything = name.is_none() && setup.is_none();
    if everything || name == Some("layers") {
        tally.check("the crate's folders import only downwards", layers::check());
    }
    if everything {
        check_rust(&mut tally)?;
        check_scripts(&mut tally)?;
        check_demo(&godot, &mut tally)?;
        tally.check(
            "static types in tests/bench/",
            check_types(&tests, "res://bench"),
        );
        // The runner's own faulty tests have no types at all.
        let untyped = check_types(&tests, "res://runner/faults").err();
        let caught = untyped.filter(|error| error.to_string().contains("has no static"));
        tally.check(
            "the type check catches a missing type",
            caught.map(drop).context("it did not"),
        );
        engine_tests::check_runner(&tests, &mut tally);
    }
    if everything || name == Some("rendered") {
        tally.add(engine_tests::run_rendered(&tests)?);
    }
    if everything || name == Some("multiplayer") {
        let notes = network::run(&tests);
        for note in notes.iter().flatten().filter(|_| name.is_some()) {
            println!("  {note}");
        }
        tally.check(network::NAME, notes.map(drop));
    }
    if everything || name == Some("api") {
        let api = Api::of(&tests)?;
        tally.check("the public API is as listed", api.check());
        tally.check(
            "every class and member has F1 help",
            help::check(&godot, &api),
        );
    }
    if everything || name == Some("manual") {
        tally.check("the manual's samples compile", check_samples(&tests));
    }
    if everything || name == Some("package") {
        package_tests::run(&godot, &mut tally);
    }
    if everything || name == Some("editor") {
        tally.add(editor_tests::run(&godot, name.is_some())?);
    }
    if everything || name == Some("soak") {
        tally.check("a short soak finds no fault", soak::run_short(&tests));
    }
    if (everything || name == Some("shipped"))
        && let Err(error) = check_shipped(&godot, setup, &mut tally)
    {
        tally.check("the shipped library builds and loads", Err(error));
    }
    if everything || name == Some("example") {
        example::run(&godot, name.is_some(), &mut tally);
    }
    if !name.is_some_and(|name| SUITES.contains(&name)) {
        let name = name.filter(|&name| name != "engine");
        tally.add(engine_tests::run(&tests, &setups, name)?);
    }
    report(&tally)
}

fn report(tally: &Tally) -> Result<()> {
    for (name, reason) in &tally.failures {
        println!("\nFAILED {name}\n{reason}");
    }
    println!("\n{tally}");
    if !tally.failures.is_empty() {
        std::process::exit(1);
    }
    Ok(())
}

fn check_platforms(only: Option<&str>) -> Result<Tally> {
    let platforms = match only {
        Some(name) => vec![Platform::named(name)?],
        None => Platform::RELEASED.into(),
    };
    let mut tally = Tally::default();
    for platform in platforms {
        let name = format!("the library compiles for {}", platform.name);
        tally.check(&name, addon::check(platform));
    }
    Ok(tally)
}

/// A debug build catches a use of a freed node by checks that the shipped library may not have.
fn check_shipped(godot: &Path, setup: Option<&str>, tally: &mut Tally) -> Result<()> {
    let project = Project::shipped(godot)?;
    tally.check(
        "a short soak of the shipped library finds no fault",
        soak::run_short(&project),
    );
    let setups = [setup.unwrap_or(SHIPPED_SETUP).to_owned()];
    tally.add(engine_tests::run(&project, &setups, None)?);
    Ok(())
}

fn check_rust(tally: &mut Tally) -> Result<()> {
    let cargo = |args: &str| process::run(process::cargo().args(args.split(' ')));
    tally.check("rustfmt", cargo("fmt --all --check"));
    tally.check(
        "clippy",
        cargo("clippy --locked --workspace --all-targets --all-features -- -D warnings"),
    );

    let mut tests = process::cargo();
    tests.args("test --locked --workspace --exclude boresight --no-fail-fast".split(' '));
    let log = process::capture(&mut tests, PATIENCE * 5, |line| println!("{line}"))?;
    let results = |ending: &'static str| {
        let names = log
            .lines
            .iter()
            .filter_map(|line| line.strip_prefix("test "));
        names.filter_map(move |line| line.strip_suffix(ending))
    };
    tally.passed += results(" ... ok").count();
    for name in results(" ... FAILED") {
        tally.fail(name, "See cargo's output above.".into());
    }
    if let Some(failure) = log
        .failure
        .clone()
        .filter(|_| results(" ... FAILED").count() == 0)
    {
        tally.fail("cargo test", failure);
    }
    Ok(())
}

fn check_scripts(tally: &mut Tally) -> Result<()> {
    let mut scripts = scripts_in(paths::ADDON)?;
    scripts.extend(scripts_in(paths::DEMO)?);
    scripts.extend(scripts_in(paths::TESTS)?);
    let mut format = GDTOOLKIT.tool("gdformat")?;
    tally.check(
        "gdformat",
        process::run(format.arg("--check").args(&scripts)),
    );
    tally.check(
        "gdlint",
        process::run(GDTOOLKIT.tool("gdlint")?.args(&scripts)),
    );
    Ok(())
}

fn scripts_in(folder: &str) -> Result<Vec<PathBuf>> {
    let mut files = paths::files_under(&paths::root().join(folder), &["addons"])?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "gd"));
    Ok(files)
}

fn check_demo(godot: &Path, tally: &mut Tally) -> Result<()> {
    let demo = Project::open(godot, paths::DEMO)?;
    tally.check("static types in the demo", check_types(&demo, "res://"));
    let play = process::capture(&mut demo.headless(60), PATIENCE, |line| println!("{line}"))?;
    tally.check("the demo plays itself", play.clean());
    Ok(())
}

/// Compiles each script under `folder`.
fn check_types(project: &Project, folder: &str) -> Result<()> {
    compile_strictly(project, "runner/check_types.gd", &[folder])
}

fn check_samples(tests: &Project) -> Result<()> {
    let mut pages = paths::files_under(&paths::root().join("docs"), &["images"])?;
    pages.push(paths::root().join("README.md"));
    compile_strictly(tests, "manual/samples.gd", &pages)
}

/// Runs `checker`, a script in `tests/`, with a missing or unsafe type as an error.
fn compile_strictly(project: &Project, checker: &str, args: &[impl AsRef<OsStr>]) -> Result<()> {
    let mut command = project.headless(60);
    command.env("GODOT_EDITOR_CUSTOM_FEATURES", "strict");
    let checker = paths::root().join(paths::TESTS).join(checker);
    command.arg("--script").arg(checker).arg("--").args(args);
    let log = process::capture(&mut command, PATIENCE, |_| {})?;
    log.clean()?;
    let finished = log
        .lines
        .iter()
        .any(|line| line.ends_with("scripts checked") && !line.starts_with("0 "));
    ensure!(
        finished,
        "the checker did not finish, or found nothing:\n{}",
        log.lines.join("\n")
    );
    Ok(())
}
