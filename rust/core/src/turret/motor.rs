//! One motor, which gets to its goal in the least time that its speed and acceleration allow.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Even a motor with no limit turns no faster, in radians a second.
const FASTEST: f32 = 1e6;

/// What a motor can do. Neither number may be negative, and 0 means no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motor {
    /// The top speed, in rad/s.
    pub speed: f32,
    /// In rad/s², both to speed up and to brake.
    pub acceleration: f32,
}

/// What a motor turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shaft {
    /// In radians. It is not wrapped.
    pub angle: f32,
    /// In rad/s.
    pub velocity: f32,
}

impl Shaft {
    /// At rest.
    pub fn at(angle: f32) -> Self {
        Self {
            angle,
            velocity: 0.0,
        }
    }
}

/// Where a shaft should be at the end of a step.
#[derive(Clone, Copy, Debug)]
pub struct MotorGoal {
    /// In radians.
    pub angle: f32,
    /// How fast that moves during the step.
    pub rate: f32,
}

impl Motor {
    /// `shaft` after `dt` seconds, exactly. It brakes in time for the goal and for the `stops`, and
    /// if it is outside those, it only comes back.
    pub fn step(
        &self,
        shaft: Shaft,
        goal: MotorGoal,
        stops: RangeInclusive<f32>,
        dt: f32,
    ) -> Shaft {
        let (least, most) = (stops.start().min(shaft.angle), stops.end().max(shaft.angle));
        let mut next = self.chase(shaft, goal, dt);
        let rest = self.stopping_angle(next);
        if !(least..=most).contains(&rest) {
            let angle = rest.clamp(least, most);
            next = self.chase(shaft, MotorGoal { angle, rate: 0.0 }, dt);
        }
        // Only stops that have been moved can be run into.
        match next.angle.clamp(least, most) {
            angle if angle == next.angle => next,
            angle => Shaft::at(angle),
        }
    }

    /// Where `shaft` would come to rest, if it braked now.
    pub fn stopping_angle(&self, shaft: Shaft) -> f32 {
        if self.acceleration == 0.0 {
            return shaft.angle;
        }
        shaft.angle + shaft.velocity * shaft.velocity.abs() / (2.0 * self.acceleration)
    }

    /// Whether it is at once wherever it is sent.
    pub fn is_instant(&self) -> bool {
        self.speed == 0.0 && self.acceleration == 0.0
    }

    fn chase(&self, shaft: Shaft, goal: MotorGoal, dt: f32) -> Shaft {
        let top = if self.speed > 0.0 {
            self.speed.min(FASTEST)
        } else {
            FASTEST
        };
        let arrived = Shaft {
            angle: goal.angle,
            velocity: goal.rate.clamp(-top, top),
        };
        let gap = goal.angle - shaft.angle;
        if self.acceleration > 0.0 {
            self.accelerate(shaft, arrived, top, dt)
        } else if self.is_instant() || gap.abs() <= top * dt {
            arrived
        } else {
            let velocity = top.copysign(gap);
            Shaft {
                angle: shaft.angle + velocity * dt,
                velocity,
            }
        }
    }

    /// Seen from the goal, the shaft speeds up, coasts at its `top` speed if it gets there, and brakes.
    fn accelerate(&self, shaft: Shaft, goal: Shaft, top: f32, dt: f32) -> Shaft {
        let [acceleration, top, dt, rate] =
            [self.acceleration, top, dt, goal.velocity].map(f64::from);
        let gap = f64::from(goal.angle) - rate * dt - f64::from(shaft.angle);
        let closing = f64::from(shaft.velocity).clamp(-top, top) - rate;
        // Mirror it all, so that it speeds up forwards.
        let side = (gap - closing * closing.abs() / (2.0 * acceleration)).signum();
        let (mut gap, mut closing) = (gap * side, closing * side);
        let peak = (acceleration * gap + closing * closing / 2.0)
            .max(0.0)
            .sqrt()
            .min(top - rate * side);
        let ramps = (2.0 * peak * peak - closing * closing) / (2.0 * acceleration);
        let coast = if gap > ramps {
            (gap - ramps) / peak
        } else {
            0.0
        };
        let mut left = dt;
        for (length, push) in [
            ((peak - closing) / acceleration, acceleration),
            (coast, 0.0),
            (peak / acceleration, -acceleration),
        ] {
            let time = length.clamp(0.0, left);
            gap -= (closing + push * time / 2.0) * time;
            closing += push * time;
            left -= time;
        }
        if left > 0.0 {
            return goal;
        }
        Shaft {
            angle: (f64::from(goal.angle) - gap * side) as f32,
            velocity: (rate + closing * side) as f32,
        }
    }
}
