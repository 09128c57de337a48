//! Casting rays that never hit the character who casts them.

use std::sync::OnceLock;

use boresight_core::aim::Sounding;
use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::classes::{ProjectSettings, World3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::caster::Segment;
pub use super::caster::{Filter, Hit};
use super::frame::Now;
use super::link::is_within;
use super::watch::Watch;

/// Rays are no longer than this. The physics engines lose their precision well before.
pub const LONGEST: f32 = 1e6;

/// Whether physics runs on its own thread. It can then be queried only in a physics tick.
pub fn physics_is_threaded() -> bool {
    static THREADED: OnceLock<bool> = OnceLock::new();
    *THREADED.get_or_init(|| {
        let setting = "physics/3d/run_on_separate_thread";
        (ProjectSettings::singleton().get_setting_with_override(setting)).booleanize()
    })
}

pub fn can_query(now: Now) -> bool {
    now.in_tick || !physics_is_threaded()
}

/// Casts rays for one character.
///
/// Its own colliders are not searched for, since a game adds hit boxes whenever it likes. One that
/// is hit is remembered and the ray is cast again, so each costs one extra ray, once.
pub struct Tracer {
    world: Option<Gd<World3D>>,
    /// Nothing at or under this node is hit.
    character: Option<Gd<Node>>,
    /// The game's exceptions, and then the character's own parts.
    excluded: Vec<Rid>,
    exception_count: usize,
    /// Goes stale when a part leaves the character, as a dropped shield does.
    own_parts_watch: Option<Box<Watch>>,
}

impl Tracer {
    /// A character with more colliders than this in one line is found out over several casts.
    const MOST_RETRIES: usize = 256;

    pub fn new(node: &Node3D, character: Option<Gd<Node>>) -> Self {
        Self {
            // The editor has no use for a trace, and with threaded physics it may not make one.
            world: (node.get_world_3d()).filter(|_| !(is_editor_hint() && physics_is_threaded())),
            character,
            excluded: Vec::new(),
            exception_count: 0,
            own_parts_watch: None,
        }
    }

    /// Names the character, unless one is known. Returns whether it did.
    pub fn adopt(&mut self, character: &Gd<Node>) -> bool {
        let is_new = !self.character.as_ref().is_some_and(Gd::is_instance_valid);
        if is_new {
            self.character = Some(character.clone());
        }
        is_new
    }

    pub fn set_exceptions(&mut self, exceptions: impl IntoIterator<Item = Rid>) {
        self.excluded = exceptions.into_iter().collect();
        self.exception_count = self.excluded.len();
    }

    /// The first thing between two points. Call it only where [`can_query`] allows.
    pub fn cast(&mut self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        if !from.distance_squared(to).is_normal() {
            return None;
        }
        if self
            .own_parts_watch
            .take_if(|watch| watch.is_stale())
            .is_some()
        {
            self.excluded.truncate(self.exception_count);
        }
        let way = to - from;
        for _ in 0..Self::MOST_RETRIES {
            let hit = Segment { from, way, filter }.cast(self.world.as_ref()?, &self.excluded)?;
            if !self.learn_own_part(&hit) {
                return Some(hit);
            }
        }
        None
    }

    /// How far `line` reaches within `range`, and what it hits.
    pub fn sound(
        &mut self,
        line: Ray,
        range: f32,
        filter: Filter,
    ) -> (Sounding, Option<InstanceId>) {
        let range = range.min(LONGEST);
        let hit = self.cast(line.origin, line.at(range), filter);
        let sounding = Sounding {
            ray: line,
            depth: (hit.as_ref()).map_or(range, |hit| line.depth_of(hit.position).max(0.0)),
            normal: hit.as_ref().map(|hit| hit.normal.normalize_or_zero()),
        };
        (sounding, hit.and_then(|hit| hit.collider))
    }

    /// A `hit` that was just found, as `intersect_ray` reports it.
    pub fn report(&self, hit: &Hit) -> VarDictionary {
        let report = |world| hit.segment.report(world, &self.excluded);
        self.world.as_ref().map(report).unwrap_or_default()
    }

    /// Whether `hit` is part of the character. If so, it is left out from now on.
    fn learn_own_part(&mut self, hit: &Hit) -> bool {
        let character = self.character.as_ref().filter(|c| c.is_instance_valid());
        let part = character.and_then(|character| {
            let node = Gd::<Node>::try_from_instance_id(hit.collider?).ok()?;
            is_within(&node, character).then_some(node)
        });
        let Some(part) = part else { return false };
        self.own_parts_watch.get_or_insert_default().node(&part);
        self.excluded.push(hit.rid);
        true
    }
}
