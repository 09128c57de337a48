//! Which gun is aimed at what: noticing a change, and a barrel's axis that is wrong.

use boresight_core::aim::{AimState, AxisHint};
use godot::prelude::*;

use super::pass::Corrector;
use super::solve::{Scene, Shot};
use crate::shared::convert::Convert;
use crate::shared::frame::Now;
use crate::shared::problems::Problems;

/// What is being pointed at what. When it changes, the correction eases over.
#[derive(Clone, Copy, PartialEq)]
pub struct Subject {
    gun: Gun,
    aim: (InstanceId, bool),
    aim_pose: i64,
}

/// A muzzle and its axis.
pub type Gun = ((i32, Option<InstanceId>), Vector3);

impl Corrector {
    fn subject_of(&self, scene: &Scene) -> Option<Subject> {
        Some(Subject {
            gun: (self.rig.get()?.muzzle.identity(), self.config.muzzle_axis),
            aim: scene.aiming.as_ref()?.identity,
            aim_pose: self.config.aim_pose,
        })
    }

    /// What a loaded state is taken to be about, so that only a later change is eased.
    pub fn present_subject(&mut self) -> Option<Subject> {
        let (now, wanted) = (Now::get(), self.is_wanted());
        let (_, transform) = self.prepare(wanted, now).ok()?;
        let scene = self.read(&transform, wanted, now).ok()?;
        self.subject_of(&scene)
    }

    pub fn notice_switch(&mut self, scene: &Scene, now: Now) {
        let Some(subject) = self.subject_of(scene) else {
            return;
        };
        let last = self.subject.replace(subject);
        if last.is_some_and(|last| last != subject) {
            self.timeline.amend(now.frame, AimState::switch);
        }
    }

    pub fn watch_axis(&mut self, shot: &Shot, delta: f32) {
        let (Some(subject), Some(point)) = (self.subject, shot.aim_point) else {
            return;
        };
        if self.watched_gun.replace(subject.gun) != Some(subject.gun) {
            self.axis_hint = AxisHint::default();
        }
        if !self.axis_hint.is_proven() {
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
        let gun = (self.rig.get()).map(|rig| (rig.muzzle.identity(), self.config.muzzle_axis));
        if gun == self.watched_gun {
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
