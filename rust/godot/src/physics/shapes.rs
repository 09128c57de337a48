//! A collider's shapes, as the core's solids.

use std::cell::RefCell;
use std::convert::Infallible;

use boresight_core::targeting::{PlacedShape, Solid};
use glam::{Affine3A, Vec3};
use godot::classes::{
    AnimatableBody3D, BoxShape3D, CapsuleShape3D, CollisionObject3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, CylinderShape3D, Shape3D, SphereShape3D, StaticBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::scene::convert::Convert;
use crate::scene::tree::is;
use crate::scene::watch::{Cached, Watch};

/// One shape of a collider.
pub struct Part {
    pub shape: Gd<Shape3D>,
    pub quarry: PlacedShape,
}

/// The shapes of `collider` that count, where they are in the physics world.
pub fn parts_of(collider: &Gd<CollisionObject3D>) -> Vec<Part> {
    let world = collider.get_global_transform().convert();
    let mut parts = Vec::new();
    for_each_shape(collider, &world, |_, shape, solid, transform| {
        let (shape, solid) = (shape.clone(), solid.clone());
        let quarry = PlacedShape { solid, transform };
        parts.push(Part { shape, quarry });
    });
    parts
}

/// The middle of the first collision shape of a `character` at `world`, or else its origin.
pub fn center_of(character: &Gd<Node3D>, world: &Affine3A) -> Vec3 {
    let mut center = None;
    if let Ok(collider) = character.clone().try_cast() {
        for_each_shape(&collider, world, |_, _, solid, transform| {
            center.get_or_insert_with(|| transform.transform_point3(solid.middle()));
        });
    }
    center.unwrap_or(world.translation.into())
}

/// Visits each shape that is switched on, with an id that finds it again, for a collider at `world`. A static
/// body's mesh, height map or plane is the level, and is left out.
pub fn for_each_shape(
    collider: &Gd<CollisionObject3D>,
    world: &Affine3A,
    mut visit: impl FnMut(u32, &Gd<Shape3D>, &Solid, Affine3A),
) {
    let is_level = || {
        let node = collider.clone().upcast();
        is::<StaticBody3D>(&node) && !is::<AnimatableBody3D>(&node)
    };
    for &owner in collider.get_shape_owners().as_slice() {
        let owner = owner as u32;
        if collider.is_shape_owner_disabled(owner) {
            continue;
        }
        let transform = *world * collider.shape_owner_get_transform(owner).convert();
        for index in 0..collider.shape_owner_get_shape_count(owner) {
            if let Some(shape) = collider.shape_owner_get_shape(owner, index) {
                let id = (owner << 8).wrapping_add(index as u32);
                with_solid(&shape, is_level, |solid| {
                    visit(id, &shape, solid, transform)
                });
            }
        }
    }
}

/// A shape that has been measured, kept until it changes.
struct Measured {
    is_mesh: bool,
    solid: Cached<Option<Solid>>,
}

thread_local! {
    static MEASURED: RefCell<FxHashMap<InstanceId, Measured>> = RefCell::default();
}

/// Calls `visit` with `shape` as a solid, unless it has no volume, or is a mesh that `is_level`.
pub fn with_solid<T>(
    shape: &Gd<Shape3D>,
    is_level: impl FnOnce() -> bool,
    visit: impl FnOnce(&Solid) -> T,
) -> Option<T> {
    MEASURED.with_borrow_mut(|all| {
        let id = shape.instance_id_unchecked();
        if all.len() == all.capacity() && !all.contains_key(&id) {
            // Freed shapes are swept out only when the map would grow, which keeps that cheap.
            all.retain(|id, _| id.lookup_validity());
            all.reserve(all.len());
        }
        let measured = all.entry(id).or_insert_with(|| Measured {
            is_mesh: shape.clone().try_cast::<ConcavePolygonShape3D>().is_ok(),
            solid: Cached::default(),
        });
        if measured.is_mesh && is_level() {
            return None;
        }
        let Ok(solid) = measured.solid.get_or_find(|watch: &mut Watch| {
            watch.signals(shape, &["changed"]);
            Ok::<_, Infallible>(measure(shape))
        });
        solid.as_ref().map(visit)
    })
}

fn measure(shape: &Gd<Shape3D>) -> Option<Solid> {
    let hull = |points: PackedVector3Array| {
        Solid::hull_of(points.as_slice().iter().map(|it| it.convert()).collect())
    };
    match_class! { shape.clone(),
        sphere @ SphereShape3D => Some(Solid::Sphere { radius: sphere.get_radius() }),
        capsule @ CapsuleShape3D => Some(Solid::Capsule { radius: capsule.get_radius(), height: capsule.get_height() }),
        cuboid @ BoxShape3D => Some(Solid::Box { size: cuboid.get_size().convert() }),
        cylinder @ CylinderShape3D => Some(Solid::Cylinder { radius: cylinder.get_radius(), height: cylinder.get_height() }),
        convex @ ConvexPolygonShape3D => Some(hull(convex.get_points())),
        mesh @ ConcavePolygonShape3D => Some(hull(mesh.get_faces())),
        _ => None,
    }
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    MEASURED.take();
}
