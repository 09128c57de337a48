//! What a correction is given, and what it reports.

use glam::{Mat3A, Vec3};

use super::depth::Sight;
use crate::ballistics::Ballistics;
use crate::geometry::Axes;
use crate::launch::Projectile;

/// What to aim at, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// A place, followed exactly.
    Point(Vec3),
    /// Where a line of sight ends. A jump in its depth is eased.
    Sight(Sight),
}

impl Aim {
    /// The way to it from `pivot`, with any length.
    pub fn direction(&self, pivot: Vec3) -> Vec3 {
        match self {
            Self::Point(point) => point - pivot,
            Self::Sight(sight) => sight.line.direction,
        }
    }
}

/// Which way the pose faces, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
pub struct Facing {
    /// The way that the model faces and stands.
    pub axes: Axes,
    /// How far a root offset has turned the whole pose from `axes`. Making up for it does not count
    /// against the cap.
    pub root_yaw: f32,
    /// From the skeleton's space to the world, in which a projectile flies.
    pub to_world: Mat3A,
}

impl Facing {
    /// The way that the pose faces, with any root offset.
    pub fn posed_axes(&self) -> Axes {
        self.axes.turned(self.root_yaw)
    }
}

impl From<Axes> for Facing {
    fn from(axes: Axes) -> Self {
        Self {
            axes,
            root_yaw: 0.0,
            to_world: Mat3A::IDENTITY,
        }
    }
}

/// How much of the aim's pitch and yaw the incoming pose has already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AimPose {
    /// All of it: the clips aim, as with an aim offset, and are only corrected.
    Authored,
    /// Any share: it is measured from the barrel, and the rest is added.
    #[default]
    Auto,
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AimStatus {
    /// The turn that is needed lies within the cap.
    Ok,
    /// The turn that is needed lies beyond the cap, and is made up to the cap.
    Capped,
    /// There is no aim, or the gun points away on purpose, or the aim is nearer than the muzzle.
    #[default]
    Off,
}

/// What a step found.
#[derive(Clone, Copy, Debug, Default)]
pub struct AimOutcome {
    /// See [`AimStatus`].
    pub status: AimStatus,
    /// Whether it had an aim, and a pose that holds the gun to it.
    pub is_aiming: bool,
    /// The turn that would put the barrel on the aim, beyond the pitch and yaw that are added.
    pub needed_angle: f32,
    /// The turn about the muzzle that takes a kick out of the incoming barrel.
    pub unkick: Vec3,
    /// What a projectile has led, in the world.
    pub target_velocity: Vec3,
}

/// How to correct. Every number must be finite and not negative.
#[derive(Clone, Copy, Debug)]
pub struct AimSettings {
    /// The cap on the correction. Default 25°.
    pub max_angle: f32,
    /// Past this many times the cap, the correction fades out. Default 2.
    pub cutoff_factor: f32,
    /// The rate of every fade, in 1/s. 0 means at once. Default 10.
    pub interp_speed: f32,
    /// 1 holds the barrel on the aim, and 0 eases the whole correction. Default 1.
    pub steadiness: f32,
    /// How far ahead of the muzzle a [`Sight`] is aimed at, at the least. Default 0.5 m.
    pub min_distance: f32,
    /// How much of the aim the incoming pose has already. Default [`AimPose::Auto`].
    pub pose: AimPose,
    /// The most pitch that is added. Default 80°.
    pub max_pitch: f32,
    /// The most yaw that is added, or made up of a root offset. Default 70°.
    pub max_yaw: f32,
    /// Points the barrel along the launch that hits the aim. Up to `max_pitch`, the turn from the
    /// aim to that launch does not count against the cap. Default `None`: hit-scan.
    pub projectile: Option<Projectile>,
    /// The aim point's velocity in the world, for a projectile to lead. Default zero: it is measured.
    pub target_velocity: Vec3,
    /// The share of the added pitch that the shoulders make, from 0 to 1. It takes an arm with an
    /// elbow. Default 0.4.
    pub arm_share: f32,
    /// The share of what the spine did not turn that the neck and head make up. Default 0.6.
    pub head_follow: f32,
    /// From 0, which leaves the barrel as animated while the body follows the aim, to 1. Default 1.
    pub barrel_weight: f32,
    /// From 0, which has the other hand let go of the gun, to 1. Default 1.
    pub grip_weight: f32,
    /// The fastest that the aim swings, in radians a second. Default 0: no limit.
    pub max_turn_speed: f32,
}

impl Default for AimSettings {
    fn default() -> Self {
        Self {
            max_angle: 25_f32.to_radians(),
            cutoff_factor: 2.0,
            interp_speed: 10.0,
            steadiness: 1.0,
            min_distance: 0.5,
            pose: AimPose::Auto,
            max_pitch: 80_f32.to_radians(),
            max_yaw: 70_f32.to_radians(),
            projectile: None,
            target_velocity: Vec3::ZERO,
            arm_share: 0.4,
            head_follow: 0.6,
            barrel_weight: 1.0,
            grip_weight: 1.0,
            max_turn_speed: 0.0,
        }
    }
}

impl AimSettings {
    /// How the projectile flies to a target that has this `velocity` in the world, seen from a space
    /// that `to_world` takes there.
    pub fn ballistics(&self, velocity: Vec3, to_world: Mat3A) -> Option<Ballistics> {
        Some(Ballistics::new(self.projectile?, velocity, to_world))
    }
}
