//! Casting rays that never hit the character who casts them.

use boresight_core::geometry::Ray;
use boresight_core::targeting::RaySample;
use glam::Vec3;
use godot::prelude::*;

use super::segment::{Filter, Hit, Segment};
use super::space::Space;
use crate::scene::tree::{is_within, node_by_id};
use crate::scene::watch::Cached;

/// Rays are no longer than this. The physics engines lose their precision well before.
pub const LONGEST: f32 = 1e6;
/// A character with more colliders than this in one line is found out over several casts.
const MOST_RETRIES: usize = 256;

/// Casts rays for one character.
///
/// Its own colliders are not searched for, since a game adds hit boxes whenever it likes. One that
/// is hit is remembered and the ray is cast again, so each costs one extra ray, once.
#[derive(Default)]
pub struct RayCaster {
    /// Nothing at or under this node is hit.
    character: Option<InstanceId>,
    /// The game's exceptions, and then the character's own parts.
    excluded: Vec<Rid>,
    /// One for each own part. It expires when that leaves the character, as a dropped shield does.
    own_parts: Vec<Cached<()>>,
}

impl RayCaster {
    pub fn new(character: Option<InstanceId>) -> Self {
        Self {
            character,
            ..Self::default()
        }
    }

    pub fn has_character(&self) -> bool {
        self.character.is_some_and(InstanceId::lookup_validity)
    }

    pub fn set_character(&mut self, character: InstanceId) {
        if self.character.replace(character) != Some(character) {
            self.forget_own_parts();
        }
    }

    pub fn set_exceptions(&mut self, exceptions: impl IntoIterator<Item = Rid>) {
        self.excluded = exceptions.into_iter().collect();
        self.own_parts.clear();
    }

    /// The first thing between two points.
    pub fn cast(&mut self, space: &Space, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        if !from.distance_squared(to).is_normal() {
            return None;
        }
        if self.own_parts.iter().any(|part| part.get().is_none()) {
            self.forget_own_parts();
        }
        let way = to - from;
        for _ in 0..MOST_RETRIES {
            let hit = Segment { from, way, filter }.cast(&space.world, &self.excluded)?;
            if self.learn_own_part(&hit).is_none() {
                return Some(hit);
            }
        }
        None
    }

    /// How far `line` reaches within `range`, and what it hits.
    pub fn measure(
        &mut self,
        space: &Space,
        line: Ray,
        range: f32,
        filter: Filter,
    ) -> (RaySample, Option<InstanceId>) {
        let range = range.min(LONGEST);
        let hit = self.cast(space, line.origin, line.at(range), filter);
        let sample = RaySample {
            ray: line,
            depth: (hit.as_ref()).map_or(range, |hit| line.depth_of(hit.position).max(0.0)),
            normal: hit.as_ref().map(|hit| hit.normal.normalize_or_zero()),
        };
        (sample, hit.and_then(|hit| hit.collider))
    }

    /// A `hit` that was just found, as `intersect_ray` reports it.
    pub fn report(&self, space: &Space, hit: &Hit) -> VarDictionary {
        hit.segment.report(&space.world, &self.excluded)
    }

    fn forget_own_parts(&mut self) {
        self.excluded
            .truncate(self.excluded.len() - self.own_parts.len());
        self.own_parts.clear();
    }

    /// If `hit` is part of the character, leaves it out from now on.
    fn learn_own_part(&mut self, hit: &Hit) -> Option<()> {
        let part: Gd<Node> = node_by_id(hit.collider?)?;
        if !is_within(&part, &node_by_id::<Node>(self.character?)?) {
            return None;
        }
        let mut known = Cached::default();
        _ = known.get_or_find(|watch| {
            watch.node(&part);
            Ok::<_, ()>(())
        });
        self.own_parts.push(known);
        self.excluded.push(hit.rid);
        Some(())
    }
}
