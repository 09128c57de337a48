//! Working out the angles at which a shot meets its target.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::settings::{TurretInput, TurretSettings};
use crate::ballistics::Ballistics;
use crate::geometry::{angle_between, to_local};
use crate::launch::Projectile;

/// Within this of straight overhead, the ring does not chase a target that the gun can't reach
/// anyway. For one that it can, the least of the two holds.
const OVERHEAD: (f32, f32) = (1e-4, 2_f32.to_radians());

/// What a shot's launch depends on. Velocities are in the world.
#[derive(Clone, Copy)]
pub struct FireControl<'a> {
    /// They give the projectile and the limits.
    pub settings: &'a TurretSettings,
    /// The turret as it is now.
    pub input: &'a TurretInput,
    /// What the shot leads.
    pub target_velocity: Vec3,
    /// What the shot inherits.
    pub muzzle_velocity: Vec3,
    /// Where the gun is now.
    pub from: Vec2,
}

/// How to hit a point.
#[derive(Clone, Copy, Debug)]
pub struct FiringSolution {
    /// They may lie beyond the limits.
    pub angles: Vec2,
    /// What the barrel has to pass through, in the hull's space.
    pub mark: Vec3,
    /// Out of range, the angles are those of the longest throw.
    pub is_in_range: bool,
}

impl FireControl<'_> {
    /// The solution for `point`, in the world.
    pub fn solve(&self, point: Vec3) -> FiringSolution {
        let (mount, target) = (&self.input.mount, to_local(&self.input.hull, point));
        let overhead = (FRAC_PI_2 - self.settings.limits.most.y).clamp(OVERHEAD.0, OVERHEAD.1);
        let angles_to = |mark| mount.angles_to(mark, self.from.x, overhead);
        let Some(ballistics) = self.ballistics() else {
            return FiringSolution {
                angles: angles_to(target),
                mark: target,
                is_in_range: true,
            };
        };
        let mut muzzle = mount.barrel(self.from).origin;
        let mut mark = ballistics.settle(muzzle, target, |mark| {
            muzzle = mount.barrel(angles_to(mark)).origin;
            muzzle
        });
        let is_in_range = ballistics.can_hit(muzzle, target);
        if !is_in_range && let Some(unled) = ballistics.if_outrun(muzzle, target) {
            mark = unled.settle(muzzle, target, |mark| mount.barrel(angles_to(mark)).origin);
        }
        FiringSolution {
            angles: angles_to(mark),
            mark,
            is_in_range,
        }
    }

    /// For how many seconds a shot from `muzzle` flies to `point`, both in the world. `None` for
    /// hit-scan, and out of range.
    pub fn flight_time(&self, muzzle: Vec3, point: Vec3) -> Option<f32> {
        let (projectile, velocity) = self.seen_from_muzzle()?;
        Some(
            projectile
                .solve(point - muzzle, velocity, self.settings.arc)?
                .time,
        )
    }

    fn ballistics(&self) -> Option<Ballistics> {
        let (projectile, velocity) = self.seen_from_muzzle()?;
        Some(
            Ballistics::new(projectile, velocity, self.input.hull.matrix3)
                .with_arc(self.settings.arc),
        )
    }

    /// The shot and the target's velocity, for one who moves with the muzzle. To them the still air
    /// is a wind, which pulls on the shot as gravity does.
    fn seen_from_muzzle(&self) -> Option<(Projectile, Vec3)> {
        let shot = self.settings.projectile?;
        let gravity = shot.gravity - self.muzzle_velocity * shot.damping;
        Some((
            Projectile { gravity, ..shot },
            self.target_velocity - self.muzzle_velocity,
        ))
    }
}

impl FiringSolution {
    /// The angle in the world by which the barrel at `angles` misses. Out of range, it is infinite.
    pub fn miss(&self, input: &TurretInput, angles: Vec2) -> f32 {
        if !self.is_in_range {
            return f32::INFINITY;
        }
        let (barrel, to_world) = (input.mount.barrel(angles), input.hull.matrix3);
        angle_between(
            to_world * barrel.direction,
            to_world * (self.mark - barrel.origin),
        )
    }
}
