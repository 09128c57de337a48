//! What an attack is given: its settings, and the scene in each tick.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::lunge::Quarry;
use crate::geometry::Stance;

/// One attack's settings. Every number must be finite and not negative.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    pub turn_time: f32,
    pub reach: f32,
    pub max_lunge: f32,
    pub hit_time: f32,
    /// How far the clip's root has gone by the blow. Above 0, the attack is warped.
    pub root_travel: f32,
    pub track_target: bool,
    /// The character's own. A follow-through stops this far from the target.
    pub radius: f32,
    pub limits: Limits,
}

/// What keeps tracking fair. A speed of 0 is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub max_turn_speed: f32,
    pub commit_time: f32,
    pub max_speed: f32,
    /// Whether the lunge may climb and dive.
    pub vertical: bool,
}

impl Limits {
    pub(super) fn turn(&self, angle: f32, dt: f32) -> f32 {
        match self.max_turn_speed * dt {
            most if self.max_turn_speed > 0.0 => angle.clamp(-most, most),
            _ => angle,
        }
    }

    pub(super) fn step(&self, step: Vec3, dt: f32) -> Vec3 {
        match self.max_speed > 0.0 {
            _ if !step.is_finite() => Vec3::ZERO,
            true => step.clamp_length_max(self.max_speed * dt),
            false => step,
        }
    }
}

/// The character and its target, as they are just now.
#[derive(Clone, Copy, Debug)]
pub struct Sighting<'a> {
    pub stance: Stance,
    /// The target's. The nearest counts.
    pub shapes: &'a [Quarry],
    /// A point that moves with the target as a whole, and not with its limbs.
    pub anchor: Vec3,
    /// What the floor does in this tick to a point that rides on it.
    pub floor: Affine3A,
    /// The time that frames have taken since the last tick.
    pub frame_time: f32,
}

impl Sighting<'_> {
    pub(super) fn floor_moves(&self) -> bool {
        self.floor != Affine3A::IDENTITY
    }
}
