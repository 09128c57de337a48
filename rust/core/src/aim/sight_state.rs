//! The history of a line of sight, and its saved form.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::smoothing::AimSmoothing;
use crate::geometry::ShiftOrigin;
use crate::snapshot::{Snapshot, encode};
use crate::targeting::RaySample;

/// The history of a line of sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SightState {
    /// The latest measurement.
    pub sample: Option<RaySample>,
    /// Smooths the line's direction.
    pub smoothing: AimSmoothing,
    /// Says what leads the aim while nobody looks through the character's camera.
    pub turned: Turned,
}

/// What the game has ever turned against the character's body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turned {
    /// The line's own node, or a pivot that carries it.
    pub ray: bool,
    /// The character's camera, or a pivot that carries it.
    pub camera: bool,
}

impl Snapshot for SightState {
    const TAG: [u8; 4] = *b"BSar";
    const VERSION: u8 = 2;

    fn is_sound(&self) -> bool {
        self.sample.is_none_or(|sample| sample.is_sound()) && self.smoothing.is_sound()
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.sample.shift_origin(offset);
    }

    fn added_since(version: u8) -> Option<Vec<u8>> {
        (version == 1).then(|| encode(&Turned::default()))
    }
}
