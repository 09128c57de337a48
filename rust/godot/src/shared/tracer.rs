//! Casting rays that never hit the character who casts them.

use std::sync::OnceLock;

use boresight_core::aim::Sounding;
use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, ProjectSettings, World3D,
};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::convert::Convert;
use super::frame::Now;
use super::link::is_within;
use super::watch::Watch;
use crate::monitors;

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

/// What a ray can hit.
#[derive(Clone, Copy, PartialEq)]
pub struct Filter {
    pub mask: u32,
    pub areas: bool,
}

impl Default for Filter {
    /// Bodies on the first layer.
    fn default() -> Self {
        Self {
            mask: 1,
            areas: false,
        }
    }
}

/// What a ray hit.
pub struct Hit {
    pub position: Vec3,
    pub normal: Vec3,
    pub collider: Option<InstanceId>,
    /// As `intersect_ray` reported it.
    pub report: VarDictionary,
}

/// Casts rays for one character.
///
/// Its own colliders are not searched for, since a game adds hit boxes whenever it likes. One that
/// is hit is remembered and the ray is cast again, so each costs one extra ray, once.
pub struct Tracer {
    world: Option<Gd<World3D>>,
    /// Nothing at or under this node is hit.
    character: Option<Gd<Node>>,
    query: Gd<PhysicsRayQueryParameters3D>,
    filter: Option<Filter>,
    exceptions: Vec<Rid>,
    own_parts: Vec<Rid>,
    /// Goes stale when a part leaves the character, as a dropped shield does.
    own_parts_watch: Watch,
    keys: [Variant; 3],
}

impl Tracer {
    /// A character with more colliders than this in one line is found out over several casts.
    const MOST_RETRIES: usize = 256;

    pub fn new(node: &Node3D, character: Option<Gd<Node>>) -> Self {
        Self {
            world: node.get_world_3d(),
            character,
            query: PhysicsRayQueryParameters3D::new_gd(),
            filter: None,
            exceptions: Vec::new(),
            own_parts: Vec::new(),
            own_parts_watch: Watch::default(),
            keys: ["position", "normal", "collider_id"].map(|key| key.to_variant()),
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
        self.exceptions = exceptions.into_iter().collect();
        self.update_exclusions();
    }

    /// The first thing between two points. Call it only where [`can_query`] allows.
    pub fn cast(&mut self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit> {
        if !from.distance_squared(to).is_normal() {
            return None;
        }
        let mut space = self.space()?;
        if self.own_parts_watch.is_stale() {
            self.own_parts.clear();
            self.own_parts_watch = Watch::default();
            self.update_exclusions();
        }
        if self.filter.replace(filter) != Some(filter) {
            self.query.set_collision_mask(filter.mask);
            self.query.set_collide_with_areas(filter.areas);
        }
        self.query.set_from(from.convert());
        self.query.set_to(to.convert());
        for _ in 0..Self::MOST_RETRIES {
            monitors::count(|work| work.traces += 1);
            let report = space.intersect_ray(&self.query);
            let hit = self.read(report)?;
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

    fn space(&self) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        // The editor has no use for a trace, and with threaded physics it may not make one.
        let allowed = !(is_editor_hint() && physics_is_threaded());
        self.world
            .as_ref()
            .filter(|_| allowed)?
            .get_direct_space_state()
    }

    fn read(&self, report: VarDictionary) -> Option<Hit> {
        if report.is_empty() {
            return None;
        }
        let [position, normal, collider] = self.keys.each_ref().map(|key| report.get_or_nil(key));
        Some(Hit {
            position: position.try_to::<Vector3>().ok()?.convert(),
            normal: normal.try_to::<Vector3>().ok()?.convert(),
            collider: collider.try_to().ok().and_then(InstanceId::try_from_i64),
            report,
        })
    }

    /// Whether `hit` is part of the character. If so, it is left out from now on.
    fn learn_own_part(&mut self, hit: &Hit) -> bool {
        let character = self.character.as_ref().filter(|c| c.is_instance_valid());
        let part = character.and_then(|character| {
            let node = Gd::<Node>::try_from_instance_id(hit.collider?).ok()?;
            is_within(&node, character).then_some(node)
        });
        let Some(part) = part else { return false };
        self.own_parts_watch.node(&part);
        self.own_parts
            .extend(hit.report.get_or_nil("rid").try_to::<Rid>());
        self.update_exclusions();
        true
    }

    fn update_exclusions(&mut self) {
        let all = self.exceptions.iter().chain(&self.own_parts);
        self.query.set_exclude(&all.copied().collect());
    }
}
