//! Which gun is aimed at what: noticing a change, and a barrel's axis that is wrong.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use boresight_core::aim::{AimState, AxisHint};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;

use super::runtime::CorrectorRuntime;
use super::solve::{Scene, Shot};
use crate::runtime::problems::Problems;
use crate::scene::convert::Convert;
use crate::scene::frame::Now;

/// What has lately been pointed at what. When that changes, the correction eases over.
///
/// Each is a hash, in the place of its [`AimState::switches`]. So a state that is loaded finds the
/// one that it was about, whatever the properties are by then.
#[derive(Default)]
pub struct Subjects([Option<NonZeroU32>; 8]);

impl Subjects {
    fn of(&mut self, state: &AimState) -> &mut Option<NonZeroU32> {
        &mut self.0[usize::from(state.switches()) % self.0.len()]
    }
}

/// A muzzle and its axis.
pub type Gun = ((i32, Option<InstanceId>), Vector3);

impl CorrectorRuntime {
    fn gun(&self) -> Option<Gun> {
        Some((self.rig.get()?.muzzle.identity(), self.config.muzzle_axis))
    }

    pub fn notice_switch(&mut self, scene: &Scene, now: Now) {
        let (Some((muzzle, axis)), Some(aiming)) = (self.gun(), &scene.aiming) else {
            return;
        };
        let gun = (muzzle, axis.to_array().map(f32::to_bits));
        let way = (
            self.config.aim_pose,
            self.config.settings.projectile.is_some(),
        );
        let subject = NonZeroU32::new(FxBuildHasher.hash_one((gun, aiming.identity, way)) as u32);

        let last = *self.subjects.of(self.timeline.begin(now.frame, 0.0).0);
        if last.is_some() && last != subject {
            self.timeline.amend(now.frame, AimState::switch);
        }
        *self.subjects.of(self.timeline.begin(now.frame, 0.0).0) = subject;
    }

    pub fn watch_axis(&mut self, shot: &Shot, delta: f32) {
        let Some(gun) = self.gun().filter(|_| shot.aim_point.is_some()) else {
            return;
        };
        if self.watched_gun.replace(gun) != Some(gun) {
            self.axis_hint = AxisHint::default();
        }
        if !self.axis_hint.is_proven()
            && let Some(point) = shot.mark(&self.config.settings)
        {
            let muzzle = shot.motion * shot.muzzle.transform;
            let grip = shot.motion.transform_point3(shot.muzzle.grip);
            (self.axis_hint).watch(
                &muzzle,
                self.config.muzzle_axis.convert(),
                grip,
                point,
                delta,
            );
        }
    }

    /// Unlike the other problems, this is a guess, so the node keeps working.
    pub fn check_axis_hint(&self, problems: &mut Problems) {
        let Some(axis) = self.axis_hint.suggestion() else {
            return;
        };
        if self.gun() == self.watched_gun {
            let sign = if axis.element_sum() > 0.0 { '+' } else { '-' };
            let letter = ['X', 'Y', 'Z'][axis.abs().max_position()];
            let [x, y, z] = axis.as_ivec3().to_array();
            problems.add(format!(
                "The muzzle's {sign}{letter} points at the aim, and muzzle_axis does not. \
                 If that is the barrel, set muzzle_axis to ({x}, {y}, {z})."
            ));
        }
    }
}
