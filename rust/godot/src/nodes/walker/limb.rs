//! A `WalkerArm`, as found on a skeleton.

use std::f32::consts::PI;

use boresight_core::ballistics::Ballistics;
use boresight_core::geometry::{Axes, is_invertible};
use boresight_core::ik::{Chain, Hinge, aim_free_arm, aim_gimbal};
use boresight_core::launch::Projectile;
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::properties::Arms;
use super::rig::Rig;
use crate::physics::projectile::check_projectile;
use crate::runtime::problems::{Problem, Problems};
use crate::runtime::property::Property;
use crate::scene::convert::Convert;
use crate::scene::watch::Watch;
use crate::skeleton::bones::{Bone, broken_pose, carries, find_bone};
use crate::skeleton::muzzle::{Muzzle, MuzzleAxis};

pub struct Limb {
    bone: Bone,
    gimbal: Option<Gimbal>,
    pub muzzle: Muzzle,
    pub muzzle_axis: Vec3,
    pub projectile: Option<Projectile>,
    /// The muzzle as last aimed, in the skeleton's space.
    pub aimed: Option<Affine3A>,
}

/// What every arm is to do, in the skeleton's space with the torso as animated.
pub struct ArmGoal {
    /// The torso's bone and pose.
    pub torso: (i32, Affine3A),
    pub target: Vec3,
    /// In the world.
    pub target_velocity: Vec3,
    /// The legs' axes, and the least and the greatest pitch of a launch about them.
    pub pitch_limits: (Axes, f32, f32),
    /// The way that the eye looks.
    pub sight: Vec3,
    pub to_world: Mat3A,
    /// How much of its turn an arm makes.
    pub share: f32,
}

/// Each axis is in the space of its bone's parent.
struct Gimbal {
    yaw_bone: Bone,
    yaw_axis: Vec3,
    pitch_axis: Vec3,
}

impl Limb {
    pub fn bind(
        host: &Node,
        rig: &Rig,
        arms: &Arms,
        index: usize,
        watch: &mut Watch,
    ) -> Result<Self, Problems> {
        let skeleton = rig.skeleton.node.get()?;
        let mut resource = arms.get(index).flatten().ok_or(Problem::new(
            "This slot is empty. Put a WalkerArm in it, or remove it.",
        ))?;
        watch.signals(&resource, &["changed"]);
        resource.bind_mut().skeleton = Some(skeleton.instance_id());
        let arm = resource.bind();

        let name = |bone| skeleton.get_bone_name(bone);
        let bone_under = |property: &str, bone_name: &GString, above: i32| {
            let bone = find_bone(skeleton, property, bone_name)?;
            if bone == above || !carries(skeleton, above, bone) {
                return Err(Problem::new(format!(
                    "{property} \"{bone_name}\" is not under \"{}\". Pick a bone that is.",
                    name(above)
                )));
            }
            let earlier = arms.iter_shared().take(index).flatten();
            if earlier
                .into_iter()
                .any(|other| [&other.bind().bone, &other.bind().yaw_bone].contains(&bone_name))
            {
                return Err(Problem::new(format!(
                    "{property} \"{bone_name}\" is turned by an earlier arm. Give each arm its own bones."
                )));
            }
            Ok(Bone::new(skeleton, bone))
        };
        let yaw_bone = (!arm.yaw_bone.is_empty())
            .then(|| bone_under("yaw_bone", &arm.yaw_bone, rig.torso.index))
            .transpose()?;
        let bone = bone_under("bone", &arm.bone, yaw_bone.unwrap_or(rig.torso).index)?;

        let muzzle = if arm.muzzle_node.is_empty() {
            Muzzle::at_bone(bone.index)
        } else {
            Muzzle::find(host, &arm.muzzle_node, skeleton, watch)?
        };
        let mut problems = Problems::default();
        let muzzle_axis = MuzzleAxis::load(arm.muzzle_axis, "muzzle_axis", &mut problems);
        if !carries(skeleton, bone.index, muzzle.bone) {
            problems.add(format!(
                "muzzle_node is on the bone \"{}\", which is not under the arm's bone \"{}\". \
                 Attach it to that, or to a bone under it.",
                name(muzzle.bone),
                arm.bone
            ));
        }
        let projectile = Projectile {
            speed: arm.projectile_speed,
            gravity: arm.projectile_gravity.convert(),
            damping: arm.projectile_damping,
        };
        let projectile = check_projectile(projectile, &mut problems);
        problems.into_result()?;
        Ok(Self {
            bone,
            gimbal: yaw_bone.map(|yaw_bone| Gimbal::new(skeleton, rig.axes, yaw_bone, bone)),
            muzzle,
            muzzle_axis,
            projectile,
            aimed: None,
        })
    }

