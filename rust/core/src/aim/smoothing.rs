//! Smoothing an aim that arrives in steps.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::ease::Decay;
use crate::geometry::{Axes, wrap_angle};

/// Follows a direction in the world by its yaw and pitch, so that an about-turn goes round, the
/// short way, and not over the top. The default has no history, and starts on the direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AimSmoothing {
    goal: Option<Vec2>,
    lag: Vec2,
}

impl AimSmoothing {
    /// Moves on by `dt` seconds, and returns the smoothed `direction`.
    pub fn step(&mut self, direction: Vec3, half_life: f32, dt: f32) -> Vec3 {
        let goal = Axes::MODEL.angles_of(direction);
        let mut change = goal - self.goal.replace(goal).unwrap_or(goal);
        change.x = self.lag.x - wrap_angle(self.lag.x - change.x);
        let decay = Decay::by_half_life(half_life, dt);
        self.lag = self.lag * decay.kept - change * decay.kept_of_ramp;
        self.lag.x = wrap_angle(self.lag.x);
        if self.lag.length() < 1e-6 {
            self.lag = Vec2::ZERO;
            return direction;
        }
        Axes::MODEL.rotation(goal + self.lag) * Vec3::Z
    }

    pub(super) fn is_sound(&self) -> bool {
        self.goal.is_none_or(|goal| goal.length() < 10.0) && self.lag.length() < 10.0
    }
}
