//! The `projectile_*` properties of a gun.

use boresight_core::geometry::Ray;
use boresight_core::launch::{Arc, Projectile};
use glam::Vec3;
use godot::prelude::*;

use crate::debug::lines::DebugLines;
use crate::runtime::problems::Problems;
use crate::scene::convert::Convert;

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

    /// The ends of `segments` straight lines, from the muzzle on.
    pub fn points(self, segments: u8) -> impl Iterator<Item = Vec3> + Clone {
        (0..=segments).map(move |step| {
            let time = self.time * f32::from(step) / f32::from(segments);
            self.barrel.origin + self.projectile.position_after(self.barrel.direction, time)
        })
    }
}

/// Draws in red where a shot from `barrel` goes, about as far as a `target` that has this `velocity`.
pub fn draw_shot(
    lines: &mut DebugLines,
    projectile: Option<Projectile>,
    barrel: Ray,
    target: Vec3,
    velocity: Vec3,
) {
    match projectile {
        Some(shot) => lines.path(
            Flight::towards(shot, barrel, target, velocity).points(48),
            Color::RED,
        ),
        None => lines.line(
            barrel.origin,
            barrel.at(barrel.origin.distance(target)),
            Color::RED,
        ),
    }
}
