//! The platforms that the addon is built for, and where their libraries go.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    Editor,
    /// For exported games: it has no F1 help and no editor tools.
    Game,
}

impl Library {
    pub const BOTH: [Self; 2] = [Self::Editor, Self::Game];

    /// What cargo needs to build it.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Editor => &[],
            Self::Game => &["--no-default-features"],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
}

#[derive(Clone, Copy)]
pub struct Platform {
    /// Its folder in the addon's `bin/`.
    pub name: &'static str,
    pub system: System,
    /// Rust's targets. Several make one universal library.
    pub targets: &'static [&'static str],
}

impl Platform {
    pub const ALL: [Self; 5] = [
        Self::new("linux-x86_64", System::Linux, &["x86_64-unknown-linux-gnu"]),
        Self::new("linux-arm64", System::Linux, &["aarch64-unknown-linux-gnu"]),
        Self::new(
            "windows-x86_64",
            System::Windows,
            &["x86_64-pc-windows-msvc"],
        ),
        Self::new(
            "windows-arm64",
            System::Windows,
            &["aarch64-pc-windows-msvc"],
        ),
        Self::new(
            "macos-universal",
            System::MacOs,
            &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        ),
    ];

    const fn new(name: &'static str, system: System, targets: &'static [&'static str]) -> Self {
        Self {
            name,
            system,
            targets,
        }
    }

    pub fn host() -> Result<Self> {
        (Self::ALL.into_iter())
            .filter(|platform| platform.name.starts_with(OS))
            .find(|platform| platform.targets.iter().any(|name| name.starts_with(ARCH)))
            .with_context(|| format!("Boresight has no build for {OS} on {ARCH}"))
    }

    /// What cargo names its output.
    pub fn built_file(self) -> String {
        self.file("boresight")
    }

    /// The library's path in the addon.
    pub fn path_of(self, library: Library) -> String {
        let stem = match library {
            Library::Editor => "boresight.editor",
            Library::Game => "boresight",
        };
        format!("bin/{}/{}", self.name, self.file(stem))
    }

    fn file(self, stem: &str) -> String {
        match self.system {
            System::Linux => format!("lib{stem}.so"),
            System::Windows => format!("{stem}.dll"),
            System::MacOs => format!("lib{stem}.dylib"),
        }
    }
}
