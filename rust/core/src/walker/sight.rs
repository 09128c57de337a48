//! The gunner's sight: it turns by exactly the input, and otherwise holds its point.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::geometry::{Axes, Ray, ShiftOrigin, wrap_angle};
use crate::motion::Elapsed;
use crate::targeting::{Cadence, RaySample};

/// A locked point is let go when it is this near, in metres, or this steeply above or below, or
/// would swing the sight by this much in one step. Following it any further would flip the view.
const TOO_NEAR: f32 = 1.0;
const TOO_STEEP: f32 = 85_f32.to_radians();
const TOO_SUDDEN: f32 = 45_f32.to_radians();
/// Input that comes more rarely than this, in seconds, is judged as if it came this often.
const RAREST_INPUT: f32 = 0.1;

/// Every number must be finite, the times not negative, and `min_pitch` no more than `max_pitch`.
/// How the sight holds its point in the world.
///
#[derive(Clone, Copy, Debug)]
pub struct SightLockSettings {
    /// False has the sight turn with the legs. Default true.
    pub enabled: bool,
    /// Input has stopped once none has come for this long. Default 0.1 s.
    pub delay: f32,
    /// Slower input than this, in radians a second, counts as none. Default 0.
    pub dead_zone: f32,
    /// The lowest that the sight looks. Default -45°.
    pub min_pitch: f32,
    /// The highest that the sight looks. Default 60°.
    pub max_pitch: f32,
}

impl Default for SightLockSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            delay: 0.1,
            dead_zone: 0.0,
            min_pitch: -45_f32.to_radians(),
            max_pitch: 60_f32.to_radians(),
        }
    }
}

/// An aim that a script or a followed target has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum AimRequest {
    Angles(Vec2),
    Point(Vec3),
}

/// The sight's history, and the input that waits for its next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SightHold {
    angles: Vec2,
    /// In the world, as the last step left it.
    pub(super) line: Option<Ray>,
    /// The locked point, in the world.
    point: Option<Vec3>,
    /// Whether that point was requested, and so need not be on anything.
    requested: bool,
    /// Whether the last step was stopped by a limit.
    pub(super) at_limit: bool,
    /// Seconds until input counts as having stopped.
    steering: f32,
    /// Seconds since any input came, however small.
    since_input: f32,
    pub(super) request: Option<AimRequest>,
    input: Vec2,
}

impl SightHold {
    /// The yaw (x) and pitch (y) from the legs. With a limited torso, the yaw may pass ±π.
    pub fn angles(&self) -> Vec2 {
        self.angles
    }

    /// In the world. `None` before the first step.
    pub fn line(&self) -> Option<Ray> {
        self.line
    }

    /// The point in the world that the sight holds.
    pub fn locked_point(&self) -> Option<Vec3> {
        self.point.filter(|_| !self.at_limit)
    }

    /// Turns by this finite yaw (x) and pitch (y) in the next step.
    pub fn add_input(&mut self, turn: Vec2) {
        self.input = (self.input + turn).clamp(Vec2::splat(-1e4), Vec2::splat(1e4));
    }

    /// Takes this finite yaw (x) and pitch (y) from the legs in the next step.
    pub fn set_angles(&mut self, angles: Vec2) {
        (self.request, self.input) = (Some(AimRequest::Angles(angles)), Vec2::ZERO);
    }

    /// Turns to this finite point in the world in the next step, and locks it.
    pub fn aim_at(&mut self, point: Vec3) {
        (self.request, self.input) = (Some(AimRequest::Point(point)), Vec2::ZERO);
    }

    /// Evens out requested angles that come in regular steps. Any other aim ends that.
    pub(super) fn even_out(&mut self, cadence: &mut Cadence, elapsed: Elapsed) {
        let angles = match self.request {
            Some(AimRequest::Angles(angles)) => Some(angles),
            None if self.input == Vec2::ZERO => cadence.latest(),
            _ => None,
        };
        let Some(angles) = angles else {
            return *cadence = Cadence::default();
        };
        let lagged = cadence.lags();
        let shown = cadence.step(angles, elapsed);
        if lagged || cadence.lags() {
            self.request = Some(AimRequest::Angles(shown));
        }
    }

    /// Takes whole turns off the yaw, and returns how much that was.
    pub(super) fn wrap_yaw(&mut self) -> f32 {
        let unwrapped = self.angles.x;
        self.angles.x = wrap_angle(unwrapped);
        unwrapped - self.angles.x
    }

    pub(super) fn requested_point(&self) -> Option<Vec3> {
        self.locked_point().filter(|_| self.requested)
    }

    pub(super) fn shift_origin(&mut self, offset: Vec3) {
        self.point.shift_origin(offset);
        self.line.shift_origin(offset);
        if let Some(AimRequest::Point(point)) = &mut self.request {
            *point += offset;
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.angles.length() < 2.0 * TAU
            && self.line.is_none_or(|line| line.is_sound())
            && self.point.is_none_or(Vec3::is_finite)
            && self.steering.is_finite()
            && (0.0..=RAREST_INPUT).contains(&self.since_input)
            && self.input.length() < 1e5
            && self.request.is_none_or(|request| match request {
                AimRequest::Angles(angles) => angles.is_finite(),
                AimRequest::Point(point) => point.is_finite(),
            })
    }
}

/// Where the sight looks from, in the world.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    /// Takes [`Axes::MODEL`] to the legs' axes.
    pub legs: Quat,
    pub eye: Vec3,
    /// How far the aim can turn from the legs. `None` on a free ring.
    pub yaw_limit: Option<f32>,
}

