//! The history of a line of sight, and its saved form.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::smoothing::AimSmoothing;
use crate::geometry::ShiftOrigin;
use crate::snapshot::Snapshot;
use crate::targeting::RaySample;

/// The history of a line of sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SightState {
    /// The latest measurement.
    pub sample: Option<RaySample>,
    /// Smooths the line's direction.
    pub smoothing: AimSmoothing,
}

impl Snapshot for SightState {
    const TAG: [u8; 4] = *b"BSar";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        self.sample.is_none_or(|sample| sample.is_sound()) && self.smoothing.is_sound()
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.sample.shift_origin(offset);
    }
}
