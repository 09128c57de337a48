//! One search for something to lock on to.

use boresight_core::targeting::{Bearing, PlacedShape, Priority, Ranking, Screen};
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::SphereShape3D;
use godot::prelude::*;

use super::held::{Mark, lock_points, nearest_of};
use super::runtime::Config;
use crate::debug::lines::DebugLines;
use crate::physics::candidate::Focus;
use crate::physics::rules::Rejection;
use crate::physics::scanner::{Search, TargetScanner};
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::node_ref::NodeRef;

/// The search is no wider than this, in metres. The physics engines lose their precision beyond.
const WIDEST: f32 = 1e4;

/// What is kept from one search to the next.
pub struct Searcher {
    scanner: TargetScanner,
    sphere: Gd<SphereShape3D>,
}

impl Default for Searcher {
    fn default() -> Self {
        Self {
            scanner: TargetScanner::default(),
            sphere: SphereShape3D::new_gd(),
        }
    }
}

/// It is apart from the runtime, since the game's filter and score run in the middle of it.
pub struct Survey {
    pub searcher: Box<Searcher>,
    pub problems: Problems,
    search: Search,
    screen: Screen,
    max_angle: f32,
    ranking: Ranking,
    score: Option<Callable>,
    /// The candidates in range, by their indices.
    indices: Vec<usize>,
    /// One for each of `indices`.
    bearings: Vec<Bearing>,
}

impl Survey {
    pub fn scan(
        mut searcher: Box<Searcher>,
        search: Search,
        screen: Screen,
        config: &Config,
        now: Now,
    ) -> Self {
        let (Searcher { scanner, sphere }, center) = (&mut *searcher, search.stance.center);
        let radius = config.max_range.clamp(0.01, WIDEST);
        if sphere.get_radius() != radius {
            sphere.set_radius(radius);
        }
        scanner.scan_shape(
            &search,
            &sphere.clone().upcast(),
            &Affine3A::from_translation(center),
        );
        scanner.read(&search, now.in_physics());
        let (mut indices, mut bearings) = (Vec::new(), Vec::new());
        for (index, candidate) in scanner.candidates.iter_mut().enumerate() {
            let places =
                nearest_of(candidate, center).zip(PlacedShape::middle_of(&candidate.target.shapes));
            let Some(((shape, nearest), point)) = places else {
                continue;
            };
            let (distance, angle) = (nearest.distance(center), screen.angle_to(point));
            if distance <= config.max_range {
                let is_within_angle =
                    angle.min(screen.angle_to(nearest)) <= config.max_angle + 1e-5;
                candidate.focus = Some(Focus {
                    shape,
                    landmarks: [point, nearest],
                    is_within_angle,
                });
                indices.push(index);
                bearings.push(Bearing {
                    distance,
                    angle,
                    point,
                    nearest,
                });
            }
        }
        let ranking = Ranking {
            priority: if config.prefers_nearest {
                Priority::Distance
            } else {
                Priority::Alignment
            },
            similar_distance: 0.5,
            similar_angle: 5_f32.to_radians(),
        };
        Self {
            searcher,
            problems: Problems::default(),
            search,
            screen,
            max_angle: config.max_angle,
            ranking,
            score: config.score.clone(),
            indices,
            bearings,
        }
    }

    /// The best target, which costs the fewest rays and calls of the game's filter.
    pub fn best(&mut self) -> Option<Mark> {
        let actor = if self.score.is_some() || self.search.explains {
            self.all().into_iter().next()?
        } else {
            let (scanner, indices) = (&mut self.searcher.scanner, &self.indices);
            let place = (self.ranking).best(&self.bearings, |place| {
                scanner.accepts(&self.search, indices[place])
            })?;
            self.actor(place)?
        };
        Some(Mark::on(actor, Some(self.screen)))
    }

