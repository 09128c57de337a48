//! A Godot project with the addon in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{addon, paths, process};

pub struct Project {
    godot: PathBuf,
    pub folder: PathBuf,
}

impl Project {
    /// Lays the built addon in `folder` of the checkout, and imports the project.
    pub fn open(godot: &Path, folder: &str) -> Result<Self> {
        let project = Self {
            godot: godot.to_owned(),
            folder: paths::root().join(folder),
        };
        addon::install(&project.folder)?;
        // An import that discovers an extension by itself may crash on exit.
        let data = project.folder.join(".godot");
        fs::create_dir_all(&data)?;
        let extension = format!("res://{}/boresight.gdextension\n", paths::ADDON);
        fs::write(data.join("extension_list.cfg"), extension)?;

        eprintln!("Importing {folder}/");
        let mut import = project.command();
        process::capture(
            import.args(["--headless", "--import"]),
            process::PATIENCE,
            |_| {},
        )?
        .clean()
        .with_context(|| format!("could not import {folder}/"))?;
        Ok(project)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.godot);
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Runs with no window, and with exact time: `fps` frames make one second.
    pub fn headless(&self, fps: u32) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--no-header", "--fixed-fps", &fps.to_string()]);
        command
    }
}
