//! The bones and nodes that a stabilizer works with, apart from its arms.

use boresight_core::geometry::{Axes, Ray, is_invertible, to_local};
use boresight_core::ik::Joint;
use boresight_core::targeting::RaySample;
use boresight_core::walker::{RestPose, WalkerInput, WalkerPose};
use glam::{Affine3A, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::properties::Properties;
use super::sight_mount::SightMount;
use crate::physics::ray_caster::RayCaster;
use crate::physics::space::Space;
use crate::runtime::link::Link;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::Gone;
use crate::scene::reads::Reads;
use crate::scene::watch::Watch;
use crate::skeleton::axes::find_axes;
use crate::skeleton::bones::{Bone, carries, find_bone};
use crate::skeleton::root_shift::check_order;
use crate::skeleton::skeleton_ref::SkeletonRef;

const POSTURE_NODE: Link = Link {
    property: "posture_node",
    wanted: "a Node3D where the pelvis would be without its gait, or clear it",
};

pub struct Rig {
    pub skeleton: SkeletonRef,
    pub axes: Axes,
    pub rest_pose: RestPose,
    pelvis: i32,
    pub torso: Bone,
    posture: Option<InterpolatedNode>,
    pub sight: Option<SightMount>,
    caster: RayCaster,
}

impl Rig {
    pub fn bind(
        host: &Node,
        props: &Properties,
        stagger: f32,
        watch: &mut Watch,
    ) -> Result<Self, Problems> {
        let skeleton_ref = SkeletonRef::find(host, watch)?;
        let skeleton = skeleton_ref.node.get()?;
        check_order(host, skeleton, &["AimCorrector"], watch)?;
        let mut problems = Problems::default();
        let axes = problems.note(find_axes(skeleton, props.forward_axis, props.up_axis));
        let pelvis = problems.note(find_bone(skeleton, "pelvis_bone", &props.pelvis_bone));
        let torso = problems.note(find_bone(skeleton, "torso_bone", &props.torso_bone));
        let posture = (props.posture_node.as_ref())
            .and_then(|path| problems.note(POSTURE_NODE.find::<Node3D>(host, path, watch)));
        let sight = (props.sight_node.as_ref())
            .and_then(|path| problems.note(SightMount::bind(host, path, skeleton, watch)));
        let (Some(axes), Some(pelvis), Some(torso), true) =
            (axes, pelvis, torso, problems.is_empty())
        else {
            return Err(problems);
        };
        if pelvis == torso || !carries(skeleton, pelvis, torso) {
            let (pelvis_bone, torso_bone) = (&props.pelvis_bone, &props.torso_bone);
            problems.add(format!(
                "torso_bone \"{torso_bone}\" is not under pelvis_bone \"{pelvis_bone}\". \
                 Pick the bone that carries the legs as the pelvis, and one that it carries as the torso."
            ));
            return Err(problems);
        }
        let rest = |bone| skeleton.get_bone_global_rest(bone).convert();
        Ok(Self {
            axes,
            rest_pose: RestPose::new(axes, &rest(pelvis), &rest(torso), stagger),
            pelvis,
            torso: Bone::new(skeleton, torso),
            posture: posture.map(InterpolatedNode::with_listener),
            sight,
            caster: RayCaster::new(Some(skeleton_ref.character)),
            skeleton: skeleton_ref,
        })
    }

    pub fn is_outdated(&self) -> bool {
        self.skeleton.bones().is_err() || self.sight.as_ref().is_some_and(SightMount::is_outdated)
    }

    /// This frame's pose, and the torso as a joint.
    pub fn read(&mut self, reads: &mut Reads) -> Result<(WalkerInput, Joint), Problems> {
        let skeleton = self.skeleton.transform(reads)?;
        let bones: &Skeleton3D = self.skeleton.node.get()?;
        let pelvis = bones.get_bone_global_pose(self.pelvis).convert();
        let torso = self.torso.read(bones, 1.0, Some((self.pelvis, pelvis)));
        let (joint, torso) = (torso.ok())
            .filter(|(_, torso)| is_invertible(torso) && is_invertible(&pelvis))
            .ok_or(Problem::new(
                "The pelvis or the torso has a zero scale or a NaN in its pose. \
                 Mend the clip or script that sets it.",
            ))?;
        let marker = self.posture.as_mut().map(|marker| reads.drawn(marker));
        let posture = marker.transpose()?.map(|marker| Affine3A {
            matrix3: skeleton.matrix3.inverse() * marker.matrix3,
            translation: to_local(&skeleton, marker.translation.into()).into(),
        });
        if posture.is_some_and(|posture| !is_invertible(&posture)) {
            let text = "posture_node has a zero scale or a NaN in its transform. \
                        Mend the script that moves it.";
            return Err(Problem::new(text).into());
        }
        let input = WalkerInput {
            skeleton,
            pelvis,
            torso,
            posture,
            root: None,
        };
        Ok((input, joint))
    }

    /// Casts the sight's ray along `line`.
    pub fn measure(&mut self, space: &Space, line: Ray, props: &Properties) -> RaySample {
        let range = props.settings.range.max;
        self.caster.measure(space, line, range, props.filter).0
    }

    pub fn write_torso(&mut self, joint: &Joint, pose: &WalkerPose) -> Result<(), Gone> {
        let skeleton: &mut Skeleton3D = self.skeleton.node.get_mut()?;
        self.torso.turn(skeleton, joint.rotation());
        if pose.torso_shift != Vec3::ZERO {
            let shift = joint.local_shift(pose.torso_shift);
            self.torso.shift(skeleton, shift);
        }
        Ok(())
    }
}
