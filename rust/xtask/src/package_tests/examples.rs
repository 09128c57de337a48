//! Playing the scenes in the addon's `examples/`, in a project that has nothing but the zip.

use std::fs;

use anyhow::{Result, ensure};

use crate::paths;
use crate::process::{self, PATIENCE};
use crate::project::Project;
use crate::tally::Tally;

/// `tests/scratch/examples.gd` finds each node's example, and measures what it shows.
pub fn check(project: &Project, tally: &mut Tally) {
    tally.check("package/each_node_has_an_example_that_works", play(project));
}

fn play(project: &Project) -> Result<()> {
    project.announce_extension()?;
    project.import("the examples")?;
    fs::copy(
        paths::root().join("tests/scratch/strict.cfg"),
        project.folder.join("override.cfg"),
    )?;
    let mut game = project.headless(60);
    game.args(["--quit-after", "20000", "--script"]);
    game.arg(paths::root().join("tests/scratch/examples.gd"));
    let log = process::capture(&mut game, PATIENCE, |line| println!("       {line}"))?;
    log.clean()?;
    ensure!(
        log.lines.iter().any(|line| line == "done"),
        "it did not finish"
    );
    Ok(())
}
