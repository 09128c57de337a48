//! Holding one target, and switching to its neighbour on the screen.

use std::cmp::Ordering;

use glam::{Affine3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::geometry::{angle_between, rotation_of};
use crate::motion::{Elapsed, VelocityMeter};
use crate::snapshot::Snapshot;

/// A stick has been flicked when it is pushed this far. It can be flicked again once it has been
/// within `CENTERED` for `REARM_TIME` seconds, which outlasts its spring past the middle.
const FLICKED: f32 = 0.7;
const CENTERED: f32 = 0.3;
const REARM_TIME: f32 = 0.1;
/// With no target to be had, a lock that takes its own searches this often, in seconds.
const SEARCH_INTERVAL: f32 = 0.1;

/// The view in which angles and sides are taken.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    origin: Vec3,
    to_view: glam::Quat,
    is_orthogonal: bool,
}

impl Screen {
    /// For a camera at `transform`, which looks along its -Z.
    pub fn new(transform: &Affine3A, is_orthogonal: bool) -> Self {
        Self {
            origin: transform.translation.into(),
            to_view: rotation_of(&transform.matrix3).inverse(),
            is_orthogonal,
        }
    }

    /// From the middle of the view to `point`.
    pub fn angle_to(&self, point: Vec3) -> f32 {
        angle_between(Vec3::NEG_Z, self.to_view * (point - self.origin))
    }

    /// Where `point` is shown: +X is right and +Y is down. In perspective these are angles, which
    /// keep the screen's order and go on past its edges.
    fn place_of(&self, point: Vec3) -> Vec2 {
        let Vec3 { x, y, z } = self.to_view * (point - self.origin);
        match self.is_orthogonal {
            true => Vec2::new(x, -y),
            false => Vec2::new(x.atan2(-z), (-y).atan2(-z)),
        }
    }

    /// The indices of the `points` that lie beyond `from` in `direction`, nearest first. Points that
    /// are level with each other have an order too, so that switching skips none.
    pub fn beyond(&self, from: Vec3, direction: Vec2, points: &[Vec3]) -> Vec<usize> {
        // Going the other way is the same order backwards.
        let is_backwards = (direction.x, direction.y) < (0.0, 0.0);
        let along = if is_backwards { -direction } else { direction };
        let key = |point: Vec3| {
            let place = self.place_of(point);
            [
                place.dot(along),
                place.perp_dot(along),
                point.distance(self.origin),
            ]
        };
        let compare = |a: Vec3, b: Vec3| {
            let order = key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal);
            if is_backwards { order.reverse() } else { order }
        };
        let mut order: Vec<_> = (0..points.len())
            .filter(|&at| compare(points[at], from).is_gt())
            .collect();
        order.sort_by(|&a, &b| compare(points[a], points[b]));
        order
    }
}

/// All of a lock's history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LockState {
    /// The engine's names for the target and for its locked marker. Empty where there is none.
    pub names: [String; 2],
    hidden_for: f32,
    /// The seconds until the next search of its own.
    search_in: f32,
    /// The seconds for which the stick must still be centred, before it can be flicked.
    rearm_in: f32,
    /// The locked point, as the last tick left it.
    point: Option<Vec3>,
    meter: VelocityMeter,
}

impl LockState {
    /// Forgets all about the last target.
    pub fn retarget(&mut self) {
        *self = Self {
            rearm_in: self.rearm_in,
            ..Self::default()
        };
    }

    /// Takes note of a tick that ended with the locked `point` there. Returns for how many seconds
    /// the target has now been hidden.
    pub fn hold(&mut self, point: Vec3, is_hidden: bool, elapsed: Elapsed) -> f32 {
        if let Some(last) = self.point.replace(point) {
            self.meter.note(point - last, elapsed);
        }
        self.hidden_for = if is_hidden {
            self.hidden_for + elapsed.ticks
        } else {
            0.0
        };
        self.hidden_for
    }

    /// Takes note of a tick with no target. Returns whether to search for one.
    pub fn is_search_due(&mut self, dt: f32) -> bool {
        // The nearest tick, so that rounding does not stretch the interval.
        let is_due = self.search_in < dt * 1.5;
        self.search_in = if is_due {
            SEARCH_INTERVAL
        } else {
            self.search_in - dt
        };
        is_due
    }

    /// Takes note of the finite `stick`, `dt` seconds after the last time. Returns whether it has
    /// just been flicked.
    pub fn flicks(&mut self, stick: Vec2, dt: f32) -> bool {
        let is_flicked = self.rearm_in == 0.0 && stick.length() > FLICKED;
        if stick.length() < CENTERED {
            self.rearm_in = (self.rearm_in - dt).max(0.0);
        } else if is_flicked || self.rearm_in > 0.0 {
            self.rearm_in = REARM_TIME;
        }
        is_flicked
    }

    pub fn velocity(&self) -> Vec3 {
        self.meter.velocity()
    }
}

impl Snapshot for LockState {
    const TAG: [u8; 4] = *b"BSlo";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        [self.hidden_for, self.search_in, self.rearm_in]
            .iter()
            .all(|it| (0.0..=f32::MAX).contains(it))
            && self.point.is_none_or(Vec3::is_finite)
            && self.meter.is_sound()
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.point = self.point.map(|point| point + offset);
    }
}
