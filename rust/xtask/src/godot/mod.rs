//! Finding Godot, or fetching it.

mod debian;
mod official;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::{paths, process};
use official::Release;

/// The demo's scenes are saved by this version, whose clips an older one can't read. The addon
/// itself needs only 4.5.
const OLDEST: (u32, u32) = (4, 6);

/// The editor: `$GODOT`, one on the PATH, one in the cache, the official release, or Debian's.
pub fn find() -> Result<PathBuf> {
    if let Some(godot) = paths::variable("GODOT") {
        check(&godot).context("$GODOT is set, but is of no use. Mend it or unset it")?;
        return Ok(godot);
    }
    let release = Release::for_this_platform();
    let official_home = paths::cache().join(format!("godot-{}", official::VERSION));
    let debian_home = paths::cache().join("godot-debian");

    let on_path = ["godot", "godot4", "Godot"].map(PathBuf::from);
    let cached = release
        .iter()
        .map(|release| official_home.join(&release.program));
    let mut known = on_path
        .into_iter()
        .chain(cached)
        .chain([debian::program(&debian_home)]);
    if let Some(godot) = known.find(|godot| check(godot).is_ok()) {
        return Ok(godot);
    }

    let working = |godot: PathBuf| check(&godot).map(|()| godot);
    let official = release.and_then(|release| release.fetch(&official::base_url(), &official_home));
    let official_error = match official.and_then(working) {
        Ok(godot) => return Ok(godot),
        Err(error) => error,
    };
    eprintln!("The official release is not to be had. Trying Debian's packages.");
    match debian::fetch(&debian_home).and_then(working) {
        Ok(godot) => Ok(godot),
        Err(debian_error) => bail!(
            "Godot was not found, and could not be fetched.\n  \
             The official release: {official_error:#}\n  \
             Debian's packages: {debian_error:#}\n\
             Install Godot {}.{} or later from https://godotengine.org/download. Then put it on \
             the PATH as `godot`, or set GODOT to the program's path.",
            OLDEST.0,
            OLDEST.1
        ),
    }
}

/// Such as `4.6.3.stable`, which names the folder of its export templates.
pub fn release_name(godot: &Path) -> Result<String> {
    let version = version(godot)?;
    let parts: Vec<_> = version.split('.').collect();
    let status = parts.iter().position(|part| part.parse::<u32>().is_err());
    Ok(parts[..=status.context("Godot's version has no status")?].join("."))
}

fn version(godot: &Path) -> Result<String> {
    let output = process::output(Command::new(godot).args(["--headless", "--version"]))?;
    Ok(output.lines().last().unwrap_or_default().to_owned())
}

fn check(godot: &Path) -> Result<()> {
    let version = version(godot)?;
    ensure!(
        is_supported(&version),
        "{} gives its version as \"{version}\", and {}.{} or later is needed",
        godot.display(),
        OLDEST.0,
        OLDEST.1
    );
    Ok(())
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version.split('.').map_while(|part| part.parse().ok());
    numbers.next().zip(numbers.next()) >= Some(OLDEST)
}

#[cfg(test)]
mod tests {
    use super::is_supported;

    #[test]
    fn only_recent_versions_are_taken() {
        for version in [
            "4.6.stable.official.89cea1439",
            "4.6.3.stable.debian",
            "4.10.dev1",
        ] {
            assert!(is_supported(version), "{version}");
        }
        for version in ["4.5.1.stable.official", "3.6.stable", "", "usage: godot"] {
            assert!(!is_supported(version), "{version}");
        }
    }
}
