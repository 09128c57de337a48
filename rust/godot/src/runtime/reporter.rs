//! Telling of each problem once.

use godot::init::is_editor_hint;
use godot::prelude::*;

use super::problems::{Problem, Problems};

/// A problem is told again only if it comes back after this many frames.
const MEMORY: u64 = 60;

/// Tells of a node's problems: as a configuration warning in the editor, and in the game's log.
#[derive(Default)]
pub struct Reporter {
    /// What has been told, each with the last frame in which it held.
    told: Vec<(Problem, u64)>,
    /// What is still to be logged. A game can have a `Logger`, so logging waits for [`Self::log`].
    untold: Vec<Problem>,
    /// Scripts often set a node up just after adding it, so its first frame goes unreported.
    pub entered_in: Option<u64>,
}

impl Reporter {
    /// Takes all that is wrong with `node` in this `frame`.
    pub fn report(&mut self, node: InstanceId, problems: &Problems, frame: u64) {
        if problems.is_empty() && self.told.is_empty() || self.entered_in == Some(frame) {
            return;
        }
        let count = self.told.len();
        let memory = if is_editor_hint() { 0 } else { MEMORY };
        self.told.retain_mut(|(problem, held_in)| {
            if problems.iter().any(|it| it == problem) {
                *held_in = frame;
            }
            frame.saturating_sub(*held_in) <= memory
        });
        let is_mended = self.told.len() < count;
        let new = self.remember(problems, frame);
        if !is_editor_hint() {
            self.untold.extend(new);
        } else if is_mended || !new.is_empty() {
            Gd::<Node>::from_instance_id(node).call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Takes the problems of one call, such as a bad argument. Each is told only once.
    pub fn report_call(&mut self, problems: &Problems) {
        let new = self.remember(problems, u64::MAX);
        self.untold.extend(new);
    }

    /// Returns those of `problems` that have not been told.
    fn remember(&mut self, problems: &Problems, frame: u64) -> Vec<Problem> {
        let mut new = Vec::new();
        for problem in problems.iter().filter(|problem| !problem.is_quiet()) {
            if !self.told.iter().any(|(told, _)| told == problem) {
                self.told.push((problem.clone(), frame));
                new.push(problem.clone());
            }
        }
        new
    }

    pub fn take_untold(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.untold)
    }

    /// Logs `problems` as one warning.
    pub fn log(node: &Gd<Node>, problems: &[Problem]) {
        let messages: Vec<_> = problems.iter().map(|it| it.about(node)).collect();
        godot_warn!("{}", messages.join("\n"));
    }
}
