//! Finding and ranking an attack's targets.

use boresight_core::targeting::Bearing;
use godot::prelude::*;

use super::engagement::ANY_SHAPE;
use super::parameters::AimAssistParameters;
use crate::physics::candidate::{Candidate, Focus};
use crate::physics::rules::Rejection;
use crate::physics::scanner::{Search, TargetScanner};
use crate::scene::frame::Now;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::is_within;

/// A target, and the part of it that counts.
pub struct Found {
    pub node: NodeRef<Node3D>,
    pub shape_id: u32,
    pub bearing: Bearing,
}

/// What puts a target ahead of the ranking, strongest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Locked,
    /// A combo keeps it.
    Kept,
    #[default]
    None,
}

/// The targets that have a [`Claim`].
pub struct Favorites {
    pub locked: Option<Gd<Node>>,
    pub kept: Option<InstanceId>,
}

#[derive(Default)]
pub struct Findings {
    /// Best first.
    pub targets: Vec<Found>,
    /// Why the first is first.
    pub claim: Claim,
    /// Filled only for the debug lines.
    pub rejected: Vec<(Bearing, Rejection)>,
}

/// One search. It is apart from the runtime, since the game's filter runs in the middle of it.
pub struct AttackSearch {
    pub scanner: TargetScanner,
    pub search: Search,
    /// The candidates that have a shape, by their indices.
    measured: Vec<(usize, Claim)>,
    /// One for each of `measured`.
    bearings: Vec<Bearing>,
}

impl AttackSearch {
    /// Measures the candidates that `scanner` has found.
    pub fn measure(
        mut scanner: TargetScanner,
        search: Search,
        parameters: &AimAssistParameters,
        favorites: Favorites,
        now: Now,
    ) -> Self {
        // A blow lands in the physics world, wherever its target is drawn.
        scanner.read(&search, now.in_physics());
        let measure = |(index, candidate): (usize, &mut Candidate)| {
            let is_locked = |actor| {
                candidate
                    .node()
                    .is_ok_and(|it| is_within(&it.clone().upcast(), actor))
            };
            let claim = match favorites.kept {
                _ if favorites.locked.as_ref().is_some_and(is_locked) => Claim::Locked,
                Some(id) if id == candidate.target.id => Claim::Kept,
                _ => Claim::None,
            };
            let max_angle = if claim == Claim::Locked {
                f32::INFINITY
            } else {
                parameters.max_angle
            };
            Some((
                (index, claim),
                focus(candidate, &search, max_angle, parameters.planar)?,
            ))
        };
        let (measured, bearings) = scanner
            .candidates
            .iter_mut()
            .enumerate()
            .filter_map(measure)
            .unzip();
        Self {
            scanner,
            search,
            measured,
            bearings,
        }
    }

    /// The best target alone, which costs the fewest rays and calls of the game's filter.
    pub fn best(&mut self, parameters: &AimAssistParameters) -> Findings {
        let Self {
            scanner,
            search,
            measured,
            bearings,
        } = self;
        let mut best_with = |claim| loop {
            let mut accepts = |place: usize| {
                measured[place].1 == claim && scanner.accepts(search, measured[place].0)
            };
            measured.iter().find(|it| it.1 == claim)?;
            // The filter may free one target while it is asked about another.
            match parameters.ranking().best(bearings, &mut accepts) {
                Some(place) if !accepts(place) => {}
                best => break best,
            }
        };
        let best = [Claim::Locked, Claim::Kept, Claim::None]
            .into_iter()
            .find_map(&mut best_with);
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
        let mut passed: Vec<_> = (0..self.measured.len()).collect();
        // The filter may free one target while it is asked about another.
        for _ in 0..2 {
            passed.retain(|&place| self.scanner.accepts(&self.search, self.measured[place].0));
        }
        let bearings: Vec<_> = passed.iter().map(|&place| self.bearings[place]).collect();
        let mut order: Vec<_> = (parameters.ranking().order(&bearings).into_iter())
            .map(|at| passed[at])
            .collect();
        order.sort_by_key(|&place| self.measured[place].1);
        let rejection = |(&(index, _), &bearing): (&(usize, Claim), &Bearing)| {
            let reason = self.scanner.candidates[index].verdict?.err()?;
            (self.search.explains && reason != Rejection::Ignored).then_some((bearing, reason))
        };
        Findings {
            claim: order
                .first()
                .map_or(Claim::None, |&place| self.measured[place].1),
            targets: order
                .into_iter()
                .filter_map(|place| self.found(place))
                .collect(),
            rejected: self
                .measured
                .iter()
                .zip(&self.bearings)
                .filter_map(rejection)
                .collect(),
        }
    }

    fn found(&self, place: usize) -> Option<Found> {
        let candidate = &self.scanner.candidates[self.measured[place].0];
        Some(Found {
            node: NodeRef::new(candidate.node().ok()?.clone()),
            shape_id: match candidate.is_whole() || self.search.rules.actors {
                true => ANY_SHAPE,
                false => candidate.shape_ids[candidate.focus?.shape],
            },
            bearing: self.bearings[place],
        })
    }
}

/// Focuses on the candidate's nearest shape within the angle, or failing that on its nearest.
fn focus(
    candidate: &mut Candidate,
    search: &Search,
    max_angle: f32,
    planar: bool,
) -> Option<Bearing> {
    let is_outside = |bearing: &Bearing| bearing.angle > max_angle + 1e-5;
    let bearings = candidate
        .target
        .shapes
        .iter()
        .enumerate()
        .filter_map(|(shape, it)| {
            Some((
                shape,
                search.stance.bearing(&it.solid, &it.transform, planar)?,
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
