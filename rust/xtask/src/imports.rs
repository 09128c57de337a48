//! Which of a crate's files use which, read from their paths without a compiler.
//!
//! A name is followed through `use` and `pub use` to the file that has it. A glob counts as a use of
//! its module, and is not looked into. Comments and test modules are left out.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::Files;

/// For each file, the other files that it uses.
pub type Imports<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

type Path = Vec<String>;

#[derive(Default)]
struct Module<'a> {
    file: &'a str,
    /// The paths in its code and its imports. A re-export only passes a name on, so it is not one.
    used: Vec<Path>,
    /// What each name that it imports or re-exports stands for.
    aliases: BTreeMap<String, Path>,
}

/// `sources` is a crate's `src/`.
pub fn of(sources: &Files) -> Imports<'_> {
    let modules: BTreeMap<Path, Module> = (sources.iter())
        .filter_map(|(file, source)| {
            let parts = file.strip_suffix(".rs")?.split('/');
            let path = parts.filter(|part| !["mod", "lib"].contains(part));
            let module = read(file, &String::from_utf8_lossy(source));
            Some((path.map(String::from).collect(), module))
        })
        .collect();
    (modules.iter())
        .map(|(place, module)| {
            let files = (module.used.iter()).filter_map(|path| resolve(&modules, place, path, 0));
            let others = files.filter(|&file| file != module.file);
            (module.file, others.collect())
        })
        .collect()
}

/// The file that `path` leads to from the module `from`, if it is in the crate.
fn resolve<'a>(
    modules: &BTreeMap<Path, Module<'a>>,
    from: &[String],
    path: &[String],
    hops: u32,
) -> Option<&'a str> {
    // `use glam;` stands for itself.
    const MOST_HOPS: u32 = 8;
    let mut place = from.to_vec();
    for (index, name) in path.iter().enumerate() {
        let child = [&place[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => place.clear(),
            "super" => place.truncate(place.len().saturating_sub(1)),
            "self" => {}
            _ if modules.contains_key(&child) => place = child,
            _ => match modules.get(&place)?.aliases.get(name) {
                Some(alias) if hops < MOST_HOPS => {
                    let path = [alias, &path[index + 1..]].concat();
                    return resolve(modules, &place, &path, hops + 1);
                }
                None if index > 0 => break,
                _ => return None,
            },
        }
    }
    Some(modules.get(&place)?.file)
}

fn read<'a>(file: &'a str, source: &str) -> Module<'a> {
    let mut module = Module {
        file,
        ..Module::default()
    };
    let tokens = tokens_of(source);
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let before = &tokens[..tokens.len() - rest.len()];
        let is_import = before.last() == Some(&"use");
        if !is_import && !matches!(rest, [name, "::", ..] if is_name(name)) {
            rest = &rest[1..];
            continue;
        }
        let is_reexport = matches!(before, [.., "pub" | ")", "use"]);
        let mut leaves = Vec::new();
        rest = read_tree(rest, Vec::new(), &mut leaves);
        for (name, path) in leaves {
            if is_import {
                module.aliases.insert(name, path.clone());
            }
            if !is_reexport {
                module.used.push(path);
            }
        }
    }
    module
}

/// Reads such as `a::{self, b::C as D}`, and adds each whole path to `leaves` under its local name.
/// Returns what follows it.
fn read_tree<'a>(
    tokens: &'a [&'a str],
    mut path: Path,
    leaves: &mut Vec<(String, Path)>,
) -> &'a [&'a str] {
    let mut rest = tokens;
    if let ["{", ..] = rest {
        while let ["{" | ",", entry @ ..] = rest {
            rest = match entry {
                ["}", ..] => entry,
                _ => read_tree(entry, path.clone(), leaves),
            };
        }
        return rest.get(1..).unwrap_or_default();
    }
    let [name, after @ ..] = rest else {
        return rest;
    };
    if is_name(name) && (*name != "self" || path.is_empty()) {
        path.push((*name).into());
    }
    let (alias, after) = match after {
        ["::", deeper @ ..] => return read_tree(deeper, path, leaves),
        ["as", alias, after @ ..] => ((*alias).into(), after),
        _ => (path.last().cloned().unwrap_or_default(), after),
    };
    leaves.push((alias, path));
    after
}

/// Names, `::`, and single marks.
fn tokens_of(source: &str) -> Vec<&str> {
    let code = (source.lines()).take_while(|line| !line.ends_with("mod tests {"));
    let mut tokens = Vec::new();
    for line in code {
        let mut rest = line.trim_start();
        while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
            let length = match rest.find(|letter| !is_in_name(letter)) {
                Some(0) if rest.starts_with("::") => 2,
                Some(0) => first.len_utf8(),
                end => end.unwrap_or(rest.len()),
            };
            tokens.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `aim/step.rs` uses, if this is its source.
    fn used_by(source: &str) -> Vec<String> {
        let sources = [
            ("lib.rs", "pub use glam;\npub use ease::Ease;"),
            ("ease.rs", ""),
            ("aim/mod.rs", "pub(crate) use self::arm::{Arm as Limb};"),
            ("aim/arm.rs", ""),
            ("aim/step.rs", source),
        ];
        let sources = (sources.map(|(name, source)| (name.into(), source.into()))).into();
        let imports = of(&sources);
        assert!(imports["aim/mod.rs"].is_empty(), "a re-export is no use");
        Vec::from_iter(imports["aim/step.rs"].iter().map(|&file| file.into()))
    }

    #[test]
    fn a_name_is_followed_to_the_file_that_has_it() {
        for source in [
            "use super::arm::Arm;",
            "use super::{\n    Limb,\n    arm::{self, *},\n};",
            "fn step() { crate::aim::Limb::new::<f32>() }",
        ] {
            assert_eq!(used_by(source), ["aim/arm.rs"], "{source}");
        }
        assert_eq!(used_by("use super::super::Ease;"), ["ease.rs"]);
        assert_eq!(used_by("use super::OwnType;"), ["aim/mod.rs"]);
        let by_module = "use crate::aim;\nfn step(limb: aim::Limb) {}";
        assert_eq!(used_by(by_module), ["aim/arm.rs", "aim/mod.rs"]);
    }

    #[test]
    fn comments_tests_and_other_crates_are_no_imports() {
        let source = "use crate::glam::Vec3; // super::arm\n/// [`super::Limb`]\nuse std::arm;\n\
                      mod tests {\n    use crate::Ease;\n}";
        assert_eq!(used_by(source), [""; 0]);
    }
}
