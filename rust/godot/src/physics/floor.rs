//! How the floor under a character moves. A body can ride a deck as its child, or by standing on it.

use boresight_core::motion::went_along;
use glam::Vec3;
use godot::classes::CharacterBody3D;

use crate::scene::convert::Convert;

/// Tells the motion of a character's parent from a shift of the world's origin. A game may shift a
/// level's root, or each thing under it.
#[derive(Clone, Copy, Default)]
pub struct Deck {
    /// Where the parent last was.
    origin: Vec3,
    /// By how much the world has been shifted since.
    shifted: Vec3,
}

impl Deck {
    pub fn at(origin: Vec3) -> Self {
        Self {
            origin,
            shifted: Vec3::ZERO,
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.shifted += offset;
    }

    /// The world's shift, for a parent that is now at `origin`: `Ok` if that went along with it.
    pub fn shift(&self, origin: Vec3) -> Result<Vec3, Vec3> {
        match self.shifted == Vec3::ZERO || went_along(origin - self.origin, self.shifted) {
            true => Ok(self.shifted),
            false => Err(self.shifted),
        }
    }
}

/// The linear and the angular velocity of what `body` stands on. Both are zero unless they are finite.
pub fn platform_velocity(body: &CharacterBody3D) -> (Vec3, Vec3) {
    let linear = body.get_platform_velocity();
    let angular = body.get_platform_angular_velocity();
    match linear.is_finite() && angular.is_finite() {
        true => (linear.convert(), angular.convert()),
        false => Default::default(),
    }
}
