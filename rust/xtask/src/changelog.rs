//! Users are told of each change to what their scenes open with.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::paths;

pub const FILE: &str = "CHANGELOG.md";
const TABLE: &str = "tests/stored/changes.cfg";

pub fn check() -> Result<()> {
    let read = |name| fs::read_to_string(paths::root().join(name));
    check_table(&read(TABLE)?, &read(FILE)?)
}

fn check_table(table: &str, changelog: &str) -> Result<()> {
    for heading in table.lines().filter_map(|line| line.strip_prefix('[')) {
        let (member, release) = (heading.trim_end().trim_end_matches(']'))
            .split_once(" after ")
            .with_context(|| format!("{TABLE} has [{heading}, with no release"))?;
        let (since, _) = (changelog.split_once(&format!("## {release}")))
            .with_context(|| format!("{FILE} has no release {release}"))?;
        ensure!(
            since.contains(&format!("`{member}`")),
            "{TABLE} has `{member}`, which {FILE} does not name after {release}"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_named_under_a_later_release() {
        let changelog = "## Unreleased\n`AimRay.max_range`\n## 0.2.0\n`AimRay.source`\n## 0.1.0\n";
        for (heading, is_named) in [
            ("[AimRay.max_range after 0.2.0]", true),
            ("[AimRay.source after 0.1.0]", true),
            ("[AimRay.source after 0.2.0]", false),
            ("[AimRay.max after 0.2.0]", false),
            ("[AimRay.max_range after 0.9.0]", false),
            ("[AimRay.max_range]", false),
        ] {
            let result = check_table(heading, changelog);
            assert_eq!(result.is_ok(), is_named, "{heading}");
        }
    }
}
