//! `cargo xtask install`: the addon, built into a user's project.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::addon::{Bundle, Platform};
use crate::files::{self, Files};
use crate::paths;

pub fn run(project: &Path) -> Result<()> {
    ensure!(
        project.join("project.godot").is_file(),
        "{} is not a Godot project. Give the folder that has your project.godot in it",
        project.display()
    );
    let addon = project.join(paths::ADDON);
    for name in replace(&addon, Bundle::build(&[Platform::host()?])?.files)? {
        println!("Removed {name}, which was part of the older copy");
    }
    println!("Installed Boresight in {}", addon.display());
    Ok(())
}

/// Writes `new` over whatever copy is there, and returns what it removed. Whatever else the user or
/// Godot has put in the folder stays.
fn replace(addon: &Path, mut new: Files) -> Result<Vec<String>> {
    // Godot has given each import a UID, which scenes may refer to.
    new.retain(|name, _| !(name.ends_with(".import") && addon.join(name).exists()));
    // Files go in order of name, so an open editor finds the libraries before the list of them.
    files::write_all(&new, addon)?;

    // An older library for another platform would give an export other behaviour than the editor's.
    let mut removed = Vec::new();
    for path in paths::files_under(&addon.join("bin"), &[])? {
        let name = files::name_in(addon, &path)?;
        // On Windows, an open editor runs from a locked copy whose name starts with a tilde.
        if !new.contains_key(&name) && !name.contains("/~") {
            fs::remove_file(&path)
                .with_context(|| format!("could not remove {}", path.display()))?;
            removed.push(name);
        }
    }
    Ok(removed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(names: &[&str], content: &str) -> Files {
        (names.iter().map(|&name| (name.into(), content.into()))).collect()
    }

    #[test]
    fn a_folder_that_is_no_project_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let error = run(folder.path()).unwrap_err().to_string();
        assert!(error.contains("is not a Godot project"), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn an_older_copy_goes_and_the_users_files_stay() {
        let addon = tempfile::tempdir().unwrap();
        let kept = [
            "notes.txt",
            "boresight.gdextension.uid",
            "icons/a.svg.import",
        ];
        let replaced = ["boresight.gdextension", "bin/here/a.so", "icons/a.svg"];
        for names in [&kept[..], &replaced, &["bin/elsewhere/a.dll"]] {
            files::write_all(&files(names, "old"), addon.path()).unwrap();
        }

        let mut new = files(&replaced, "new");
        new.extend(files(&["icons/a.svg.import", "icons/b.svg.import"], "new"));
        assert_eq!(
            replace(addon.path(), new.clone()).unwrap(),
            ["bin/elsewhere/a.dll"]
        );
        new.extend(files(&kept, "old"));
        assert_eq!(files::read_all(addon.path(), &[]).unwrap(), new);
    }
}
