//! Where a muzzle is in this frame's pose.
//!
//! A `BoneAttachment3D` moves only after every modifier has run, so a muzzle node's global
//! transform is still the last frame's. The bone's pose and the local transforms below it are not.

use boresight_core::geometry::{Ray, is_invertible, orthonormalized};
use glam::{Affine3A, Vec3};
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use smallvec::SmallVec;

use super::bones::broken_pose;
use crate::runtime::link::Link;
use crate::runtime::problems::{Problem, Problems};
use crate::runtime::property::Property;
use crate::scene::convert::Convert;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::watch::Watch;

const MUZZLE_NODE: Link = Link {
    property: "muzzle_node",
    wanted: "a Node3D at the tip of the barrel, under a BoneAttachment3D of this skeleton",
};

/// A muzzle, and the way from it to the bone that carries it.
pub struct Muzzle {
    pub bone: i32,
    /// From the muzzle up to the attachment, which is left out.
    nodes: SmallVec<[NodeRef<Node3D>; 2]>,
    attachment: Option<NodeRef<BoneAttachment3D>>,
    /// For a gun with no marker, the muzzle's transform in the first of `nodes`.
    pub tip: Option<Box<Affine3A>>,
}

/// A muzzle in the skeleton's space.
#[derive(Clone, Copy)]
pub struct MuzzlePose {
    pub transform: Affine3A,
    pub barrel: Ray,
    /// The pose of the bone that carries it.
    pub bone: Affine3A,
}

impl MuzzlePose {
    /// Where it would be if its bone had the pose `bone`.
    pub fn carried_to(&self, bone: Affine3A) -> Self {
        let motion = bone * self.bone.inverse();
        Self {
            transform: motion * self.transform,
            barrel: self.barrel.transformed(&motion),
            bone,
        }
    }
}

impl Muzzle {
    /// A muzzle that is a bone itself.
    pub fn at_bone(bone: i32) -> Self {
        Self {
            bone,
            nodes: SmallVec::new(),
            attachment: None,
            tip: None,
        }
    }

