//! Finding and ranking an attack's targets.

use boresight_core::attack::{Bearing, Quarry};
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::parameters::AimAssistParameters;
use crate::physics::candidate::{Candidate, Focus};
use crate::physics::rules::Rejection;
use crate::physics::scanner::{Search, TargetScanner};
use crate::scene::frame::Now;
use crate::scene::node_ref::NodeRef;

/// A target, and the part of it that counts.
pub struct Found {
    pub collider: NodeRef<CollisionObject3D>,
    pub shape_id: u32,
    pub quarry: Quarry,
    pub bearing: Bearing,
}

#[derive(Default)]
pub struct Findings {
    /// Best first.
    pub targets: Vec<Found>,
    /// Whether the first is there for having been the last target.
    pub kept: bool,
    /// Filled only for the debug lines.
    pub rejected: Vec<(Bearing, Rejection)>,
}

/// One search. It is apart from the runtime, since the game's filter runs in the middle of it.
pub struct AttackSearch {
    pub scanner: TargetScanner,
    pub search: Search,
    /// The target that a combo keeps.
    pub last_target: Option<InstanceId>,
    /// The candidates that have a shape, by their indices.
    measured: Vec<(usize, Bearing)>,
}

impl AttackSearch {
    /// Finds and measures the colliders in the attack's shape.
    pub fn scan(
        mut scanner: TargetScanner,
        search: Search,
        parameters: &AimAssistParameters,
        now: Now,
    ) -> Option<Self> {
        let (shape, offset) = parameters.volume()?;
        scanner.scan_shape(&search, shape, &search.stance.place(&offset));
        // A blow lands in the physics world, wherever its target is drawn.
        scanner.read(Now {
            interpolating: false,
            ..now
        });
        let candidates = scanner.candidates.iter_mut().enumerate();
        let measured = candidates
            .filter_map(|(index, candidate)| {
                Some((index, measure(candidate, &search, parameters)?))
            })
            .collect();
        Some(Self {
            scanner,
            search,
            last_target: None,
            measured,
        })
    }

    /// The best target alone, which costs the fewest rays and calls of the game's filter.
    pub fn best(&mut self, parameters: &AimAssistParameters) -> Findings {
        let is_last = |&place: &usize| self.is_last(place);
        let last = (0..self.measured.len())
            .find(is_last)
            .filter(|&place| self.accepts(place));
        let bearings: Vec<_> = self.measured.iter().map(|&(_, bearing)| bearing).collect();
        let mut best = last;
        // The filter may free one target while it is asked about another.
        while best.is_none_or(|place| !self.accepts(place)) {
            best = parameters
                .ranking()
                .best(&bearings, |place| self.accepts(place));
            if best.is_none() {
                break;
            }
        }
        Findings {
            targets: best
                .and_then(|place| self.found(place))
                .into_iter()
                .collect(),
            ..Findings::default()
        }
    }

    /// Every target, and for the debug lines, why each other collider is none.
    pub fn all(&mut self, parameters: &AimAssistParameters) -> Findings {
        let mut passed: Vec<_> = (0..self.measured.len())
            .filter(|&place| self.accepts(place))
            .collect();
        // The filter may free one target while it is asked about another.
        passed.retain(|&place| self.accepts(place));
        let bearings: Vec<_> = passed.iter().map(|&place| self.measured[place].1).collect();
        let mut order: Vec<_> = (parameters.ranking().order(&bearings).into_iter())
            .map(|at| passed[at])
            .collect();
        let last = order
            .iter()
            .position(|&place| self.is_last(place))
            .unwrap_or(0);
        if last > 0 {
            order[..=last].rotate_right(1);
        }
        let rejection = |&(index, bearing): &(usize, Bearing)| {
            let reason = self.scanner.candidates[index].verdict?.err()?;
            (self.search.explains && reason != Rejection::Ignored).then_some((bearing, reason))
        };
        Findings {
            targets: order
                .into_iter()
                .filter_map(|place| self.found(place))
                .collect(),
            kept: last > 0,
            rejected: self.measured.iter().filter_map(rejection).collect(),
        }
    }

    fn is_last(&self, place: usize) -> bool {
        Some(self.scanner.candidates[self.measured[place].0].target.id) == self.last_target
    }

    fn accepts(&mut self, place: usize) -> bool {
        self.scanner.accepts(&self.search, self.measured[place].0)
    }

    fn found(&self, place: usize) -> Option<Found> {
        let (index, bearing) = self.measured[place];
        let candidate = &self.scanner.candidates[index];
        let shape = candidate.focus?.shape;
        Some(Found {
            collider: NodeRef::new(candidate.collider().ok()?.clone()),
            shape_id: candidate.shape_ids[shape],
            quarry: candidate.target.shapes[shape].clone(),
            bearing,
        })
    }
}

/// Focuses on the candidate's nearest shape within the angle, or failing that on its nearest.
fn measure(
    candidate: &mut Candidate,
    search: &Search,
    parameters: &AimAssistParameters,
) -> Option<Bearing> {
    let is_outside = |bearing: &Bearing| bearing.angle > parameters.max_angle + 1e-5;
    let bearings = candidate
        .target
        .shapes
        .iter()
        .enumerate()
        .filter_map(|(shape, it)| {
            Some((
                shape,
                search
                    .stance
                    .bearing(&it.solid, &it.transform, parameters.planar)?,
            ))
        });
    let (shape, bearing) = bearings.min_by(|(_, a), (_, b)| {
        (is_outside(a).cmp(&is_outside(b))).then(a.distance.total_cmp(&b.distance))
    })?;
    candidate.focus = Some(Focus {
        shape,
        landmarks: [bearing.point, bearing.nearest],
        is_within_angle: !is_outside(&bearing),
    });
    Some(bearing)
}
