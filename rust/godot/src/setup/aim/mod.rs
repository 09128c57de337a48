//! "Set up aim correction".

mod pose;
mod trial;

use boresight_core::geometry::is_invertible;
use glam::{Affine3A, Mat3A};
use godot::classes::SpringBoneSimulator3D;
use godot::prelude::*;

use super::Refusal;
use super::character::Character;
use super::edit::{BUSY, Edit};
use super::gun::{HeldGun, empty_holder, find_guns};
use super::muzzle::{self, MuzzleMarker};
use super::place::{in_world, tidy};
use super::property::{Property, property};
use crate::nodes::aim_corrector::AimCorrector;
use crate::nodes::aim_ray::AimRay;
use crate::scene::convert::Convert;
use crate::scene::tree::{children, is, subtree};
use crate::skeleton::muzzle::bone_carrying;
use crate::skeleton::neighbors::{ik_chains, is_ik, is_ragdoll};
use crate::skeleton::step::may_update;
use crate::skeleton::weapon::Holdings;
use pose::TrialPose;

/// Adds and wires what the character that `node` is part of lacks, and returns its corrector.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<AimCorrector>, Refusal> {
    let character = &Character::to_edit(node, edit)?;
    check_moment(character, edit)?;
    let hands = character.anatomy().hands();
    let guns = find_guns(character, &hands, edit);
    let gun = guns.first();
    let hand = gun.map(|gun| gun.bone).or(hands.first().copied()).ok_or(
        "The skeleton has no arms to hold a gun. Put the gun under a BoneAttachment3D, select it, \
         and try again.",
    )?;
    check_body(character, hand, gun)?;

    let existing = children::<AimCorrector>(&character.skeleton).next();
    let is_new = existing.is_none();
    let corrector = existing.map_or_else(|| add_corrector(character, edit), Ok)?;
    edit.required.add(&corrector);
    if property!(corrector.aim_node).node().is_none() {
        let ray = find_or_add_ray(character, hand, edit)?;
        edit.link(property!(corrector.aim_node), &ray);
    }
    let is_armed = property!(corrector.muzzle_node).node().is_some()
        || property!(corrector.weapon_node).node().is_some()
        || !corrector.bind().muzzle_bone.get().is_empty();
    if is_armed && !gun.is_some_and(|gun| gun.is_selected) {
        return Ok(corrector);
    }
    let muzzle = match gun {
        Some(gun) => Some(wire_gun(character, &corrector, gun, guns.len(), edit)?),
        None => wire_empty_hand(character, &corrector, hand, edit)?,
    };
    if is_new {
        take_over_hand_ik(character, &corrector, hand, edit);
        let pose = TrialPose::find(character, muzzle.as_ref());
        trial::run(character, &corrector, hand, muzzle, &pose, edit)?;
    }
    Ok(corrector)
}

fn check_moment(character: &Character, edit: &Edit) -> Result<(), Refusal> {
    if edit.can_wait && !character.root.is_node_ready() {
        return Err(BUSY.into());
    }
    if !may_update(&character.skeleton) {
        let why = "It was called while a skeleton was being updated, as from one of its own \
                   signals. Call it deferred.";
        return Err(why.into());
    }
    edit.required.check()
}

fn check_body(character: &Character, hand: usize, gun: Option<&HeldGun>) -> Result<(), Refusal> {
    let anatomy = character.anatomy();
    let places = [
        character.root.get_global_transform(),
        character.skeleton.get_bone_global_rest(hand as i32),
        character.skeleton.get_bone_global_pose(hand as i32),
    ];
    let marker = gun.and_then(|gun| Some(gun.in_bone(&gun.marker()?)));
    let mut places = places.map(Convert::convert).into_iter().chain(marker);
    let why = if !anatomy.hands().is_empty() && !anatomy.is_body(hand) {
        "This is not a body: the skeleton has arms, but no trunk with a head or legs. A \
         first-person view model follows its camera, and needs no correction."
    } else if !places.all(|place| is_invertible(&place)) {
        "The character, its hand or its muzzle has a zero scale, or a NaN in its transform."
    } else {
        return Ok(());
    };
    Err(why.into())
}

/// Adds it below every IK, which reaches for the gun as it is animated, and above a ragdoll and spring
/// bones, which follow the body as it is drawn.
fn add_corrector(character: &Character, edit: &mut Edit) -> Result<Gd<AimCorrector>, Refusal> {
    let siblings: Vec<_> = children::<Node>(&character.skeleton).collect();
    let last_ik = siblings.iter().rposition(|node| is_ik(node));
    let follows = |node: &&Gd<Node>| is_ragdoll(node) || is::<SpringBoneSimulator3D>(node);
    let follower = siblings[last_ik.unwrap_or(0)..].iter().find(follows);
    let ik = last_ik.map(|index| &siblings[index]);
    for (side, node) in [("below", ik), ("above", follower)] {
        node.inspect(|node| edit.note(format!("Order: {side} \"{}\".", node.get_name())));
    }
    let (skeleton, corrector) = (character.skeleton.clone(), AimCorrector::new_alloc());
    let index = follower.map_or(-1, |it| it.get_index());
    edit.insert(skeleton.upcast(), corrector.clone().upcast(), index)?;
    Ok(corrector)
}

