//! What stands between a muzzle and its aim point.

use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::prelude::*;

use super::projectile::Flight;
use super::ray_caster::RayCaster;
use super::segment::{Filter, Hit};
use super::space::Space;
use crate::scene::tree::{body_of, is_within, node_by_id};

/// A hit this near to the aim point, in metres, is the aim point.
const ARRIVAL: f32 = 0.05;
/// A hit on the very thing that is aimed at counts as the aim point within this many metres. Seen
/// from the muzzle, a curved surface may hide the point.
const ARRIVAL_ON_TARGET: f32 = 0.5;
/// The number of rays that follow a projectile's arc.
const FLIGHT_SEGMENTS: u8 = 12;

/// A shot's way, in the world.
pub struct ShotPath {
    pub barrel: Ray,
    /// A point that is safely inside the character.
    pub chest: Vec3,
    pub aim_point: Vec3,
    /// `None` for hit-scan.
    pub flight: Option<Flight>,
}

/// What the aim point is on.
pub enum AimedAt {
    /// The surface of this collider, or the sky.
    Surface(Option<InstanceId>),
    /// Whatever is there.
    Place,
    /// This node, which may well be inside its own collider.
    Node(Gd<Node>),
}

/// What is in the way.
pub struct Blocker {
    collider: Option<InstanceId>,
    /// As `intersect_ray` gave it.
    report: VarDictionary,
}

impl Blocker {
    /// The answer for a script: empty if there is none, or it has since been freed.
    pub fn report(blocker: Option<&Self>) -> VarDictionary {
        let blocker = blocker.filter(|it| it.collider.is_none_or(InstanceId::lookup_validity));
        blocker.map_or_else(VarDictionary::new, |it| it.report.duplicate_shallow())
    }
}

impl ShotPath {
    pub fn blocker(
        &self,
        caster: &mut RayCaster,
        space: &Space,
        filter: Filter,
        aimed_at: &AimedAt,
    ) -> Option<Blocker> {
        let hit = self.first_hit(caster, space, filter, aimed_at)?;
        let (collider, report) = (hit.collider, caster.report(space, &hit));
        Some(Blocker { collider, report })
    }

    fn first_hit(
        &self,
        caster: &mut RayCaster,
        space: &Space,
        filter: Filter,
        aimed_at: &AimedAt,
    ) -> Option<Hit> {
        // A ray from a muzzle that pokes through a wall would start behind it.
        let muzzle = self.barrel.origin;
        let breech = self.barrel.at(self.barrel.depth_of(self.chest).min(0.0));
        if let Some(hit) = caster.cast(space, breech, muzzle, filter) {
            return Some(hit);
        }
        let hit = match self.flight.map(|flight| flight.points(FLIGHT_SEGMENTS)) {
            Some(points) => (points.clone().zip(points.skip(1)))
                .find_map(|(from, to)| caster.cast(space, from, to, filter))?,
            None => caster.cast(space, muzzle, self.aim_point, filter)?,
        };
        let short_by = hit.position.distance(self.aim_point);
        let arrived = match aimed_at {
            AimedAt::Surface(collider) => *collider == hit.collider && short_by < ARRIVAL_ON_TARGET,
            AimedAt::Place => short_by < ARRIVAL_ON_TARGET,
            AimedAt::Node(node) => is_part_of(&hit, node),
        };
        (!arrived && short_by > ARRIVAL).then_some(hit)
    }
}

/// Whether `hit` is on a collider that carries `node`, or that belongs to the same body.
fn is_part_of(hit: &Hit, node: &Gd<Node>) -> bool {
    let body = || body_of(node).unwrap_or_else(|| node.clone());
    let collider = hit.collider.and_then(node_by_id::<Node>);
    collider.is_some_and(|it| is_within(node, &it) || is_within(&it, &body()))
}
