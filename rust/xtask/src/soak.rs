//! `cargo xtask soak`: playing `tests/soak/` in the engine, for many seeds.

use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail};

use crate::engine_tests;
use crate::process::{self, Log, PATIENCE};
use crate::project::Project;

/// One engine plays no more than this, so that a failure is quick to repeat.
pub const FRAMES_PER_SEED: u64 = 25_000;
/// For each seed of `cargo xtask test soak`.
const FRAMES_OF_SHORT_RUN: u64 = 1_500;
const ENGINES_AT_ONCE: usize = 2;

/// Plays `frames` in all, from `seed` on. With none, the clock picks one.
pub fn run(project: &Project, seed: Option<u32>, frames: u64) -> Result<()> {
    let clock = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs();
    let first = seed.map_or(clock % 1_000_000, u64::from);
    let starts = (0..frames).step_by(FRAMES_PER_SEED as usize);
    let lengths = starts.map(|start| FRAMES_PER_SEED.min(frames - start));
    play_all(project, (first..).zip(lengths), |figures| {
        println!("{figures}")
    })?;
    println!("{frames} frames with no fault");
    Ok(())
}

/// The same few seeds every time: one for each set-up of the engine.
pub fn run_short(project: &Project) -> Result<()> {
    let seeds = 0..engine_tests::setups(None)?.len() as u64;
    play_all(project, seeds.map(|seed| (seed, FRAMES_OF_SHORT_RUN)), drop)
}

/// Plays each seed for its number of frames. After a fault, no further seed is begun.
fn play_all(
    project: &Project,
    seeds: impl Iterator<Item = (u64, u64)> + Send,
    on_figures: fn(String),
) -> Result<()> {
    let queue = Mutex::new(Some(seeds));
    let queue = || queue.lock().expect("a worker panicked");
    let next = || queue().as_mut()?.next();
    let work = || {
        while let Some((seed, frames)) = next() {
            on_figures(play(project, seed, frames).inspect_err(|_| *queue() = None)?);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let workers = [(); ENGINES_AT_ONCE].map(|()| scope.spawn(work));
        (workers.into_iter()).try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}

/// Returns a line of figures. The seed picks the set-up too.
fn play(project: &Project, seed: u64, frames: u64) -> Result<String> {
    let setups = engine_tests::setups(None)?;
    let setup = &setups[seed as usize % setups.len()];
    let mut command = project.headless(60);
    command.env("GODOT_EDITOR_CUSTOM_FEATURES", setup.replace('-', ","));
    command.args(["--script", "res://soak/soak.gd", "--"]);
    command.args([seed, frames].map(|number| number.to_string()));
    let log = process::capture(&mut command, PATIENCE, |_| {})?;
    let figures = figures(&log).with_context(|| {
        let flag = if project.is_shipped { " --shipped" } else { "" };
        format!("to repeat it: cargo xtask soak{flag} --seed {seed} --frames {frames} ({setup})")
    })?;
    Ok(format!("seed {seed} ({setup}): {figures}"))
}

/// The script judges what is logged while it plays. A crash, a hang and a leak show only here.
fn figures(log: &Log) -> Result<&str> {
    const LAST_LINES: usize = 80;
    let mut ending = log
        .lines
        .iter()
        .skip_while(|line| !line.starts_with("figures "));
    let figures = ending.next().and_then(|line| line.strip_prefix("figures "));
    let complaint = ending.find(|line| process::is_error(line) || process::is_warning(line));
    let fault = log.lines.iter().find(|line| line.starts_with("fault "));
    match (fault.or(complaint).or(log.failure.as_ref()), figures) {
        (None, Some(figures)) => Ok(figures),
        (reason, _) => bail!(
            "{}\n--- the end of the log ---\n{}",
            reason.map_or("the engine quit", String::as_str),
            log.lines[log.lines.len().saturating_sub(LAST_LINES)..].join("\n")
        ),
    }
}
