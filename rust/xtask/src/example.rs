//! `cargo xtask test example`: the node of the manual's "Adding a node" is short, and works.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::project::Project;
use crate::tally::Tally;
use crate::{addon, engine_tests, paths};

const SOURCE: &str = "rust/godot/examples/range_finder.rs";
const PAGE: &str = "docs/adding-a-node.md";
/// The example has fewer lines than this.
const TOO_LONG: usize = 100;
const SETUPS: [&str; 2] = ["jolt", "godot-threaded-interpolated"];

pub fn run(godot: &Path, show_notes: bool, tally: &mut Tally) {
    tally.check("the manual shows the example node", check_page());
    match test_in_engine(godot, show_notes) {
        Ok(results) => tally.add(results),
        Err(error) => tally.check("the example node builds", Err(error)),
    }
}

fn check_page() -> Result<()> {
    let read = |name: &str| {
        fs::read_to_string(paths::root().join(name))
            .with_context(|| format!("could not read {name}"))
    };
    check_listing(&read(SOURCE)?, &read(PAGE)?)
}

fn check_listing(source: &str, page: &str) -> Result<()> {
    let count = source.lines().count();
    ensure!(
        (1..TOO_LONG).contains(&count),
        "{SOURCE} has {count} lines, and must have under {TOO_LONG}"
    );
    ensure!(
        page.contains(source),
        "{PAGE} does not have {SOURCE} as it is now. Paste the file over the old listing"
    );
    Ok(())
}

/// The library that has the example goes only into a scratch project.
fn test_in_engine(godot: &Path, show_notes: bool) -> Result<Tally> {
    let project = Project::copy_of_tests(godot, addon::with_example()?)?;
    let setups = SETUPS.map(String::from);
    engine_tests::run_in(&project, "res://example", &setups, show_notes.then_some(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_that_is_stale_or_too_long_is_refused() {
        let page = |source: &str| format!("# Adding a node\n```rust\n{source}```\n");
        let longest = "// A line.\n".repeat(TOO_LONG - 1);
        assert!(check_listing(&longest, &page(&longest)).is_ok());
        assert!(check_listing("struct New;\n", &page("struct Old;\n")).is_err());
        let too_long = longest + "// One more.\n";
        assert!(check_listing(&too_long, &page(&too_long)).is_err());
    }
}
