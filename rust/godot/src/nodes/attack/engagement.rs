//! A character going for its target: the turn and the lunge.

use boresight_core::attack::{AttackState, Lunge, LungeEnd, Quarry};
use boresight_core::geometry::Stance;
use glam::Vec3;
use godot::classes::{CharacterBody3D, CollisionObject3D};
use godot::prelude::*;

use super::attacker::Attacker;
use super::footing::Footing;
use super::request::Request;
use super::runtime::Cx;
use super::search::Found;
use crate::physics::shapes::parts_of;
use crate::physics::space::Space;
use crate::scene::convert::Convert;
use crate::scene::frame::{Now, tick};
use crate::scene::node_ref::NodeRef;

/// A target is forgotten after this many seconds, and the node then stops ticking.
const MEMORY: f32 = 60.0;

pub struct Engagement {
    pub state: AttackState,
    attacker: Attacker,
    pub target: NodeRef<CollisionObject3D>,
    obstacle_mask: u32,
    footing: Option<Footing>,
    /// A tick that must not count: one that has been counted, or the attack's first, if the
    /// character has not asked for a velocity in it.
    uncounted_tick: Option<u64>,
}

impl Engagement {
    /// Turns to `found`, or starts to. `None` if it, or the character, is gone.
    pub fn begin(request: Request, found: &Found, cx: &mut Cx) -> Option<Self> {
        let Request {
            attacker,
            parameters,
            rules,
            ..
        } = request;
        let stance = attacker.stance().ok()?;
        let target = found.collider.in_tree().ok()?.clone();
        let mut state = AttackState::default();
        (state.shape, state.engaged, state.turn_left) =
            (found.shape_id, true, parameters.turn_time);
        if parameters.turn_time == 0.0 {
            attacker.turn(&stance, found.bearing.point, 1.0, cx);
        }
        state.lunge = (parameters.max_lunge > 0.0).then(|| {
            Lunge::new(
                &stance,
                &found.quarry,
                parameters.reach,
                parameters.max_lunge,
                parameters.hit_time,
            )
        });
        Some(Self::resume(
            state,
            attacker,
            target,
            rules.obstacle_mask,
            cx.now,
        ))
    }

    pub fn resume(
        state: AttackState,
        attacker: Attacker,
        target: Gd<CollisionObject3D>,
        obstacle_mask: u32,
        now: Now,
    ) -> Self {
        Self {
            state,
            attacker,
            target: NodeRef::new(target),
            obstacle_mask,
            footing: None,
            uncounted_tick: now.in_tick.then(tick),
        }
    }

    /// The state, with the nodes named by their paths.
    pub fn saved(&self) -> Option<AttackState> {
        let paths = [
            self.attacker.character.in_tree().ok()?.get_path(),
            self.target.in_tree().ok()?.get_path(),
        ];
        let mut state = self.state.clone();
        state.names = paths.map(|path| path.to_string());
        Some(state)
    }

    pub fn is_forgotten(&self) -> bool {
        self.state.lunge.is_none() && (self.state.age > MEMORY || self.target.get().is_err())
    }

    /// Whether a lunge is under way whose target has gone or teleported. `dt` is a tick's length.
    pub fn is_broken(&self, dt: f32) -> bool {
        (self.state.lunge).is_some_and(|lunge| {
            self.look()
                .is_none_or(|(_, quarry)| lunge.has_lost(&quarry, dt))
        })
    }

    pub fn velocity(&mut self, dt: f32, now: Now) -> Vec3 {
        let (Some(lunge), Some((stance, quarry))) = (self.state.lunge, self.look()) else {
            return Vec3::ZERO;
        };
        self.uncounted_tick = None;
        let mut step = lunge.velocity(&stance, &quarry, dt) * dt;
        if let (Ok(character), Ok(target)) = (self.attacker.character.in_tree(), self.target.get())
            && let Some(space) = Space::of(character, now)
        {
            let footing = || Footing::new(&self.attacker, target, self.obstacle_mask);
            step = self.footing.get_or_insert_with(footing).clip(
                &space,
                &self.attacker,
                &stance,
                step,
            );
        }
        self.state.velocity = step / dt;
        self.state.velocity
    }

    /// Whether the engine's present tick is still to be counted. It is true only once in each.
    pub fn take_tick(&mut self) -> bool {
        self.uncounted_tick.replace(tick()) != Some(tick())
    }

    /// Call it when every body has moved. If that ends the lunge, says whether it reached.
    pub fn end_tick(&mut self, dt: f32, cx: &mut Cx) -> Option<bool> {
        self.state.age += dt;
        let share = self.state.take_turn(dt);
        if share == 0.0 && self.state.lunge.is_none() {
            return None;
        }
        let Some((stance, quarry)) = self.look() else {
            return self.stop().then_some(false);
        };
        let lunge = self.state.lunge.as_mut();
        if lunge
            .as_ref()
            .is_some_and(|lunge| lunge.has_lost(&quarry, dt))
        {
            return self.stop().then_some(false);
        }
        let end = lunge.and_then(|lunge| lunge.end_tick(&stance, &quarry, dt));
        if let Some(bearing) = stance.bearing(&quarry.solid, &quarry.transform, true) {
            self.attacker.turn(&stance, bearing.point, share, cx);
        }
        end.map(|end| {
            self.end_lunge();
            end == LungeEnd::Reached
        })
    }

    /// Ends the turn and the lunge. Returns whether there was a lunge.
    pub fn stop(&mut self) -> bool {
        (self.state.engaged, self.state.turn_left) = (false, 0.0);
        self.end_lunge()
    }

    /// A body keeps its velocity, and would slide on past its target. So the lunge's is taken off
    /// again, unless the game has since set another.
    fn end_lunge(&mut self) -> bool {
        let given = std::mem::take(&mut self.state.velocity);
        if given != Vec3::ZERO
            && let Ok(stance) = self.attacker.stance()
            && let Some(mut body) = self.attacker.character_as::<CharacterBody3D>()
        {
            let velocity = body.get_velocity().convert();
            let level = stance.level(velocity);
            // Sliding along a wall or up a slope leaves a velocity within this ball.
            if level.distance(given / 2.0) <= given.length() * 0.51 {
                body.set_velocity((velocity - level).convert());
            }
        }
        self.state.lunge.take().is_some()
    }

    fn look(&self) -> Option<(Stance, Quarry)> {
        let target = self
            .target
            .in_tree()
            .ok()
            .filter(|target| !target.is_queued_for_deletion())?;
        let part = parts_of(target)
            .into_iter()
            .find(|part| part.id == self.state.shape)?;
        Some((self.attacker.stance().ok()?, part.quarry))
    }
}
