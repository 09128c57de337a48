//! What a turret is given: its settings, and the scene in each step.

use glam::{Affine3A, Vec2, Vec3};

use super::limits::TurretLimits;
use super::motor::Motor;
use super::mount::Mount;
use crate::launch::{Arc, Projectile};

/// How a turret behaves. Every number must be finite.
#[derive(Clone, Debug)]
pub struct TurretSettings {
    /// The ring's motor, and the gun's. Default 60°/s and 30°/s.
    pub motors: [Motor; 2],
    /// Where the gun may point. Default: all round, from 10° down to 60° up.
    pub limits: TurretLimits,
    /// Whether the gun holds its aim while the hull turns. Default true.
    pub stabilized: bool,
    /// `None` for hit-scan.
    pub projectile: Option<Projectile>,
    /// Which way a projectile takes to its target. Default low.
    pub arc: Arc,
    /// Whether a projectile leads a moving target. Default true.
    pub leads: bool,
    /// Whether a projectile takes on the hull's velocity. Default false.
    pub inherits_velocity: bool,
    /// With which [commanded angles](super::TurretCommand::Angles) are followed. Default 0: at once.
    pub smoothing_half_life: f32,
}

impl Default for TurretSettings {
    fn default() -> Self {
        let degrees = |yaw: f32, pitch: f32| Vec2::new(yaw, pitch).map(f32::to_radians);
        Self {
            motors: degrees(60.0, 30.0).to_array().map(|speed| Motor {
                speed,
                acceleration: 0.0,
            }),
            limits: TurretLimits {
                least: degrees(-180.0, -10.0),
                most: degrees(180.0, 60.0),
                floor: None,
            },
            stabilized: true,
            projectile: None,
            arc: Arc::Low,
            leads: true,
            inherits_velocity: false,
            smoothing_half_life: 0.0,
        }
    }
}

/// A turret and its target at one moment.
#[derive(Clone, Copy, Debug)]
pub struct TurretInput {
    /// The hinges and the barrel.
    pub mount: Mount,
    /// From the hull's space to the world. It must be invertible.
    pub hull: Affine3A,
    /// In the world.
    pub target: Option<Vec3>,
    /// Whether the target is a thing, and not just where a line of sight ends. Only that can be led.
    pub can_lead: bool,
}
