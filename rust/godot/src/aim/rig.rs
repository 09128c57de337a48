//! The bones that a corrector turns, and the muzzle that they carry.

use std::cell::Cell;

use boresight_core::aim::Joint;
use boresight_core::geometry::Axes;
use boresight_core::rig::find_spine;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use smallvec::SmallVec;

use crate::shared::axes::find_axes;
use crate::shared::bones::{Bone, Rigged, carries, find_bone, rest_bones};
use crate::shared::muzzle::Muzzle;
use crate::shared::problems::{Problem, Problems};
use crate::shared::visibility::Visibility;
use crate::shared::watch::Watch;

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
    pub skeleton: Rigged,
    /// The character's body, or the skeleton if it has none.
    pub character: Gd<Node>,
    pub axes: Axes,
    pub muzzle: Muzzle,
    pub visibility: Visibility,
    /// Lowest first, each with its weight.
    bones: SmallVec<[(Bone, f32); 3]>,
}

impl Rig {
    pub fn find(host: &Node, config: &RigConfig, watch: &mut Watch) -> Result<Self, Problems> {
        let rigged = Rigged::find(host, watch)?;
        let skeleton = rigged.node.clone();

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
            character: rigged.character(),
            axes,
            muzzle,
            visibility: Visibility::new(&skeleton, &rests, watch),
            bones: (bones.iter().map(|&bone| Bone::new(&skeleton, bone)))
                .zip(weights)
                .collect(),
            skeleton: rigged,
        })
    }

    pub fn is_outdated(&self) -> bool {
        self.skeleton.is_outdated() || self.muzzle.is_cut_loose()
    }

    pub fn read_joints(&self) -> Result<Joints, Problem> {
        let mut joints = Joints(SPARE.take());
        joints.0.clear();
        let mut below = None;
        for (bone, weight) in &self.bones {
            let (joint, pose) = bone.read(&self.skeleton.node, *weight, below)?;
            joints.0.push(joint);
            below = Some((bone.index, pose));
        }
        Ok(joints)
    }

    pub fn write_joints(&mut self, joints: &Joints) {
        for ((bone, _), joint) in self.bones.iter().zip(&joints.0) {
            bone.turn(&mut self.skeleton.node, joint.rotation());
        }
    }
}

/// One joint for each of a rig's bones. The memory goes from one solve to the next.
pub struct Joints(pub Vec<Joint>);

thread_local! {
    static SPARE: Cell<Vec<Joint>> = const { Cell::new(Vec::new()) };
}

impl Drop for Joints {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.0));
    }
}

fn check_chain(skeleton: &Skeleton3D, bones: &[i32], muzzle_bone: i32) -> Result<(), Problem> {
    let name = |bone| skeleton.get_bone_name(bone);
    if let Some(&bone) = bones.iter().find(|&&b| !carries(skeleton, b, muzzle_bone)) {
        return Err(Problem::new(format!(
            "bones has \"{}\", which does not carry the muzzle's bone \"{}\". Take it out of the list.",
            name(bone),
            name(muzzle_bone)
        )));
    }
    let out_of_order = |pair: &&[i32]| carries(skeleton, pair[1], pair[0]);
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
