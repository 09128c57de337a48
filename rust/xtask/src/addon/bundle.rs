//! The addon as users get it.

use anyhow::{Context, Result, ensure};

use super::platform::{Library, Platform};
use super::{notices, shipping};
use crate::files::{self, Files};
use crate::paths;

/// Without these an icon is blurred on a dense screen, and faint in a light theme. Godot fills in
/// the other settings.
const ICON_IMPORT: &str = "\
[remap]

importer=\"texture\"

[params]

editor/scale_with_editor_scale=true
editor/convert_colors_with_editor_theme=true
";

pub struct Bundle {
    /// By their paths in `addons/boresight/`.
    pub files: Files,
    pub platforms: Vec<Platform>,
}

impl Bundle {
    pub const MANIFEST: &str = "boresight.gdextension";

    /// Builds it for this platform.
    pub fn build() -> Result<Self> {
        Self::around(shipping::compile(Platform::host()?)?)
    }

    /// Adds the rest of the addon to libraries that are already built.
    pub fn around(libraries: Files) -> Result<Self> {
        let platforms = platforms_in(&libraries)?;
        let mut files = files::read_all(&paths::root().join(paths::ADDON), &["bin"])?;
        let manifest = (files.get(Self::MANIFEST)).context("the addon has no .gdextension")?;
        let manifest = listing_only(&libraries, str::from_utf8(manifest)?);
        let icon_imports: Files = (files.keys().filter(|name| name.ends_with(".svg")))
            .map(|icon| (format!("{icon}.import"), ICON_IMPORT.into()))
            .collect();

        files.insert(Self::MANIFEST.into(), manifest.into());
        files.insert(
            "THIRD-PARTY-NOTICES.txt".into(),
            notices::text(&platforms)?.into(),
        );
        files.extend(icon_imports);
        files.extend(libraries);
        Ok(Self { files, platforms })
    }
}

fn platforms_in(libraries: &Files) -> Result<Vec<Platform>> {
    let is_whole = |platform: &Platform| {
        (Library::BOTH.iter()).all(|&library| libraries.contains_key(&platform.path_of(library)))
    };
    let platforms: Vec<_> = Platform::ALL.into_iter().filter(is_whole).collect();
    ensure!(
        libraries.len() == platforms.len() * Library::BOTH.len(),
        "each platform needs the editor's library and the game's, and there are: {:?}",
        libraries.keys()
    );
    Ok(platforms)
}

/// The manifest without the lines for libraries that are not among `libraries`.
fn listing_only(libraries: &Files, manifest: &str) -> String {
    let is_kept = |line: &&str| match line.split('"').nth(1) {
        Some(path) if path.starts_with("bin/") => libraries.contains_key(path),
        _ => true,
    };
    manifest.split_inclusive('\n').filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn libraries_of(platform: Platform) -> Files {
        Library::BOTH
            .map(|library| (platform.path_of(library), Vec::new()))
            .into()
    }

    #[test]
    fn the_manifest_lists_each_platform_alone_under_its_own_tags() {
        let manifest = paths::root().join(paths::ADDON).join(Bundle::MANIFEST);
        let manifest = std::fs::read_to_string(manifest).unwrap();
        for platform in Platform::ALL {
            let tags = platform.name.replace("-universal", "").replace('-', ".");
            let expected = [
                format!("{tags}.editor = \"{}\"", platform.path_of(Library::Editor)),
                format!("{tags} = \"{}\"", platform.path_of(Library::Game)),
            ];
            let listing = listing_only(&libraries_of(platform), &manifest);
            let listed: Vec<_> = listing
                .lines()
                .filter(|line| line.contains("bin/"))
                .collect();
            assert_eq!(listed, expected);
        }
    }

    #[test]
    fn half_a_platform_is_refused() {
        let mut libraries = libraries_of(Platform::ALL[0]);
        assert_eq!(platforms_in(&libraries).unwrap().len(), 1);
        libraries.pop_first();
        assert!(platforms_in(&libraries).is_err());
    }
}
