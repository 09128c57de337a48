//! The debug export template for Windows or the web: the official one, or else one built from source.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Port, source};
use crate::godot::official::{self, Release};
use crate::paths;

pub fn fetch(port: Port) -> Result<PathBuf> {
    let release = Release::export_templates(match port {
        Port::Windows => "windows_debug_x86_64.exe",
        Port::Web => "web_dlink_nothreads_debug.zip",
    });
    let home = paths::cache().join(format!("templates-{}", official::version()));
    let cached = [home.join(&release.program), source::template(port)];
    if let Some(template) = cached.into_iter().find(|path| path.is_file()) {
        return Ok(template);
    }
    release
        .fetch(&official::base_url(), &home)
        .or_else(|error| {
            eprintln!("The official templates are not to be had ({error:#}). Building an engine.");
            source::build(port).context("could not build an engine from Debian's source")
        })
}
