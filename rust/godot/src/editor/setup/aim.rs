//! "Set up aim correction".

use boresight_core::rig::find_spine;
use glam::{Affine3A, Mat3A};
use godot::classes::AnimationTree;
use godot::prelude::*;

use super::gun::{Gun, find_guns};
use super::muzzle::{self, Muzzle};
use super::{Character, Edit, Refusal, tidy};
use crate::editor::scene::{find_class, linked, subtree};
use crate::scene::convert::Convert;
use crate::scene::tree::is;

const POSE_PROCEDURAL: i64 = 1;

/// Adds and wires what is missing. A selected gun takes the place of the one that was wired.
pub fn set_up(character: &Character, edit: &mut Edit) -> Result<(), Refusal> {
    let existing = character.modifier("AimCorrector");
    let wired = |property| existing.as_ref().and_then(|node| linked(node, property));
    let (has_aim, old_muzzle) = (wired("aim_node").is_some(), wired("muzzle_node"));
    let has_muzzle = old_muzzle.is_some()
        || (existing.as_ref()).is_some_and(|node| !node.get("muzzle_bone").stringify().is_empty());

    let guns = find_guns(character);
    let is_wired = |gun: &Gun| old_muzzle.iter().any(|old| gun.node.is_ancestor_of(old));
    let is_new_gun = (guns.first()).is_some_and(|gun| gun.is_selected && !is_wired(gun));
    let hand = (guns.first().map(|gun| gun.bone)).or(character.arms.first().map(|arm| arm.hand));
    let hand = hand.ok_or(
        "The skeleton has no arms to hold a gun. Put the gun under a BoneAttachment3D, \
         select it, and try again.",
    )?;
    let muzzle = (is_new_gun || !has_muzzle).then(|| find_muzzle(character, &guns, edit));
    let muzzle = muzzle.transpose()?;

    let spine = find_spine(&character.bones, hand, character.axes);
    let ray = (!has_aim).then(|| aim_ray(character, spine[0], edit));
    let corrector = existing.unwrap_or_else(|| add_corrector(character, &spine, edit));
    if let Some(ray) = ray {
        edit.link(&corrector, "aim_node", &ray);
    }
    if let Some(Muzzle { node, axis }) = muzzle {
        edit.link(&corrector, "muzzle_node", &node);
        edit.set(&corrector, "muzzle_axis", axis);
    }
    if edit.is_empty() {
        return Err(format!(
            "\"{}\" is set up already, so nothing was changed. To aim another gun, select that \
             and try again.",
            character.root.get_name()
        ));
    }
    edit.select(&corrector);
    Ok(())
}

/// There must be a gun or an arm.
fn find_muzzle(character: &Character, guns: &[Gun], edit: &mut Edit) -> Result<Muzzle, Refusal> {
    let Some((gun, others)) = guns.split_first() else {
        let arm = &character.arms[0];
        edit.note(format!(
            "No gun was found, so the hand \"{}\" points instead. Put a gun under that bone's \
             BoneAttachment3D, select the gun, and set up again.",
            character.bone_name(arm.hand)
        ));
        return Ok(muzzle::on_hand(character, arm, arm.outward, edit));
    };
    let barrel = muzzle::barrel_of(gun)?;
    let (name, bone) = (gun.node.get_name(), character.bone_name(gun.bone));
    let hidden = if gun.node.is_visible_in_tree() {
        ""
    } else {
        " It is hidden."
    };
    let choice = match others.len() {
        _ if gun.is_selected => " It was selected.".into(),
        0 => String::new(),
        count => format!(
            " It is the likeliest of {}. For another, select that and set up again.",
            count + 1
        ),
    };
    edit.note(format!(
        "Gun: \"{name}\", on the bone \"{bone}\".{hidden}{choice}"
    ));
    Ok(muzzle::on_gun(character, gun, barrel, edit))
}

/// The character's own, or else a new one at its head.
fn aim_ray(character: &Character, trunk: usize, edit: &mut Edit) -> Gd<Node3D> {
    if let Some(ray) = find_class(&character.root.clone().upcast(), "AimRay") {
        edit.note(format!("Aim: the existing \"{}\".", ray.get_name()));
        return ray.cast();
    }
    let head = character.head(trunk);
    let to_root = character.root.get_global_transform().convert().inverse();
    let axes = (character.axes).transformed(&(to_root * character.in_world()).matrix3);
    let [right, up, back] = [-axes.left(), axes.up(), -axes.forward()].map(tidy);
    let eyes = Affine3A {
        matrix3: Mat3A::from_cols(right.into(), up.into(), back.into()),
        translation: tidy(to_root.transform_point3(character.place_of(head))).into(),
    };
    let ray = edit.create(&character.root, "AimRay");
    edit.set(&ray, "transform", eyes.convert());

    let source = match character.camera() {
        Some(camera) => {
            edit.link(&ray, "camera_node", &camera.clone().upcast());
            format!("It looks through the camera \"{}\".", camera.get_name())
        }
        None => "No camera was found: set its camera_node, or turn it with your aim.".into(),
    };
    let head = character.bone_name(head);
    edit.note(format!(
        "Aim: a new AimRay at the bone \"{head}\". {source}"
    ));
    ray
}

fn add_corrector(character: &Character, spine: &[usize], edit: &mut Edit) -> Gd<Node3D> {
    let names: Vec<_> = spine
        .iter()
        .map(|&bone| character.bone_name(bone).to_string())
        .collect();
    edit.note(format!(
        "Spine: {}. For other bones, set bones.",
        names.join(", ")
    ));
    let corrector = edit.create(&character.skeleton, "AimCorrector");
    if let Some(node) = follower_of_aim(character) {
        edit.note(format!(
            "Pose: Authored, since \"{}\" seems to follow the aim. If it does not, set aim_pose \
             to Procedural.",
            node.get_name()
        ));
    } else {
        edit.set(&corrector, "aim_pose", POSE_PROCEDURAL);
        edit.note(
            "Pose: Procedural, which adds the aim's pitch and yaw to a clip that aims straight \
             ahead. If your animation follows the aim itself, set aim_pose to Authored.",
        );
    }
    corrector
}

/// A node that seems to pitch the upper body already.
fn follower_of_aim(character: &Character) -> Option<Gd<Node>> {
    let blends_by_aim = |property: VarDictionary| {
        let name = property.get_or_nil("name").to_string().to_lowercase();
        let words = ["aim", "pitch", "look"];
        name.ends_with("blend_position") && words.iter().any(|word| name.contains(word))
    };
    subtree(&character.root.clone().upcast()).find(|node| {
        is::<AnimationTree>(node) && node.get_property_list().iter_shared().any(blends_by_aim)
    })
}
