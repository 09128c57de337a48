//! The character that a node is part of.

use boresight_core::geometry::{Axes, is_invertible};
use boresight_core::rig::{Anatomy, Arm, RestBone, find_arms};
use glam::{Affine3A, Vec3};
use godot::classes::{Camera3D, Skeleton3D, SubViewport};
use godot::prelude::*;

use super::Refusal;
use crate::scene::convert::Convert;
use crate::scene::tree::{ancestors, body_of, children, is, is_within, subtree};
use crate::skeleton::axes::find_axes;
use crate::skeleton::bones::{anatomy, carries, rest_bones};

pub struct Character {
    pub selected: Gd<Node>,
    /// What moves as a whole: the body, if there is one.
    pub root: Gd<Node3D>,
    pub skeleton: Gd<Skeleton3D>,
    pub axes: Axes,
    pub bones: Vec<RestBone>,
    /// The right one first.
    pub arms: Vec<Arm>,
}

impl Character {
    pub fn around(selected: &Gd<Node>) -> Result<Self, Refusal> {
        let skeleton = skeleton_for(selected)?;
        let axes = find_axes(&skeleton, Vector3::ZERO, Vector3::ZERO).ok();
        let axes = axes.filter(|_| is_invertible(&skeleton.get_global_transform().convert()));
        let axes = axes.ok_or("The skeleton, or a node above it, has a zero scale.")?;
        let bones = rest_bones(&skeleton);
        Ok(Self {
            root: root_of(&skeleton, selected),
            arms: find_arms(&bones, axes),
            selected: selected.clone(),
            skeleton,
            axes,
            bones,
        })
    }

    pub fn anatomy(&self) -> Anatomy<'_> {
        anatomy(&self.skeleton, &self.bones, self.axes)
    }

    pub fn bone_name(&self, bone: usize) -> GString {
        self.skeleton.get_bone_name(bone as i32)
    }

    pub fn carries(&self, ancestor: usize, bone: usize) -> bool {
        carries(&self.skeleton, ancestor as i32, bone as i32)
    }

    /// The highest bone that `trunk` carries, apart from the arms.
    pub fn head(&self, trunk: usize) -> usize {
        let is_hand = |bone| {
            self.arms
                .iter()
                .any(|arm| self.carries(arm.swivel.unwrap_or(arm.joint), bone))
        };
        let height = |&bone: &usize| self.bones[bone].position.dot(self.axes.up());
        (0..self.bones.len())
            .filter(|&bone| self.carries(trunk, bone) && !is_hand(bone))
            .max_by(|a, b| height(a).total_cmp(&height(b)))
            .unwrap_or(trunk)
    }

    /// The skeleton's transform.
    pub fn in_world(&self) -> Affine3A {
        self.skeleton.get_global_transform().convert()
    }

    /// Where `bone` is in the world, at rest.
    pub fn place_of(&self, bone: usize) -> Vec3 {
        self.in_world().transform_point3(self.bones[bone].position)
    }

    pub fn camera(&self) -> Option<Gd<Camera3D>> {
        camera_under(&self.root)
    }

    /// The skeleton's first child of `class`.
    pub fn modifier(&self, class: &str) -> Option<Gd<Node3D>> {
        children::<Node3D>(&self.skeleton).find(|child| child.is_class(class))
    }
}

/// The current camera under `root`, or else the first. One in a viewport of its own is
/// for a map or a scope.
pub fn camera_under(root: &Node) -> Option<Gd<Camera3D>> {
    let is_own_view = |camera: &Gd<Camera3D>| {
        let mut between = ancestors(camera).take_while(|node| root.is_ancestor_of(node));
        !between.any(|node| is::<SubViewport>(&node))
    };
    subtree::<Camera3D>(root)
        .filter(is_own_view)
        .min_by_key(|camera| !camera.is_current())
}

/// The skeleton that `node` hangs from, or else the one under it or under its body.
fn skeleton_for(node: &Gd<Node>) -> Result<Gd<Skeleton3D>, Refusal> {
    // A gun may have a skeleton of its own.
    let is_outermost = |node: &Gd<Node>| !ancestors(node).any(|above| is::<Skeleton3D>(&above));
    let skeletons = |nodes: &mut dyn Iterator<Item = Gd<Node>>| -> Vec<Gd<Skeleton3D>> {
        let nodes = nodes.filter(|node| is::<Skeleton3D>(node) && is_outermost(node));
        nodes.map(Gd::cast).collect()
    };
    let mut found = skeletons(&mut ancestors(node).chain(subtree(node)));
    if found.is_empty()
        && let Some(body) = body_of(node)
    {
        found = skeletons(&mut subtree(&body));
    }
    let name = node.get_name();
    match &found[..] {
        [] => Err(format!(
            "\"{name}\" has no Skeleton3D. Select a character with a rigged model."
        )),
        [skeleton] if skeleton.get_bone_count() == 0 => Err(format!(
            "The skeleton of \"{name}\" has no bones. Select a character with a rigged model."
        )),
        [skeleton] => Ok(skeleton.clone()),
        several => Err(format!(
            "\"{name}\" has {} skeletons. Select the one character, or skeleton, to set up.",
            several.len()
        )),
    }
}

/// The body. With none, the model, or the selected node if the model is under that.
fn root_of(skeleton: &Gd<Skeleton3D>, selected: &Gd<Node>) -> Gd<Node3D> {
    let model = skeleton.get_owner().unwrap_or(skeleton.clone().upcast());
    let holder = is_within(&model, selected).then(|| selected.clone());

    let mut roots = body_of(skeleton).into_iter().chain(holder).chain([model]);
    (roots.find_map(|node| node.try_cast().ok())).unwrap_or(skeleton.clone().upcast())
}
