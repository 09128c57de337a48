//! The search for targets, which every assist uses.
//!
//! An assist scans a volume, gives each candidate a [`Focus`](super::candidate::Focus), and then asks
//! about them, best first. A ray and the game's filter are spent only on those that it asks about.

use boresight_core::attack::Solid;
use boresight_core::geometry::Stance;
use glam::{Affine3A, Vec3};
use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D, Shape3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::overlap::Overlap;
use super::ray_caster::RayCaster;
use super::rules::{Rejection, TargetRules};
use super::shapes::{parts_of, with_solid};
use super::space::Space;
use super::volume::{Cone, Tile, tiles_of};
use crate::scene::frame::Now;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{ancestors, node_by_id};

/// Where sight passes through other targets, it passes through this many.
const MOST_IN_FRONT: usize = 4;

/// Who searches, and for what.
pub struct Search {
    pub rules: TargetRules,
    /// `None` where physics can't be queried. The last scan and its rays then still stand.
    pub space: Option<Space>,
    /// Nothing at or under this node is a target or an obstacle.
    pub character: NodeRef<Node>,
    pub stance: Stance,
    /// Where a target must be seen from, if it must.
    pub viewpoint: Option<Vec3>,
    /// Whether other targets don't block sight.
    pub sees_through_targets: bool,
    /// Whether to find what the rules leave out too, for the debug lines.
    pub explains: bool,
}

/// The colliders in a volume, and how each has been judged.
#[derive(Default)]
pub struct TargetScanner {
    /// In no order.
    pub candidates: Vec<Candidate>,
    /// Whether the game's filter could not be called, or returned nothing, since the last read.
    pub filter_failed: bool,
    /// During a scan, the last one's candidates that it has not found again.
    former: FxHashMap<InstanceId, Candidate>,
    overlap: Overlap,
    /// The last two cones that were scanned, as the engine's shapes.
    cones: Vec<(Cone, Vec<Tile>)>,
    caster: RayCaster,
    /// The owners of all admitted candidates. It is filled when a ray first hits something.
    see_through: FxHashSet<InstanceId>,
}

impl TargetScanner {
    /// Finds the colliders in the convex `shape`, at `place`.
    pub fn scan_shape(&mut self, search: &Search, shape: &Gd<Shape3D>, place: &Affine3A) {
        let Some(mut space) = self.begin_scan(search) else {
            return;
        };
        self.gather(&mut space, shape, place, |_| true);
        let tiled =
            |solid: &Solid| Some((tiles_of(solid), solid.clone())).filter(|it| !it.0.is_empty());
        if let Some((tiles, solid)) = with_solid(shape, || false, tiled).flatten()
            && needs_tiles(&space)
        {
            let is_inside = |collider: &Gd<CollisionObject3D>| {
                let mut quarries = parts_of(collider).into_iter().map(|part| part.quarry);
                quarries.any(|it| solid.touches(place, &it.solid, &it.transform))
            };
            for (tile, offset) in tiles {
                self.gather(&mut space, &tile, &(*place * offset), is_inside);
            }
        }
        self.former.clear();
    }

    /// Finds the colliders in `cone`, at `place`, and a few round it.
    pub fn scan_cone(&mut self, search: &Search, cone: Cone, place: &Affine3A) {
        let Some(mut space) = self.begin_scan(search) else {
            return;
        };
        let known = self.cones.iter().position(|(known, _)| *known == cone);
        let tiles = known.map_or_else(
            || cone.tiles(needs_tiles(&space)),
            |at| self.cones.remove(at).1,
        );
        for (tile, offset) in &tiles {
            self.gather(&mut space, tile, &(*place * *offset), |_| true);
        }
        self.cones.truncate(1);
        self.cones.insert(0, (cone, tiles));
        self.former.clear();
    }

