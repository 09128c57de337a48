//! The bones that a corrector turns, and the muzzle that they carry.

use boresight_core::aim::Joint;
use boresight_core::geometry::Axes;
use boresight_core::rig::find_spine;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::runtime::problems::{Problem, Problems};
use crate::scene::node_ref::Gone;
use crate::scene::visibility::Visibility;
use crate::scene::watch::Watch;
use crate::skeleton::axes::find_axes;
use crate::skeleton::bones::{Bone, find_bone, lineage, rest_bones};
use crate::skeleton::muzzle::Muzzle;
use crate::skeleton::skeleton_ref::SkeletonRef;

/// The properties that a rig is found from.
#[derive(Default, PartialEq)]
pub struct RigConfig {
    pub muzzle_node: NodePath,
    pub muzzle_bone: GString,
    pub bones: PackedStringArray,
    pub bone_weights: PackedFloat32Array,
    pub forward_axis: Vector3,
    pub up_axis: Vector3,
}

pub struct Rig {
    pub skeleton: SkeletonRef,
    pub axes: Axes,
    pub muzzle: Muzzle,
    pub visibility: Visibility,
    /// Lowest first, each with its weight.
    bones: Vec<(Bone, f32)>,
    /// One for each of the bones, as of the last solve.
    pub joints: Vec<Joint>,
}

impl Rig {
    pub fn find(host: &Node, config: &RigConfig, watch: &mut Watch) -> Result<Self, Problems> {
        let skeleton_ref = SkeletonRef::find(host, watch)?;
        let skeleton = skeleton_ref.node.get()?.clone();

        let mut problems = Problems::default();
        let axes = problems.note(find_axes(&skeleton, config.forward_axis, config.up_axis));
        let muzzle = problems.note(
            if config.muzzle_node.is_empty() && !config.muzzle_bone.is_empty() {
                find_bone(&skeleton, "muzzle_bone", &config.muzzle_bone).map(Muzzle::at_bone)
            } else {
                Muzzle::find(host, &config.muzzle_node, &skeleton, watch)
            },
        );
        let mut bones: Vec<_> = (config.bones.as_slice().iter())
            .filter_map(|name| problems.note(find_bone(&skeleton, "bones", name)))
            .collect();
        let (Some(axes), Some(muzzle), true) = (axes, muzzle, problems.is_empty()) else {
            return Err(problems);
        };

        let rests = rest_bones(&skeleton);
        if bones.is_empty() {
            let spine = find_spine(&rests, muzzle.bone as usize, axes);
            bones.extend(spine.into_iter().map(|bone| bone as i32));
        }
        check_chain(&skeleton, &bones, muzzle.bone)?;
        let weights = weights_for(&skeleton, &bones, config.bone_weights.as_slice())?;
        Ok(Self {
            joints: Vec::new(),
            axes,
            muzzle,
            visibility: Visibility::new(&skeleton, &rests),
            bones: (bones.iter().map(|&bone| Bone::new(&skeleton, bone)))
                .zip(weights)
                .collect(),
            skeleton: skeleton_ref,
        })
    }

    pub fn is_outdated(&self) -> bool {
        self.skeleton.is_outdated() || self.muzzle.is_cut_loose()
    }

    pub fn read_joints(&mut self) -> Result<(), Problems> {
        let skeleton = self.skeleton.node.get()?;
        self.joints.clear();
        let mut below = None;
        for (bone, weight) in &self.bones {
            let (joint, pose) = bone.read(skeleton, *weight, below)?;
            self.joints.push(joint);
            below = Some((bone.index, pose));
        }
        Ok(())
    }

    pub fn write_joints(&mut self) -> Result<(), Gone> {
        let skeleton = self.skeleton.node.get_mut()?;
        for ((bone, _), joint) in self.bones.iter().zip(&self.joints) {
            bone.turn(skeleton, joint.rotation());
        }
        Ok(())
    }
}

fn check_chain(skeleton: &Skeleton3D, bones: &[i32], muzzle_bone: i32) -> Result<(), Problem> {
    let name = |bone| skeleton.get_bone_name(bone);
    let steps_to_muzzle: FxHashMap<i32, usize> = lineage(skeleton, muzzle_bone).zip(0..).collect();
    if let Some(&bone) = bones
        .iter()
        .find(|bone| !steps_to_muzzle.contains_key(bone))
    {
        return Err(Problem::new(format!(
            "bones has \"{}\", which does not carry the muzzle's bone \"{}\". Take it out of the list.",
            name(bone),
            name(muzzle_bone)
        )));
    }
    let out_of_order = |pair: &&[i32]| steps_to_muzzle[&pair[1]] >= steps_to_muzzle[&pair[0]];
    match bones.windows(2).find(out_of_order) {
        Some(pair) => Err(Problem::new(format!(
            "bones has \"{}\" after \"{}\". List each bone once, lowest first.",
            name(pair[1]),
            name(pair[0])
        ))),
        None => Ok(()),
    }
}

fn weights_for(skeleton: &Skeleton3D, bones: &[i32], given: &[f32]) -> Result<Vec<f32>, Problem> {
    if given.is_empty() {
        return Ok(vec![1.0; bones.len()]);
    }
    if given.len() != bones.len() {
        let names: Vec<_> = (bones.iter())
            .map(|&bone| skeleton.get_bone_name(bone).to_string())
            .collect();
        return Err(Problem::new(format!(
            "bone_weights has {} entries for {} bones ({}). Give one for each, or none.",
            given.len(),
            bones.len(),
            names.join(", ")
        )));
    }
    if given.iter().any(|&weight| weight < 0.0) || !given.iter().sum::<f32>().is_normal() {
        return Err(Problem::new(
            "bone_weights is all zeros, or has an entry that is negative or not finite. \
             Give each bone 0 or more, and one of them more than 0.",
        ));
    }
    Ok(given.to_vec())
}
