//! Which enemy a hurtbox is part of.

use godot::classes::{CollisionObject3D, PhysicalBone3D, PhysicsBody3D, Skeleton3D, StaticBody3D};
use godot::prelude::*;

use super::rules::TargetRules;
use crate::scene::tree::{ancestors, is, is_within};

/// The nearest body at or above `hurtbox`. Failing that, the nearest node in the target group, or
/// else the root of its scene. What also holds the `character` that searches is a level or a deck,
/// and so is a static body that merely carries the hurtbox's scene, or a member of the group.
pub fn actor_of(
    hurtbox: &Gd<CollisionObject3D>,
    character: &Gd<Node>,
    rules: &TargetRules,
) -> Gd<Node3D> {
    let hurtbox = hurtbox.clone().upcast::<Node>();
    let lineage = || {
        let lineage = [hurtbox.clone()].into_iter().chain(ancestors(&hurtbox));
        lineage.take_while(|node| !is_within(character, node))
    };
    let scene_root = || {
        let skeleton = lineage().find(is::<Skeleton3D>);
        let is_own_scene = skeleton.is_none() && !hurtbox.get_scene_file_path().is_empty();
        let owner = if is_own_scene {
            Some(hurtbox.clone())
        } else {
            hurtbox.get_owner()
        };
        let level = hurtbox
            .get_tree_or_null()
            .and_then(|tree| tree.get_current_scene());
        let root = owner.filter(|it| Some(it) != level.as_ref() && !is_within(character, it));
        root.or_else(|| {
            lineage()
                .take_while(|it| Some(it) != level.as_ref())
                .skip_while(|it| Some(it) != skeleton.as_ref())
                .take(2)
                .last()
        })
    };
    let member =
        || (rules.group.as_ref()).and_then(|group| lineage().find(|node| node.is_in_group(group)));
    let is_floor = |body: &Gd<Node>| {
        let carries = |node: Option<Gd<Node>>| node.is_some_and(|it| body.is_ancestor_of(&it));
        let is_member = || {
            rules
                .group
                .as_ref()
                .is_some_and(|group| body.is_in_group(group))
        };
        is::<StaticBody3D>(body)
            && (carries(hurtbox.get_owner()) || !is_member() && carries(member()))
    };
    let actor = lineage()
        .find(|node| is::<PhysicsBody3D>(node) && !is::<PhysicalBone3D>(node) && !is_floor(node))
        .or_else(member)
        .or_else(scene_root);
    actor
        .and_then(|it| it.try_cast().ok())
        .unwrap_or_else(|| hurtbox.cast())
}

/// What moves with `actor` as a whole. The root of a scene may stay put while a part of it travels,
/// and a hurtbox on a bone swings about.
pub fn anchor_of(actor: &Gd<Node3D>, hurtbox: &Gd<CollisionObject3D>) -> Gd<Node3D> {
    if is::<CollisionObject3D>(&actor.clone().upcast()) {
        return actor.clone();
    }
    let mut between = ancestors(hurtbox).take_while(|node| actor.is_ancestor_of(node));
    let skeleton = between.find_map(|node| node.try_cast::<Skeleton3D>().ok());
    (skeleton
        .map(Gd::upcast)
        .or_else(|| hurtbox.get_parent_node_3d()))
    .unwrap_or_else(|| actor.clone())
}
