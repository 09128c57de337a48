//! The `projectile_*` properties of a gun.

use boresight_core::geometry::Ray;
use boresight_core::launch::{Arc, Projectile};
use glam::Vec3;
use godot::prelude::*;

use super::convert::Convert;
use super::problems::Problems;

/// `None` for hit-scan, and for values that are noted in `problems`.
pub fn projectile_of(
    speed: f32,
    gravity: Vector3,
    damping: f32,
    problems: &mut Problems,
) -> Option<Projectile> {
    let mut faults = Problems::default();
    faults.check_amounts(&[("projectile_speed", speed), ("projectile_damping", damping)]);
    if !gravity.is_finite() {
        faults.add("projectile_gravity is not finite. Set it to the shot's, such as (0, -9.8, 0).");
    }
    problems.note(faults.into_result())?;
    (speed > 0.0).then(|| Projectile {
        speed,
        gravity: gravity.convert(),
        damping,
    })
}

/// The arc of a shot that leaves along a barrel, in the world.
#[derive(Clone, Copy)]
pub struct Flight {
    projectile: Projectile,
    barrel: Ray,
    /// In seconds.
    time: f32,
}

impl Flight {
    /// It lasts until the shot meets `target`, or out of range, until it is about spent.
    pub fn towards(projectile: Projectile, barrel: Ray, target: Vec3, velocity: Vec3) -> Self {
        let offset = target - barrel.origin;
        let launch = projectile.solve(offset, velocity, Arc::Low);
        let spent = || {
            let up_and_down = 2.0 * projectile.speed / projectile.gravity.length();
            up_and_down.min(2.0 * offset.length() / projectile.speed)
        };
        Self {
            projectile,
            barrel,
            time: launch.map_or_else(spent, |launch| launch.time),
        }
    }

    /// From the muzzle to the end.
    pub fn points(self) -> impl Iterator<Item = Vec3> + Clone {
        const SEGMENTS: u8 = 12;
        (0..=SEGMENTS).map(move |step| {
            let time = self.time * f32::from(step) / f32::from(SEGMENTS);
            self.barrel.origin + self.projectile.position_after(self.barrel.direction, time)
        })
    }
}