    fn begin_scan(&mut self, search: &Search) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        let (space, rules) = (search.space.as_ref()?.state()?, &search.rules);
        (self.former).extend(self.candidates.drain(..).map(|it| (it.target.id, it)));
        match search.explains {
            true => self.overlap.begin(u32::MAX, true, true),
            false => self.overlap.begin(rules.mask, rules.areas, rules.bodies),
        }
        self.caster.set_character(search.character.id());
        Some(space)
    }

    fn gather(
        &mut self,
        space: &mut PhysicsDirectSpaceState3D,
        shape: &Gd<Shape3D>,
        place: &Affine3A,
        counts: impl Fn(&Gd<CollisionObject3D>) -> bool,
    ) {
        self.overlap.for_each(space, shape, place, |id| {
            let found = self
                .former
                .remove(&id)
                .or_else(|| node_by_id(id).map(Candidate::new));
            self.candidates
                .extend(found.filter(|it| it.collider().is_ok_and(&counts)));
        });
    }

    /// Reads where each candidate is now, and drops those that have gone.
    pub fn read(&mut self, now: Now) {
        self.candidates
            .retain_mut(|candidate| candidate.read(now).is_ok());
        self.see_through.clear();
        self.filter_failed = false;
    }

    /// Whether a candidate is still there, and passes the rules, the line of sight and the game's
    /// filter. That filter may free anything, so the scanner must be out of its runtime meanwhile.
    pub fn accepts(&mut self, search: &Search, index: usize) -> bool {
        if self.candidates[index].verdict.is_none() {
            let verdict = self.inspect(search, index).and_then(|()| {
                let collider = self.candidates[index].collider();
                let answer = search
                    .rules
                    .passes_filter(collider.map_err(|_| Rejection::Ignored)?);
                self.filter_failed |= answer.is_none();
                self.candidates[index].was_filtered = answer != Some(true);
                (answer == Some(true))
                    .then_some(())
                    .ok_or(Rejection::Filtered)
            });
            self.candidates[index].verdict = Some(verdict);
        }
        let candidate = &self.candidates[index];
        candidate.verdict == Some(Ok(())) && candidate.collider().is_ok()
    }

    /// Judges a candidate by the rules and the line of sight. It runs none of the game's code.
    pub fn inspect(&mut self, search: &Search, index: usize) -> Result<(), Rejection> {
        let admission = self.admit(search, index);
        if let (Some(space), Some(from)) = (&search.space, search.viewpoint) {
            let focus = self.candidates[index].focus.filter(|_| admission.is_ok());
            let mut landmarks = focus.into_iter().flat_map(|focus| focus.landmarks);
            self.candidates[index].is_hidden =
                !landmarks.any(|to| self.sees(search, space, index, from, to));
        }
        let is_hidden = search.viewpoint.is_some() && self.candidates[index].is_hidden;
        admission.and((!is_hidden).then_some(()).ok_or(Rejection::Hidden))
    }

    fn admit(&mut self, search: &Search, index: usize) -> Result<(), Rejection> {
        let candidate = &mut self.candidates[index];
        let judge = || candidate.admit(&search.rules, &search.stance, &search.character);
        let admission = candidate.admission.unwrap_or_else(judge);
        *candidate.admission.insert(admission)
    }

    /// Whether nothing but the candidate's own body lies between two points.
    fn sees(
        &mut self,
        search: &Search,
        space: &Space,
        index: usize,
        mut from: Vec3,
        to: Vec3,
    ) -> bool {
        for _ in 0..=MOST_IN_FRONT {
            let Some(hit) = self.caster.cast(space, from, to, search.rules.obstacles()) else {
                return true;
            };
            let Some(obstacle) = hit.collider.and_then(node_by_id::<Node>) else {
                return false;
            };
            let lineage = || {
                ancestors(&obstacle)
                    .chain([obstacle.clone()])
                    .map(|it| it.instance_id())
            };
            let owner = self.candidates[index].owner();
            if lineage().any(|id| Some(id) == owner) {
                return true;
            }
            if !(search.sees_through_targets && lineage().any(|id| self.is_a_target(search, id))) {
                return false;
            }
            // A ray does not hit a shape that it starts inside.
            from = hit.position.move_towards(to, 0.02);
        }
        false
    }

    fn is_a_target(&mut self, search: &Search, owner: InstanceId) -> bool {
        if self.see_through.is_empty() {
            for index in 0..self.candidates.len() {
                if self.admit(search, index).is_ok() {
                    self.see_through.extend(self.candidates[index].owner());
                }
            }
        }
        self.see_through.contains(&owner)
    }
}

fn needs_tiles(space: &PhysicsDirectSpaceState3D) -> bool {
    space.is_class("GodotPhysicsDirectSpaceState3D")
}
