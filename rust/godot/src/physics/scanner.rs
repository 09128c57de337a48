//! The search for targets, which every assist uses.
//!
//! An assist scans a volume, gives each candidate a [`Focus`](super::candidate::Focus), and then asks
//! about them, best first. A ray and the game's filter are spent only on those that it asks about.

use boresight_core::geometry::Stance;
use boresight_core::targeting::Solid;
use glam::{Affine3A, Vec3};
use godot::classes::{
    CharacterBody3D, CollisionObject3D, PhysicalBone3D, PhysicsDirectSpaceState3D, Shape3D,
};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::actor::actor_of;
use super::candidate::{Candidate, Follow};
use super::overlap::Overlap;
use super::ray_caster::RayCaster;
use super::rules::{Rejection, TargetRules};
use super::shapes::{parts_of, with_solid};
use super::space::Space;
use super::volume::{Cone, Tile, tiles_of};
use crate::scene::frame::Now;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{ancestors, is, is_within, node_by_id};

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
    pub sees_through: SeeThrough,
    /// Candidates that will be read as drawn must be followed from the first search on, or a move
    /// just before a read would be missed.
    pub follow: Follow,
    /// Whether to find what the rules leave out too, for the debug lines.
    pub explains: bool,
}

/// What does not block sight, apart from the character and the target.
#[derive(Clone, Copy, PartialEq)]
pub enum SeeThrough {
    Nothing,
    /// The search's other candidates.
    Targets,
    /// Character bodies and ragdolls, which takes no search to know.
    Characters,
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
    /// During a scan for actors, the index of each that it has found.
    actors: FxHashMap<InstanceId, usize>,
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
        self.gather(search, &mut space, shape, place, |_| true);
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
                self.gather(search, &mut space, &tile, &(*place * offset), is_inside);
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
            self.gather(search, &mut space, tile, &(*place * *offset), |_| true);
        }
        self.cones.truncate(1);
        self.cones.insert(0, (cone, tiles));
        self.former.clear();
    }

    /// Takes `candidate` as the only one, with no query.
    pub fn consider(&mut self, search: &Search, candidate: Candidate) {
        self.candidates.clear();
        self.candidates.push(candidate);
        self.caster.set_character(search.character.id());
    }

    fn begin_scan(&mut self, search: &Search) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        let (space, rules) = (search.space.as_ref()?.state()?, &search.rules);
        (self.former).extend(self.candidates.drain(..).map(|it| (it.target.id, it)));
        self.actors.clear();
        match search.explains && !rules.actors {
            true => self.overlap.begin(u32::MAX, true, true),
            false => self.overlap.begin(rules.mask, rules.areas, rules.bodies),
        }
        self.caster.set_character(search.character.id());
        Some(space)
    }

    fn gather(
        &mut self,
        search: &Search,
        space: &mut PhysicsDirectSpaceState3D,
        shape: &Gd<Shape3D>,
        place: &Affine3A,
        counts: impl Fn(&Gd<CollisionObject3D>) -> bool,
    ) {
        let (rules, Ok(character)) = (&search.rules, search.character.get()) else {
            return;
        };
        self.overlap.for_each(space, shape, place, |id| {
            let Some(collider) = node_by_id(id).filter(&counts) else {
                return;
            };
            let node = match rules.actors {
                false => collider.clone().upcast(),
                true if is_within(&collider.clone().upcast(), character)
                    || rules.matches_query(&collider).is_err() =>
                {
                    return;
                }
                true => actor_of(&collider, character, rules),
            };
            let (id, next) = (node.instance_id_unchecked(), self.candidates.len());
            let index = if rules.actors {
                *self.actors.entry(id).or_insert(next)
            } else {
                next
            };
            if index == next {
                let mut candidate = self
                    .former
                    .remove(&id)
                    .unwrap_or_else(|| Candidate::new(node));
                candidate.exclude_all();
                self.candidates.push(candidate);
            }
            self.candidates[index].include(collider, search.follow);
        });
    }

    /// Reads where each candidate is now, and drops those that have gone.
    pub fn read(&mut self, search: &Search, now: Now) {
        self.candidates.retain_mut(|candidate| {
            let read = candidate.read(now);
            candidate.drop_zones(search.stance.center);
            read.is_ok()
        });
        self.see_through.clear();
        self.filter_failed = false;
    }

    /// Whether a candidate is still there, and passes the rules, the line of sight and the game's
    /// filter. That filter may free anything, so the scanner must be out of its runtime meanwhile.
    pub fn accepts(&mut self, search: &Search, index: usize) -> bool {
        if self.candidates[index].verdict.is_none() {
            let verdict = self.inspect(search, index).and_then(|()| {
                let node = self.candidates[index].node();
                let answer = search
                    .rules
                    .passes_filter(node.map_err(|_| Rejection::Ignored)?);
                self.filter_failed |= answer.is_none();
                self.candidates[index].was_filtered = answer != Some(true);
                (answer == Some(true))
                    .then_some(())
                    .ok_or(Rejection::Filtered)
            });
            self.candidates[index].verdict = Some(verdict);
        }
        let candidate = &self.candidates[index];
        candidate.verdict == Some(Ok(())) && candidate.node().is_ok()
    }

    /// Judges a candidate by the rules and the line of sight. It runs none of the game's code.
    pub fn inspect(&mut self, search: &Search, index: usize) -> Result<(), Rejection> {
        let admission = self.admit(search, index);
        if search.space.is_some() {
            self.candidates[index].is_hidden =
                !(admission.is_ok() && self.is_in_sight(search, index));
        }
        let is_hidden = search.viewpoint.is_some() && self.candidates[index].is_hidden;
        admission.and((!is_hidden).then_some(()).ok_or(Rejection::Hidden))
    }

    /// Whether any part of a candidate that has a focus shows. True where that is not, or can't be, tested.
    pub fn is_in_sight(&mut self, search: &Search, index: usize) -> bool {
        let (Some(space), Some(eye)) = (&search.space, search.viewpoint) else {
            return true;
        };
        let mut landmarks = 0..;
        while let Some(point) = landmarks
            .next()
            .and_then(|at| self.candidates[index].landmark(at, eye, search.stance.axes.up()))
        {
            if self.sees(search, space, index, eye, point) {
                return true;
            }
        }
        false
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
            if (self.candidates[index].owner()).is_some_and(|owner| is_within(&obstacle, &owner)) {
                return true;
            }
            let is_clear = match search.sees_through {
                SeeThrough::Nothing => false,
                SeeThrough::Targets => (ancestors(&obstacle).chain([obstacle.clone()]))
                    .any(|it| self.is_a_target(search, it.instance_id())),
                SeeThrough::Characters => {
                    is::<CharacterBody3D>(&obstacle) || is::<PhysicalBone3D>(&obstacle)
                }
            };
            if !is_clear {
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
                    self.see_through
                        .extend(self.candidates[index].owner().map(|it| it.instance_id()));
                }
            }
        }
        self.see_through.contains(&owner)
    }
}

fn needs_tiles(space: &PhysicsDirectSpaceState3D) -> bool {
    space.is_class("GodotPhysicsDirectSpaceState3D")
}
