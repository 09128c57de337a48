//! Finding the guns that a skeleton carries.

use std::cmp::Reverse;

use boresight_core::rig::Prop;
use glam::{Affine3A, Vec3};
use godot::classes::{BoneAttachment3D, CsgShape3D, Marker3D, Mesh, MeshInstance3D};
use godot::prelude::*;

use super::Character;
use crate::editor::scene::subtree;
use crate::scene::convert::Convert;
use crate::scene::tree::{ancestors, is, is_within};

/// Something with a mesh, under a `BoneAttachment3D`.
pub struct Gun {
    pub node: Gd<Node3D>,
    pub bone: usize,
    /// The index of the arm that holds it.
    pub arm: Option<usize>,
    pub is_selected: bool,
    attachment: Gd<Node>,
}

/// What is selected, and all in the hands that could be a gun. The likeliest comes first.
pub fn find_guns(character: &Character) -> Vec<Gun> {
    let attachments = subtree(&character.root.clone().upcast())
        .filter_map(|node| node.try_cast::<BoneAttachment3D>().ok())
        .filter(|node| node.clone().get_skeleton().as_ref() == Some(&character.skeleton));
    let mut guns = Vec::new();
    for attachment in attachments {
        let Ok(bone) = usize::try_from(attachment.get_bone_idx()) else {
            continue;
        };
        let arm = (character.arms.iter()).position(|arm| character.carries(arm.hand, bone));
        let attachment = attachment.upcast::<Node>();
        guns.extend(props_under(&attachment).into_iter().map(|node| Gun {
            is_selected: is_within(&character.selected, &node.clone().upcast()),
            attachment: attachment.clone(),
            node,
            bone,
            arm,
        }));
    }
    guns.retain(|gun| {
        let could_be_gun = gun.arm.is_some() && prop(&gun.node) != Prop::Other;
        (gun.is_selected || could_be_gun) && !gun.triangles().is_empty()
    });
    guns.sort_by_key(|gun| {
        let likelihood = (
            gun.is_selected,
            prop(&gun.node),
            gun.node.is_visible_in_tree(),
        );
        (Reverse(likelihood), gun.arm)
    });
    guns
}

/// The children of `holder`. One that has no mesh and only holds guns gives way to those.
fn props_under(holder: &Gd<Node>) -> Vec<Gd<Node3D>> {
    let unpack = |child: Gd<Node3D>| {
        if prop(&child) == Prop::Unknown && mesh_of(&child).is_none() {
            let held = props_under(&child.clone().upcast());
            if held.iter().any(|node| prop(node) == Prop::Gun) {
                return held;
            }
        }
        vec![child]
    };
    children(holder).flat_map(unpack).collect()
}

impl Gun {
    /// The transform of `node`, which is part of the gun, in its bone's space.
    pub fn in_bone(&self, node: &Gd<Node3D>) -> Affine3A {
        let above = ancestors(node).take_while(|node| *node != self.attachment);
        (above.filter_map(|node| node.try_cast::<Node3D>().ok()))
            .fold(node.get_transform().convert(), |below, node| {
                node.get_transform().convert() * below
            })
    }

    /// In its bone's space. Hidden parts are left out, and so is a flash or a laser at the muzzle.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        let mut parts = vec![self.node.clone()];
        while let Some(part) = parts.pop() {
            let place = self.in_bone(&part);
            let corners = mesh_of(&part)
                .map(|mesh| mesh.get_faces())
                .unwrap_or_default();
            let in_bone = |corner: Vector3| place.transform_point3(corner.convert());
            let (faces, _) = corners.as_slice().as_chunks();
            triangles.extend(faces.iter().map(|face| face.map(in_bone)));
            parts.extend(children(&part).filter(|child| child.is_visible() && !is_muzzle(child)));
        }
        triangles
    }
}

/// A marker under `node` that is named as a muzzle.
pub fn find_marker(node: &Gd<Node3D>) -> Option<Gd<Node3D>> {
    subtree(&node.clone().upcast())
        .filter_map(|node| node.try_cast::<Node3D>().ok())
        .find(is_muzzle)
}

fn is_muzzle(node: &Gd<Node3D>) -> bool {
    let is_marker = node.get_class() == "Node3D" || is::<Marker3D>(&node.clone().upcast());
    is_marker && node.get_name().to_lower().contains("muzzle")
}

fn prop(node: &Gd<Node3D>) -> Prop {
    Prop::named(&node.get_name().to_string())
}

fn children(node: &Node) -> impl Iterator<Item = Gd<Node3D>> + use<> {
    let children: Vec<_> = node.get_children().iter_shared().collect();
    children
        .into_iter()
        .filter_map(|child| child.try_cast().ok())
}

fn mesh_of(node: &Gd<Node3D>) -> Option<Gd<Mesh>> {
    match_class! { node.clone(),
        instance @ MeshInstance3D => instance.get_mesh(),
        shape @ CsgShape3D => shape.get_meshes().get(1)?.try_to().ok(),
        _ => None,
    }
}
