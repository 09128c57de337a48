//! Finding the guns that a skeleton carries.

use std::cmp::Reverse;

use boresight_core::rig::{Marker, Prop, Words};
use glam::Affine3A;
use godot::classes::BoneAttachment3D;
use godot::prelude::*;

use super::character::Character;
use super::edit::Edit;
use super::place::holds;
use crate::scene::tree::{children, subtree};
use crate::skeleton::barrel;
use crate::skeleton::weapon::{self, Holdings, prop};

/// Something with a mesh or a muzzle, under a `BoneAttachment3D`.
pub struct HeldGun {
    pub node: Gd<Node3D>,
    pub bone: usize,
    /// The index of the hand that holds it.
    pub hand: Option<usize>,
    pub is_selected: bool,
    pub attachment: Gd<Node3D>,
}

/// The attachments that follow the character's skeleton, each with its bone.
pub fn attachments(character: &Character) -> impl Iterator<Item = (Gd<Node3D>, usize)> {
    subtree::<BoneAttachment3D>(&character.root)
        .filter(|node| node.clone().get_skeleton().as_ref() == Some(&character.skeleton))
        .filter_map(|node| Some((node.clone().upcast(), node.get_bone_idx().try_into().ok()?)))
        .filter(|&(_, bone)| bone < character.bones.len())
}

/// What is selected, and all in `hands` that could be a gun. The likeliest comes first, and `edit`
/// requires them all.
pub fn find_guns(character: &Character, hands: &[usize], edit: &mut Edit) -> Vec<HeldGun> {
    let mut guns = Vec::new();
    for (attachment, bone) in attachments(character) {
        let hand = hands.iter().position(|&hand| character.carries(hand, bone));
        let props = Holdings::under(&attachment).props;
        guns.extend(props.into_iter().map(|node| HeldGun {
            is_selected: holds(&node, &character.selected),
            attachment: attachment.clone(),
            node,
            bone,
            hand,
        }));
    }
    guns.retain(|gun| {
        let could_be_gun = gun.hand.is_some() && prop(&gun.node) != Prop::Other;
        (gun.is_selected || could_be_gun)
            && (gun.marker().is_some() || !barrel::triangles(&gun.node).is_empty())
    });
    guns.sort_by_key(|gun| {
        let is_bare_marker = weapon::marks(&gun.node, Marker::Muzzle);
        let is_shown = gun.node.is_visible_in_tree();
        let likelihood = (gun.is_selected, prop(&gun.node), is_shown, is_bare_marker);
        (Reverse(likelihood), gun.hand)
    });
    (edit.required).extend(guns.iter().flat_map(|gun| [&gun.node, &gun.attachment]));
    guns
}

/// An attachment in `hand` that waits for the game to put a gun under it.
pub fn empty_holder(character: &Character, hand: usize) -> Option<Gd<Node3D>> {
    // An importer leaves an attachment on each last bone, with a node at the bone's end.
    let is_bone_end = |node: Gd<Node>| Words::of(&node.get_name().to_string()).has(&["end", "nub"]);
    let is_empty = |node: &Gd<Node3D>| {
        let props = Holdings::under(node).props;
        props.iter().all(|it| barrel::triangles(it).is_empty()) && !children(node).any(is_bone_end)
    };
    attachments(character)
        .filter(|(node, bone)| character.carries(hand, *bone) && is_empty(node))
        .min_by_key(|&(_, bone)| bone != hand)
        .map(|(node, _)| node)
}

impl HeldGun {
    /// The transform of `node`, which is part of the gun, in its bone's space.
    pub fn in_bone(&self, node: &Gd<Node3D>) -> Affine3A {
        weapon::place_in(node, &self.attachment.clone().upcast())
    }

    pub fn marker(&self) -> Option<Gd<Node3D>> {
        weapon::find_marker(&self.node, Marker::Muzzle)
    }
}