    /// The muzzle at `path` from `host`.
    pub fn find(
        host: &Node,
        path: &NodePath,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, Problem> {
        let node = MUZZLE_NODE.find(host, path, watch)?;
        Self::at_node(node, skeleton, watch)
            .map_err(|fault| Problem::new(format!("muzzle_node \"{path}\" {fault}")))
    }

    /// Any node that a bone of `skeleton` carries. The error completes a sentence about the node.
    pub fn at_node(
        node: Gd<Node3D>,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, &'static str> {
        let mut next = Some(node);
        let mut nodes = SmallVec::new();
        let mut on_other_skeleton = false;
        while let Some(node) = next {
            if let Ok(attachment) = node.clone().try_cast::<BoneAttachment3D>() {
                if attachment.get_skeleton().as_ref() == Some(skeleton) {
                    let bone = attachment.get_bone_idx();
                    if !(0..skeleton.get_bone_count()).contains(&bone) {
                        return Err(
                            "is under a BoneAttachment3D that has no bone. Set its bone_name.",
                        );
                    }
                    // The only sign that an attachment has been given another bone.
                    watch.signals(&attachment, &["property_list_changed"]);
                    let attachment = Some(NodeRef::new(attachment));
                    return Ok(Self {
                        bone,
                        nodes,
                        attachment,
                        tip: None,
                    });
                }
                // A gun may have a skeleton of its own, which in turn hangs from this one.
                on_other_skeleton = true;
            }
            next = node.get_parent_node_3d();
            nodes.push(NodeRef::new(node));
        }
        Err(if on_other_skeleton {
            "is on another skeleton. Put the gun under a BoneAttachment3D of this one."
        } else {
            "does not follow a bone. Put it under a BoneAttachment3D of this skeleton, \
             with only Node3Ds between, and none of them top_level."
        })
    }

    /// Whether a node on the way has been made `top_level` or been freed, which no signal need tell.
    pub fn is_cut_loose(&self) -> bool {
        let holds =
            |node: &NodeRef<Node3D>| node.get().is_ok_and(|node| !node.is_set_as_top_level());
        !self.nodes.iter().all(holds)
            || self.attachment.as_ref().is_some_and(|it| it.get().is_err())
    }

    /// Whether what the marker is on has been hidden, as a holstered gun is.
    pub fn is_hidden(&self) -> bool {
        (self.nodes.iter().skip(1)).any(|node| node.get().is_ok_and(|node| !node.is_visible()))
    }

    /// Tells this muzzle from others.
    pub fn identity(&self) -> (i32, Option<InstanceId>) {
        (self.bone, self.nodes.first().map(NodeRef::id))
    }

    /// The muzzle's own node, unless it is a bone.
    pub fn node(&self) -> Option<Gd<Node3D>> {
        match self.nodes.first() {
            Some(node) => node.in_tree().ok().cloned(),
            None => Some(self.attachment.as_ref()?.in_tree().ok()?.clone().upcast()),
        }
    }

    /// The muzzle's transform in the skeleton's space. It fails for one that [is cut loose](Self::is_cut_loose).
    pub fn transform(&self, skeleton: &Skeleton3D) -> Result<Affine3A, Gone> {
        self.carried_by(skeleton, skeleton.get_bone_global_pose(self.bone).convert())
    }

    /// The transform of the muzzle's node in its bone's space.
    pub fn in_bone(&self) -> Result<Affine3A, Gone> {
        (self.nodes.iter().rev()).try_fold(Affine3A::IDENTITY, |above, node| {
            Ok(above * node.get()?.get_transform().convert())
        })
    }

    fn carried_by(&self, skeleton: &Skeleton3D, bone: Affine3A) -> Result<Affine3A, Gone> {
        // `set_disable_scale()` takes away the scale that a node has in the world.
        let as_scaled = |node: &Node3D, mut transform: Affine3A| {
            if node.is_scale_disabled() {
                let world = skeleton.get_global_basis().convert();
                transform.matrix3 = world.inverse() * orthonormalized(&(world * transform.matrix3));
            }
            transform
        };
        let attached = match &self.attachment {
            Some(attachment) => as_scaled(attachment.get()?, bone),
            None => bone,
        };
        let node = self.nodes.iter().rev().try_fold(attached, |above, node| {
            let node = node
                .placed()
                .ok()
                .filter(|it| !it.is_set_as_top_level())
                .ok_or(Gone)?;
            Ok(as_scaled(node, above * node.get_transform().convert()))
        })?;
        Ok(self.tip.as_deref().map_or(node, |tip| node * *tip))
    }

    /// The muzzle in this frame's pose, with its barrel along `axis`.
    pub fn read(&self, skeleton: &Skeleton3D, axis: Vec3) -> Result<MuzzlePose, Problems> {
        let bone = skeleton.get_bone_global_pose(self.bone).convert();
        let transform = self.carried_by(skeleton, bone)?;
        let barrel = Ray::along(&transform, axis.normalize_or_zero());
        Ok(MuzzlePose {
            transform,
            barrel: (barrel.filter(|_| is_invertible(&transform))).ok_or_else(broken_pose)?,
            bone,
        })
    }
}

/// The kind of a `muzzle_axis` property.
pub struct MuzzleAxis;

impl Property for MuzzleAxis {
    type Stored = Vector3;
    type Value = Vec3;

    fn load(axis: Vector3, name: &str, problems: &mut Problems) -> Vec3 {
        if axis.convert().try_normalize().is_none() {
            problems.add(format!(
                "{name} is zero or not finite. Set it to the way down the barrel, such as (0, 0, -1)."
            ));
        }
        axis.convert()
    }

    fn store(axis: Vec3) -> Vector3 {
        axis.convert()
    }
}

/// The bone of `skeleton` that carries `node`, if one does.
pub fn bone_carrying(node: &Gd<Node3D>, skeleton: &Gd<Skeleton3D>) -> Option<i32> {
    let muzzle = Muzzle::at_node(node.clone(), skeleton, &mut Watch::default());
    muzzle.ok().map(|muzzle| muzzle.bone)
}
