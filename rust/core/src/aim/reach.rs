//! How far the legs can be turned from an aim that the gun is to reach.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::settings::AimSettings;
use super::state::AimState;

/// This much of `max_yaw` is kept for the gait's sway, and for the gun's place beside the eyes.
const RESERVE: f32 = 5_f32.to_radians();
/// A steeper aim than this has no yaw to speak of.
const STEEPEST: f32 = 80_f32.to_radians();

impl AimSettings {
    /// The yaws of the root from which the gun reaches an aim at this yaw (x) and pitch (y) from the
    /// body. `None` if any will do.
    pub fn reach(&self, state: &AimState, aim: Vec2) -> Option<RangeInclusive<f32>> {
        let (middle, twist) = (aim.x - state.askew.x, (self.max_yaw - RESERVE).max(0.0));
        (state.aiming && aim.y.abs() < STEEPEST).then_some(middle - twist..=middle + twist)
    }
}
