//! The path of a shot.

use boresight_core::geometry::Ray;
use boresight_core::launch::{Arc, Projectile};
use glam::Vec3;
use godot::prelude::*;

use super::{Gizmo, amount};
use crate::shared::convert::Convert;

/// Draws in red where a shot from `barrel` goes, about as far as `point`. `gun` is an
/// `AimCorrector` or a `WalkerArm`. Returns the way that the barrel should point.
pub fn draw(gizmo: &mut Gizmo, gun: &Object, barrel: Ray, point: Vec3) -> Option<Vec3> {
    const SEGMENTS: u8 = 48;
    let vector = |property| {
        gun.get(property)
            .try_to::<Vector3>()
            .unwrap_or_default()
            .convert()
    };
    let projectile = Projectile {
        speed: amount(gun, "projectile_speed"),
        gravity: vector("projectile_gravity"),
        damping: amount(gun, "projectile_damping"),
    };
    let offset = point - barrel.origin;
    if projectile.speed <= 0.0 {
        gizmo
            .sketch
            .line(barrel.origin, barrel.at(offset.length()), Color::RED);
        return offset.try_normalize();
    }
    let velocity = vector("target_velocity");
    let launch = projectile.solve(offset, velocity, Arc::Low);
    // Out of range, for as long as a shot straight up would be in the air.
    let time = launch.map_or(
        2.0 * projectile.speed / projectile.gravity.length().max(1.0),
        |launch| launch.time,
    );
    let arc = (0..=SEGMENTS).map(|step| {
        let time = time * f32::from(step) / f32::from(SEGMENTS);
        barrel.origin + projectile.position_after(barrel.direction, time)
    });
    gizmo.sketch.path(arc, Color::RED);
    projectile.best_effort(offset, velocity)
}
