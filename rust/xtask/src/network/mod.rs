//! The multiplayer test: a host and two clients in processes of their own. See `tests/network/`.

mod relay;

use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::process::{Running, is_error, is_warning};
use crate::project::Project;
use relay::Relay;

pub const NAME: &str = "multiplayer/no_view_flicks_on_a_bad_network";
/// It takes ten seconds on an idle machine. This bound only ends a run that is stuck.
const LONGEST: Duration = Duration::from_secs(300);

/// Returns what the peers measured.
pub fn run(project: &Project) -> Result<Vec<String>> {
    let (sender, lines) = mpsc::channel();
    // Each process and relay ends when it is dropped, on whatever path this function is left.
    let mut peers = vec![start(project, &["host"], &sender)?];
    let mut relays = Vec::new();
    let (mut log, deadline) = (Vec::<String>::new(), Instant::now() + LONGEST);
    let count =
        |log: &[String], start: &str| log.iter().filter(|line| line.starts_with(start)).count();

    while count(&log, "pass with") + count(&log, "fail with") < 3
        || count(&log, "all finished") == 0
    {
        let line = lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        let line = line.with_context(|| format!("it hung:\n{}", log.join("\n")))?;
        ensure!(
            !is_error(&line) && !is_warning(&line),
            "{}\n{line}",
            log.join("\n")
        );
        if let Some(port) = line.strip_prefix("port ") {
            for seed in [1, 2] {
                let relay = Relay::to(port.parse()?, seed)?;
                peers.push(start(project, &["join", &relay.port.to_string()], &sender)?);
                relays.push(relay);
            }
        }
        log.push(line);
    }
    ensure!(count(&log, "pass with") == 3, "{}", log.join("\n"));
    log.retain(|line| line.starts_with("note "));
    Ok(log)
}

fn start(project: &Project, args: &[&str], lines: &Sender<String>) -> Result<Running> {
    let mut command = project.headless(60);
    command
        .args(["--script", "res://network/peer.gd", "--"])
        .args(args);
    Running::start(&mut command, lines.clone())
}