    /// Turns the arm, and returns its muzzle in the skeleton's space.
    pub fn aim(&self, skeleton: &mut Skeleton3D, goal: &ArmGoal) -> Result<Affine3A, Problems> {
        let mut above = goal.torso;
        let mut ring = None;
        if let Some(gimbal) = &self.gimbal {
            let (joint, pose) = gimbal.yaw_bone.read(skeleton, 1.0, Some(above))?;
            above = (gimbal.yaw_bone.index, pose);
            ring = Some((gimbal, joint));
        }
        let (gun, _) = self.bone.read(skeleton, 1.0, Some(above))?;
        let muzzle = self.muzzle.read(skeleton, self.muzzle_axis)?;

        let solve = |target, share| match ring {
            Some((gimbal, ring)) => {
                let hinge = |joint, axis| Hinge { joint, axis };
                let (yaw, pitch) = (hinge(ring, gimbal.yaw_axis), hinge(gun, gimbal.pitch_axis));
                let [ring, gun] = aim_gimbal(yaw, pitch, muzzle.barrel, target, share);
                let motion = ring.own_motion() * gun.own_motion();
                (ring.rotation(), gun.rotation(), motion)
            }
            None => {
                let mut joints = [gun];
                let mut arm = Chain::new(&mut joints, muzzle.barrel);
                aim_free_arm(&mut arm, target, goal.sight, share);
                (Quat::IDENTITY, joints[0].rotation(), joints[0].own_motion())
            }
        };
        let mark =
            self.projectile.map_or(goal.target, |projectile| {
                let origin = muzzle.barrel.origin;
                let aimed = |mark| solve(mark, 1.0).2.transform_point3(origin);
                let (legs, least, most) = goal.pitch_limits;
                let led = Ballistics::new(projectile, goal.target_velocity, goal.to_world)
                    .with_limits(legs, Vec2::new(-PI, least), Vec2::new(PI, most));
                let ballistics = led.if_outrun(origin, goal.target).unwrap_or(led);
                ballistics.settle(origin, goal.target, aimed)
            });
        let (yaw, turn, motion) = solve(mark, goal.share);
        if !motion.is_finite() {
            return Err(broken_pose().into());
        }
        if let Some(gimbal) = &self.gimbal {
            gimbal.yaw_bone.turn(skeleton, yaw);
        }
        self.bone.turn(skeleton, turn);
        Ok(motion * muzzle.transform)
    }

    /// What [`Self::aim`] would complain of.
    pub fn check(&self, skeleton: &Skeleton3D) -> Result<(), Problems> {
        self.muzzle.read(skeleton, self.muzzle_axis).map(|_| ())
    }
}

impl Gimbal {
    /// At rest, one hinge stands upright and the other lies across the model.
    fn new(skeleton: &Skeleton3D, axes: Axes, yaw_bone: Bone, bone: Bone) -> Self {
        let in_parent = |bone: Bone, axis: Vec3| {
            let parent = skeleton.get_bone_parent(bone.index);
            let rest = skeleton.get_bone_global_rest(parent).convert();
            if is_invertible(&rest) {
                rest.matrix3.inverse() * axis
            } else {
                axis
            }
        };
        Self {
            yaw_bone,
            yaw_axis: in_parent(yaw_bone, axes.up()),
            pitch_axis: in_parent(bone, axes.left()),
        }
    }
}
