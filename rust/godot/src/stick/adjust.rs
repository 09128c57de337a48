//! One call of `adjust_look()`.
//!
//! The game's filter and signal handlers may call back into the node, or free anything. So nothing
//! is borrowed while they run, and the node is looked for again afterwards.

use boresight_core::stick::{StickInput, StickState, View};
use glam::Vec2;
use godot::prelude::*;

use super::assist::StickAimAssist;
use super::guide::Guide;
use super::sketch::sketch;
use crate::shared::debug_view::BoresightDebugView;
use crate::shared::frame::Now;
use crate::shared::live::Live;
use crate::shared::problems::Problem;
use crate::targeting::{Rejection, TargetRules};

pub fn adjust_look(mut node: Gd<StickAimAssist>, input: StickInput, delta: f32) -> Vec2 {
    let guide = Live::<Guide>::of(&node);
    if !(input.look.is_finite() && input.movement.is_finite() && (0.0..=f32::MAX).contains(&delta))
    {
        guide.get().reporter.report_call(Problem::new(
            "adjust_look() was given a NaN, an infinity or a negative delta, and gave no help. \
             Mend the script that works out its arguments.",
        ));
        return if input.look.is_finite() {
            input.look
        } else {
            Vec2::ZERO
        };
    }
    if delta == 0.0 || std::mem::replace(&mut guide.get().is_busy, true) {
        return input.look;
    }

    let now = Now::get();
    let mut view = guide.get().survey(input.look, now);
    if view.is_some() && !guide.get().config.rules.filter.is_null() {
        if !apply_filter(&node, &guide) {
            return input.look;
        }
        // The filter may have changed the settings.
        view = view.filter(|_| guide.get().check(now));
    }
    let turn = match &view {
        Some(view) => guide.get().step(view, input, delta),
        None => {
            guide.get().state = StickState::default();
            input.look
        }
    };
    if let Some(view) = &view {
        draw(&mut node, &guide, view);
    }
    announce(&node, &guide);
    if node.is_instance_valid() {
        guide.get().is_busy = false;
    }
    turn
}

/// Asks the game about each eligible candidate. Returns whether `node` has lived through that.
fn apply_filter(node: &Gd<StickAimAssist>, guide: &Live<Guide>) -> bool {
    let rules = guide.get().config.rules.clone();
    let mut candidates = std::mem::take(&mut guide.get().lookout.candidates);
    let mut is_answered = true;
    for candidate in candidates.iter_mut().filter(|it| it.is_eligible()) {
        let answer = rules.passes_filter(&candidate.collider);
        is_answered &= answer.is_some();
        candidate.rejection = (answer != Some(true)).then_some(Rejection::Filtered);
    }
    if !node.is_instance_valid() {
        return false;
    }
    let mut guide = guide.get();
    guide.lookout.candidates = candidates;
    guide.lookout.drop_departed();
    if !is_answered {
        guide.reporter.report_call(TargetRules::unanswered());
    }
    true
}

fn draw(node: &mut Gd<StickAimAssist>, guide: &Live<Guide>, view: &View) {
    if guide.get().is_drawn() {
        let sketch = sketch(&guide.get(), view);
        BoresightDebugView::show(node, &sketch, BoresightDebugView::UNTIL_RENEWED);
    }
}

fn announce(node: &Gd<StickAimAssist>, guide: &Live<Guide>) {
    let mut guide = guide.get();
    let id = guide.state.target().copied();
    if std::mem::replace(&mut guide.announced, id) != id {
        let target = guide.target();
        drop(guide);
        node.signals().target_changed().emit(target.as_ref());
    }
}
