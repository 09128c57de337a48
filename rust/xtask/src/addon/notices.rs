//! The notices for other people's code in the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::platform::{Platform, System};
use crate::{paths, process};

const HEADING: &str = "\
Boresight's libraries contain the code below, unmodified. The source of each part is at the address
beside it, under its own licence. The texts of the licences follow the list.";

struct Part {
    name: String,
    licence: String,
    source: String,
    texts: Vec<String>,
}

pub fn text(platforms: &[Platform]) -> Result<String> {
    let mut parts = linked_crates(platforms)?;
    parts.push(Part {
        name: "The Rust standard library".into(),
        licence: "Apache-2.0".into(),
        source: "https://github.com/rust-lang/rust".into(),
        texts: vec![standard_text("Apache-2.0")?],
    });

    if cfg!(unix) && (platforms.iter()).any(|platform| platform.system == System::Windows) {
        parts.push(Part {
            name: "The start-up code of MinGW-w64, on Windows".into(),
            licence: "ZPL-2.1".into(),
            source: "https://www.mingw-w64.org".into(),
            texts: vec![standard_text("ZPL-2.1")?],
        });
    }

    let mut notices = format!("{HEADING}\n\n");
    let mut users_of_text = BTreeMap::<&str, Vec<&str>>::new();
    for part in &parts {
        writeln!(notices, "{} ({}): {}", part.name, part.licence, part.source)?;
        for text in &part.texts {
            let users = users_of_text.entry(text.trim_end()).or_default();
            users.push(&part.name);
        }
    }
    let rule = "=".repeat(80);
    for (text, users) in users_of_text {
        let users = users.join("\n");
        writeln!(notices, "\n{rule}\n{users}\n{rule}\n\n{text}")?;
    }
    Ok(notices)
}

/// Macros and build scripts are not linked, and neither are the crates that only they use.
fn linked_crates(platforms: &[Platform]) -> Result<Vec<Part>> {
    let mut tree = process::cargo();
    tree.args("tree --locked --package boresight --prefix none".split(' '));
    tree.args(["--edges", "normal,no-proc-macro", "--no-dedupe"]);
    let mut metadata = process::cargo();
    metadata.args(["metadata", "--locked", "--format-version", "1"]);
    for target in platforms.iter().flat_map(|platform| platform.targets) {
        tree.args(["--target", target]);
        metadata.args(["--filter-platform", target]);
    }
    let tree = process::output(&mut tree)?;
    let metadata: Value = serde_json::from_str(&process::output(&mut metadata)?)?;
    let packages = (metadata["packages"].as_array()).context("cargo lists no packages")?;

    // Our own crates are the ones that come with a path.
    let is_foreign =
        |line: &&str| !line.is_empty() && !line.contains(&*paths::root().to_string_lossy());
    let linked: BTreeSet<_> = tree.lines().filter(is_foreign).collect();
    let part = |name| {
        let package = packages.iter().find(|package| name_of(package) == name);
        describe(package.with_context(|| format!("cargo does not describe {name}"))?)
    };
    linked.into_iter().map(part).collect()
}

fn field<'a>(package: &'a Value, name: &str) -> &'a str {
    package[name].as_str().unwrap_or_default()
}

/// As `cargo tree` writes it.
fn name_of(package: &Value) -> String {
    format!("{} v{}", field(package, "name"), field(package, "version"))
}

fn describe(package: &Value) -> Result<Part> {
    let name = name_of(package);
    let (licence, source) = (field(package, "license"), field(package, "repository"));
    ensure!(!source.is_empty(), "{name} names no repository");
    let manifest = Path::new(field(package, "manifest_path"));
    let mut texts = own_texts(manifest.parent().unwrap_or(manifest))?;
    if texts.is_empty() {
        texts.push(standard_text(licence).with_context(|| format!("{name} has no licence file"))?);
    }
    Ok(Part {
        name,
        licence: licence.into(),
        source: source.into(),
        texts,
    })
}

fn own_texts(folder: &Path) -> Result<Vec<String>> {
    let is_licence = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let starts = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];
        starts.iter().any(|start| name.starts_with(start))
    };
    (paths::files_under(folder, &[])?.iter())
        .filter(|path| is_licence(path))
        .map(|path| Ok(fs::read_to_string(path)?.replace('\r', "")))
        .collect()
}

/// For a crate that is published without its licence, as the godot crates are.
fn standard_text(licence: &str) -> Result<String> {
    let path = format!("rust/xtask/licenses/{licence}.txt");
    fs::read_to_string(paths::root().join(&path)).with_context(|| format!("there is no {path}"))
}
