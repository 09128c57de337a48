//! The F1 help, as the editor shows it.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::api::Api;
use crate::process::{self, Log, PATIENCE};
use crate::project::Project;
use crate::{addon, files, paths};

/// Fails when a public class or member has no help.
pub fn check(godot: &Path, api: &Api) -> Result<()> {
    let project = Project::scratch(godot)?;
    addon::install(&project.folder)?;
    let log = read(&project, &api.classes())?;
    let mut faults = Vec::new();
    for class in api.classes() {
        let page = Page::of(class, &log);
        faults.extend(
            page.undescribed()
                .map(|heading| format!("{class}: {heading}")),
        );
        let (shown, members) = (page.member_count(), api.member_count(class));
        if shown != members {
            faults.push(format!(
                "{class}: the page has {shown} of {members} members"
            ));
        }
    }
    ensure!(
        faults.is_empty(),
        "these have no help:\n  {}",
        faults.join("\n  ")
    );
    Ok(())
}

/// Opens `project` in the editor, which imports it, and reads the help of `classes` there. Fails
/// on any error or warning, and unless the editor closes well.
pub fn read(project: &Project, classes: &[&str]) -> Result<Log> {
    let reader = files::read_all(&paths::root().join("tests/scratch/help_reader"), &[])?;
    let folder = project.folder.join("help_reader");
    files::write_all(&reader, &folder)?;
    let mut editor = project.command();
    editor.args(["--headless", "--language", "en", "--editor"]);
    editor
        .args(["res://help_reader/help_reader.tscn", "--"])
        .args(classes);
    let log = process::capture(&mut editor, PATIENCE, |_| {})?;
    fs::remove_dir_all(folder)?;
    log.clean()?;
    Ok(log)
}

/// The lines of a class's page. A member's heading has a bullet, and its text follows, indented.
pub struct Page(Vec<String>);

impl Page {
    pub fn of(class: &str, log: &Log) -> Self {
        Self(
            log.after(&format!("help {class} "))
                .map(String::from)
                .collect(),
        )
    }

    /// The class's own text follows the line that names its bases.
    pub fn undescribed(&self) -> impl Iterator<Item = &str> {
        let is_text = |line: &String| {
            line.starts_with('\t') && !is_member(line) && !line.contains("no description for this")
        };
        (self.0.iter().enumerate())
            .filter(|(_, line)| is_member(line) || line.starts_with("Inherits:"))
            .filter(move |(index, _)| !self.0.get(index + 1).is_some_and(is_text))
            .map(|(_, heading)| heading.trim())
    }

    pub fn member_count(&self) -> usize {
        self.0.iter().filter(|line| is_member(line)).count()
    }
}

fn is_member(line: &str) -> bool {
    line.trim_start().starts_with('●')
}
