//! Running other programs.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

/// An engine that prints nothing for this long has hung.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Cargo, at the top of the checkout.
pub fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(crate::paths::root());
    if cfg!(target_os = "macos") {
        // macOS 27 may refuse a library or a macro that Rust has stripped (rust-lang/rust#157750).
        command.env("CARGO_PROFILE_DEV_STRIP", "none");
        command.env("CARGO_PROFILE_RELEASE_STRIP", "none");
    }
    command
}

/// Runs `command` with its output shown.
pub fn run(command: &mut Command) -> Result<()> {
    let name = name_of(command);
    let status = (command.status()).with_context(|| format!("could not start {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// What `command` prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let name = name_of(command);
    let output = (command.output()).with_context(|| format!("could not start {name}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed: {}", errors.trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Fails with `advice` unless `program` is installed.
pub fn require(program: impl AsRef<OsStr>, advice: &str) -> Result<()> {
    let mut command = Command::new(program);
    let is_there = output(command.arg("--version")).is_ok();
    ensure!(is_there, "{} is needed. {advice}", name_of(&command));
    Ok(())
}

fn name_of(command: &Command) -> String {
    command.get_program().to_string_lossy().into_owned()
}

/// All that a program printed, and how it ended.
pub struct Log {
    pub lines: Vec<String>,
    /// Why it did not end well, if it did not.
    pub failure: Option<String>,
}

impl Log {
    /// The rest of each line that starts with `start`.
    pub fn after<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        (self.lines.iter()).filter_map(move |line| line.strip_prefix(start))
    }

    /// Fails unless the engine ended well and logged no error or warning. Its exit code alone says
    /// little: a panic, a script error or a leak is only logged.
    pub fn clean(&self) -> Result<()> {
        let complaint = self
            .lines
            .iter()
            .find(|line| is_error(line) || is_warning(line));
        match complaint.or(self.failure.as_ref()) {
            Some(reason) => bail!("{reason}\n--- the log ---\n{}", self.lines.join("\n")),
            None => Ok(()),
        }
    }
}

pub fn is_error(line: &str) -> bool {
    ["ERROR:", "panicked", "leaked"]
        .iter()
        .any(|sign| line.contains(sign))
}

pub fn is_warning(line: &str) -> bool {
    // A virtual display has no V-Sync to set, and on a busy machine Jolt has to wait for its jobs.
    const HARMLESS: [&str; 2] = [
        "V-Sync",
        "Jolt Physics job system exceeded the maximum number of jobs",
    ];
    line.contains("WARNING:") && !HARMLESS.iter().any(|text| line.contains(text))
}

/// A program that is ended when this is dropped.
pub struct Running(Child);

impl Running {
    /// Sends each line of its output and errors to `lines`.
    pub fn start(command: &mut Command, lines: Sender<String>) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let child = command.spawn();
        // The command holds the pipe open until it is given something else.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let child = child.with_context(|| format!("could not start {}", name_of(command)))?;
        std::thread::spawn(move || {
            let mut read = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            read.try_for_each(|line| {
                lines.send(String::from_utf8_lossy(&line).trim_end().to_owned())
            })
        });
        Ok(Self(child))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Runs `command`, handing each line of its output and errors to `on_line`. It is ended if it
/// prints nothing for `patience`.
pub fn capture(
    command: &mut Command,
    patience: Duration,
    mut on_line: impl FnMut(&str),
) -> Result<Log> {
    let name = name_of(command);
    let (sender, receiver) = mpsc::channel();
    let mut running = Running::start(command, sender)?;

    /// An engine that fails in every frame prints without end.
    const MOST_LINES: usize = 100_000;
    let mut lines = Vec::new();
    let stopped = loop {
        match receiver.recv_timeout(patience) {
            Ok(_) if lines.len() == MOST_LINES => {
                break Some("hung: it printed without end".into());
            }
            Ok(line) => {
                on_line(&line);
                lines.push(line);
            }
            Err(RecvTimeoutError::Timeout) => break Some(format!("hung: silent for {patience:?}")),
            Err(RecvTimeoutError::Disconnected) => break None,
        }
    };
    if stopped.is_some() {
        running.0.kill()?;
    }
    let status = running.0.wait()?;
    let failure = stopped.or((!status.success()).then(|| format!("{name} failed ({status})")));
    Ok(Log { lines, failure })
}
