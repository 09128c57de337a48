//! Finding the colliders in a volume, and grouping them into candidates.

use std::sync::OnceLock;

use boresight_core::targeting::Solid;
use glam::{Affine3A, Vec3};
use godot::classes::{PhysicsDirectSpaceState3D, Shape3D, SphereShape3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::candidate::Candidate;
use super::collider::Collider;
use super::overlap::Overlap;
use super::query::Query;
use super::shapes::with_solid;
use super::volume::{Cone, Tile, tiles_of};
use crate::scene::convert::Convert;
use crate::scene::tree::lineage;

/// It is kept from one search to the next. Where physics can't be queried, a scan changes nothing.
#[derive(Default)]
pub struct Scan {
    /// In no order.
    pub candidates: Vec<Candidate>,
    /// During a scan, the index of each candidate.
    indices: FxHashMap<InstanceId, usize>,
    pub(super) overlap: Overlap,
    sphere: Option<Gd<SphereShape3D>>,
    /// The last two cones that were scanned, as the engine's shapes.
    cones: Vec<(Cone, Vec<Tile>)>,
}

impl Scan {
    /// Finds the colliders within `radius` of `center`, and perhaps a few beyond.
    pub fn sphere(&mut self, query: &Query, center: Vec3, radius: f32) {
        let sphere = self.sphere.get_or_insert_with(SphereShape3D::new_gd);
        // A new radius has the physics engine build the shape again.
        if !(radius..=radius * 1.05).contains(&sphere.get_radius()) {
            sphere.set_radius(radius * 1.02);
        }
        let sphere = sphere.clone().upcast();
        self.shape(query, &sphere, &Affine3A::from_translation(center));
    }

    /// Finds the colliders in the convex `shape`, at `place`.
    pub fn shape(&mut self, query: &Query, shape: &Gd<Shape3D>, place: &Affine3A) {
        let Some(mut space) = self.begin(query) else {
            return;
        };
        self.gather(query, &mut space, shape, place, |_| true);
        if needs_tiles(&space)
            && let Some(solid) = with_solid(shape, false, Solid::clone)
        {
            let is_inside = |collider: &Collider| {
                let mut touches = false;
                if let Ok(world) = collider
                    .node
                    .in_tree()
                    .map(|it| it.get_global_transform().convert())
                {
                    collider.for_each_shape(&world, |_, _, it| {
                        touches |= solid.touches(place, &it.solid, &it.transform)
                    });
                }
                touches
            };
            for (tile, offset) in tiles_of(&solid) {
                self.gather(query, &mut space, &tile, &(*place * offset), is_inside);
            }
        }
        self.end();
    }

    /// Finds the colliders in `cone`, at `place`, and a few round it.
    pub fn cone(&mut self, query: &Query, cone: Cone, place: &Affine3A) {
        let Some(mut space) = self.begin(query) else {
            return;
        };
        let known = self.cones.iter().position(|(known, _)| *known == cone);
        let tiles = known.map_or_else(
            || cone.tiles(needs_tiles(&space)),
            |at| self.cones.remove(at).1,
        );
        for (tile, offset) in &tiles {
            self.gather(query, &mut space, tile, &(*place * *offset), |_| true);
        }
        self.cones.truncate(1);
        self.cones.insert(0, (cone, tiles));
        self.end();
    }

    fn begin(&mut self, query: &Query) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        let (space, rules) = (query.space.as_ref()?.state()?, &query.rules);
        self.indices.clear();
        for (index, candidate) in self.candidates.iter_mut().enumerate() {
            candidate.exclude_all();
            self.indices.insert(candidate.target.id, index);
        }
        match query.explains && !rules.actors {
            true => self.overlap.begin(u32::MAX, true, true),
            false => self.overlap.begin(rules.mask, rules.areas, rules.bodies),
        }
        Some(space)
    }

    fn gather(
        &mut self,
        query: &Query,
        space: &mut PhysicsDirectSpaceState3D,
        shape: &Gd<Shape3D>,
        place: &Affine3A,
        counts: impl Fn(&Collider) -> bool,
    ) {
        let (rules, Ok(character)) = (&query.rules, query.character.get()) else {
            return;
        };
        let searcher: SmallVec<[_; 16]> = match rules.actors {
            true => lineage(character)
                .map(|it| it.instance_id_unchecked())
                .collect(),
            false => SmallVec::new(),
        };
        let mut add = |id| {
            let is_other = |it: &Collider| it.depth_of_node(query.character.id()).is_none();
            let collider = Collider::of(id).filter(|it| is_other(it) && counts(it))?;
            let depth = if rules.actors {
                collider.actor(&searcher, rules.group.as_ref())
            } else {
                0
            };
            let index = match self.indices.get(&collider.id_at(depth)) {
                Some(&index) => index,
                None => {
                    let node = collider
                        .node_at(depth)
                        .inspect_err(|_| collider.forget())
                        .ok()?;
                    self.indices
                        .insert(collider.id_at(depth), self.candidates.len());
                    self.candidates.push(Candidate::new(node.clone()));
                    self.candidates.len() - 1
                }
            };
            self.candidates[index].include(collider, query.follow)
        };
        self.overlap.for_each(space, shape, place, |id| _ = add(id));
    }

    /// Drops the last scan's candidates that this one has not found again.
    fn end(&mut self) {
        self.candidates.retain(Candidate::has_hurtbox);
    }
}

fn needs_tiles(space: &PhysicsDirectSpaceState3D) -> bool {
    static IS_GODOT_PHYSICS: OnceLock<bool> = OnceLock::new();
    *IS_GODOT_PHYSICS.get_or_init(|| space.is_class("GodotPhysicsDirectSpaceState3D"))
}
