//! One solve: reading the scene, and stepping the core. Passes and queries both use it.

use boresight_core::aim::{AimOutcome, AimSettings, AimState, Chain, Facing};
use boresight_core::geometry::{Ray, rotation_of};
use glam::{Affine3A, Quat, Vec3};
use godot::builtin::Basis;

use super::rig::Rig;
use super::runtime::{CorrectorRuntime, Cx};
use super::target::{Aiming, Target};
use crate::physics::cached_ray::Freshness;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::skeleton::modifier::current_rig;
use crate::skeleton::muzzle::MuzzlePose;

/// What one solve found, in the skeleton's space.
#[derive(Clone, Copy)]
pub struct Shot {
    /// Before the correction.
    pub muzzle: MuzzlePose,
    /// What the correction does to the gun.
    pub motion: Affine3A,
    pub turns_bones: bool,
    /// Where the top bone turns.
    pub chest: Vec3,
    pub aim_point: Option<Vec3>,
    /// From the skeleton's space to the world.
    pub to_world: Basis,
    pub outcome: AimOutcome,
}

impl Shot {
    pub fn barrel(&self) -> Ray {
        self.muzzle.barrel.transformed(&self.motion)
    }

    /// What the barrel has to point at to hit the aim point: that itself, unless the shot is slow.
    pub fn mark(&self, settings: &AimSettings) -> Option<Vec3> {
        let (point, ballistics) = (
            self.aim_point?,
            settings.ballistics(self.to_world.convert()),
        );
        Some(ballistics.map_or(point, |shot| shot.mark(self.barrel().origin, point)))
    }

    pub fn miss(&self, settings: &AimSettings) -> f32 {
        (self.mark(settings)).map_or(0.0, |mark| self.barrel().miss(mark))
    }

    pub fn rotation(&self) -> Quat {
        rotation_of(&self.motion.matrix3)
    }
}

/// The scene as one solve needs it.
pub struct Scene {
    pub muzzle: MuzzlePose,
    pub aiming: Option<Aiming>,
    pub facing: Facing,
}

impl CorrectorRuntime {
    /// Checks the settings and finds the nodes. Returns the rig, and its skeleton's transform.
    pub fn prepare(
        &mut self,
        needs_target: bool,
        cx: &Cx,
    ) -> Result<(&mut Rig, Affine3A), Problems> {
        let rig = self.find(needs_target, cx)?;
        let transform = rig.skeleton.transform(cx.now)?;
        Ok((rig, transform))
    }

    pub fn find(&mut self, needs_target: bool, cx: &Cx) -> Result<&mut Rig, Problems> {
        let (host, config) = (cx.host(), &self.config);
        let mut problems = config.problems.clone();
        let find = |watch: &mut _| Rig::find(host, &config.rig, watch);
        let rig = problems.note(current_rig(&mut self.rig, cx, Rig::is_outdated, find));
        if needs_target && cx.is_in_tree() {
            let find = |watch: &mut _| Target::find(host, &config.aim_node, watch);
            problems.note(self.target.get_or_find(find));
        }
        rig.filter(|_| problems.is_empty()).ok_or(problems)
    }

    /// Reads the pose, and the aim if `with_aim` says how. It follows [`Self::prepare`], which gave
    /// `transform`.
    pub fn read(
        &mut self,
        transform: &Affine3A,
        with_aim: Option<Freshness>,
        now: Now,
    ) -> Result<Scene, Problems> {
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        rig.read_joints()?;
        let muzzle = rig
            .muzzle
            .read(rig.skeleton.node.get()?, self.config.muzzle_axis)?;
        let aiming = (self.target.get_mut().zip(with_aim)).map(|(target, freshness)| {
            target.read(transform, rig.skeleton.character, freshness, now)
        });
        let mut facing = Facing::from(rig.axes);
        facing.to_world = transform.matrix3;
        Ok(Scene {
            muzzle,
            aiming: aiming.transpose()?,
            facing,
        })
    }

    /// Steps the core from `state`. It turns the rig's joints, and leaves the skeleton as it is.
    pub fn solve(
        &mut self,
        scene: &Scene,
        state: &AimState,
        dt: f32,
        cx: &Cx,
    ) -> Result<(AimState, Shot), Problems> {
        let (settings, influence) = (&self.config.settings, cx.node.get_influence());
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        let mut chain = Chain::new(&mut rig.joints, scene.muzzle.barrel);
        let aim = scene.aiming.as_ref().map(|aiming| aiming.aim);
        let (next, outcome) = settings.step(state, &mut chain, scene.facing, aim, dt);
        // The skeleton blends the pose by `influence` itself, and the report has to agree.
        let motion = chain.motion_at(influence);
        let aim_point = scene.aiming.as_ref().map(|aiming| aiming.point);
        let shot = Shot {
            muzzle: scene.muzzle,
            motion,
            to_world: scene.facing.to_world.convert(),
            turns_bones: !next.is_idle(),
            chest: chain.top(),
            aim_point,
            outcome,
        };
        if !shot.motion.is_finite() {
            return Err(Problem::new(
                "The skeleton or the aim point is too large or too far out to work with. \
                 Check their scale and position.",
            )
            .into());
        }

        Ok((next, shot))
    }
}
