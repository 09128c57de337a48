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

const FIRST_PAGE: usize = 128;
/// Godot Physics returns no more than this, whatever is asked for.
const LARGEST_PAGE: usize = 2048;

/// Call it before a query with a shape that may be new. With threaded physics, that is still on its
/// way to the thread.
pub fn wait_for_shape(shape: &Gd<Shape3D>) {
    if physics_is_threaded() {
        PhysicsServer3D::singleton().shape_get_type(shape.get_rid());
    }
}

/// A query that can be asked again and again without allocating.
pub struct Overlap {
    query: Gd<PhysicsShapeQueryParameters3D>,
    keys: [Variant; 2],
    seen: FxHashSet<u64>,
}

impl Overlap {
    /// `areas` and `bodies` say which kinds of collider count.
    pub fn new(shape: &Gd<Shape3D>, mask: u32, areas: bool, bodies: bool) -> Self {
        wait_for_shape(shape);
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(shape);
        query.set_collision_mask(mask);
        query.set_collide_with_areas(areas);
        query.set_collide_with_bodies(bodies);
        Self {
            query,
            keys: ["rid", "collider"].map(|key| key.to_variant()),
            seen: FxHashSet::default(),
        }
    }

    /// Visits each collider that is in the shape at `place` once, in no order.
    ///
    /// The engine returns a limited number of results, and a mesh floor or a many-shaped target can
    /// fill them all. So while a page comes back full, it is asked again without what it has found.
    pub fn for_each(
        &mut self,
        space: &mut PhysicsDirectSpaceState3D,
        place: &Affine3A,
        mut visit: impl FnMut(Gd<CollisionObject3D>),
    ) {
        let Self {
            query,
            keys: [rid, collider],
            seen,
        } = self;
        query.set_transform(place.convert());
        seen.clear();
        let mut page = FIRST_PAGE;
        loop {
            let results = space
                .intersect_shape_ex(&*query)
                .max_results(page as i32)
                .done();
            let known = seen.len();
            for result in results.iter_shared() {
                if (result.get_or_nil(&*rid).try_to::<Rid>())
                    .is_ok_and(|rid| seen.insert(rid.to_u64()))
                    && let Ok(collider) = result.get_or_nil(&*collider).try_to()
                {
                    visit(collider);
                }
            }
            if results.len() < page || seen.len() == known {
                break;
            }
            query.set_exclude(&seen.iter().copied().map(Rid::new).collect());
            page = (page * 4).min(LARGEST_PAGE);
        }
        if page > FIRST_PAGE {
            query.set_exclude(&Array::new());
        }
    }
}
