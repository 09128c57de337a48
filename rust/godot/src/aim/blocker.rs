//! What stands between a muzzle and its aim point.

use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::prelude::*;

use crate::shared::link::{body_of, is_within};
use crate::shared::projectile::Flight;
use crate::shared::tracer::{Filter, Hit, Tracer};

/// A hit this near to the aim point, in metres, is the aim point.
const ARRIVAL: f32 = 0.05;
/// The same for a hit on the very thing that is aimed at. Seen from the muzzle, its curve may hide
/// the point.
const ARRIVAL_ON_TARGET: f32 = 0.5;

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
pub enum Mark {
    /// The surface of this collider, or the sky.
    Surface(Option<InstanceId>),
    /// This node, which may well be inside its own collider.
    Node(Gd<Node>),
}

/// What is in the way.
pub struct Blocker {
    pub collider: Option<InstanceId>,
    /// As `intersect_ray` gave it.
    pub report: VarDictionary,
}

impl ShotPath {
    pub fn blocker(&self, tracer: &mut Tracer, filter: Filter, mark: &Mark) -> Option<Blocker> {
        self.first_hit(tracer, filter, mark).map(|hit| Blocker {
            collider: hit.collider,
            report: tracer.report(&hit),
        })
    }

    fn first_hit(&self, tracer: &mut Tracer, filter: Filter, mark: &Mark) -> Option<Hit> {
        // A ray from a muzzle that pokes through a wall would start behind it.
        let muzzle = self.barrel.origin;
        let breech = self.barrel.at(self.barrel.depth_of(self.chest).min(0.0));
        if let Some(hit) = tracer.cast(breech, muzzle, filter) {
            return Some(hit);
        }
        let hit = match self.flight.map(Flight::points) {
            Some(points) => (points.clone().zip(points.skip(1)))
                .find_map(|(from, to)| tracer.cast(from, to, filter))?,
            None => tracer.cast(muzzle, self.aim_point, filter)?,
        };
        let short_by = hit.position.distance(self.aim_point);
        let arrived = match mark {
            Mark::Surface(collider) => *collider == hit.collider && short_by < ARRIVAL_ON_TARGET,
            Mark::Node(node) => (hit.collider)
                .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok())
                .is_some_and(|collider| {
                    is_within(node, &collider)
                        || is_within(&collider, &body_of(node).unwrap_or_else(|| node.clone()))
                }),
        };
        (!arrived && short_by > ARRIVAL).then_some(hit)
    }
}
