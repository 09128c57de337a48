//! One call that looks for targets.
//!
//! The game's filter and signal handlers may call back into the node, or free anything. So a call
//! borrows the runtime several times, and never while they run.

use boresight_core::geometry::Axes;
use glam::Vec3;
use godot::prelude::*;

use super::attacker::Attacker;
use super::debug_lines::{SHOWN_FOR, lines_of};
use super::node::AttackAimAssist;
use super::parameters::AimAssistParameters;
use super::runtime::{AttackRuntime, Cx};
use super::search::{AttackSearch, Favorites, Findings};
use crate::physics::candidate::Candidate;
use crate::physics::rules::TargetRules;
use crate::physics::scanner::{Search, SeeThrough};
use crate::physics::space::Space;
use crate::runtime::Run;
use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;

/// A call whose arguments and set-up are sound.
pub struct Request {
    pub attacker: Attacker,
    pub parameters: AimAssistParameters,
    direction: Vec3,
    /// The game's own choice of target, which takes the place of a search.
    chosen: Option<NodeRef<Node3D>>,
}

impl Request {
    /// `None` if the attack wants no assist, or, with a message, if something is wrong.
    pub fn new(
        assist: &Gd<AttackAimAssist>,
        character: Option<Gd<Node3D>>,
        attack: &Variant,
        direction: Vector3,
        chosen: Option<NodeRef<Node3D>>,
    ) -> Option<Self> {
        // This may run a getter of the game's.
        let parameters = AimAssistParameters::of(attack, chosen.is_none());
        assist.run(|runtime, cx| {
            let parameters = cx.checked(parameters)?.filter(|_| !runtime.is_filtering)?;
            let attacker = runtime.attacker(character, cx)?;
            let direction = cx.checked(direction.is_finite().then(|| direction.convert()).ok_or(Problem::new(
                "The direction is not finite. Pass the stick's direction in the world, or leave it out.",
            )))?;
            cx.checked(attacker.stance())?;
            runtime.check_model(&attacker, cx);
            Some(Self { attacker, parameters, direction, chosen })
        })
    }

    /// Finds the best target, or with `wants_all`, every one. `None` if the character or the assist
    /// is gone by the end.
    pub fn search(&self, assist: &Gd<AttackAimAssist>, wants_all: bool) -> Option<Findings> {
        let mut search = assist.run(|runtime, cx| self.scan(runtime, cx))?;
        let (explains, stance) = (search.search.explains, search.search.stance);
        let findings = match wants_all || explains {
            true => search.all(&self.parameters),
            false => search.best(&self.parameters),
        };
        assist.try_run(|runtime, cx| {
            runtime.is_filtering = false;
            if search.scanner.filter_failed {
                cx.report_call(TargetRules::unanswered());
            }
            if explains {
                cx.draw_for(lines_of(&self.parameters, &stance, &findings), SHOWN_FOR);
            }
            runtime.scanner = cx.is_in_tree().then_some(search.scanner);
            findings
        })
    }

    pub fn retarget(self, assist: &Gd<AttackAimAssist>) -> Option<Gd<Node3D>> {
        let found = self.search(assist, false)?.targets.into_iter().next()?;
        assist.run(AttackRuntime::cancel);
        assist.run(|runtime, cx| runtime.engage(self, &found, cx))?;
        found.node.get().ok().cloned()
    }

    fn scan(&self, runtime: &mut AttackRuntime, cx: &mut Cx) -> Option<AttackSearch> {
        let mut stance = self.attacker.stance().ok()?;
        stance.axes = Axes::new(self.direction, stance.axes.up()).unwrap_or(stance.axes);
        let search = Search {
            rules: runtime.config.rules.clone(),
            space: Space::of(self.attacker.character.in_tree().ok()?, cx.now),
            character: NodeRef::new(self.attacker.root()?),
            stance,
            viewpoint: self
                .parameters
                .require_line_of_sight
                .then_some(stance.center),
            sees_through: SeeThrough::Nothing,
            follow: InterpolatedNode::unfollowed,
            explains: cx.draws(runtime.config.debug_draw),
        };
        let mut scanner = runtime.scanner.take().unwrap_or_default();
        if let Some(chosen) = &self.chosen {
            let target =
                Candidate::whole(chosen.in_tree().ok()?.clone(), &search.rules, search.follow);
            scanner.consider(&search, target);
        } else {
            let (shape, offset) = self
                .parameters
                .volume()
                .filter(|_| search.space.is_some())?;
            scanner.scan_shape(&search, shape, &stance.place(&offset));
        }
        let last = runtime.engagement.as_ref();
        let last = last.filter(|last| last.state.age < self.parameters.keep_target_time);
        let favorites = Favorites {
            locked: runtime.locked_target(cx),
            kept: last.map(|it| it.target.target.id),
        };
        runtime.is_filtering = true;
        Some(AttackSearch::measure(
            scanner,
            search,
            &self.parameters,
            favorites,
            cx.now,
        ))
    }
}