    /// Every target, best first.
    pub fn all(&mut self) -> Vec<Gd<Node3D>> {
        let passed: Vec<_> = (0..self.indices.len())
            .filter(|&place| self.accepts(place))
            .collect();
        let bearings: Vec<_> = passed.iter().map(|&place| self.bearings[place]).collect();
        let order = self
            .ranking
            .order(&bearings)
            .into_iter()
            .map(|at| passed[at]);
        let mut scored: Vec<_> = order
            .filter_map(|place| Some((place, self.score_of(place)?)))
            .collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        // The game's code may have freed any of them.
        scored
            .into_iter()
            .filter_map(|(place, _)| self.actor(place))
            .collect()
    }

    /// The next target or lock point in `direction` on the screen, from the held one: an actor, the
    /// node that the locked point is on, and that point.
    pub fn next(
        &mut self,
        (actor, source, from): (InstanceId, InstanceId, Vec3),
        direction: Vec2,
    ) -> Option<Mark> {
        let (mut stops, mut points) = (Vec::new(), Vec::new());
        for place in 0..self.indices.len() {
            let Some(node) = self.actor(place) else {
                continue;
            };
            let count = stops.len();
            for marker in lock_points(&node) {
                points.push(marker.get_global_position().convert());
                stops.push((place, marker.instance_id(), Some(NodeRef::new(marker))));
            }
            if stops.len() == count && node.instance_id() != actor {
                points.push(self.bearings[place].point);
                stops.push((place, node.instance_id(), None));
            }
        }
        let at = self
            .screen
            .beyond(from, direction, &points)
            .into_iter()
            .find(|&at| {
                let (place, id, marker) = &stops[at];
                let is_in_view =
                    marker.is_none() || self.screen.angle_to(points[at]) <= self.max_angle;
                *id != source
                    && is_in_view
                    && self.accepts(*place)
                    && self.score_of(*place).is_some()
            })?;
        let (place, _, marker) = stops.swap_remove(at);
        Some(Mark {
            actor: NodeRef::new(self.actor(place)?),
            marker,
        })
    }

    /// How each candidate has been judged, if that is wanted.
    pub fn lines(&self) -> Option<DebugLines> {
        let mut lines = self.search.explains.then(DebugLines::default)?;
        for (&index, bearing) in self.indices.iter().zip(&self.bearings) {
            let (text, color) = match self.searcher.scanner.candidates[index].verdict {
                None | Some(Err(Rejection::Ignored)) => continue,
                Some(Err(reason)) => (reason.label(), Color::TOMATO),
                Some(Ok(())) => ("candidate", Color::YELLOW),
            };
            lines.cross(bearing.point, 0.15, color);
            lines.label(
                bearing.point + self.search.stance.axes.up() * 0.8,
                text.into(),
                color,
            );
        }
        Some(lines)
    }

    pub fn filter_failed(&self) -> bool {
        self.searcher.scanner.filter_failed
    }

    fn accepts(&mut self, place: usize) -> bool {
        self.searcher
            .scanner
            .accepts(&self.search, self.indices[place])
    }

    fn actor(&self, place: usize) -> Option<Gd<Node3D>> {
        self.searcher.scanner.candidates[self.indices[place]]
            .node()
            .ok()
            .cloned()
    }

    /// Runs the game's score. `None`, with the problem noted, if that gives no number.
    fn score_of(&mut self, place: usize) -> Option<f64> {
        let Some(score) = &self.score else {
            return Some(0.0);
        };
        let actor = self.actor(place)?;
        let answer = match score.is_valid() {
            true => score.callv(&varray![&actor]),
            false => Variant::nil(),
        };
        let number = answer
            .try_to::<f64>()
            .ok()
            .or_else(|| Some(answer.try_to::<i64>().ok()? as f64));
        let number = number.filter(|it| !it.is_nan());
        if number.is_none() {
            self.problems = Problem::new(
                "target_score gave NaN or no number, so the target was passed over. \
                 Have it take one argument, the target, and return a float.",
            )
            .into();
        }
        number
    }
}
