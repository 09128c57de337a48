//! The bones and nodes that a stabilizer works with, apart from its arms.

use boresight_core::geometry::{Axes, is_invertible, to_local};
use boresight_core::ik::Joint;
use boresight_core::walker::{RestPose, WalkerInput, WalkerPose};
use glam::{Affine3A, Vec3};

use godot::prelude::*;

use super::sight_mount::SightMount;
use crate::physics::ray_caster::RayCaster;
use crate::runtime::link::Link;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::Gone;
use crate::scene::watch::Watch;
use crate::skeleton::axes::find_axes;
use crate::skeleton::bones::{Bone, carries, find_bone};
use crate::skeleton::root_shift::check_order;
use crate::skeleton::skeleton_ref::SkeletonRef;

const POSTURE_NODE: Link = Link {
    property: "posture_node",
    wanted: "a Node3D where the pelvis would be without its gait, or clear it",
};

/// The properties that a rig is found from.
#[derive(Default, PartialEq)]
pub struct RigConfig {
    pub pelvis_bone: GString,
    pub torso_bone: GString,
    pub forward_axis: Vector3,
    pub up_axis: Vector3,
    pub posture_node: Option<NodePath>,
    pub sight_node: Option<NodePath>,
}

pub struct Rig {
    pub skeleton: SkeletonRef,
    pub axes: Axes,
    pub build: RestPose,
    pelvis: i32,
    pub torso: Bone,
    posture: Option<InterpolatedNode>,
    pub sight: Option<SightMount>,
    pub caster: RayCaster,
}

impl Rig {
    pub fn find(
        host: &Node,
        config: &RigConfig,
        stagger: f32,
        watch: &mut Watch,
    ) -> Result<Self, Problems> {
        let skeleton_ref = SkeletonRef::find(host, watch)?;
        let skeleton = skeleton_ref.node.get()?;
        check_order(host, skeleton, &["AimCorrector"], watch)?;
        let mut problems = Problems::default();
        let axes = problems.note(find_axes(skeleton, config.forward_axis, config.up_axis));
        let pelvis = problems.note(find_bone(skeleton, "pelvis_bone", &config.pelvis_bone));
        let torso = problems.note(find_bone(skeleton, "torso_bone", &config.torso_bone));
        let posture = (config.posture_node.as_ref())
            .and_then(|path| problems.note(POSTURE_NODE.find::<Node3D>(host, path, watch)));
        let sight = (config.sight_node.as_ref())
            .and_then(|path| problems.note(SightMount::find(host, path, skeleton, watch)));
        let (Some(axes), Some(pelvis), Some(torso), true) =
            (axes, pelvis, torso, problems.is_empty())
        else {
            return Err(problems);
        };
        if pelvis == torso || !carries(skeleton, pelvis, torso) {
            let RigConfig {
                pelvis_bone,
                torso_bone,
                ..
            } = config;
            problems.add(format!(
                "torso_bone \"{torso_bone}\" is not under pelvis_bone \"{pelvis_bone}\". \
                 Pick the bone that carries the legs as the pelvis, and one that it carries as the torso."
            ));
            return Err(problems);
        }
        let rest = |bone| skeleton.get_bone_global_rest(bone).convert();
        Ok(Self {
            axes,
            build: RestPose::new(axes, &rest(pelvis), &rest(torso), stagger),
            pelvis,
            torso: Bone::new(skeleton, torso),
            posture: posture.map(InterpolatedNode::with_listener),
            sight,
            caster: RayCaster::new(Some(skeleton_ref.character)),
            skeleton: skeleton_ref,
        })
    }

    pub fn is_outdated(&self) -> bool {
        self.skeleton.is_outdated() || self.sight.as_ref().is_some_and(SightMount::is_outdated)
    }

    /// This frame's pose, and the torso as a joint.
    pub fn read(&mut self, now: Now) -> Result<(WalkerInput, Joint), Problems> {
        let skeleton = self.skeleton.transform(now)?;
        let bones = self.skeleton.node.get()?;
        let pelvis = bones.get_bone_global_pose(self.pelvis).convert();
        let torso = self.torso.read(bones, 1.0, Some((self.pelvis, pelvis)));
        let (joint, torso) = (torso.ok())
            .filter(|(_, torso)| is_invertible(torso) && is_invertible(&pelvis))
            .ok_or(Problem::new(
                "The pelvis or the torso has a zero scale or a NaN in its pose. \
                 Mend the clip or script that sets it.",
            ))?;
        let marker = self.posture.as_mut().map(|marker| marker.transform(now));
        let posture = marker.transpose()?.map(|marker| Affine3A {
            matrix3: skeleton.matrix3.inverse() * marker.matrix3,
            translation: to_local(&skeleton, marker.translation.into()).into(),
        });
        if posture.is_some_and(|posture| !is_invertible(&posture)) {
            return Err(Problem::new(
                "posture_node has a zero scale or a NaN in its transform. Mend the script that moves it.",
).into());
        }
        Ok((
            WalkerInput {
                skeleton,
                pelvis,
                torso,
                posture,
                root: None,
            },
            joint,
        ))
    }

    pub fn write_torso(&mut self, joint: &Joint, pose: &WalkerPose) -> Result<(), Gone> {
        let skeleton = self.skeleton.node.get_mut()?;
        self.torso.turn(skeleton, joint.rotation());
        if pose.torso_shift != Vec3::ZERO {
            self.torso
                .shift(skeleton, joint.local_shift(pose.torso_shift));
        }
        Ok(())
    }
}
