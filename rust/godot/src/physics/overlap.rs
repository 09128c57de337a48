//! Every collider in a shape, however many there are.

use glam::Affine3A;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D, Shape3D};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::space::wait_for_shape;
use crate::scene::convert::Convert;

const FIRST_PAGE: usize = 128;
/// Godot Physics returns no more than this, whatever is asked for.
const LARGEST_PAGE: usize = 2048;

/// A query that can be asked again and again without allocating.
pub struct Overlap {
    query: Gd<PhysicsShapeQueryParameters3D>,
    keys: [Variant; 2],
    /// The RIDs that have been found since [`Self::begin`].
    seen: FxHashSet<u64>,
}

impl Default for Overlap {
    fn default() -> Self {
        Self {
            query: PhysicsShapeQueryParameters3D::new_gd(),
            keys: ["rid", "collider_id"].map(|key| key.to_variant()),
            seen: FxHashSet::default(),
        }
    }
}

impl Overlap {
    /// Starts a search. `areas` and `bodies` say which kinds of collider count.
    pub fn begin(&mut self, mask: u32, areas: bool, bodies: bool) {
        self.query.set_collision_mask(mask);
        self.query.set_collide_with_areas(areas);
        self.query.set_collide_with_bodies(bodies);
        self.seen.clear();
    }

    /// Visits the id of each collider in `shape` that this search has not yet found, in no order.
    ///
    /// The engine returns a limited number of results, and a mesh floor or a many-shaped target can
    /// fill them all. So while a page comes back full, it is asked again without what it has found.
    pub fn for_each(
        &mut self,
        space: &mut PhysicsDirectSpaceState3D,
        shape: &Gd<Shape3D>,
        place: &Affine3A,
        mut visit: impl FnMut(InstanceId),
    ) {
        let (query, [rid, collider], seen) = (&mut self.query, &self.keys, &mut self.seen);
        wait_for_shape(shape);
        query.set_shape(shape);
        query.set_transform(place.convert());
        let (mut page, mut excluded) = (FIRST_PAGE, 0);
        loop {
            let results = (space.intersect_shape_ex(&*query).max_results(page as i32)).done();
            for result in results.iter_shared() {
                let is_new = |rid: Rid| seen.insert(rid.to_u64());
                if result.get_or_nil(rid).try_to().is_ok_and(is_new)
                    && let Ok(id) = result.get_or_nil(collider).try_to()
                {
                    visit(id);
                }
            }
            if results.len() < page || seen.len() == excluded {
                break;
            }
            query.set_exclude(&seen.iter().copied().map(Rid::new).collect());
            (page, excluded) = ((page * 4).min(LARGEST_PAGE), seen.len());
        }
        if excluded > 0 {
            query.set_exclude(&Array::new());
        }
    }
}
