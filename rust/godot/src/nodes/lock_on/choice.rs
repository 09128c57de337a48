//! Choosing something to lock on to. It runs the game's filter and score, which may free anything.

use std::f32::consts::PI;

use boresight_core::targeting::{PlacedShape, Ranking, Screen};
use glam::{Vec2, Vec3};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::held::LockTarget;
use super::properties::Properties;
use crate::debug::lines::DebugLines;
use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::tree::lineage;
use crate::targeting::lock_points::LockPoints;
use crate::targeting::search::Search;

/// The search is no wider than this, in metres. The physics engines lose their precision beyond.
const WIDEST: f32 = 1e4;

/// What a search is for.
#[derive(Clone, Copy)]
pub enum LockRequest {
    Best,
    /// The held target's neighbour, in this direction on the screen.
    Next(Vec2),
}

/// What a lock goes by.
pub struct Chooser {
    screen: Screen,
    max_range: f32,
    max_angle: f32,
    ranking: Ranking,
    score: Option<Callable>,
}

impl Chooser {
    pub fn new(props: &Properties, screen: Screen) -> Self {
        Self {
            screen,
            max_range: props.max_range,
            max_angle: props.max_angle,
            ranking: Ranking {
                priority: props.priority,
                similar_distance: 0.5,
                similar_angle: 5_f32.to_radians(),
            },
            score: props.target_score.clone(),
        }
    }

    /// Finds and measures the candidates in range.
    pub fn scan(&self, search: &mut Search) {
        let center = search.query.stance.center;
        // Debug lines name those that are out of the view, too.
        let angle = if search.query.explains {
            PI
        } else {
            self.max_angle
        };
        let (middle, radius) =
            (self.screen).bounds(angle, center, self.max_range.clamp(0.01, WIDEST));
        (search.kept.scan).sphere(&search.query, middle, radius);
        search.measure(|candidate, _| {
            let point = PlacedShape::middle_of(&candidate.target.shapes)?;
            let mut focus = candidate.focus_on_nearest(center, point)?;
            focus.bearing.angle = self.screen.angle_to(point);
            let is_within = |angle: f32| angle <= self.max_angle + 1e-5;
            focus.is_within_angle = is_within(focus.bearing.angle)
                || is_within(self.screen.angle_to(focus.bearing.nearest));
            (focus.bearing.distance <= self.max_range).then_some(focus)
        });
    }

    pub fn best(&self, search: &mut Search) -> Option<LockTarget> {
        let actor = if self.score.is_some() || search.query.explains {
            self.all(search).into_iter().next()?
        } else {
            let best = search.best(self.ranking, |_| true)?;
            search.candidates()[best].node().ok()?.clone()
        };
        Some(LockTarget::on(&actor, Some(self.screen)))
    }

    /// Every target, best first.
    pub fn all(&self, search: &mut Search) -> Vec<Gd<Node3D>> {
        let order = search.all(self.ranking).into_iter();
        let mut scored: Vec<_> = order
            .filter_map(|it| Some((it, self.score_of(search, it)?)))
            .collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let actors = scored
            .into_iter()
            .filter_map(|(it, _)| search.candidates()[it].node().ok());
        actors.cloned().collect()
    }

    /// The next target or lock point in `direction` on the screen, from the `held` one, whose locked
    /// point is at `from`.
    pub fn next(
        &self,
        search: &mut Search,
        held: LockTarget,
        from: Vec3,
        direction: Vec2,
    ) -> Option<LockTarget> {
        let (stops, points) = self.stops(search, held);
        let is_target = |&at: &usize| {
            search.accepts(stops[at].0) && self.score_of(search, stops[at].0).is_some()
        };
        let (index, marker) = stops[self
            .screen
            .beyond(from, direction, &points)
            .into_iter()
            .find(is_target)?];
        Some(LockTarget {
            actor: search.candidates()[index].target.id,
            marker,
        })
    }

    /// Where a switch from `held` may stop, each with its place: a candidate's lock points that are in
    /// view, or else its middle.
    fn stops(
        &self,
        search: &Search,
        held: LockTarget,
    ) -> (Vec<(usize, Option<InstanceId>)>, Vec<Vec3>) {
        let markers = LockPoints::in_use().all();
        let in_range = search
            .candidates()
            .iter()
            .enumerate()
            .filter(|(_, it)| it.focus.is_some());
        let indices: FxHashMap<_, _> = (in_range.clone().filter(|_| !markers.is_empty()))
            .map(|(index, it)| (it.target.id, index))
            .collect();
        let (mut stops, mut is_marked) = (Vec::new(), vec![false; search.candidates().len()]);
        for marker in markers {
            let Some(&index) =
                lineage(&marker).find_map(|it| indices.get(&it.instance_id_unchecked()))
            else {
                continue;
            };
            is_marked[index] = true;
            let (id, point) = (
                Some(marker.instance_id()),
                marker.get_global_position().convert(),
            );
            if id != held.marker && self.screen.angle_to(point) <= self.max_angle {
                stops.push(((index, id), point));
            }
        }
        let unmarked =
            in_range.filter(|&(index, it)| !is_marked[index] && it.target.id != held.actor);
        let middles = unmarked.filter_map(|(index, it)| {
            Some((
                (index, None),
                it.focus.filter(|it| it.is_within_angle)?.bearing.point,
            ))
        });
        stops.into_iter().chain(middles).unzip()
    }

    /// Runs the game's score. `None`, with the problem noted, if that gives no number.
    fn score_of(&self, search: &mut Search, index: usize) -> Option<f64> {
        let Some(score) = &self.score else {
            return Some(0.0);
        };
        let actor = search.candidates()[index].node().ok()?;
        let answer = match score.is_valid() {
            true => score.callv(&varray![actor]),
            false => Variant::nil(),
        };
        let number = answer
            .try_to::<f64>()
            .ok()
            .or_else(|| Some(answer.try_to::<i64>().ok()? as f64));
        let number = number.filter(|it| !it.is_nan());
        if number.is_none() {
            search.problems = Problem::new(
                "target_score gave NaN or no number, so the target was passed over. \
                 Have it take one argument, the target, and return a float.",
            )
            .into();
        }
        number
    }
}

/// How each candidate has been judged.
pub fn lines_of(search: &Search) -> DebugLines {
    let mut lines = DebugLines::default();
    for (_, bearing, verdict) in search.verdicts() {
        let (text, color) = verdict.map_or_else(
            |it| (it.label(), Color::TOMATO),
            |()| ("candidate", Color::YELLOW),
        );
        lines.cross(bearing.point, 0.15, color);
        lines.label(
            bearing.point + search.query.stance.axes.up() * 0.8,
            text.into(),
            color,
        );
    }
    lines
}
