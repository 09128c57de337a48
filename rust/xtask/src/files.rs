//! A folder's files, in memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::paths;

/// Contents by relative path. A path has `/` between its parts on every platform.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("could not read {}", path.display()))
}

/// Leaves out hidden files, and the folders named in `skip`.
pub fn read_all(folder: &Path, skip: &[&str]) -> Result<Files> {
    (paths::files_under(folder, skip)?.iter())
        .map(|path| Ok((name_in(folder, path)?, read(path)?)))
        .collect()
}

/// What [`Files`] calls `path`, which is under `folder`.
pub fn name_in(folder: &Path, path: &Path) -> Result<String> {
    let relative = path.strip_prefix(folder)?;
    Ok(relative.to_string_lossy().replace('\\', "/"))
}

/// Leaves an equal file alone, and replaces another as a whole: writing into a library would
/// crash an editor that has it loaded.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    let draft = path.with_extension("draft");
    (fs::create_dir_all(path.parent().unwrap_or(path)))
        .and_then(|()| fs::write(&draft, content))
        .and_then(|()| fs::rename(&draft, path))
        .with_context(|| format!("could not write {}", path.display()))
}

pub fn write_all(files: &Files, folder: &Path) -> Result<()> {
    (files.iter()).try_for_each(|(name, content)| write(&folder.join(name), content))
}
