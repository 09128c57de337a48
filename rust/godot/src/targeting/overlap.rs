//! Every collider in a shape, however many there are.

use glam::Affine3A;
use godot::classes::{
    CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    Shape3D,
};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use crate::shared::convert::Convert;
use crate::shared::tracer::physics_is_threaded;

/// Godot Physics returns no more than this, whatever is asked for.
const LARGEST_PAGE: usize = 2048;

/// Each collider once, in no order. `kinds` says whether areas count, and whether bodies do.
///
/// The engine returns a limited number of results, and a mesh floor or a many-shaped target can
/// fill them all. So while a page comes back full, it is asked again without what it has found.
pub fn overlapping(
    space: &mut PhysicsDirectSpaceState3D,
    (shape, place): (&Gd<Shape3D>, &Affine3A),
    mask: u32,
    (areas, bodies): (bool, bool),
) -> Vec<Gd<CollisionObject3D>> {
    if physics_is_threaded() {
        // A shape that has just been made is still on its way to the thread. An answer waits for it.
        PhysicsServer3D::singleton().shape_get_type(shape.get_rid());
    }
    let mut query = PhysicsShapeQueryParameters3D::new_gd();
    query.set_shape(shape);
    query.set_transform(place.convert());
    query.set_collision_mask(mask);
    query.set_collide_with_areas(areas);
    query.set_collide_with_bodies(bodies);

    let (rid_key, collider_key) = ("rid".to_variant(), "collider".to_variant());
    let (mut seen, mut colliders) = (FxHashSet::default(), Vec::new());
    let mut page = 128;
    loop {
        let results = space
            .intersect_shape_ex(&query)
            .max_results(page as i32)
            .done();
        let known = seen.len();
        for result in results.iter_shared() {
            if (result.get_or_nil(&rid_key).try_to::<Rid>())
                .is_ok_and(|rid| seen.insert(rid.to_u64()))
            {
                colliders.extend(
                    result
                        .get_or_nil(&collider_key)
                        .try_to::<Gd<CollisionObject3D>>(),
                );
            }
        }
        if results.len() < page || seen.len() == known {
            return colliders;
        }
        query.set_exclude(&seen.iter().copied().map(Rid::new).collect());
        page = (page * 4).min(LARGEST_PAGE);
    }
}
