//! The time that has passed, and telling real motion from a teleport or a shift of the origin.

use glam::Vec3;

/// A move in one tick is a teleport if it is longer than this, in metres, and faster, in m/s.
const TELEPORT_DISTANCE: f32 = 1.0;
const TELEPORT_SPEED: f32 = 30.0;

/// The seconds that have passed on a game's two clocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Elapsed {
    /// In physics ticks.
    pub ticks: f32,
    /// In drawn frames.
    pub frames: f32,
}

impl Elapsed {
    /// `dt` seconds on both clocks.
    pub fn even(dt: f32) -> Self {
        Self {
            ticks: dt,
            frames: dt,
        }
    }
}

/// Whether something that has `moved` went along when the world was shifted by `offset`. A game may
/// shift a level's root, or each thing under it.
pub fn went_along(moved: Vec3, offset: Vec3) -> bool {
    moved.distance(offset) < moved.length()
}

/// Whether something can have gone `distance` in `dt` seconds without a teleport.
pub(crate) fn is_a_step(distance: f32, dt: f32) -> bool {
    distance <= TELEPORT_DISTANCE.max(TELEPORT_SPEED * dt)
}
