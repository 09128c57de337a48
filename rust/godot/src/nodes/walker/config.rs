//! A `WalkerTorsoStabilizer`'s properties, as its runtime keeps them.

use boresight_core::walker::WalkerSettings;
use godot::prelude::*;

use super::limb::Arms;
use super::rig::RigConfig;
use crate::physics::segment::Filter;
use crate::runtime::problems::Problems;

#[derive(Default)]
pub struct Config {
    pub settings: WalkerSettings,
    /// What is wrong with them.
    pub problems: Problems,
    pub filter: Filter,
    pub aim_node: Option<NodePath>,
    pub debug_draw: bool,
    pub arms: Arms,
    pub rig: RigConfig,
}

pub fn check(settings: &WalkerSettings) -> Problems {
    let WalkerSettings {
        posture,
        follow,
        lock,
        range,
        ..
    } = settings;
    let mut problems = Problems::default();
    problems.check_amounts(&[
        ("posture_half_life", posture.half_life),
        ("gait_period", posture.gait_period),
        ("max_waist_gap", posture.max_waist_gap),
        ("stabilization", posture.stabilization),
        ("arm_window", follow.arm_window),
        ("torso_gain", follow.gain),
        ("torso_max_speed", follow.max_speed),
        ("torso_dead_band", follow.dead_band),
        ("torso_yaw_limit", follow.yaw_limit),
        ("lock_delay", lock.delay),
        ("input_dead_zone", lock.dead_zone),
        ("max_aim_speed", settings.slew.max_speed),
        ("smoothing_half_life", settings.slew.half_life),
        ("range_interval", range.interval),
        ("range_half_life", range.half_life),
        ("min_range", range.min),
        ("max_range", range.max),
    ]);
    if !(lock.min_pitch.is_finite() && lock.max_pitch.is_finite()) {
        problems
            .add("min_pitch or max_pitch is not a finite number. Set both between -90° and 90°.");
    } else if lock.min_pitch > lock.max_pitch {
        problems.add("min_pitch is above max_pitch. Swap them: pitch is positive up.");
    }
    if (0.0..range.min).contains(&range.max) && range.min.is_finite() {
        problems.add("min_range is beyond max_range. Swap them.");
    }
    if !settings
        .eye_offset
        .abs()
        .cmplt(glam::Vec3::splat(1e6))
        .all()
    {
        problems.add("eye_offset is huge or not finite. Set it to the eye's place, in metres.");
    }
    problems
}