/// The character's own `AimRay`, or else a new one at its head.
fn find_or_add_ray(
    character: &Character,
    hand: usize,
    edit: &mut Edit,
) -> Result<Gd<AimRay>, Refusal> {
    if let Some(ray) = subtree::<AimRay>(&character.root).next() {
        edit.note(format!("Aim: the existing \"{}\".", ray.get_name()));
        return Ok(ray);
    }
    let head = character.anatomy().neck(hand).pop();
    let head = head.unwrap_or_else(|| character.head(character.spine(hand)[0]));
    let to_root = in_world(&character.root).inverse();
    let axes = (character.axes).transformed(&(to_root * character.in_world()).matrix3);
    let [right, up, back] = [-axes.left(), axes.up(), -axes.forward()].map(tidy);
    let eyes = Affine3A {
        matrix3: Mat3A::from_cols(right.into(), up.into(), back.into()),
        translation: tidy(to_root.transform_point3(character.place_of(head))).into(),
    };
    // A ray that is turned once it is in the tree takes that for the game's aim.
    let mut ray = AimRay::new_alloc();
    ray.set_transform(eyes.convert());
    let ray = edit.add(&character.root, ray)?;

    let source = match character.camera() {
        Some(camera) => {
            edit.link(property!(ray.camera_node), &camera);
            format!("It looks through the camera \"{}\".", camera.get_name())
        }
        None => "No camera was found: set its source to Current Camera, or turn it with your aim."
            .into(),
    };
    let head = character.bone_name(head);
    edit.note(format!(
        "Aim: a new AimRay at the bone \"{head}\". {source}"
    ));
    Ok(ray)
}

fn wire_gun(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    gun: &HeldGun,
    count: usize,
    edit: &mut Edit,
) -> Result<MuzzleMarker, Refusal> {
    let choice = match count {
        _ if gun.is_selected => " It was selected.".into(),
        1 => String::new(),
        _ => format!(" It is the likeliest of {count}. For another, select that and set up again."),
    };
    let (name, bone) = (gun.node.get_name(), character.bone_name(gun.bone));
    edit.note(format!("Gun: \"{name}\", on the bone \"{bone}\".{choice}"));
    if !gun.node.is_visible() {
        edit.note(format!(
            "\"{name}\" is hidden, and is aimed once it is shown."
        ));
    }
    let muzzle = muzzle::on_held_gun(character, gun, edit)?;

    let drawn_gun = Holdings::under(&gun.attachment).drawn_gun();
    let is_outranked = drawn_gun.is_some_and(|it| it != gun.node) && gun.node.is_visible_in_tree();
    let is_named = is_outranked || property!(corrector.muzzle_node).node().is_some();
    if is_named || property!(corrector.weapon_node).node().is_none() {
        edit.set(property!(corrector.muzzle_axis), muzzle.axis);
    }
    edit.link(property!(corrector.weapon_node), &gun.attachment);
    if is_named {
        edit.link(property!(corrector.muzzle_node), &muzzle.node);
    } else {
        let hand = gun.attachment.get_name();
        edit.note(format!(
            "Whichever gun is visible under \"{hand}\" is aimed."
        ));
    }
    Ok(muzzle)
}

/// Returns the muzzle, unless the hand is ready for guns that come later.
fn wire_empty_hand(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    edit: &mut Edit,
) -> Result<Option<MuzzleMarker>, Refusal> {
    if let Some(attachment) = empty_holder(character, hand) {
        edit.link(property!(corrector.weapon_node), &attachment);
        edit.note(format!(
            "No gun was found. Whichever the game puts under \"{}\" is aimed.",
            attachment.get_name()
        ));
        return Ok(None);
    }
    edit.note(format!(
        "No gun was found, so the hand \"{}\" points instead. Put a gun under that bone's \
         BoneAttachment3D, select the gun, and set up again.",
        character.bone_name(hand)
    ));
    let muzzle = muzzle::on_hand(character, hand, None, edit)?;
    edit.link(property!(corrector.muzzle_node), &muzzle.node);
    if let Some(holder) = muzzle.node.get_parent_node_3d() {
        edit.link(property!(corrector.weapon_node), &holder);
    }
    Ok(Some(muzzle))
}

/// The engine's IK finds a marker on the gun a frame late, and the corrector's grip does not.
fn take_over_hand_ik(
    character: &Character,
    corrector: &Gd<AimCorrector>,
    hand: usize,
    edit: &mut Edit,
) {
    let (anatomy, chains) = (character.anatomy(), ik_chains(&character.skeleton));
    let arm = anatomy.arm(hand);
    let Some((&wrist, &other_wrist)) = arm.last().zip(anatomy.other_arm(&arm).last()) else {
        return;
    };
    let is_on_gun = |node: &&Gd<Node3D>| {
        bone_carrying(node, &character.skeleton)
            .is_some_and(|it| character.carries(wrist, it as usize))
    };
    for ik in (chains.iter()).filter(|ik| character.carries(other_wrist, ik.tip as usize)) {
        let name = ik.node.get_name();
        let Some(target) = ik.target.as_ref().filter(is_on_gun) else {
            edit.note(format!(
                "\"{name}\" is left on. The corrector holds a gun's grip marker by itself, so where \
                 you fade that IK for a reload, set grip_weight and barrel_weight too."
            ));
            continue;
        };
        edit.link(property!(corrector.grip_node), target);
        let grip = target.get_name();
        edit.note(format!("Grip: \"{grip}\", in place of \"{name}\"."));
        if chains.iter().filter(|other| other.node == ik.node).count() == 1 {
            edit.set(Property::new(ik.node.instance_id(), "active", true), false);
        }
    }
}
