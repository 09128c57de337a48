//! The calls that run the game's filter, or a getter of its attack.
//!
//! Those may call back into the node, or free anything. So each function here borrows the runtime
//! several times, and never while they run.

use godot::prelude::*;

use super::attacker::{Attacker, Cx};
use super::debug_lines::lines_of;
use super::parameters::Attack;
use super::properties::AttackAimAssist;
use super::request::{Found, Request};
use super::runtime::AttackRuntime;
use crate::runtime::Run;
use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::node_ref::NodeRef;
use crate::targeting::search::{self, Assist, SHOWN_FOR};

/// Checks the arguments of a call. `None` if the attack wants no assist, or, with a message, if
/// something is wrong.
pub fn request(
    node: &Gd<AttackAimAssist>,
    character: Option<Gd<Node3D>>,
    attack: &Variant,
    direction: Vector3,
    chosen: Option<NodeRef<Node3D>>,
) -> Option<Request> {
    let attack = Attack::of(attack, chosen.is_none());
    node.run(|runtime, cx| {
        let attack = cx.checked(attack)??;
        if runtime.searcher().is_busy {
            return None;
        }
        let attacker = Attacker::checked(character, cx)?;
        if !direction.is_finite() {
            cx.report_call(Problem::new(
                "The direction is not finite. Pass the stick's direction in the world, or leave \
                 it out.",
            ));
            return None;
        }
        cx.checked(attacker.stance())?;
        runtime.check_model(&attacker, cx);
        Some(Request {
            attacker,
            attack,
            direction: direction.convert(),
            chosen,
        })
    })
}

/// The best target, or with `wants_all`, every one, best first.
pub fn find(node: &Gd<AttackAimAssist>, request: &Request, wants_all: bool) -> Vec<Found> {
    let prepare = |attack: &mut AttackRuntime, cx: &mut Cx| {
        Some((request.query(cx)?, attack.favorites(&request.attack, cx)))
    };
    let found = search::search(node, prepare, |search, favorites| {
        request.scan(search, &favorites)?;
        let order = match wants_all || search.query.explains {
            true => request.all(search, &favorites),
            false => Vec::from_iter(request.best(search, &favorites)),
        };
        if search.query.explains {
            let lines = lines_of(&request.attack, search, &order, &favorites);
            node.run(|_, cx| cx.draw_for(lines, SHOWN_FOR));
        }
        let found = order.into_iter().filter_map(|it| Found::at(search, it));
        Some(found.collect())
    });
    found.unwrap_or_default()
}

/// Attacks the best target, and returns it.
pub fn retarget(node: &Gd<AttackAimAssist>, request: Request) -> Option<Gd<Node3D>> {
    let found = find(node, &request, false).into_iter().next()?;
    node.run(AttackRuntime::cancel);
    node.run(|runtime, cx| runtime.engage(request, &found, cx))?;
    found.node.get().ok().cloned()
}

/// Cancels the attack if the game's filter now refuses its target.
pub fn ask_filter(node: &mut Gd<AttackAimAssist>) {
    let held = |attack: &AttackRuntime, cx: &Cx| {
        let target = attack.engagement.as_ref()?.target.node().ok()?;
        Some((cx.props.rules.clone(), target.clone()))
    };
    search::ask_filter(node, held, |attack, cx, _| attack.cancel(cx));
}
