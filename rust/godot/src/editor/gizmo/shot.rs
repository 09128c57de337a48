//! The path of a shot.

use boresight_core::geometry::Ray;
use boresight_core::launch::Projectile;
use glam::Vec3;
use godot::prelude::*;

use super::{Gizmo, amount};
use crate::physics::projectile::draw_shot;
use crate::scene::convert::Convert;

/// Draws in red where a shot from `barrel` goes, about as far as `point`. `gun` is an
/// `AimCorrector` or a `WalkerArm`. Returns the way that the barrel should point.
pub fn draw(gizmo: &mut Gizmo, gun: &Object, barrel: Ray, point: Vec3) -> Option<Vec3> {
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
    let projectile = Some(projectile).filter(|it| it.speed > 0.0);
    let (offset, velocity) = (point - barrel.origin, vector("target_velocity"));
    draw_shot(&mut gizmo.lines, projectile, barrel, point, velocity);
    projectile.map_or(offset.try_normalize(), |it| {
        it.best_effort(offset, velocity)
    })
}
