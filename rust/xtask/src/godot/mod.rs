//! Finding Godot, or fetching it.

pub mod apt;
pub mod debian;
pub mod official;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::{paths, process};
use official::Release;

/// The oldest version that the addon and the engine tests run in.
const OLDEST: (u32, u32) = (4, 5);
/// The demo's scenes are saved by this version. An older one can't read their clips, and a newer one
/// saves them in another form.
const DEMOS: (u32, u32) = (4, 6);

/// The editor: `$GODOT`, the release that `$BORESIGHT_GODOT_VERSION` names, or else the demo's
/// version: on the PATH, in the cache, the official release, or Debian's.
pub fn find() -> Result<PathBuf> {
    if let Some(godot) = paths::variable("GODOT") {
        check(&godot).context("$GODOT is set, but is of no use. Mend it or unset it")?;
        return Ok(godot);
    }
    let release = Release::for_this_platform();
    let official_home = paths::cache().join(format!("godot-{}", official::version()));
    let debian_home = paths::cache().join("godot-debian");

    if official::chosen_version().is_some() {
        let release = release?;
        let mut godot = official_home.join(&release.program);
        if !godot.is_file() {
            godot = release.fetch(&official::base_url(), &official_home)?;
        }
        return check(&godot).map(|()| godot);
    }

    let on_path = ["godot", "godot4", "Godot"].map(PathBuf::from);
    let cached = release
        .iter()
        .map(|release| official_home.join(&release.program));
    let mut known = on_path
        .into_iter()
        .chain(cached)
        .chain([debian::program(&debian_home)]);
    if let Some(godot) = known.find(|godot| is_the_demos(godot)) {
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
             Install Godot {}.{} from https://godotengine.org/download. Then put it on \
             the PATH as `godot`, or set GODOT to the program's path.",
            DEMOS.0,
            DEMOS.1
        ),
    }
}

/// Whether this is the version that saved the demo's scenes.
pub fn is_the_demos(godot: &Path) -> bool {
    version(godot).is_ok_and(|version| minor_release(&version) == Some(DEMOS))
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
        minor_release(&version) >= Some(OLDEST),
        "{} gives its version as \"{version}\", and {}.{} or later is needed",
        godot.display(),
        OLDEST.0,
        OLDEST.1
    );
    Ok(())
}

fn minor_release(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.').map_while(|part| part.parse().ok());
    numbers.next().zip(numbers.next())
}

#[cfg(test)]
mod tests {
    use super::minor_release;

    #[test]
    fn a_version_is_read_as_numbers() {
        for (version, expected) in [
            ("4.6.stable.official.89cea1439", Some((4, 6))),
            ("4.6.3.stable.debian", Some((4, 6))),
            ("4.10.dev1", Some((4, 10))),
            ("", None),
            ("usage: godot", None),
        ] {
            assert_eq!(minor_release(version), expected, "{version}");
        }
    }
}
