//! Finding the walls that a gun is drawn in from.

use boresight_core::aim::{WALL_PROBES, Wall, WallProbe};

use crate::nodes::target::AimTarget;
use crate::physics::ray_caster::RayCaster;
use crate::physics::space::Space;
use crate::scene::tree::{is, node_by_id};
use godot::classes::{Area3D, CharacterBody3D, PhysicalBone3D};
use godot::prelude::*;

/// A probe passes through this many characters, whom a gun is not lowered for.
const MOST_CHARACTERS: usize = 4;

/// Where physics can't be queried, a probe gets the wall that it met in the last physics tick.
#[derive(Default)]
pub struct WallFinder {
    waiting: [Option<WallProbe>; WALL_PROBES],
    found: [Option<Wall>; WALL_PROBES],
}

impl WallFinder {
    pub fn find(
        &mut self,
        probe: WallProbe,
        space: Option<&Space>,
        target: &AimTarget,
        own: &mut RayCaster,
    ) -> Option<Wall> {
        let Some(space) = space else {
            self.waiting[probe.index] = Some(probe);
            return self.found[probe.index];
        };
        let hit = target.with_caster(own, |it, filter| {
            let mut from = probe.from;
            for _ in 0..=MOST_CHARACTERS {
                let hit = it.cast(space, from, probe.to, filter)?;
                if !hit
                    .collider
                    .and_then(node_by_id)
                    .is_some_and(|it| is_character(&it))
                {
                    return Some(hit);
                }
                // A ray does not hit a shape that it starts inside.
                from = hit.position.move_towards(probe.to, 0.02);
            }
            None
        })?;
        Some(Wall {
            point: hit.position,
            normal: hit.normal.try_normalize()?,
        })
    }

    /// Call it before each pass, whose probes take the place of the last one's.
    pub fn begin(&mut self) {
        if self.waiting[0].is_none() {
            self.found = Default::default();
        }
        self.waiting = Default::default();
    }

    /// Casts the probes that are waiting.
    pub fn catch_up(&mut self, space: &Space, target: &AimTarget, own: &mut RayCaster) {
        self.found = (self.waiting).map(|probe| self.find(probe?, Some(space), target, own));
    }
}

/// An area is a hurtbox or a trigger, and no wall either.
fn is_character(node: &Gd<Node>) -> bool {
    is::<CharacterBody3D>(node) || is::<PhysicalBone3D>(node) || is::<Area3D>(node)
}
