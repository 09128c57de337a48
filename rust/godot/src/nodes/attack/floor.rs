//! How the floor under a character moves.

use boresight_core::geometry::{is_invertible, rotation_by};
use boresight_core::motion::went_along;
use glam::{Affine3A, Vec3};
use godot::classes::CharacterBody3D;

use super::attacker::Attacker;
use crate::scene::convert::Convert;

/// A body can ride a deck as its child, or by standing on it.
pub struct Floor {
    /// The character's parent, as the last tick left it.
    parent: Affine3A,
    /// By how much the world has been shifted since.
    pub shifted: Vec3,
}

impl Floor {
    pub fn under(attacker: &Attacker) -> Self {
        let parent = attacker
            .character
            .in_tree()
            .ok()
            .and_then(|it| it.get_parent_node_3d());
        let parent = parent
            .map(|it| it.get_global_transform().convert())
            .filter(is_invertible);
        Self {
            parent: parent.unwrap_or_default(),
            shifted: Vec3::ZERO,
        }
    }

    /// What it does in this tick, of `dt` seconds, to a point that rides on it near `center`.
    pub fn motion(&self, attacker: &Attacker, center: Vec3, dt: f32) -> Affine3A {
        let mut motion = match Self::under(attacker).parent {
            parent if parent == self.parent => Affine3A::IDENTITY,
            parent
                if went_along(
                    (parent.translation - self.parent.translation).into(),
                    self.shifted,
                ) =>
            {
                parent * (Affine3A::from_translation(self.shifted) * self.parent).inverse()
            }
            parent => parent * self.parent.inverse(),
        };
        if let Some(body) = attacker.character_as::<CharacterBody3D>() {
            let (velocity, spin) = (
                body.get_platform_velocity(),
                body.get_platform_angular_velocity(),
            );
            let (shift, rotation) = (velocity.convert() * dt, rotation_by(spin.convert() * dt));
            motion =
                Affine3A::from_rotation_translation(rotation, shift + (center - rotation * center))
                    * motion;
        }
        if motion.is_finite() {
            motion
        } else {
            Affine3A::IDENTITY
        }
    }
}