impl Viewpoint {
    pub fn angles_of(&self, direction: Vec3) -> Vec2 {
        Axes::MODEL.angles_of(self.legs.inverse() * direction)
    }

    /// The yaw that looks the same way as `yaw` and is nearest to `from`. If that is out of bounds,
    /// the other way round, unless that is too.
    pub fn yaw_for_request(&self, yaw: f32, from: f32) -> f32 {
        let near = from + wrap_angle(yaw - from);
        match self.yaw_limit {
            Some(limit) if near.abs() > limit && wrap_angle(yaw).abs() <= limit => wrap_angle(yaw),
            _ => near,
        }
    }
}

impl SightLockSettings {
    /// The sight `dt` seconds on. Its yaw continues the last one, and is not wrapped.
    pub(super) fn step(&self, last: &SightHold, viewpoint: Viewpoint, dt: f32) -> SightHold {
        let waited = (last.since_input + dt).min(RAREST_INPUT);
        let steers = self.steers(last, dt);
        let input = if steers { last.input } else { Vec2::ZERO };
        let mut next = SightHold {
            request: None,
            input: Vec2::ZERO,
            since_input: if last.input == Vec2::ZERO {
                waited
            } else {
                0.0
            },
            steering: (last.steering.min(self.delay) - dt).max(0.0),
            ..*last
        };

        let from = last.angles.x;
        let mut angles = match last.request {
            Some(AimRequest::Angles(angles)) => {
                (next.point, next.steering) = (None, self.delay);
                angles.with_x(viewpoint.yaw_for_request(angles.x, from))
            }
            Some(AimRequest::Point(point)) => {
                (next.point, next.requested, next.steering) = (Some(point), true, 0.0);
                let toward = (point - viewpoint.eye).try_normalize();
                let angles = toward.map_or(last.angles, |toward| viewpoint.angles_of(toward));
                angles.with_x(viewpoint.yaw_for_request(angles.x, from))
            }
            None => self.hold(&mut next, viewpoint, steers),
        };
        if steers {
            (next.point, next.steering) = (None, self.delay);
            angles += input;
        }

        next.angles = self.confine(angles, viewpoint);
        // A point out of bounds is let go, so that the sight does not snap back to it later.
        next.at_limit = next.angles.distance(angles) > 1e-5;
        next.point = next.point.filter(|_| self.enabled && !next.at_limit);
        next
    }

    /// The nearest to `angles` that is within the limits of yaw and pitch.
    pub(super) fn confine(&self, angles: Vec2, viewpoint: Viewpoint) -> Vec2 {
        let yaw_limit = viewpoint.yaw_limit.unwrap_or(f32::MAX);
        let pitch = angles.y.max(self.min_pitch).min(self.max_pitch);
        Vec2::new(
            angles.x.clamp(-yaw_limit, yaw_limit),
            pitch.clamp(-FRAC_PI_2, FRAC_PI_2),
        )
    }

    /// Whether the input that waits for a step of `dt` seconds counts.
    pub(super) fn steers(&self, sight: &SightHold, dt: f32) -> bool {
        sight.input.length() > self.dead_zone * (sight.since_input + dt).min(RAREST_INPUT).max(dt)
    }

    /// The angles that keep the sight on its point, or else on its direction in the world.
    fn hold(&self, sight: &mut SightHold, viewpoint: Viewpoint, steers: bool) -> Vec2 {
        let Some(line) = sight.line.filter(|_| self.enabled) else {
            return sight.angles;
        };
        let toward = (sight.point.filter(|_| !steers))
            .map(|point| point - viewpoint.eye)
            .filter(|toward| toward.length() > TOO_NEAR)
            .and_then(Vec3::try_normalize)
            .filter(|toward| toward.dot(line.direction) > TOO_SUDDEN.cos())
            .map(|toward| viewpoint.angles_of(toward))
            .filter(|angles| angles.y.abs() < TOO_STEEP);
        let angles = toward.unwrap_or_else(|| {
            sight.point = None;
            viewpoint.angles_of(line.direction)
        });
        if angles.y.abs() > TOO_STEEP {
            // Straight up or down, a direction says nothing about its yaw.
            return sight.angles;
        }
        angles.with_x(sight.angles.x + wrap_angle(angles.x - sight.angles.x))
    }

    /// Whether the sight waits for a trace of its line, to have a point to lock.
    pub(super) fn wants_point(&self, sight: &SightHold) -> bool {
        self.enabled && sight.point.is_none() && sight.steering <= 0.0
    }

    pub(super) fn take(&self, sight: &mut SightHold, sample: &RaySample) {
        if self.wants_point(sight) && sight.line == Some(sample.ray) {
            (sight.point, sight.requested) = (Some(sample.ray.at(sample.depth)), false);
        }
    }
}
