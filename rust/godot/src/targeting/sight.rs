//! Whether a target can be seen.

use boresight_core::targeting::Focus;
use glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicalBone3D};
use godot::prelude::*;

use super::candidate::Candidate;
use super::collider::lineage_ids;
use super::query::{Query, SeeThrough};
use crate::physics::ray_caster::RayCaster;
use crate::scene::tree::{is, node_by_id};

/// Where sight passes through other targets, it passes through this many.
const MOST_IN_FRONT: usize = 4;

impl Candidate {
    /// Whether any part of it shows. True where that is not, or can't be, tested. `is_target` says
    /// whether a node is the owner of another target.
    pub fn is_in_sight(
        &self,
        query: &Query,
        caster: &mut RayCaster,
        mut is_target: impl FnMut(InstanceId) -> bool,
    ) -> bool {
        let (Some(space), Some(eye)) = (&query.space, query.viewpoint) else {
            return true;
        };
        let Some(Focus { bearing, .. }) = self.focus else {
            return false;
        };
        caster.set_character(query.character.id());
        let shows = |point: Vec3| {
            let mut from = eye;
            for _ in 0..=MOST_IN_FRONT {
                let Some(hit) = caster.cast(space, from, point, query.rules.obstacles()) else {
                    return true;
                };
                let Some(obstacle) = hit.collider.and_then(node_by_id::<Node>) else {
                    return false;
                };
                let ids = lineage_ids(&obstacle);
                match query.sees_through {
                    _ if ids.contains(&self.owner) => return true,
                    SeeThrough::Targets if ids.iter().any(|&id| is_target(id)) => {}
                    SeeThrough::Characters if is_character(&obstacle) => {}
                    _ => return false,
                }
                // A ray does not hit a shape that it starts inside.
                from = hit.position.move_towards(point, 0.02);
            }
            false
        };
        let edges = self.target.edge_points(eye, query.stance.axes.up());
        let mut points = [bearing.point, bearing.nearest].into_iter().chain(edges);
        points.any(shows)
    }
}

fn is_character(body: &Gd<Node>) -> bool {
    is::<CharacterBody3D>(body) || is::<PhysicalBone3D>(body)
}
