//! The shot that a turret would fire.

use glam::{Vec2, Vec3};

use super::settings::{TurretInput, TurretSettings};
use super::state::TurretState;
use crate::geometry::Ray;
use crate::launch::Projectile;

/// A turret at one moment, and the shot that it would fire then. All answers are in the world.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    /// How the turret behaves.
    pub settings: &'a TurretSettings,
    /// Its history.
    pub state: TurretState,
    /// Its hull and its target.
    pub input: TurretInput,
    /// The angles at which it stands.
    pub angles: Vec2,
}

impl Shot<'_> {
    /// A shot that hits nothing is followed for this many seconds.
    pub const LONGEST_FLIGHT: f32 = 20.0;
    /// Hit-scan is followed as a shot that gets 2 km in that time.
    const HIT_SCAN: Projectile = Projectile {
        speed: 100.0,
        gravity: Vec3::ZERO,
        damping: 0.0,
    };

    /// The barrel's line, from the muzzle.
    pub fn barrel(&self) -> Ray {
        self.input
            .mount
            .barrel(self.angles)
            .transformed(&self.input.hull)
    }

    /// The point that the gun elevates about.
    pub fn pivot(&self) -> Vec3 {
        self.input
            .hull
            .transform_point3(self.input.mount.pivot(self.angles.x))
    }

    /// What the turret is aiming at, if that is a point.
    pub fn aim_point(&self) -> Option<Vec3> {
        self.settings.aim_point(&self.state, &self.input)
    }

    /// The shot and the line that it leaves along, with any velocity that it inherits.
    pub fn launch(&self) -> (Projectile, Ray) {
        let barrel = self.barrel();
        let Some(projectile) = self.settings.projectile else {
            return (Self::HIT_SCAN, barrel);
        };
        let inherited = self
            .settings
            .fire_control(&self.state, &self.input)
            .muzzle_velocity;
        let velocity = barrel.direction * projectile.speed + inherited;
        let (direction, speed) = velocity.normalize_and_length();
        (
            Projectile {
                speed,
                ..projectile
            },
            Ray {
                direction,
                ..barrel
            },
        )
    }

    /// The velocity that it leaves with. For hit-scan, that is the barrel's direction.
    pub fn velocity(&self) -> Vec3 {
        let (projectile, line) = self.launch();
        line.direction * self.settings.projectile.map_or(1.0, |_| projectile.speed)
    }

    /// How long it takes to `point`, or out of range, would take in a straight line.
    pub fn flight_time(&self, point: Vec3) -> f32 {
        let muzzle = self.barrel().origin;
        let speed = self.settings.projectile.unwrap_or(Self::HIT_SCAN).speed;
        let fire_control = self.settings.fire_control(&self.state, &self.input);
        fire_control
            .flight_time(muzzle, point)
            .unwrap_or(point.distance(muzzle) / speed)
    }
}
