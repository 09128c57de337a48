//! A collider's shapes, as the core's solids.

use boresight_core::attack::{Bearing, Quarry, Solid};
use boresight_core::geometry::Stance;
use glam::{Affine3A, Vec3};
use godot::classes::{
    AnimatableBody3D, BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, CylinderShape3D, Shape3D, SphereShape3D, StaticBody3D,
};
use godot::prelude::*;

use crate::shared::convert::Convert;
use crate::shared::link::is;

/// One shape of a collider.
pub struct Part {
    /// Finds it again for as long as the collider keeps it.
    pub id: u32,
    pub shape: Gd<Shape3D>,
    pub quarry: Quarry,
}

/// The shapes that are switched on. A static body's mesh, height map or plane is the level, and is
/// left out.
pub fn parts_of(collider: &Gd<CollisionObject3D>) -> Vec<Part> {
    let world = collider.get_global_transform().convert();
    let mut parts = Vec::new();
    for_each_shape(collider, &world, |id, shape, transform| {
        if let Some(solid) = solid_of(&shape, collider, Vec::new()) {
            let quarry = Quarry { solid, transform };
            parts.push(Part { id, shape, quarry });
        }
    });
    parts
}

/// The same shapes for a collider at `world`, written over the last reading of them, so that a
/// collider that is read in every frame allocates once.
pub fn read_quarries(
    collider: &Gd<CollisionObject3D>,
    world: &Affine3A,
    quarries: &mut Vec<Quarry>,
) {
    let mut count = 0;
    for_each_shape(collider, world, |_, shape, transform| {
        let room = match quarries.get_mut(count).map(|old| &mut old.solid) {
            Some(Solid::Hull(points)) => std::mem::take(points),
            _ => Vec::new(),
        };
        if let Some(solid) = solid_of(&shape, collider, room) {
            match quarries.get_mut(count) {
                Some(old) => *old = Quarry { solid, transform },
                None => quarries.push(Quarry { solid, transform }),
            }
            count += 1;
        }
    });
    quarries.truncate(count);
}

fn for_each_shape(
    collider: &CollisionObject3D,
    world: &Affine3A,
    mut visit: impl FnMut(u32, Gd<Shape3D>, Affine3A),
) {
    for &owner in collider.get_shape_owners().as_slice() {
        let owner = owner as u32;
        if collider.is_shape_owner_disabled(owner) {
            continue;
        }
        let transform = *world * collider.shape_owner_get_transform(owner).convert();
        for index in 0..collider.shape_owner_get_shape_count(owner) {
            if let Some(shape) = collider.shape_owner_get_shape(owner, index) {
                visit((owner << 8).wrapping_add(index as u32), shape, transform);
            }
        }
    }
}

/// Whether a collider is what the character stands on or over: a static body straight below.
pub fn is_ground(collider: &Gd<CollisionObject3D>, stance: &Stance, bearing: &Bearing) -> bool {
    let way = bearing.nearest - stance.center;
    // Up to a slope of 45°.
    -way.dot(stance.axes.up()) > stance.level(way).length()
        && stance.level(way).length() < 1.0
        && is::<StaticBody3D>(&collider.clone().upcast())
}

/// A hull's points go in `room`.
fn solid_of(
    shape: &Gd<Shape3D>,
    collider: &Gd<CollisionObject3D>,
    mut room: Vec<Vec3>,
) -> Option<Solid> {
    let hull = |points: PackedVector3Array| {
        room.clear();
        room.extend(points.as_slice().iter().map(|point| point.convert()));
        Solid::Hull(room)
    };
    match_class! { shape.clone(),
        sphere @ SphereShape3D => Some(Solid::Sphere { radius: sphere.get_radius() }),
        capsule @ CapsuleShape3D => Some(Solid::Capsule { radius: capsule.get_radius(), height: capsule.get_height() }),
        cuboid @ BoxShape3D => Some(Solid::Box { size: cuboid.get_size().convert() }),
        cylinder @ CylinderShape3D => Some(Solid::Cylinder { radius: cylinder.get_radius(), height: cylinder.get_height() }),
        convex @ ConvexPolygonShape3D => Some(hull(convex.get_points())),
        mesh @ ConcavePolygonShape3D => {
            let node = collider.clone().upcast();
            let is_level = is::<StaticBody3D>(&node) && !is::<AnimatableBody3D>(&node);
            (!is_level).then(|| hull(mesh.get_faces()))
        },
        _ => None,
    }
}
