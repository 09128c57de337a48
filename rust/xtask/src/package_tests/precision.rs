//! What a game does on an engine that Boresight can't work in.

use anyhow::{Result, ensure};

use crate::process::{self, PATIENCE, is_error};
use crate::project::Project;

/// The feature tag stands in for an engine that is built with `precision=double`.
pub fn check(project: &Project) -> Result<()> {
    let mut editor = project.command();
    editor.env("GODOT_EDITOR_CUSTOM_FEATURES", "double");
    editor.args(["--headless", "--quit-after", "10", "--script"]);
    let script = project.folder.join("idle.gd");
    std::fs::write(&script, "extends SceneTree\n")?;
    let log = process::capture(editor.arg(script), PATIENCE, |_| {})?;
    let errors: Vec<_> = log.lines.iter().filter(|line| is_error(line)).collect();
    ensure!(
        log.failure.is_none() && matches!(errors[..], [only] if only.contains("precision=double")),
        "{:?}\n{}",
        log.failure,
        log.lines.join("\n")
    );
    Ok(())
}
