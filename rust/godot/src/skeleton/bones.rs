//! Finding bones, and reading and turning them.

use boresight_core::geometry::Axes;
use boresight_core::ik::Joint;
use boresight_core::rig::{Anatomy, RestBone, closest_name};
use glam::{Affine3A, Mat3A, Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::classes::notify::Skeleton3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};

use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::frame_end::flush_transforms;
use crate::scene::node_ref::NodeRef;

pub fn parent_skeleton(modifier: &Node) -> Option<Gd<Skeleton3D>> {
    modifier.get_parent()?.try_cast().ok()
}

/// The index of the bone that `property` names.
pub fn find_bone(skeleton: &Skeleton3D, property: &str, name: &GString) -> Result<i32, Problem> {
    let bone = skeleton.find_bone(name);
    if bone >= 0 {
        return Ok(bone);
    }
    let names: Vec<_> = (0..skeleton.get_bone_count())
        .map(|bone| skeleton.get_bone_name(bone).to_string())
        .collect();
    let fix = match closest_name(&name.to_string(), names.iter().map(String::as_str)) {
        Some(close) => format!(": did you mean \"{close}\"?"),
        None => ". Pick a bone from the list in the inspector.".into(),
    };
    Err(Problem::new(if name.is_empty() {
        format!("{property} has no bone name{fix}")
    } else {
        format!("{property} names \"{name}\", but the skeleton has no such bone{fix}")
    }))
}

/// Whether `bone` is `ancestor` or lies under it.
pub fn carries(skeleton: &Skeleton3D, ancestor: i32, bone: i32) -> bool {
    lineage(skeleton, bone).any(|bone| bone == ancestor)
}

/// `bone` and its ancestors, nearest first.
pub fn lineage(skeleton: &Skeleton3D, bone: i32) -> impl Iterator<Item = i32> {
    let parent = |&bone: &i32| Some(skeleton.get_bone_parent(bone)).filter(|&parent| parent >= 0);
    std::iter::successors(Some(bone), parent).take(skeleton.get_bone_count() as usize)
}

pub fn rest_bones(skeleton: &Skeleton3D) -> Vec<RestBone> {
    (0..skeleton.get_bone_count())
        .map(|bone| RestBone {
            parent: usize::try_from(skeleton.get_bone_parent(bone)).ok(),
            position: skeleton.get_bone_global_rest(bone).origin.convert(),
        })
        .collect()
}

/// The skeleton as a body. `rests` are its [`rest_bones`].
pub fn anatomy<'a>(skeleton: &Skeleton3D, rests: &'a [RestBone], axes: Axes) -> Anatomy<'a> {
    let names = (0..rests.len()).map(|bone| skeleton.get_bone_name(bone as i32).to_string());
    Anatomy::new(rests, names, axes)
}

/// Has the inspector offer the skeleton's bones for `property`: a name, or an array of names.
pub fn offer_bone_names(modifier: &Node, property: &mut PropertyInfo) {
    if let Some(skeleton) = parent_skeleton(modifier) {
        offer_bones_of(&skeleton, property);
    }
}

pub fn offer_bones_of(skeleton: &Skeleton3D, property: &mut PropertyInfo) {
    offer_names(skeleton.get_concatenated_bone_names().to_string(), property);
}

/// `names` has commas between them.
pub fn offer_names(names: String, property: &mut PropertyInfo) {
    let list = PropertyHint::ENUM_SUGGESTION;
    let (hint, text) = if property.variant_type == VariantType::STRING {
        (list, names)
    } else {
        let element = format!("{}/{}", VariantType::STRING.ord(), list.ord());
        (PropertyHint::TYPE_STRING, format!("{element}:{names}"))
    };
    property.hint_info = PropertyHintInfo {
        hint,
        hint_string: GString::from(&text),
    };
}

/// A bone that a modifier turns.
#[derive(Clone, Copy)]
pub struct Bone {
    pub index: i32,
    parent: i32,
}

impl Bone {
    pub fn new(skeleton: &Skeleton3D, index: i32) -> Self {
        Self {
            index,
            parent: skeleton.get_bone_parent(index),
        }
    }

    /// The bone as a joint, with its pose in the skeleton's space. `known` is another bone's index
    /// and pose, which saves a call if that is the parent.
    #[inline]
    pub fn read(
        &self,
        skeleton: &Skeleton3D,
        weight: f32,
        known: Option<(i32, Affine3A)>,
    ) -> Result<(Joint, Affine3A), Problem> {
        let parent = match known {
            _ if self.parent < 0 => Mat3A::IDENTITY,
            Some((index, pose)) if index == self.parent => pose.matrix3,
            _ => skeleton.get_bone_global_pose(self.parent).basis.convert(),
        };
        let pose = skeleton.get_bone_global_pose(self.index).convert();
        let joint = Joint::new(pose.translation.into(), parent, weight).ok_or_else(broken_pose)?;
        Ok((joint, pose))
    }

    /// Gives the bone the turn and the shift that `joint` has been solved for.
    pub fn write(&self, skeleton: &mut Skeleton3D, joint: &Joint) {
        self.turn(skeleton, joint.rotation());
        if joint.shift() != Vec3::ZERO {
            self.shift(skeleton, joint.shift());
        }
    }

    /// Moves the bone by `shift`, which is in its parent's space.
    pub fn shift(&self, skeleton: &mut Skeleton3D, shift: Vec3) {
        let position = skeleton.get_bone_pose_position(self.index);
        skeleton.set_bone_pose_position(self.index, position + shift.convert());
    }

    /// Turns the bone by `rotation`, which is in its parent's space.
    pub fn turn(&self, skeleton: &mut Skeleton3D, rotation: Quat) {
        if rotation != Quat::IDENTITY {
            let pose = skeleton.get_bone_pose_rotation(self.index).convert();
            skeleton.set_bone_pose_rotation(self.index, (rotation * pose).normalize().convert());
        }
    }
}

/// Runs the skeleton's modifiers now. A signal's handler may free it meanwhile.
pub fn update_now(skeleton: &mut Gd<Skeleton3D>) {
    // The first asks for a pass, and the second runs it. Neither works alone.
    skeleton.advance(0.0);
    skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
}

/// Runs the skeleton's pass now, with no time passing, and hands the result to the renderer.
pub fn redo(mut skeleton: Gd<Skeleton3D>) {
    let root = NodeRef::new(skeleton.clone());
    update_now(&mut skeleton);
    flush_transforms(&root);
}

/// Has the skeleton drawn anew, though no bone has changed.
pub fn mark_as_posed(skeleton: &mut Skeleton3D) {
    if skeleton.get_bone_count() > 0 {
        let position = skeleton.get_bone_pose_position(0);
        skeleton.set_bone_pose_position(0, position);
    }
}

pub fn broken_pose() -> Problem {
    Problem::new(
        "A bone or node on the way to the muzzle has a zero scale or a NaN in its transform. \
         Mend the clip or script that sets it.",
    )
}
