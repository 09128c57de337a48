//! A `WalkerArm`, as found on a skeleton.

use boresight_core::aim::Chain;
use boresight_core::geometry::{Axes, is_invertible};
use boresight_core::walker::{Hinge, aim_free_arm, aim_gimbal};
use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::arm::WalkerArm;
use super::rig::Rig;
use crate::shared::bones::{Bone, broken_pose, carries, find_bone};
use crate::shared::convert::Convert;
use crate::shared::muzzle::{Muzzle, check_muzzle_axis};
use crate::shared::problems::{Problem, Problems};
use crate::shared::watch::Watch;

pub type Arms = Array<Option<Gd<WalkerArm>>>;

pub struct Limb {
    bone: Bone,
    gimbal: Option<Gimbal>,
    pub muzzle: Muzzle,
    pub muzzle_axis: Vector3,
    /// The muzzle as last aimed, in the skeleton's space.
    pub aimed: Option<Affine3A>,
}

/// Each axis is in the space of its bone's parent.
struct Gimbal {
    yaw_bone: Bone,
    yaw_axis: Vec3,
    pitch_axis: Vec3,
}

impl Limb {
    pub fn find(
        host: &Node,
        rig: &Rig,
        arms: &Arms,
        index: usize,
        watch: &mut Watch,
    ) -> Result<Self, Problems> {
        let skeleton = &rig.skeleton.node;
        let mut resource = arms.get(index).flatten().ok_or(Problem::new(
            "This slot is empty. Put a WalkerArm in it, or remove it.",
        ))?;
        watch.signal(&resource, "changed");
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
        check_muzzle_axis(arm.muzzle_axis, &mut problems);
        if !carries(skeleton, bone.index, muzzle.bone) {
            problems.add(format!(
                "muzzle_node is on the bone \"{}\", which is not under the arm's bone \"{}\". \
                 Attach it to that, or to a bone under it.",
                name(muzzle.bone),
                arm.bone
            ));
        }
        problems.into_result()?;
        Ok(Self {
            bone,
            gimbal: yaw_bone.map(|yaw_bone| Gimbal::new(skeleton, rig.axes, yaw_bone, bone)),
            muzzle,
            muzzle_axis: arm.muzzle_axis,
            aimed: None,
        })
    }

    /// Turns the arm by `share` of the way to `target`. `sight` is the way that the eye looks.
    /// Both are in the skeleton's space, as is the muzzle that it returns.
    pub fn aim(
        &self,
        skeleton: &mut Skeleton3D,
        target: Vec3,
        sight: Vec3,
        share: f32,
    ) -> Result<Affine3A, Problem> {
        let muzzle = self.muzzle.read(skeleton, self.muzzle_axis)?;
        let motion = if let Some(gimbal) = &self.gimbal {
            let (yaw, yaw_pose) = gimbal.yaw_bone.read(skeleton, 1.0, None)?;
            let (pitch, _) =
                self.bone
                    .read(skeleton, 1.0, Some((gimbal.yaw_bone.index, yaw_pose)))?;
            let hinge = |joint, axis| Hinge { joint, axis };
            let (yaw, pitch) = (hinge(yaw, gimbal.yaw_axis), hinge(pitch, gimbal.pitch_axis));
            let [yaw, pitch] = aim_gimbal(yaw, pitch, muzzle.barrel, target, share);
            let motion = finite(yaw.own_motion() * pitch.own_motion())?;
            gimbal.yaw_bone.turn(skeleton, yaw.rotation());
            self.bone.turn(skeleton, pitch.rotation());
            motion
        } else {
            let mut joints = [self.bone.read(skeleton, 1.0, None)?.0];
            aim_free_arm(
                &mut Chain::new(&mut joints, muzzle.barrel),
                target,
                sight,
                share,
            );
            let motion = finite(joints[0].own_motion())?;
            self.bone.turn(skeleton, joints[0].rotation());
            motion
        };
        Ok(motion * muzzle.transform)
    }

    /// What [`Self::aim`] would complain of.
    pub fn check(&self, skeleton: &Skeleton3D) -> Result<(), Problem> {
        self.muzzle.read(skeleton, self.muzzle_axis).map(|_| ())
    }
}

fn finite(motion: Affine3A) -> Result<Affine3A, Problem> {
    motion.is_finite().then_some(motion).ok_or_else(broken_pose)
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
