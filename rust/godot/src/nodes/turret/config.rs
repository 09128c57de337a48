//! A `TurretAimDrive`'s properties, as its runtime keeps them.

use std::f32::consts::{FRAC_PI_2, TAU};

use boresight_core::turret::TurretSettings;
use glam::Vec2;
use godot::classes::Curve;
use godot::prelude::*;

use super::rig::RigConfig;
use crate::physics::segment::Filter;
use crate::runtime::problems::Problems;
use crate::skeleton::muzzle::check_muzzle_axis;

#[derive(Default)]
pub struct Config {
    pub settings: TurretSettings,
    /// What is wrong with them.
    pub problems: Problems,
    pub rig: RigConfig,
    pub aim_node: Option<NodePath>,
    pub curve: Option<Gd<Curve>>,
    pub filter: Filter,
    /// These two count only while `Boresight.correction_enabled` is on.
    pub stabilized: bool,
    pub lead_target: bool,
    pub enabled: bool,
    pub debug_draw: bool,
}

/// It also brings limits that lie beyond straight up or down back to there.
pub fn check(settings: &mut TurretSettings, rig: &RigConfig) -> Problems {
    let mut problems = Problems::default();
    let [ring, gun] = settings.motors;
    problems.check_amounts(&[
        ("yaw_speed", ring.speed),
        ("pitch_speed", gun.speed),
        ("acceleration", ring.acceleration),
        ("smoothing_half_life", settings.smoothing_half_life),
    ]);
    let arcs = &mut settings.limits;
    for (axis, name, way) in [(0, "yaw", "to the left"), (1, "pitch", "up")] {
        let (least, most) = (arcs.least[axis], arcs.most[axis]);
        if !(least.abs() <= TAU + 1e-4 && most.abs() <= TAU + 1e-4) {
            problems.add(format!(
                "min_{name} or max_{name} is beyond a whole turn, or not a number. In a script, give them in radians."
            ));
        } else if least > most {
            problems.add(format!(
                "min_{name} is above max_{name}. Swap them: {name} is positive {way}."
            ));
        }
    }
    let widest = Vec2::new(TAU, FRAC_PI_2);
    (arcs.least, arcs.most) = (
        arcs.least.clamp(-widest, widest),
        arcs.most.clamp(-widest, widest),
    );
    check_muzzle_axis(rig.muzzle_axis, &mut problems);
    problems
}
