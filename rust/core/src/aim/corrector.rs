//! What a correction is given, and what it reports.

use glam::{Mat3A, Vec3};

use super::ballistics::Ballistics;
use super::body::{Body, BodySettings};
use super::chain::Chain;
use super::depth::Sight;
use super::state::AimState;
use crate::geometry::Axes;
use crate::launch::Projectile;

/// What to aim at, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Aim {
    /// A place, followed exactly.
    Point(Vec3),
    /// Where a line of sight ends. A jump in its depth is eased.
    Sight(Sight),
}

/// Which way the pose faces, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Facing {
    /// Of the model.
    pub axes: Axes,
    /// How far a root offset has turned the whole pose from those. Making up for it does not count
    /// against the cap.
    pub root_yaw: f32,
    /// From the skeleton's space to the world, in which a projectile flies.
    pub to_world: Mat3A,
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

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AimStatus {
    /// The turn that is needed lies within the cap.
    Ok,
    /// It lies beyond the cap, and as much as that allows is made.
    Capped,
    /// There is no aim, or the gun points away on purpose, or the aim is nearer than the muzzle.
    #[default]
    Off,
}

/// What a step found.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AimOutcome {
    /// See [`AimStatus`].
    pub status: AimStatus,
    /// The turn that would put the barrel on the aim, beyond a procedural pose's pitch and yaw.
    pub needed_angle: f32,
}

/// How to correct. Every number must be finite and not negative.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
    /// Whether the pose only faces forward, and needs the aim's pitch and yaw. Default false.
    pub procedural: bool,
    /// The limit of a procedural pose's pitch. Default 80°.
    pub max_pitch: f32,
    /// The limit of a procedural pose's yaw, and of making up a root offset. Default 70°.
    pub max_yaw: f32,
    /// Points the barrel along the launch that hits the aim. Up to `max_pitch`, the turn from the
    /// aim to that launch does not count against the cap. Default `None`: hit-scan.
    pub projectile: Option<Projectile>,
    /// The aim point's velocity in the world, for a projectile to lead. Default zero.
    pub target_velocity: Vec3,
    /// How the limbs take part.
    #[doc(hidden)]
    pub body: BodySettings,
}

impl Default for AimSettings {
    fn default() -> Self {
        Self {
            max_angle: 25_f32.to_radians(),
            cutoff_factor: 2.0,
            interp_speed: 10.0,
            steadiness: 1.0,
            min_distance: 0.5,
            procedural: false,
            max_pitch: 80_f32.to_radians(),
            max_yaw: 70_f32.to_radians(),
            projectile: None,
            target_velocity: Vec3::ZERO,
            body: BodySettings::default(),
        }
    }
}

impl AimSettings {
    /// Turns `chain` for a frame that comes `dt` seconds after `state`. With no `aim`, the
    /// correction fades out.
    pub fn step(
        &self,
        state: &AimState,
        chain: &mut Chain,
        facing: Facing,
        aim: Option<Aim>,
        dt: f32,
    ) -> (AimState, AimOutcome) {
        self.step_body(state, chain, &mut Body::default(), facing, aim, dt)
    }

    /// How the projectile flies, seen from a space that `to_world` takes to the world.
    pub fn ballistics(&self, to_world: Mat3A) -> Option<Ballistics> {
        Some(Ballistics::new(
            self.projectile?,
            self.target_velocity,
            to_world,
        ))
    }
}
