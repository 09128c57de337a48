//! Keeping the other hand on the gun.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::ease::{Crossfade, Decay};
use crate::geometry::{falloff, rotation_of};
use crate::ik::{Joint, TwoBoneIk, length_of, wrist_of};

/// A hand that the clip has within this many arm's lengths of the gun is on it. One that is further
/// than the second is not.
const ON_GUN: f32 = 0.3;
const OFF_GUN: f32 = 0.55;
/// From this far, the hand rides on its forearm. Over a shorter way, the wrist would snap as a clip
/// takes the hand off the gun.
const LOOSE: f32 = 1.2;

/// A gun as the other hand finds it, in the skeleton's space as animated.
pub(super) struct HeldGun {
    /// The wrist that carries it.
    pub wrist: Vec3,
    pub muzzle: Vec3,
    /// The place that is marked for the other hand.
    pub grip: Option<Vec3>,
    /// How it has moved, as the other arm's shoulder sees that.
    pub motion: Affine3A,
    /// Whether a hand that the clip has on it counts as holding it.
    pub may_be_held: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Grip {
    /// The eased `grip_weight`.
    weight: f32,
    /// 1 while the gun has a marked place, and eased.
    marked: f32,
    /// From the animated wrist to that place, in arm's lengths.
    offset: Crossfade,
}

impl Grip {
    /// Poses the other `arm`, and returns the next state. `switched` says that the gun is another.
    pub fn step(
        &self,
        arm: &mut [Joint],
        gun: &HeldGun,
        weight: f32,
        switched: bool,
        down: Vec3,
        decay: Decay,
    ) -> Self {
        let (wrist, length) = (wrist_of(arm), length_of(arm));
        if !length.is_normal() {
            return Self::default();
        }
        let offset = gun.grip.map_or(Vec3::ZERO, |grip| {
            ((grip - wrist) / length).clamp_length_max(50.0)
        });
        let next = Self {
            weight: decay.towards(self.weight, weight),
            marked: decay.towards(self.marked, f32::from(gun.grip.is_some())),
            offset: self.offset.step(offset, switched, decay),
        };
        let gap = gun.distance_to(wrist) / length;
        let near = falloff(gap, ON_GUN, OFF_GUN);
        let hold = next.weight * next.marked.max(near * f32::from(gun.may_be_held));
        let place = gun
            .motion
            .transform_point3(wrist + next.offset.shown * length);
        if hold > 0.0 && place != wrist {
            let swing = rotation_of(&gun.motion.matrix3);
            let reach = TwoBoneIk {
                wrist: place,
                swing,
                hand: swing,
                firmness: falloff(gap, ON_GUN, LOOSE),
            };
            reach.blend(arm, down, hold);
        }
        next
    }

    /// Whether it moves the hand from where the clip has it on the gun.
    pub fn is_reaching(&self) -> bool {
        self.weight > 0.0 && !self.offset.is_zero()
    }

    pub fn is_sound(&self) -> bool {
        (0.0..=1.0).contains(&self.weight)
            && (0.0..=1.0).contains(&self.marked)
            && self.offset.is_within(200.0)
    }
}

impl HeldGun {
    fn distance_to(&self, point: Vec3) -> f32 {
        let (along, length) = (self.muzzle - self.wrist).normalize_and_length();
        point.distance(self.wrist + along * (point - self.wrist).dot(along).clamp(0.0, length))
    }
}
