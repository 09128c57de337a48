//! Telling a rig whose hands follow its gun. Turning its bones would pull them off the gun.

use boresight_core::rig::Prop;
use godot::classes::{MeshInstance3D, RemoteTransform3D};
use godot::prelude::*;

use crate::scene::tree::{carriers, subtree};
use crate::setup::Refusal;
use crate::setup::character::Character;
use crate::setup::gun::empty_holder;
use crate::setup::place::holds;
use crate::setup::skeletons::is_in_viewport;
use crate::skeleton::muzzle::bone_carrying;
use crate::skeleton::neighbors::ik_chains;
use crate::skeleton::weapon::{has_mesh, mesh_of, prop};

/// The gun of a character that has none in its `hands`, if it has one elsewhere.
pub fn find(character: &Character, hands: &[usize]) -> Option<Gd<Node3D>> {
    let awaits_gun = hands
        .iter()
        .any(|&it| empty_holder(character, it).is_some());
    reached_by_ik(character, hands).or_else(|| on_no_bone(character).filter(|_| !awaits_gun))
}

pub fn refusal(gun: &Gd<Node3D>) -> Refusal {
    format!(
        "The gun \"{}\" hangs from no hand, so the hands follow the gun, and turning the bones would \
         pull them off it. The character is left alone: aim it by turning the node that carries the \
         gun. To have it corrected, put the gun under a BoneAttachment3D on a hand.",
        gun.get_name()
    )
}

fn reached_by_ik(character: &Character, hands: &[usize]) -> Option<Gd<Node3D>> {
    let is_gun = |node: &Gd<Node3D>| {
        !holds(node, &character.skeleton) && (prop(node) == Prop::Gun || mesh_of(node).is_some())
    };
    let chains = ik_chains(&character.skeleton).into_iter();
    chains
        .filter(|ik| {
            hands
                .iter()
                .any(|&hand| character.carries(hand, ik.tip as usize))
        })
        .find_map(|ik| carriers(ik.target?).find(is_gun))
}

fn on_no_bone(character: &Character) -> Option<Gd<Node3D>> {
    let Character { root, skeleton, .. } = character;
    let carried_remotely: Vec<_> = subtree::<RemoteTransform3D>(root)
        .filter(|it| bone_carrying(&it.clone().upcast(), skeleton).is_some())
        .filter_map(|it| it.get_node_or_null(&it.get_remote_node()))
        .collect();
    let is_skinned = |node: &Gd<Node3D>| {
        skeleton.is_ancestor_of(node)
            && subtree::<MeshInstance3D>(node).any(|it| it.get_skin().is_some())
    };
    subtree::<Node3D>(root)
        .filter(|it| prop(it) == Prop::Gun && it.is_visible_in_tree() && has_mesh(it))
        .filter(|it| !holds(it, skeleton) && !is_in_viewport(it, root) && !is_skinned(it))
        .filter(|it| {
            !carried_remotely
                .iter()
                .any(|remote| holds(remote, it) || holds(it, remote))
        })
        .find(|it| bone_carrying(it, skeleton).is_none())
}
