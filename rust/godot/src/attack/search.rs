//! Finding and ranking an attack's targets.

use boresight_core::attack::Bearing;
use boresight_core::geometry::Stance;
use godot::classes::{Area3D, CollisionObject3D};
use godot::prelude::*;

use super::attacker::Attacker;
use super::parameters::AimAssistParameters;
use crate::shared::link::{is, is_within};
use crate::shared::tracer::Tracer;
use crate::targeting::{
    Part, Rejection, TargetRules, is_ground, is_in_sight, is_present, parts_of,
};

/// A collider in the attack's shape, and the part of it that counts.
pub struct Found {
    pub collider: Gd<CollisionObject3D>,
    pub part: Part,
    pub bearing: Bearing,
}

#[derive(Default)]
pub struct Findings {
    /// Best first.
    pub candidates: Vec<Found>,
    /// Whether the first is there for having been the last target.
    pub kept: bool,
    /// Whether the game's filter could not be called, or returned nothing.
    pub filter_failed: bool,
    /// Filled only for the debug drawing.
    pub rejected: Vec<(Found, Rejection)>,
}

/// One search. It holds copies of all that it needs, because the game's filter runs in the middle.
pub struct Search {
    pub attacker: Attacker,
    /// Faces the stick's direction, if one was given.
    pub stance: Stance,
    pub parameters: AimAssistParameters,
    pub rules: TargetRules,
    /// The target that a combo keeps.
    pub last_target: Option<InstanceId>,
    pub explain: bool,
}

impl Search {
    pub fn run(&self) -> Findings {
        let mut findings = self.gather().unwrap_or_default();
        let judged = std::mem::take(&mut findings.candidates).into_iter();
        let (mut passed, filtered): (Vec<_>, Vec<_>) = judged.partition(|found| {
            let answer = self.rules.passes_filter(&found.collider);
            findings.filter_failed |= answer.is_none();
            answer == Some(true)
        });
        findings.rejected.extend(
            filtered
                .into_iter()
                .map(|found| (found, Rejection::Filtered)),
        );
        passed.retain(|found| {
            is_present(&found.collider) && !found.collider.is_queued_for_deletion()
        });

        let bearings: Vec<_> = passed.iter().map(|found| found.bearing).collect();
        let mut passed: Vec<_> = passed.into_iter().map(Some).collect();
        let order = self.parameters.ranking().order(&bearings).into_iter();
        findings.candidates = order.filter_map(|index| passed[index].take()).collect();

        let is_last = |found: &Found| Some(found.collider.instance_id()) == self.last_target;
        if let Some(place @ 1..) = findings.candidates.iter().position(is_last) {
            findings.candidates[..=place].rotate_right(1);
            findings.kept = true;
        }
        findings
    }

    /// All but the game's filter.
    fn gather(&self) -> Option<Findings> {
        let (shape, offset) = self.parameters.volume()?;
        let mut space = self
            .attacker
            .character
            .get_world_3d()?
            .get_direct_space_state()?;
        let mut overlap = self.rules.overlap(shape, self.explain);
        let mut colliders = Vec::new();
        let place = self.stance.place(&offset);
        overlap.for_each(&mut space, &place, |collider| colliders.push(collider));

        let root = self.attacker.root();
        let mut tracer = Tracer::new(&self.attacker.character, Some(root.clone()));
        let mut findings = Findings::default();
        for collider in colliders.into_iter().filter(is_present) {
            let admitted = self.rules.admit(&collider);
            if is_within(&collider.clone().upcast(), &root) || admitted.is_err() && !self.explain {
                continue;
            }
            let Some((found, is_inside)) = self.measure(collider) else {
                continue;
            };
            match self.judge(&found, is_inside, admitted, &mut tracer) {
                Ok(()) => findings.candidates.push(found),
                Err(Rejection::Scenery) => {}
                Err(reason) if self.explain => findings.rejected.push((found, reason)),
                Err(_) => {}
            }
        }
        Some(findings)
    }

    /// Takes the nearest part within the angle, or failing that the nearest. Also says whether the
    /// character's centre is inside any.
    fn measure(&self, collider: Gd<CollisionObject3D>) -> Option<(Found, bool)> {
        let mut is_inside = false;
        let measured = parts_of(&collider).into_iter().filter_map(|part| {
            let bearing = (self.stance).bearing(
                &part.quarry.solid,
                &part.quarry.transform,
                self.parameters.planar,
            )?;
            is_inside |= bearing.distance == 0.0;
            Some((part, bearing))
        });
        let (part, bearing) = measured.min_by(|(_, a), (_, b)| {
            (self.is_outside_angle(a).cmp(&self.is_outside_angle(b)))
                .then(a.distance.total_cmp(&b.distance))
        })?;
        Some((
            Found {
                collider,
                part,
                bearing,
            },
            is_inside,
        ))
    }

    fn is_outside_angle(&self, bearing: &Bearing) -> bool {
        bearing.angle > self.parameters.max_angle + 1e-5
    }

    fn judge(
        &self,
        found: &Found,
        is_inside: bool,
        admitted: Result<(), Rejection>,
        tracer: &mut Tracer,
    ) -> Result<(), Rejection> {
        let Found {
            collider, bearing, ..
        } = found;
        let node = collider.clone().upcast();
        let is_marked = self.rules.is_selective() && admitted.is_ok();
        if !is_marked && is_ground(collider, &self.stance, bearing) {
            return Err(Rejection::Scenery);
        }
        if self.explain
            && let Some(reason) = self.rules.hidden_by(collider)
        {
            return Err(reason);
        }
        admitted?;
        let mut is_visible = |point| {
            is_in_sight(
                tracer,
                self.rules.obstacles(),
                self.stance.center,
                point,
                &node,
            )
        };
        if is_inside && is::<Area3D>(&node) {
            Err(Rejection::Surrounds)
        } else if self.is_outside_angle(bearing) {
            Err(Rejection::OutsideAngle)
        } else if self.parameters.require_line_of_sight
            && !(is_visible(bearing.point) || is_visible(bearing.nearest))
        {
            Err(Rejection::Hidden)
        } else {
            Ok(())
        }
    }
}
