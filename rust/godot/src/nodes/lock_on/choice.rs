//! The work that runs the game's filter and score.
//!
//! Those may call back into the node, or free anything. So each function here borrows the runtime
//! several times, and never while they run.

use glam::Vec2;
use godot::prelude::*;

use super::node::LockOnAimAssist;
use super::runtime::LockRuntime;
use super::survey::Survey;
use crate::physics::rules::TargetRules;
use crate::physics::space::Space;
use crate::runtime::Run;

/// How long a search is shown, in seconds.
const SHOWN_FOR: f64 = 1.5;

/// What a search is for.
#[derive(Clone, Copy)]
pub enum Wish {
    Best,
    /// The held target's neighbour, in this direction on the screen.
    Next(Vec2),
}

/// Locks on to what `wish` asks for, and returns it. Where physics can't be queried, the wish waits.
pub fn grant(node: &Gd<LockOnAimAssist>, wish: Wish) -> Option<Gd<Node3D>> {
    let held = node.run(|lock, cx| {
        lock.waiting = (!Space::is_open(cx.now)).then_some(wish);
        let held = lock.point(cx.now.in_physics()).zip(lock.target());
        let held = held.map(|((point, source), actor)| (actor.instance_id(), source, point));
        lock.waiting.is_none().then_some(held)
    })?;
    let mark = match wish {
        Wish::Best => search(node, Survey::best),
        Wish::Next(direction) => {
            held.and_then(|held| search(node, |survey| survey.next(held, direction)))
        }
    };
    node.run(|lock, cx| lock.take(mark.as_ref(), cx))?;
    mark?.actor.get().ok().cloned()
}

/// Every target, best first.
pub fn list(node: &Gd<LockOnAimAssist>) -> Array<Gd<Node3D>> {
    let targets = search(node, |survey| Some(survey.all())).unwrap_or_default();
    targets.into_iter().filter(Gd::is_instance_valid).collect()
}

/// Lets go of the target if the game's filter now refuses it.
pub fn ask_filter(node: &mut Gd<LockOnAimAssist>) {
    let asked = node.run(|lock, _| {
        let target = lock.target()?.clone();
        (!std::mem::replace(&mut lock.is_busy, true)).then(|| (lock.config.rules.clone(), target))
    });
    let Some((rules, target)) = asked else { return };
    let answer = rules.passes_filter(&target);
    node.run(|lock, cx| {
        lock.is_busy = false;
        if answer.is_none() {
            cx.report_call(TargetRules::unanswered());
        }
        if answer != Some(true) && lock.target() == Some(&target) {
            lock.lose(LockOnAimAssist::REASON_DIED, cx);
        }
    });
}

fn search<T>(
    node: &Gd<LockOnAimAssist>,
    choose: impl FnOnce(&mut Survey) -> Option<T>,
) -> Option<T> {
    let mut survey = node.run(LockRuntime::survey)?;
    let choice = choose(&mut survey);
    node.run(|lock, cx| {
        lock.is_busy = false;
        if survey.filter_failed() {
            cx.report_call(TargetRules::unanswered());
        }
        if let Some(lines) = survey.lines() {
            lock.shown_search = Some((lines, SHOWN_FOR));
        }
        cx.report_call(survey.problems);
        lock.searcher = cx.is_in_tree().then_some(survey.searcher);
        choice
    })
}
