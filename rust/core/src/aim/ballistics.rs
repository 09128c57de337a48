//! What a barrel has to point at, for a projectile to hit something else.

use glam::{Mat3A, Vec3};

use crate::geometry::turn_between;
use crate::launch::Projectile;

/// A projectile and its target's motion, seen from a skeleton's space.
#[derive(Clone, Copy, Debug)]
pub struct Ballistics {
    projectile: Projectile,
    target_velocity: Vec3,
    to_world: Mat3A,
    from_world: Mat3A,
}

impl Ballistics {
    /// Each round brings the barrel about ten times nearer, and more for a distant target.
    const MOST_ROUNDS: usize = 6;
    /// In radians.
    const SETTLED: f32 = 2e-5;

    /// `target_velocity` is in the world. `to_world` must be invertible.
    pub fn new(projectile: Projectile, target_velocity: Vec3, to_world: Mat3A) -> Self {
        Self {
            projectile,
            target_velocity,
            to_world,
            from_world: to_world.inverse(),
        }
    }

    /// The point on the launch from `muzzle` that is as far off as `target`. Out of range, it is on
    /// the longest throw.
    pub fn mark(&self, muzzle: Vec3, target: Vec3) -> Vec3 {
        let offset = self.to_world * (target - muzzle);
        let launch = self.projectile.best_effort(offset, self.target_velocity);
        launch.map_or(target, |way| {
            muzzle + self.from_world * way * offset.length()
        })
    }

    /// The turn from the way to `target` to the launch.
    pub(super) fn lift(&self, muzzle: Vec3, target: Vec3) -> Vec3 {
        turn_between(target - muzzle, self.mark(muzzle, target) - muzzle)
    }

    /// The [mark](Self::mark) for a muzzle that aiming moves. `aim` gives its place once it points at a mark.
    pub fn settle(&self, muzzle: Vec3, target: Vec3, mut aim: impl FnMut(Vec3) -> Vec3) -> Vec3 {
        let mut mark = self.mark(muzzle, target);
        for _ in 0..Self::MOST_ROUNDS {
            let muzzle = aim(mark);
            let before = std::mem::replace(&mut mark, self.mark(muzzle, target));
            if before.distance(mark) < Self::SETTLED * muzzle.distance(mark) {
                break;
            }
        }
        mark
    }
}
