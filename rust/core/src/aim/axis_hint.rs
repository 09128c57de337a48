//! Noticing that a barrel's axis is wrong.

use glam::{Affine3A, Vec3};

use crate::geometry::angle_between;

/// An axis this near to the aim looks like the barrel.
const ON_TARGET: f32 = 35_f32.to_radians();
/// An axis this far from the aim does not look like the barrel.
const OFF_TARGET: f32 = 55_f32.to_radians();
/// Seconds to watch before speaking, when the gun's shape agrees and when it says nothing.
const PATIENCE_WITH_SHAPE: f32 = 0.5;
const PATIENCE: f32 = 2.0;

/// Watches a gun until it has once pointed at its aim. If another of the muzzle's axes does so
/// all the while, that is probably the barrel.
///
/// A reload or a lowered gun looks the same, but comes after the gun has been seen on target, or
/// is given away by its shape: a muzzle sits at the far end of the barrel from the grip.
#[derive(Clone, Copy, Debug, Default)]
pub struct AxisHint {
    proven: bool,
    candidate: Vec3,
    /// Seconds until the candidate is believed.
    wait: f32,
}

impl AxisHint {
    /// Whether the axis is known to be right, so that there is no more need to watch.
    pub fn is_proven(&self) -> bool {
        self.proven
    }

    /// The axis that the barrel seems to have instead, in the muzzle's space.
    pub fn suggestion(&self) -> Option<Vec3> {
        (self.candidate != Vec3::ZERO && self.wait <= 0.0).then_some(self.candidate)
    }

    /// Watches for `dt` seconds. `axis` is the supposed barrel, in `muzzle`'s space. `grip` and
    /// `target` are points in the space that `muzzle` is in.
    pub fn watch(&mut self, muzzle: &Affine3A, axis: Vec3, grip: Vec3, target: Vec3, dt: f32) {
        let to_muzzle_space = muzzle.matrix3.inverse();
        let origin = Vec3::from(muzzle.translation);
        let aim = to_muzzle_space * (target - origin);
        let shape = (to_muzzle_space * (origin - grip)).normalize_or_zero();
        let candidate = Vec3::AXES[aim.abs().max_position()] * aim.signum();

        let error = angle_between(axis, aim);
        let shape_backs_axis = shape.dot(axis.normalize_or_zero()) > 0.7;
        if error < ON_TARGET || shape_backs_axis {
            *self = Self {
                proven: true,
                ..Self::default()
            };
        } else if error < OFF_TARGET || angle_between(candidate, aim) > ON_TARGET {
            self.candidate = self.suggestion().unwrap_or_default();
        } else if candidate == self.candidate {
            self.wait -= dt;
        } else if self.suggestion().is_none() {
            self.candidate = candidate;
            self.wait = if shape.dot(candidate) > 0.7 {
                PATIENCE_WITH_SHAPE
            } else {
                PATIENCE
            };
        }
    }
}
