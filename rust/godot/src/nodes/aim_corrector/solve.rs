//! One solve: reading the scene, and stepping the core. Passes and queries both use it.

use boresight_core::aim::{AimOutcome, AimSettings, AimState, Body, Facing};
use boresight_core::ballistics::Ballistics;
use boresight_core::geometry::{Ray, rotation_of};
use boresight_core::ik::Chain;
use glam::{Affine3A, Quat, Vec3};
use godot::builtin::Basis;

use super::armament::{Armament, Gun, find_grip, off_the_gun};
use super::rig::Rig;
use super::runtime::{CorrectorRuntime, Cx};
use crate::nodes::target::{Aiming, Target};
use crate::physics::cached_ray::Freshness;
use crate::physics::space::Space;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::skeleton::bones::{carries, parent_skeleton};
use crate::skeleton::modifier::current_rig;
use crate::skeleton::muzzle::{Muzzle, MuzzlePose};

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
        let (muzzle, point) = (self.barrel().origin, self.aim_point?);
        let mark = |shot: Ballistics| {
            shot.if_outrun(muzzle, point)
                .unwrap_or(shot)
                .mark(muzzle, point)
        };
        Some(
            settings
                .ballistics(self.to_world.convert())
                .map_or(point, mark),
        )
    }

    /// Whether any launch meets the aim point.
    pub fn can_hit(&self, settings: &AimSettings) -> bool {
        let ballistics = settings.ballistics(self.to_world.convert());
        (self.aim_point).is_some_and(|point| {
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

/// The scene as one solve needs it.
pub struct Scene {
    pub muzzle: MuzzlePose,
    pub aiming: Option<Aiming>,
    pub facing: Facing,
    /// The skeleton's place in the world.
    pub origin: Vec3,
    /// The gun's place for the other hand.
    pub grip: Option<Vec3>,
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

    /// The rig is found even if the gun or the target has gone, so that the pose can fade out.
    pub fn find(&mut self, needs_target: bool, cx: &Cx) -> Result<&mut Rig, Problems> {
        let mut problems = self.config.problems.clone();
        if self.rig.get().is_some_and(|rig| rig.skeleton.is_outdated()) {
            self.rig.expire();
            self.armament.cached.expire();
            self.grip.cached.expire();
        }
        problems.note(self.find_gun(cx));
        let (config, hand) = (&self.config, self.hand);
        let find = |watch: &mut _| Rig::find(cx.host(), &config.rig, hand, watch);
        let rig = problems.note(current_rig(
            &mut self.rig,
            cx,
            |rig| Some(rig.hand) != hand,
            find,
        ));
        if needs_target && cx.is_in_tree() {
            let find = |watch: &mut _| Target::find(cx.host(), &config.aim_node, watch);
            problems.note(self.target.get_or_find(&config.aim_node, find));
        }
        rig.filter(|_| problems.is_empty()).ok_or(problems)
    }

    /// A missing skeleton is left for the rig to tell of.
    pub fn find_gun(&mut self, cx: &Cx) -> Result<(), Problem> {
        self.armament.cached.expire_if(Armament::is_outdated);
        if !self.armament.cached.holds()
            && let Some(skeleton) = parent_skeleton(cx.host()).filter(|_| cx.is_in_tree())
        {
            let config = &self.config.gun;
            let find = |watch: &mut _| Armament::find(cx.host(), config, &skeleton, watch);
            self.hand = Some(self.armament.get_or_find(config.path(), find)?.hand);
        }
        Ok(())
    }

    pub fn gun(&self) -> Option<&Gun> {
        self.armament.cached.get()?.gun.as_ref()
    }

    /// Where the other hand goes, in the skeleton's space.
    pub fn read_grip(&mut self, cx: &Cx) -> Result<Option<Vec3>, Problems> {
        let gun = self.armament.cached.get().and_then(|it| it.gun.as_ref());
        let (Some(gun), Some(rig)) = (gun, self.rig.get_mut()) else {
            return Ok(None);
        };
        let grip = match (&self.config.grip_node, &gun.grip) {
            (None, None) => return Ok(None),
            (None, Some(own)) => own,
            (Some(path), _) => {
                let skeleton = rig.skeleton.node.get()?;
                self.grip.cached.expire_if(Muzzle::is_cut_loose);
                self.grip
                    .get_or_find(path, |watch| find_grip(cx.host(), path, skeleton, watch))?
            }
        };
        if grip.bone != gun.muzzle.bone {
            let wrist = rig
                .upper_limbs()?
                .gun_arm
                .bones
                .last()
                .map_or(gun.muzzle.bone, |it| it.index);
            if !carries(rig.skeleton.node.get()?, wrist, grip.bone) {
                return Err(off_the_gun().into());
            }
        }
        let place = Vec3::from(grip.transform(rig.skeleton.node.get()?)?.translation);
        Ok((place.is_finite() && !grip.is_hidden()).then_some(place))
    }

    /// Reads the pose, and the aim if `with_aim` says how. It follows [`Self::prepare`], which gave
    /// `transform`.
    pub fn read(
        &mut self,
        transform: &Affine3A,
        with_aim: Option<Freshness>,
        cx: &Cx,
    ) -> Result<Scene, Problems> {
        let grip = self.read_grip(cx);
        self.advisor.grip = grip.as_ref().err().cloned().unwrap_or_default();
        let (grip, body) = (grip.unwrap_or_default(), &self.config.settings);
        let uses_arms = body.arm_share > 0.0
            || self.config.avoid_walls
            || grip.is_some()
            || self.timeline.state().moves_arms();
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        rig.read_joints(uses_arms, body.head_follow > 0.0)?;

        let skeleton = rig.skeleton.node.get()?;
        let muzzle = match self.armament.cached.get().and_then(|it| it.gun.as_ref()) {
            Some(gun) => *rig.last_muzzle.insert(gun.muzzle.read(skeleton, gun.axis)?),
            None => (rig
                .last_muzzle
                .filter(|_| with_aim.is_none())
                .ok_or_else(Problems::default)?)
            .carried_to(skeleton.get_bone_global_pose(rig.hand).convert()),
        };
        let aiming = (self.target.cached.get_mut().zip(with_aim)).map(|(target, freshness)| {
            target.read(transform, rig.skeleton.character, freshness, cx.now)
        });
        let mut facing = Facing::from(rig.axes);
        facing.to_world = transform.matrix3;
        Ok(Scene {
            muzzle,
            aiming: aiming.transpose()?,
            facing,
            origin: transform.translation.into(),
            grip,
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
        let mut body = Body {
            legs: rig.legs.limb(),
            grip: scene.grip,
            origin: scene.origin,
            ..Body::default()
        };
        if let Some(upper) = &mut rig.upper {
            (body.gun_arm, body.other_arm) = (upper.gun_arm.limb(), upper.other_arm.limb());
            body.neck = upper.neck.limb();
        }
        let mut find_wall;
        if let Some(target) = self.target.cached.get().filter(|_| self.config.avoid_walls) {
            let (space, walls, own) = (
                Space::of(cx.node, cx.now),
                &mut self.walls,
                &mut self.caster,
            );
            own.set_character(rig.skeleton.character);
            find_wall = move |probe| walls.find(probe, space.as_ref(), target, own);
            body.find_wall = Some(&mut find_wall);
        }
        let mut chain = Chain::new(&mut rig.joints, scene.muzzle.barrel);
        let aim = scene.aiming.as_ref().map(|aiming| aiming.aim);
        let (next, outcome) = settings.step(state, &mut chain, &mut body, scene.facing, aim, dt);
        // The skeleton blends the pose by `influence` itself, and the report has to agree.
        let motion = chain.motion_at(influence) * body.hand_motion(influence);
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
