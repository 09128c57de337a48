//! Explaining a bad set-up, once.

use std::borrow::Cow;

use godot::init::is_editor_hint;
use godot::prelude::*;

use super::frame::Now;

/// A cause and its fix, in whole sentences. It must not hold a value that changes from frame to
/// frame, because a text that is new is logged.
#[derive(Clone, PartialEq)]
pub struct Problem(Cow<'static, str>);

impl Problem {
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self(text.into())
    }

    /// The message as users see it, which names `node`.
    fn about(&self, node: InstanceId) -> String {
        let Ok(node) = Gd::<Node>::try_from_instance_id(node) else {
            return self.0.to_string();
        };
        let name = match node.get_owner() {
            Some(owner) => format!("{}/{}", owner.get_name(), owner.get_path_to(&node)),
            None if node.is_inside_tree() && !is_editor_hint() => node.get_path().to_string(),
            None => node.get_name().to_string(),
        };
        format!("{} \"{name}\": {}", node.get_class(), self.0)
    }
}

/// All that is wrong with a node. It allocates nothing while nothing is.
#[derive(Clone, Default, PartialEq)]
pub struct Problems(Vec<Problem>);

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl Problems {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, text: impl Into<Cow<'static, str>>) {
        self.0.push(Problem::new(text));
    }

    pub fn into_result(self) -> Result<(), Self> {
        if self.is_empty() { Ok(()) } else { Err(self) }
    }

    /// The same problems, as those of one `part` of the node.
    pub fn within(self, part: &str) -> Self {
        let within = |problem: Problem| Problem::new(format!("{part}: {}", problem.0));
        Self(self.0.into_iter().map(within).collect())
    }

    /// The value of `result`, or `None` with its problems noted.
    pub fn note<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.into().0)).ok()
    }

    /// Notes each of these properties that is negative, NaN or infinite.
    pub fn check_amounts(&mut self, amounts: &[(&str, f32)]) {
        for (property, value) in amounts {
            if !(0.0..=f32::MAX).contains(value) {
                self.add(format!(
                    "{property} is negative or not a finite number. Set it to 0 or more."
                ));
            }
        }
    }

    /// Notes an enum property whose value is none of `names`, which count from 0.
    pub fn check_choice(&mut self, property: &str, value: i64, names: &[&str]) {
        if !(0..names.len() as i64).contains(&value) {
            let names = names.join(", ");
            self.add(format!(
                "{property} has an unknown value. Set it to one of {names}."
            ));
        }
    }
}

/// Tells of a node's problems: as a configuration warning in the editor, and in the game's log.
pub struct Reporter {
    node: InstanceId,
    /// What has been told, each with the last frame in which it held.
    told: Vec<(Problem, u64)>,
    entered_in: Option<u64>,
}

impl Reporter {
    /// A problem is told again only if it comes back after this many frames.
    const MEMORY: u64 = 60;

    pub fn new(node: Gd<Node>) -> Self {
        Self {
            node: node.instance_id(),
            told: Vec::new(),
            entered_in: None,
        }
    }

    /// Scripts often set a node up just after adding it, so its first frame goes unreported.
    pub fn entered_tree(&mut self) {
        self.entered_in = Some(Now::get().frame);
    }

    pub fn is_listening(&self, now: Now) -> bool {
        self.entered_in != Some(now.frame)
    }

    /// For `get_setup_problems()`.
    pub fn messages(&self, problems: &Problems) -> PackedStringArray {
        let message = |problem: &Problem| GString::from(&problem.about(self.node));
        problems.0.iter().map(message).collect()
    }

    /// Takes all that is wrong just now.
    pub fn report(&mut self, problems: &Problems, now: Now) {
        if problems.is_empty() && self.told.is_empty() || !self.is_listening(now) {
            return;
        }
        let count = self.told.len();
        let memory = if is_editor_hint() { 0 } else { Self::MEMORY };
        self.told.retain_mut(|(problem, held_in)| {
            if problems.0.contains(problem) {
                *held_in = now.frame;
            }
            now.frame.saturating_sub(*held_in) <= memory
        });
        let mended = self.told.len() < count;
        let news = self.remember(problems, now.frame);
        if !is_editor_hint() {
            self.warn(&news);
        } else if mended || !news.is_empty() {
            Gd::<Node>::from_instance_id(self.node)
                .call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Takes a problem with one call, such as a bad argument. The same one is told only once.
    pub fn report_call(&mut self, problems: impl Into<Problems>) {
        let news = self.remember(&problems.into(), u64::MAX);
        self.warn(&news);
    }

    /// Returns those of `problems` that have not been told.
    fn remember(&mut self, problems: &Problems, frame: u64) -> Problems {
        let mut news = Problems::default();
        for problem in &problems.0 {
            if !self.told.iter().any(|(told, _)| told == problem) {
                self.told.push((problem.clone(), frame));
                news.0.push(problem.clone());
            }
        }
        news
    }

    fn warn(&self, news: &Problems) {
        if !news.is_empty() {
            let messages: Vec<_> = news.0.iter().map(|p| p.about(self.node)).collect();
            godot_warn!("{}", messages.join("\n"));
        }
    }
}
