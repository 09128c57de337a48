//! Bringing the sight to an order over time, as a bot's or another peer's should come.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::sight::{LockSettings, Order, SightHold, Station};
use crate::ease::Spring;
use crate::geometry::wrap_angle;

/// A sight whose target has gone makes up half of its way to rest in this many seconds.
const REST_HALF_LIFE: f32 = 0.3;

/// Both numbers must be finite and not negative. With 0, an order is carried out at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct GuideSettings {
    /// At which the sight swings to a point, in radians a second.
    pub max_speed: f32,
    /// With which it follows angles.
    pub half_life: f32,
}

/// An order that the sight has yet to reach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Errand {
    /// `is_round` says that it has left one stop, and goes round by the front.
    Point {
        point: Vec3,
        is_round: bool,
    },
    Angles {
        goal: Vec2,
        spring: Spring,
    },
    Rest(Spring),
}

impl Errand {
    pub fn is_sound(&self) -> bool {
        match self {
            Self::Point { point, .. } => point.is_finite(),
            Self::Angles { goal, spring } => goal.is_finite() && spring.is_sound(),
            Self::Rest(spring) => spring.is_sound(),
        }
    }
}

/// What the sight can do.
pub(super) struct Guide<'a> {
    pub settings: GuideSettings,
    pub lock: &'a LockSettings,
    pub station: Station,
    /// The torso's top speed, at which the sight goes from stop to stop if it has no limit of its own.
    pub torso_speed: f32,
}

impl Guide<'_> {
    /// Replaces the sight's order with this step's part of it, and returns what is left.
    pub fn step(&self, sight: &mut SightHold, errand: Option<Errand>, dt: f32) -> Option<Errand> {
        // The first step shows the settled result.
        sight.line?;
        let from = sight.angles();
        let spring = match errand {
            Some(Errand::Angles { mut spring, .. }) => {
                spring.angles = from;
                spring
            }
            _ => Spring::at(from),
        };
        let errand = match sight.order {
            Some(Order::Angles(goal)) => Errand::Angles { goal, spring },
            Some(Order::Point(point)) => Errand::Point {
                point,
                is_round: matches!(errand, Some(Errand::Point { is_round: true, .. })),
            },
            None if self.lock.steers(sight, dt) => return None,
            None => errand?,
        };
        match errand {
            Errand::Point { point, is_round } => self.swing(sight, point, is_round, dt),
            Errand::Angles { goal, .. } => {
                let spring = self.ease(sight, spring, goal, self.settings.half_life, dt)?;
                Some(Errand::Angles { goal, spring })
            }
            Errand::Rest(mut spring) => {
                spring.angles = from;
                self.ease(sight, spring, Vec2::ZERO, REST_HALF_LIFE, dt)
                    .map(Errand::Rest)
            }
        }
    }

    /// `None` once it has arrived.
    fn ease(
        &self,
        sight: &mut SightHold,
        spring: Spring,
        goal: Vec2,
        half_life: f32,
        dt: f32,
    ) -> Option<Spring> {
        if half_life == 0.0 {
            sight.order = Some(Order::Angles(goal));
            return None;
        }
        let goal = self.confine(goal, spring.angles.x);
        let spring = spring.step(goal, half_life, dt);
        sight.order = Some(Order::Angles(spring.angles));
        (spring != Spring::at(goal)).then_some(spring)
    }

    fn swing(&self, sight: &mut SightHold, point: Vec3, is_round: bool, dt: f32) -> Option<Errand> {
        let (from, toward) = (sight.angles(), (point - self.station.eye).try_normalize());
        let goal = toward.map_or(from, |it| self.confine(self.station.angles_of(it), from.x));
        let is_round = is_round || sight.at_limit && (goal.x - from.x).abs() > PI;
        let speed = match self.settings.max_speed {
            0.0 if is_round => self.torso_speed,
            speed => speed,
        };
        if speed == 0.0 || goal.distance(from) <= speed * dt {
            sight.order = Some(Order::Point(point));
            return None;
        }
        sight.order = Some(Order::Angles(from.move_towards(goal, speed * dt)));
        Some(Errand::Point { point, is_round })
    }

    /// The nearest to `angles` that a sight with the yaw `from` can get.
    fn confine(&self, angles: Vec2, from: f32) -> Vec2 {
        let limit = self.station.yaw_limit.unwrap_or(f32::MAX);
        let pitch = angles.y.max(self.lock.min_pitch).min(self.lock.max_pitch);
        Vec2::new(
            self.station
                .yaw_for_order(wrap_angle(angles.x), from)
                .clamp(-limit, limit),
            pitch.clamp(-FRAC_PI_2, FRAC_PI_2),
        )
    }
}
