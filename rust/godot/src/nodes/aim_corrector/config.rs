//! An `AimCorrector`'s properties, as its runtime keeps them.

use boresight_core::aim::AimSettings;
use godot::prelude::*;

use super::armament::GunConfig;
use super::rig::RigConfig;
use crate::runtime::problems::Problems;
use crate::skeleton::muzzle::check_muzzle_axis;

#[derive(Default)]
pub struct Config {
    pub settings: AimSettings,
    /// What is wrong with the numbers here.
    pub problems: Problems,
    /// The same, for numbers that have been replaced with their defaults.
    pub advice: Problems,
    pub aim_pose: i64,
    pub avoid_walls: bool,
    pub enabled: bool,
    /// Dead, or in first person.
    pub dormant: bool,
    pub skip_when_unseen: bool,
    pub lod_distance: f32,
    pub lod_interval: f32,
    pub debug_draw: bool,
    pub gun: GunConfig,
    pub grip_node: Option<NodePath>,
    pub aim_node: NodePath,
    pub rig: RigConfig,
}

impl Config {
    /// Fills in [`Self::problems`] and [`Self::advice`].
    pub fn check(&mut self) {
        let (body, advice) = (&mut self.settings, &mut self.advice);
        for (property, share, default) in [
            ("arm_share", &mut body.arm_share, 0.0),
            ("head_follow", &mut body.head_follow, 0.0),
            ("barrel_weight", &mut body.barrel_weight, 1.0),
            ("grip_weight", &mut body.grip_weight, 1.0),
        ] {
            *share = advice.amount_or(property, *share, default).min(1.0);
        }
        body.max_turn_speed = advice.amount_or("max_turn_speed", body.max_turn_speed, 0.0);

        let (settings, problems) = (&self.settings, &mut self.problems);
        problems.check_amounts(&[
            ("max_angle", settings.max_angle),
            ("cutoff_factor", settings.cutoff_factor),
            ("interp_speed", settings.interp_speed),
            ("steadiness", settings.steadiness),
            ("min_distance", settings.min_distance),
            ("max_pitch", settings.max_pitch),
            ("max_yaw", settings.max_yaw),
            ("lod_distance", self.lod_distance),
            ("lod_interval", self.lod_interval),
        ]);
        let poses = ["POSE_AUTHORED", "POSE_PROCEDURAL", "POSE_AUTO"];
        problems.check_choice("aim_pose", self.aim_pose, &poses);
        check_muzzle_axis(self.gun.muzzle_axis, problems);
        if !settings.target_velocity.is_finite() {
            problems.add("target_velocity is not finite. Set it to the target's, or to zero.");
        }
    }
}
