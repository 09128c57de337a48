//! The calls that run the game's filter and score.
//!
//! Those may call back into the node, or free anything. So each function here borrows the runtime
//! several times, and never while they run.

use godot::prelude::*;

use super::choice::{Chooser, LockRequest, lines_of};
use super::properties::LockOnAimAssist;
use super::runtime::{Cx, LockRuntime};
use crate::physics::space::Space;
use crate::runtime::Run;
use crate::scene::tree::node_by_id;
use crate::targeting::search::{self, SHOWN_FOR, Search};

/// Locks on to what `request` asks for, and returns it. Where physics can't be queried, the request waits.
pub fn grant(node: &Gd<LockOnAimAssist>, request: LockRequest) -> Option<Gd<Node3D>> {
    node.run(|lock, cx| {
        lock.waiting = (!Space::is_open(cx.now)).then_some(request);
        lock.waiting.is_none().then_some(())
    })?;
    let target = match request {
        LockRequest::Best => choose(node, Chooser::best),
        LockRequest::Next(way) => node
            .run(LockRuntime::held_in_physics)
            .and_then(|held| choose(node, |chooser, search| chooser.next(search, held, way))),
    };
    node_by_id(node.run(|lock, cx| lock.take(target, cx))?)
}

/// Carries out the request that waits, if one still does.
pub fn grant_waiting(node: &mut Gd<LockOnAimAssist>) {
    if let Some(request) = node.run(|lock, _| lock.waiting.take()) {
        grant(node, request);
    }
}

/// Every target, best first.
pub fn list(node: &Gd<LockOnAimAssist>) -> Array<Gd<Node3D>> {
    let targets = choose(node, |chooser, search| Some(chooser.all(search))).unwrap_or_default();
    targets.into_iter().filter(Gd::is_instance_valid).collect()
}

/// Lets go of the target if the game's filter now refuses it.
pub fn ask_filter(node: &mut Gd<LockOnAimAssist>) {
    let held = |lock: &LockRuntime, cx: &Cx| Some((cx.props.rules.clone(), lock.target()?.clone()));
    search::ask_filter(node, held, LockRuntime::refuse);
}

fn choose<T>(
    node: &Gd<LockOnAimAssist>,
    choose: impl FnOnce(&Chooser, &mut Search) -> Option<T>,
) -> Option<T> {
    search::search(node, LockRuntime::prepare_search, |search, chooser| {
        chooser.scan(search);
        let choice = choose(&chooser, search);
        if search.query.explains {
            node.run(|lock, _| lock.shown_search = Some((lines_of(search), SHOWN_FOR)));
        }
        choice
    })
}
