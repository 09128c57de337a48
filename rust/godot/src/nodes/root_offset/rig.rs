//! The bones that a root offset moves.

use std::ops::RangeInclusive;

use boresight_core::geometry::Axes;
use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use smallvec::SmallVec;

use super::platform::Platform;
use super::properties::Properties;
use crate::nodes::aim_corrector::AimCorrector;
use crate::runtime::Run;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::node_ref::NodeRef;
use crate::scene::reads::Reads;
use crate::scene::tree::children;
use crate::scene::watch::Watch;
use crate::skeleton::axes::find_axes;
use crate::skeleton::bones::{Bone, find_bone};
use crate::skeleton::root_shift::check_order;
use crate::skeleton::skeleton_ref::SkeletonRef;

/// The modifiers that work towards something in the world, and so must see the offset.
const MUST_COME_LATER: [&str; 7] = [
    "AimCorrector",
    "WalkerTorsoStabilizer",
    "LookAtModifier3D",
    "AimModifier3D",
    "IKModifier3D",
    "SkeletonIK3D",
    "SpringBoneSimulator3D",
];

const BROKEN_ROOT: &str = "The root bone has a NaN in its pose, or its parent a zero scale. \
                           Mend the clip or script that sets it.";

pub struct Rig {
    pub skeleton: SkeletonRef,
    pub axes: Axes,
    pub platform: Platform,
    roots: SmallVec<[Bone; 2]>,
    /// Those on the same skeleton.
    correctors: Vec<NodeRef<AimCorrector>>,
}

impl Rig {
    pub fn bind(host: &Node, props: &Properties, watch: &mut Watch) -> Result<Self, Problems> {
        let skeleton_ref = SkeletonRef::find(host, watch)?;
        let skeleton = skeleton_ref.node.get()?;
        check_order(host, skeleton, &MUST_COME_LATER, watch)?;
        let axes = find_axes(skeleton, Vector3::ZERO, props.up_axis).map_err(|_| {
            Problem::new(
                "up_axis is not finite. Set it to the way that the model stands, or to zero.",
            )
        })?;
        let roots = match props.root_bone.is_empty() {
            true => skeleton.get_parentless_bones().to_vec(),
            false => vec![find_bone(skeleton, "root_bone", &props.root_bone)?],
        };
        let bone = |index| Bone::new(skeleton, index);
        Ok(Self {
            axes,
            platform: Platform::under(skeleton),
            roots: roots.into_iter().map(bone).collect(),
            correctors: children(skeleton).map(NodeRef::new).collect(),
            skeleton: skeleton_ref,
        })
    }

    /// For each corrector that aims, the yaws of the root from which its gun reaches the aim.
    pub fn reaches(&self, reads: &mut Reads) -> impl Iterator<Item = RangeInclusive<f32>> {
        let correctors = self.correctors.iter().flat_map(NodeRef::get);
        correctors.filter_map(|it| it.run_for(reads, |corrector, cx| corrector.reach(cx)))
    }

    /// Moves the roots by `motion`, whose rotation is `turn`. Both are in the skeleton's space.
    pub fn write(&mut self, motion: &Affine3A, turn: Vec3) -> Result<(), Problems> {
        let skeleton: &mut Skeleton3D = self.skeleton.node.get_mut()?;
        let read = |root: &Bone| root.read(skeleton, 1.0, None);
        let poses: Result<SmallVec<[_; 2]>, _> = self.roots.iter().map(read).collect();
        let poses = poses.or(Err(Problem::new(BROKEN_ROOT)))?;
        for (root, (joint, pose)) in self.roots.iter().zip(poses) {
            let origin = Vec3::from(pose.translation);
            root.turn(skeleton, joint.turned(turn).rotation());
            let shift = motion.transform_point3(origin) - origin;
            root.shift(skeleton, joint.local_shift(shift));
        }
        Ok(())
    }
}
