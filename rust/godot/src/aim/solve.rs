//! One solve: reading the scene, and stepping the core. Passes and queries both use it.

use boresight_core::aim::{AimOutcome, AimState, Chain, Facing};
use boresight_core::geometry::Ray;
use glam::{Affine3A, Quat, Vec3};

use super::pass::Corrector;
use super::rig::Rig;
use super::target::{Aiming, Target};
use crate::shared::frame::Now;
use crate::shared::modifier::current_rig;
use crate::shared::muzzle::{MuzzlePose, check_muzzle_axis};
use crate::shared::problems::{Problem, Problems};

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
    pub outcome: AimOutcome,
}

impl Shot {
    pub fn barrel(&self) -> Ray {
        self.muzzle.barrel.transformed(&self.motion)
    }

    pub fn miss(&self) -> f32 {
        self.aim_point
            .map_or(0.0, |point| self.barrel().miss(point))
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_mat3a(&self.motion.matrix3).normalize()
    }
}

/// The scene as one solve needs it. The joints are in the rig.
pub struct Scene {
    pub muzzle: MuzzlePose,
    pub aiming: Option<Aiming>,
    pub root_yaw: f32,
}

impl Corrector {
    /// Checks the settings and finds the nodes. Returns the rig, and its skeleton's transform.
    pub fn prepare(
        &mut self,
        needs_target: bool,
        now: Now,
    ) -> Result<(&mut Rig, Affine3A), Problems> {
        let (host, config) = (&self.node, &self.config);
        let mut problems = self.config_problems.clone();
        let find = |watch: &mut _| Rig::find(host, &config.rig, watch);
        let rig = problems.note(current_rig(&mut self.rig, host, |rig| &rig.skeleton, find));
        if needs_target && (rig.is_some() || host.is_inside_tree()) {
            let find = |watch: &mut _| Target::find(host, &config.aim_node, watch);
            problems.note(self.target.get_or_find(find));
        }
        let Some(rig) = rig.filter(|_| problems.is_empty()) else {
            return Err(problems);
        };
        let transform = rig.skeleton.transform(now)?;
        Ok((rig, transform))
    }

    /// Reads the pose and the aim. It follows [`Self::prepare`], which gave `transform`.
    pub fn read(
        &mut self,
        transform: &Affine3A,
        with_aim: bool,
        now: Now,
    ) -> Result<Scene, Problems> {
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        rig.read_joints()?;
        let muzzle = rig
            .muzzle
            .read(&rig.skeleton.node, self.config.muzzle_axis)?;
        let target = self.target.get_mut().filter(|_| with_aim);
        let aiming = target.map(|target| target.read(transform, &rig.character, now));
        Ok(Scene {
            muzzle,
            aiming: aiming.transpose()?,
            root_yaw: 0.0,
        })
    }

    /// Steps the core from `state`. `write` gets the rig with its joints turned.
    pub fn solve(
        &mut self,
        scene: &Scene,
        state: &AimState,
        dt: f32,
        write: impl FnOnce(&mut Rig),
    ) -> Result<(AimState, Shot), Problems> {
        let (settings, influence) = (self.config.settings, self.node.get_influence());
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        let mut chain = Chain::new(&mut rig.joints, scene.muzzle.barrel);
        let aim = scene.aiming.as_ref().map(|aiming| aiming.aim);
        let (next, outcome) = settings.step(
            state,
            &mut chain,
            Facing {
                axes: rig.axes,
                root_yaw: scene.root_yaw,
            },
            aim,
            dt,
        );
        let shot = Shot {
            muzzle: scene.muzzle,
            // The skeleton blends the pose by `influence` itself, and the report has to agree.
            motion: chain.motion_at(influence),
            turns_bones: !next.is_idle(),
            chest: chain.top(),
            aim_point: scene.aiming.as_ref().map(|aiming| aiming.point),
            outcome,
        };
        if !shot.motion.is_finite() {
            return Err(Problem::new(
                "The skeleton or the aim point is too large or too far out to work with. \
                 Check their scale and position.",
            )
            .into());
        }
        write(rig);
        Ok((next, shot))
    }

    pub fn check_settings(&self) -> Problems {
        let mut problems = Problems::default();
        let settings = &self.config.settings;
        problems.check_amounts(&[
            ("max_angle", settings.max_angle),
            ("cutoff_factor", settings.cutoff_factor),
            ("interp_speed", settings.interp_speed),
            ("steadiness", settings.steadiness),
            ("min_distance", settings.min_distance),
            ("max_pitch", settings.max_pitch),
            ("max_yaw", settings.max_yaw),
        ]);
        let poses = ["POSE_AUTHORED", "POSE_PROCEDURAL"];
        problems.check_choice("aim_pose", self.config.aim_pose, &poses);
        check_muzzle_axis(self.config.muzzle_axis, &mut problems);
        problems
    }
}
