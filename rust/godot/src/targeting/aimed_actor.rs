//! An actor that a gun is aimed at: its middle, or if that is hidden, a part that shows.

use boresight_core::targeting::{PartChoice, Sighting};
use glam::Vec3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::actor::Actor;
use super::lock_points::LockPoints;
use super::rules::TargetRules;
use super::sight::SightLine;
use crate::physics::ray_caster::RayCaster;
use crate::physics::segment::Filter;
use crate::physics::space::Space;
use crate::scene::frame::Now;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::reads::Reads;
use crate::scene::tree::subtree;

/// Who aims.
#[derive(Clone, Copy)]
pub struct Shooter {
    /// Nothing at or under this node is in its way.
    pub character: InstanceId,
    /// The place in the world from which it looks for a part that shows. `None`: it does not look.
    pub eye: Option<Vec3>,
    /// What can hide a target.
    pub filter: Filter,
}

impl Shooter {
    /// One that takes an actor's middle, hidden or not.
    pub fn blind(character: InstanceId) -> Self {
        Self {
            character,
            eye: None,
            filter: Filter::default(),
        }
    }
}

pub struct AimedActor {
    pub node: NodeRef<Node3D>,
    actor: Actor,
    /// They match no hurtbox, so that a body's own shapes count, and not the zones that it carries.
    rules: TargetRules,
    /// As last read.
    middle: Vec3,
    caster: RayCaster,
    deferred: DeferredLook,
}

/// With threaded physics, a look that falls due between ticks is made in the next one.
#[derive(Clone, Copy, Default)]
enum DeferredLook {
    #[default]
    None,
    Wanted(Shooter, u8),
    Made(Sighting),
    /// It holds for all runs in that frame.
    Used(Sighting, u64),
}

impl AimedActor {
    /// `None` unless `node` is or holds a collider, or holds a lock point.
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        let marker = LockPoints::in_use().under(node).next();
        let has_collider = subtree::<CollisionObject3D>(node).next().is_some();
        if marker.as_ref().map_or(!has_collider, |it| it == node) {
            return None;
        }
        let rules = TargetRules {
            mask: 0,
            ..TargetRules::default()
        };
        Some(Self {
            node: NodeRef::new(node.clone()),
            actor: Actor::new(node.clone(), marker, &rules),
            rules,
            middle: Vec3::ZERO,
            caster: RayCaster::default(),
            deferred: DeferredLook::None,
        })
    }

    /// Its lock point, or the middle of its shapes.
    pub fn middle(&mut self, choice: &mut PartChoice, reads: &mut Reads) -> Result<Vec3, Gone> {
        self.node.placed()?;
        let middle = self.actor.middle(&self.rules, reads).ok().map(|it| it.0);
        self.middle = choice.keep_middle(middle, self.actor.candidate.target.place);
        Ok(self.middle)
    }

    /// Moves `choice` on by `dt` seconds, for the actor as [`Self::middle`] has just read it.
    pub fn choose_part(&mut self, choice: &mut PartChoice, shooter: Shooter, dt: f32, now: Now) {
        let Some(eye) = shooter.eye else { return };
        self.actor.candidate.drop_zones(eye);
        let look = || self.look_or_defer(shooter, choice.part(), now);
        let sighting = choice.is_look_due(dt).then(look).flatten();
        choice.step(sighting, dt, |part| self.part(part, eye) - self.middle);
    }

    /// Makes the look that was due when physics could not be queried.
    pub fn catch_up(&mut self, now: Now) {
        if let DeferredLook::Wanted(shooter, held) = self.deferred
            && let Some(sighting) = self.look(shooter, held, now)
        {
            self.deferred = DeferredLook::Made(sighting);
        }
    }

    fn look_or_defer(&mut self, shooter: Shooter, held: u8, now: Now) -> Option<Sighting> {
        if Space::is_open(now) {
            return self.look(shooter, held, now);
        }
        let sighting = match self.deferred {
            DeferredLook::Made(sighting) => Some(sighting),
            DeferredLook::Used(sighting, frame) if frame == now.frame => Some(sighting),
            _ => None,
        };
        let wanted = DeferredLook::Wanted(shooter, held);
        self.deferred = sighting.map_or(wanted, |it| DeferredLook::Used(it, now.frame));
        sighting
    }

    fn look(&mut self, shooter: Shooter, held: u8, now: Now) -> Option<Sighting> {
        let (eye, space) = (shooter.eye?, Space::of(self.node.placed().ok()?, now)?);
        let (held_point, candidate) = (self.part(held, eye), &self.actor.candidate);
        self.caster.set_character(shooter.character);
        let mut line = SightLine {
            space: &space,
            caster: &mut self.caster,
            eye,
            filter: shooter.filter,
        };
        let mut shows = |point| line.reaches(point, candidate.owner, |_, _| false);
        let middle_shows = shows(self.middle);
        let held_shows = if held == 0 {
            middle_shows
        } else {
            shows(held_point)
        };
        let others = || Some(candidate.target.parts(eye).position(shows)? as u8 + 1);
        Some(Sighting::of(held, middle_shows, held_shows, others))
    }

    /// Part 0 is the middle, which also stands in for one that is gone.
    fn part(&self, part: u8, eye: Vec3) -> Vec3 {
        let mut others = self.actor.candidate.target.parts(eye);
        let other = part.checked_sub(1).and_then(|it| others.nth(it.into()));
        other.filter(|it| it.is_finite()).unwrap_or(self.middle)
    }
}
