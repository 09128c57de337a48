//! `cargo xtask package`: the zip, laid out for the Asset Store.

use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::addon::{Bundle, Library, Platform};
use crate::files::{self, Files};
use crate::paths;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Godot's installer strips a folder that is alone at the top of a zip, so this goes beside `addons/`.
const TOP_FILE: &str = "BORESIGHT.txt";
const TOP_TEXT: &str = "\
Put addons/boresight/ in your Godot project, and read the README.md in it.
This file only keeps Godot's installer from stripping the addons folder. You can delete it.
";

/// Returns the path of the zip in `folder`.
pub fn build(platforms: &[Platform], folder: &Path) -> Result<PathBuf> {
    write(&Bundle::build(platforms)?, folder)
}

/// The newest zip of this version in `folder` that has the platform's libraries.
pub fn find(folder: &Path, platform: Platform) -> Result<PathBuf> {
    let game = platform.path_of(Library::Game);
    let zips = [&[platform][..], &[]].map(|platforms| folder.join(file_name(platforms)));
    (zips.into_iter())
        .filter(|zip| libraries_in(zip).is_ok_and(|libraries| libraries.contains_key(&game)))
        .max_by_key(|zip| zip.metadata().and_then(|about| about.modified()).ok())
        .with_context(|| {
            let name = platform.name;
            format!("there is no zip for {name}. Run `cargo xtask package --all` first")
        })
}

/// Makes one zip with the libraries of several, which were built from this commit.
pub fn join(zips: &[PathBuf], folder: &Path) -> Result<PathBuf> {
    let mut libraries = Files::new();
    for zip in zips {
        let found =
            libraries_in(zip).with_context(|| format!("could not join {}", zip.display()))?;
        for (name, content) in found {
            ensure!(!libraries.contains_key(&name), "two zips have {name}");
            libraries.insert(name, content);
        }
    }
    write(&Bundle::around(libraries)?, folder)
}

fn libraries_in(zip: &Path) -> Result<Files> {
    let mut archive = ZipArchive::new(File::open(zip)?)?;
    let mut libraries = Files::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name().strip_prefix(&format!("{}/bin/", paths::ADDON));
        if let Some(name) = name.filter(|_| entry.is_file()) {
            let content = libraries.entry(format!("bin/{name}")).or_default();
            entry.read_to_end(content)?;
        }
    }
    ensure!(
        !libraries.is_empty(),
        "it has none of Boresight's libraries"
    );
    Ok(libraries)
}

/// A zip for one platform has that platform in its name.
fn file_name(platforms: &[Platform]) -> String {
    match platforms {
        [only] => format!("boresight-{VERSION}-{}.zip", only.name),
        _ => format!("boresight-{VERSION}.zip"),
    }
}

fn write(bundle: &Bundle, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(file_name(&bundle.platforms));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().unix_permissions(0o644);
    zip.start_file(TOP_FILE, options)?;
    zip.write_all(TOP_TEXT.as_bytes())?;
    for (name, content) in &bundle.files {
        zip.start_file(format!("{}/{name}", paths::ADDON), options)?;
        zip.write_all(content)?;
    }
    files::write(&path, zip.finish()?.get_ref())?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each library holds its own path.
    fn libraries_of(platform: Platform) -> Files {
        let paths = (platform.libraries().iter()).map(|&library| platform.path_of(library));
        paths
            .map(|path| (path.clone(), path.into_bytes()))
            .collect()
    }

    fn zip_of(platform: Platform, folder: &Path) -> PathBuf {
        write(&Bundle::around(libraries_of(platform)).unwrap(), folder).unwrap()
    }

    #[test]
    fn a_joined_zip_has_every_platform_that_went_in() {
        let folder = tempfile::tempdir().unwrap();
        let platforms = Platform::RELEASED;
        let zips = platforms.map(|platform| zip_of(platform, folder.path()));
        let joined = join(&zips, folder.path()).unwrap();
        assert!(joined.ends_with(format!("boresight-{VERSION}.zip")));
        let expected: Files = platforms.into_iter().flat_map(libraries_of).collect();
        assert_eq!(libraries_in(&joined).unwrap(), expected);
    }

    #[test]
    fn the_addons_folder_is_not_alone_at_the_top() {
        let folder = tempfile::tempdir().unwrap();
        let zip = File::open(zip_of(Platform::WEB, folder.path())).unwrap();
        let zip = ZipArchive::new(zip).unwrap();
        assert!(zip.file_names().any(|name| !name.starts_with("addons/")));
    }

    #[test]
    fn a_zip_without_the_platform_is_not_tested() {
        let folder = tempfile::tempdir().unwrap();
        let zips = [Platform::LINUX, Platform::WEB].map(|platform| zip_of(platform, folder.path()));
        join(&zips, folder.path()).unwrap();
        assert!(find(folder.path(), Platform::WEB).is_ok());
        assert!(find(folder.path(), Platform::WINDOWS).is_err());
    }

    #[test]
    fn two_builds_for_one_platform_are_not_joined() {
        let folder = tempfile::tempdir().unwrap();
        let zip = zip_of(Platform::LINUX, folder.path());
        let error = join(&[zip.clone(), zip], folder.path()).unwrap_err();
        assert!(error.to_string().contains("two zips"), "{error}");
    }
}
