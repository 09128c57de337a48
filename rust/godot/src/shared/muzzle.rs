//! Where a muzzle is in this frame's pose.
//!
//! A `BoneAttachment3D` moves only after every modifier has run, so a muzzle node's global
//! transform is still the last frame's. The bone's pose and the local transforms below it are not.

use boresight_core::geometry::{Ray, is_invertible};
use glam::{Affine3A, Vec3};
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use smallvec::SmallVec;

use super::bones::broken_pose;
use super::convert::Convert;
use super::link::Link;
use super::problems::{Problem, Problems};
use super::watch::Watch;

const MUZZLE_NODE: Link = Link {
    property: "muzzle_node",
    wanted: "a Node3D at the tip of the barrel, under a BoneAttachment3D of this skeleton",
};

/// A muzzle, and the way from it to the bone that carries it.
pub struct Muzzle {
    pub bone: i32,
    attachment: Option<Gd<BoneAttachment3D>>,
    /// From the muzzle up to the attachment, which is left out.
    nodes: SmallVec<[Gd<Node3D>; 3]>,
}

/// A muzzle in the skeleton's space.
#[derive(Clone, Copy)]
pub struct MuzzlePose {
    pub transform: Affine3A,
    pub barrel: Ray,
    /// The origin of the bone that carries it.
    pub grip: Vec3,
}

impl Muzzle {
    /// A muzzle that is a bone itself.
    pub fn at_bone(bone: i32) -> Self {
        Self {
            bone,
            attachment: None,
            nodes: SmallVec::new(),
        }
    }

    /// The muzzle at `path` from `host`.
    pub fn find(
        host: &Node,
        path: &NodePath,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, Problem> {
        let problem = |text: &str| Problem::new(format!("muzzle_node \"{path}\" {text}"));
        let mut next = Some(MUZZLE_NODE.find::<Node3D>(host, path, watch)?);
        let mut nodes = SmallVec::new();
        let mut on_other_skeleton = false;
        while let Some(node) = next {
            if let Ok(attachment) = node.clone().try_cast::<BoneAttachment3D>() {
                if attachment.get_skeleton().as_ref() == Some(skeleton) {
                    let bone = attachment.get_bone_idx();
                    if !(0..skeleton.get_bone_count()).contains(&bone) {
                        return Err(problem(
                            "is under a BoneAttachment3D that has no bone. Set its bone_name.",
                        ));
                    }
                    return Ok(Self {
                        bone,
                        attachment: Some(attachment),
                        nodes,
                    });
                }
                // A gun may have a skeleton of its own, which in turn hangs from this one.
                on_other_skeleton = true;
            }
            next = node.get_parent_node_3d();
            nodes.push(node);
        }
        Err(problem(if on_other_skeleton {
            "is on another skeleton. Put the gun under a BoneAttachment3D of this one."
        } else {
            "does not follow a bone. Put it under a BoneAttachment3D of this skeleton, \
             with only Node3Ds between, and none of them top_level."
        }))
    }

    /// Tells this muzzle from others.
    pub fn identity(&self) -> (i32, Option<InstanceId>) {
        (self.bone, self.nodes.first().map(Gd::instance_id_unchecked))
    }

    /// Whether its attachment has been given another bone, which no signal tells.
    pub fn has_changed_bones(&self) -> bool {
        (self.attachment.as_ref()).is_some_and(|attachment| attachment.get_bone_idx() != self.bone)
    }

    pub fn read(&self, skeleton: &Skeleton3D, axis: Vector3) -> Result<MuzzlePose, Problem> {
        let bone = skeleton.get_bone_global_pose(self.bone).convert();
        let below = |above, node: &Gd<Node3D>| above * node.get_transform().convert();
        let transform = self.nodes.iter().rev().fold(bone, below);
        let barrel = Ray::along(&transform, axis.convert().normalize_or_zero());
        Ok(MuzzlePose {
            transform,
            barrel: (barrel.filter(|_| is_invertible(&transform))).ok_or_else(broken_pose)?,
            grip: bone.translation.into(),
        })
    }
}

pub fn check_muzzle_axis(axis: Vector3, problems: &mut Problems) {
    if axis.convert().try_normalize().is_none() {
        problems.add(
            "muzzle_axis is zero or not finite. Set it to the way down the barrel, \
             such as (0, 0, -1).",
        );
    }
}
