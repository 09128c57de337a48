//! Exporting a game with the release template, and playing what comes out.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::game;
use crate::process::{self, PATIENCE};
use crate::project::Project;
use crate::tally::Tally;
use crate::{godot, paths};

/// With no template this is skipped, except in CI.
pub fn check(title: &str, project: &Project, tally: &mut Tally) {
    let name = format!("package/the_exported_{title}_aims_true_and_obeys_the_flags");
    match find_template(&project.godot) {
        Err(reason) if !std::env::var("CI").is_ok_and(|ci| ci == "true") => {
            println!("skip   {name}: {reason}");
            tally.skipped += 1;
        }
        template => tally.check(
            &name,
            template.and_then(|path| export_and_play(project, &path)),
        ),
    }
}

/// Debian's, beside the editor, or the official one where the editor installs it.
fn find_template(editor: &Path) -> Result<PathBuf> {
    ensure!(
        (OS, ARCH) == ("linux", "x86_64"),
        "the preset is for Linux on x86-64"
    );
    let debian = editor.with_file_name("godot-template-release");
    if debian.is_file() {
        return Ok(debian);
    }
    let data = paths::variable("XDG_DATA_HOME")
        .or_else(|| Some(paths::variable("HOME")?.join(".local/share")))
        .context("there is no home folder")?;
    let official = (data.join("godot/export_templates"))
        .join(godot::release_name(editor)?)
        .join("linux_release.x86_64");
    ensure!(
        official.is_file(),
        "there is no export template at {}",
        official.display()
    );
    Ok(official)
}

fn export_and_play(project: &Project, template: &Path) -> Result<()> {
    const FILE: &str = "export_presets.cfg";
    let presets = fs::read_to_string(paths::root().join(paths::DEMO).join(FILE))?;
    let custom = format!("custom_template/release={template:?}");
    let presets = presets.replace("custom_template/release=\"\"", &custom);
    fs::write(project.folder.join(FILE), presets)?;

    let output = tempfile::tempdir()?;
    let program = output.path().join("game.x86_64");
    let mut export = project.command();
    export
        .args(["--headless", "--export-release", "Linux"])
        .arg(&program);
    process::capture(&mut export, PATIENCE, |_| {})?.clean()?;

    game::check_aim(Command::new(&program))?;
    game::check_off(Command::new(&program))?;
    game::check_debug(Command::new(&program))
}
