//! `cargo xtask pictures`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::addon::{self, Profile};
use crate::files::Files;
use crate::process::{self, PATIENCE};
use crate::project::Project;
use crate::workbench::Workbench;
use crate::{godot, paths};

/// Which pictures to render.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Subject {
    Demo,
    Editor,
    /// The mannequin of `$BORESIGHT_RIGS`, beside its animator's poses
    Poses,
}

/// Renders the manual's pictures into `docs/images/`, and whole screenshots of the editor into
/// `target/screenshots/`.
pub fn render(only: Option<Subject>) -> Result<()> {
    addon::build(Profile::Debug)?;
    let images = paths::root().join("docs/images");
    if only == Some(Subject::Poses) {
        let command = Project::open(&godot::find()?, paths::TESTS)?.windowed(30);
        let mut command = command.context("there is no display, and no xvfb-run")?;
        command.args(["--script", "res://pictures/aim_poses.gd", "--"]);
        return run(command.arg(images.join("aim_poses.png")).arg("side"));
    }
    let bench = Workbench::new(&godot::find()?, Files::new())?;
    let window = || {
        let command = bench.project.windowed(30);
        command.context("there is no display, and no xvfb-run")
    };
    if only != Some(Subject::Editor) {
        run(window()?.args(["--", "--pictures"]).arg(&images))?;
    }
    if only != Some(Subject::Demo) {
        let screenshots = paths::target().join("screenshots");
        fs::create_dir_all(&screenshots)?;
        let mut command = window()?;
        command.arg("--single-window");
        let folders = [&*images.to_string_lossy(), &*screenshots.to_string_lossy()];
        run(&mut bench.editor(command, "pictures.gd", &folders))?;
    }
    Ok(())
}

fn run(command: &mut Command) -> Result<()> {
    let show_saved = |line: &str| {
        if line.ends_with(".png") {
            println!("{line}");
        }
    };
    // Without a graphics card, one picture can take minutes.
    process::capture(command, PATIENCE * 5, show_saved)?.clean()
}
