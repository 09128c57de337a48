//! What a solve is given, and what it finds. All is in the skeleton's space.

use boresight_core::aim::{Aim, AimOutcome, AimSettings, Facing};
use boresight_core::ballistics::Ballistics;
use boresight_core::geometry::{Ray, rotation_of, turn_about};
use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;

use crate::skeleton::muzzle::MuzzlePose;

/// The scene as one solve needs it, apart from the joints, which the rig keeps.
#[derive(Clone, Copy)]
pub struct Input {
    pub muzzle: MuzzlePose,
    pub aim: Option<InputAim>,
    pub facing: Facing,
    /// The skeleton's place in the world.
    pub origin: Vec3,
    /// Where the top bone turns.
    pub chest: Vec3,
    /// The gun's place for the other hand.
    pub grip: Option<Vec3>,
}

#[derive(Clone, Copy)]
pub struct InputAim {
    pub aim: Aim,
    /// The true aim point, which the gun may still be easing towards.
    pub point: Vec3,
    /// The node that leads the aim: the target, the ray, or its camera.
    pub source: InstanceId,
}

#[derive(Clone, Copy)]
pub struct Shot {
    pub input: Input,
    /// What the correction does to the gun.
    pub motion: Affine3A,
    pub turns_bones: bool,
    pub outcome: AimOutcome,
}

impl Shot {
    pub fn barrel(&self) -> Ray {
        self.input.muzzle.barrel.transformed(&self.motion)
    }

    pub fn aim_point(&self) -> Option<Vec3> {
        Some(self.input.aim?.point)
    }

    /// The same, as if the clip had no kick.
    pub fn unkicked(self) -> Self {
        let unkick = turn_about(self.input.muzzle.barrel.origin, self.outcome.unkick);
        Self {
            motion: self.motion * unkick,
            ..self
        }
    }

    fn ballistics(&self, settings: &AimSettings) -> Option<Ballistics> {
        settings.ballistics(self.outcome.target_velocity, self.input.facing.to_world)
    }

    /// The barrel and the aim point, for a skeleton with this `transform`.
    pub fn in_world(&self, transform: &Affine3A) -> Option<(Ray, Vec3)> {
        let point = transform.transform_point3(self.aim_point()?);
        Some((self.barrel().transformed(transform), point))
    }

    /// What the barrel has to point at to hit the aim point: that itself, unless the shot is slow.
    pub fn mark(&self, settings: &AimSettings) -> Option<Vec3> {
        let (muzzle, point) = (self.barrel().origin, self.aim_point()?);
        let mark = |shot: Ballistics| {
            shot.if_outrun(muzzle, point)
                .unwrap_or(shot)
                .mark(muzzle, point)
        };
        Some(self.ballistics(settings).map_or(point, mark))
    }

    /// Whether any launch meets the aim point.
    pub fn can_hit(&self, settings: &AimSettings) -> bool {
        let ballistics = self.ballistics(settings);
        self.aim_point().is_some_and(|point| {
            ballistics.is_none_or(|it| it.can_hit(self.barrel().origin, point))
        })
    }

    pub fn miss(&self, settings: &AimSettings) -> f32 {
        (self.mark(settings)).map_or(0.0, |mark| self.barrel().miss(mark))
    }

    pub fn rotation(&self) -> Quat {
        rotation_of(&self.motion.matrix3)
    }
}
