//! "Set up aim correction".

use std::f32::consts::PI;

use boresight_core::geometry::is_invertible;
use boresight_core::rig::find_spine;
use glam::{Affine3A, Mat3A};
use godot::prelude::*;

use super::edit::new_node;
use super::gun::{Gun, empty_holder, find_guns};
use super::muzzle::{self, Muzzle};
use super::trial::{self, Pose};
use super::{Character, Edit, Refusal, tidy};
use crate::scene::convert::Convert;
use crate::scene::tree::{children, find_class, linked};
use crate::skeleton::muzzle::bone_carrying;
use crate::skeleton::neighbors::{ik_chains, is_ik, is_ragdoll};
use crate::skeleton::step::may_update;
use crate::skeleton::weapon::Holdings;

const POSE_AUTO: i64 = 2;
/// As an animator shares a steep aim out.
const ARM_SHARE: f64 = 0.4;
const HEAD_FOLLOW: f64 = 0.6;
/// The spine is not asked to make up more than this for a clip that holds its gun askew.
const MOST_ERROR: f32 = 50_f32.to_radians();
/// Room under `max_angle` for a target that is near.
const HEADROOM: f32 = 15_f32.to_radians();
/// A trial that is worse than this, in radians and metres, is no good result.
const MOST_MISS: f32 = 0.5_f32.to_radians();
const MOST_SHUFFLE: f32 = 0.01;

/// Adds and wires what the character that `node` is part of lacks, and returns its corrector.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    let character = &Character::around(node)?;
    check_moment(character)?;
    let hands = character.anatomy().hands();
    let guns = find_guns(character, &hands);
    let hand = (guns.first().map(|gun| gun.bone))
        .or(hands.first().copied())
        .ok_or(
            "The skeleton has no arms to hold a gun. Put the gun under a BoneAttachment3D, \
         select it, and try again.",
        )?;
    if !hands.is_empty() && !character.anatomy().is_body(hand) {
        return Err(
            "This is not a body: the skeleton has arms, but no trunk with a head or legs. \
                    A first-person view model follows its camera, and needs no correction."
                .into(),
        );
    }
    check_sizes(character, hand, guns.first())?;

    let existing = character.modifier("AimCorrector");
    let corrector = existing
        .clone()
        .unwrap_or_else(|| add_corrector(character, edit));
    if linked(&corrector, "aim_node").is_none() {
        let ray = aim_ray(character, hand, edit);
        edit.link(&corrector, "aim_node", &ray);
    }
    let is_armed = ["muzzle_node", "weapon_node"]
        .iter()
        .any(|it| linked(&corrector, it).is_some())
        || !corrector.get("muzzle_bone").stringify().is_empty();
    if is_armed && !guns.first().is_some_and(|gun| gun.is_selected) {
        return Ok(corrector);
    }
    let muzzle = match guns.first() {
        Some(gun) => Some(wire_gun(character, &corrector, gun, guns.len(), edit)?),
        None => wire_empty_hand(character, &corrector, hand, edit),
    };
    if existing.is_none() {
        take_over_hand_ik(character, &corrector, hand, edit);
        fit_and_try(character, &corrector, hand, muzzle, edit)?;
    }
    Ok(corrector)
}

fn check_moment(character: &Character) -> Result<(), Refusal> {
    if !character.root.is_node_ready() {
        return Err(format!(
            "\"{}\" is not ready, and can't be given nodes yet. Call it from that node's own \
             _ready(), or deferred.",
            character.root.get_name()
        ));
    }
    if !may_update(&character.skeleton) {
        return Err(
            "It was called while a skeleton was being updated, as from one of its own \
                    signals. Call it deferred."
                .into(),
        );
    }
    Ok(())
}

fn check_sizes(character: &Character, hand: usize, gun: Option<&Gun>) -> Result<(), Refusal> {
    let places = [
        character.root.get_global_transform(),
        character.skeleton.get_bone_global_rest(hand as i32),
        character.skeleton.get_bone_global_pose(hand as i32),
    ];
    let marker = gun.and_then(|gun| Some(gun.in_bone(&gun.marker()?)));
    let mut places = places.map(Convert::convert).into_iter().chain(marker);
    match places.all(|place| is_invertible(&place)) {
        true => Ok(()),
        false => Err(
            "The character, its hand or its muzzle has a zero scale, or a NaN in its transform."
                .into(),
        ),
    }
}

/// Below every IK, which reaches for the gun as it is animated, and above a ragdoll and spring bones,
/// which follow the body as it is drawn.
fn add_corrector(character: &Character, edit: &mut Edit) -> Gd<Node3D> {
    let siblings: Vec<_> = children::<Node>(&character.skeleton).collect();
    let last_ik = siblings.iter().rposition(|node| is_ik(node));
    let follows = |node: &&Gd<Node>| is_ragdoll(node) || node.is_class("SpringBoneSimulator3D");
    let follower = siblings[last_ik.unwrap_or(0)..].iter().find(follows);
    for (side, node) in [
        ("below", last_ik.map(|it| &siblings[it])),
        ("above", follower),
    ] {
        node.inspect(|node| edit.note(format!("Order: {side} \"{}\".", node.get_name())));
    }
    let corrector = new_node("AimCorrector");
    edit.insert(
        &character.skeleton.clone().upcast(),
        &corrector,
        follower.map_or(-1, |it| it.get_index()),
    );
    corrector
}

/// The character's own, or else a new one at its head.
fn aim_ray(character: &Character, hand: usize, edit: &mut Edit) -> Gd<Node3D> {
    if let Some(ray) = find_class(&character.root, "AimRay") {
        edit.note(format!("Aim: the existing \"{}\".", ray.get_name()));
        return ray;
    }
    let head = character.anatomy().neck(hand).pop();
    let head = head
        .unwrap_or_else(|| character.head(find_spine(&character.bones, hand, character.axes)[0]));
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
        None => "No camera was found: set its source to Current Camera, or turn it with your aim."
            .into(),
    };
    let head = character.bone_name(head);
    edit.note(format!(
        "Aim: a new AimRay at the bone \"{head}\". {source}"
    ));
    ray
}

fn wire_gun(
    character: &Character,
    corrector: &Gd<Node3D>,
    gun: &Gun,
    count: usize,
    edit: &mut Edit,
) -> Result<Muzzle, Refusal> {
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
    let muzzle = muzzle::on_gun(character, gun, edit)?;

    let is_outranked = Holdings::under(&gun.attachment)
        .drawn_gun()
        .is_some_and(|it| it != gun.node);
    let is_named =
        is_outranked && gun.node.is_visible_in_tree() || linked(corrector, "muzzle_node").is_some();
    if is_named || linked(corrector, "weapon_node").is_none() {
        edit.set(corrector, "muzzle_axis", muzzle.axis);
    }
    edit.link(corrector, "weapon_node", &gun.attachment);
    if is_named {
        edit.link(corrector, "muzzle_node", &muzzle.node);
    } else {
        edit.note(format!(
            "Whichever gun is visible under \"{}\" is aimed.",
            gun.attachment.get_name()
        ));
    }
    Ok(muzzle)
}

/// Returns the muzzle, unless the hand is ready for guns that come later.
fn wire_empty_hand(
    character: &Character,
    corrector: &Gd<Node3D>,
    hand: usize,
    edit: &mut Edit,
) -> Option<Muzzle> {
    if let Some(attachment) = empty_holder(character, hand) {
        edit.link(corrector, "weapon_node", &attachment);
        edit.note(format!(
            "No gun was found. Whichever the game puts under \"{}\" is aimed.",
            attachment.get_name()
        ));
        return None;
    }
    edit.note(format!(
        "No gun was found, so the hand \"{}\" points instead. Put a gun under that bone's \
         BoneAttachment3D, select the gun, and set up again.",
        character.bone_name(hand)
    ));
    let muzzle = muzzle::on_hand(character, hand, None, edit);
    edit.link(corrector, "muzzle_node", &muzzle.node);
    edit.link(corrector, "weapon_node", &muzzle.node.get_parent_node_3d()?);
    Some(muzzle)
}

/// The engine's IK finds a marker on the gun a frame late, and the corrector's grip does not.
fn take_over_hand_ik(character: &Character, corrector: &Gd<Node3D>, hand: usize, edit: &mut Edit) {
    let (anatomy, chains) = (character.anatomy(), ik_chains(&character.skeleton));
    let arm = anatomy.arm(hand);
    let Some((&wrist, &other_wrist)) = arm.last().zip(anatomy.other_arm(&arm).last()) else {
        return;
    };
    let is_on_gun = |node: &&Gd<Node3D>| {
        bone_carrying(node, &character.skeleton)
            .is_some_and(|it| character.carries(wrist, it as usize))
    };
    for ik in chains
        .iter()
        .filter(|ik| character.carries(other_wrist, ik.tip as usize))
    {
        let Some(target) = ik.target.as_ref().filter(is_on_gun) else {
            edit.note(format!(
                "\"{}\" is left on. The corrector holds a gun's grip marker by itself, so where \
                 you fade that IK for a reload, set grip_weight and barrel_weight too.",
                ik.node.get_name()
            ));
            continue;
        };
        edit.link(corrector, "grip_node", target);
        edit.note(format!(
            "Grip: \"{}\", in place of \"{}\".",
            target.get_name(),
            ik.node.get_name()
        ));
        if chains.iter().filter(|other| other.node == ik.node).count() == 1 {
            edit.set(&ik.node, "active", false);
        }
    }
}

/// Fits the pose's settings to the body and its clip, and measures the result.
fn fit_and_try(
    character: &Character,
    corrector: &Gd<Node3D>,
    hand: usize,
    muzzle: Option<Muzzle>,
    edit: &mut Edit,
) -> Result<(), Refusal> {
    let pose = Pose::find(character, muzzle.as_ref());
    fit(character, corrector, hand, &pose, edit);

    let (mut scaffold, gun) = (
        Edit::default(),
        if muzzle.is_some() {
            ""
        } else {
            ", with a stand-in gun"
        },
    );
    let muzzle = muzzle.or_else(|| {
        let (attachment, _shown) = (linked(corrector, "weapon_node")?, pose.show(character));
        let bone = bone_carrying(&attachment, &character.skeleton)?;
        Some(muzzle::stand_in(
            character,
            &attachment,
            bone as usize,
            &mut scaffold,
        ))
    });
    let figures = trial::sweep(
        character,
        corrector,
        hand,
        &muzzle.ok_or("The hand has gone.")?,
        &pose,
    );
    scaffold.revert();
    let figures = figures?;
    let grip = figures
        .grip
        .map_or("the other hand is not on the gun".into(), |slip| {
            format!("the other hand slips {:.1} cm", slip * 100.0)
        });
    let report = format!(
        "Tried in {}{gun}, 60° up and down and 45° to each side: the barrel misses by {:.2}°, {grip}, and the feet move {:.1} cm.",
        pose.name(),
        figures.miss.to_degrees(),
        figures.feet * 100.0
    );
    if figures.miss > MOST_MISS || figures.feet > MOST_SHUFFLE {
        return Err(format!(
            "{report}\nThat is no good result, so nothing was changed. Check that the model faces +Z, \
             and that the gun points ahead in a clip with \"aim\" in its name."
        ));
    }
    edit.note(report);
    Ok(())
}

fn fit(character: &Character, corrector: &Gd<Node3D>, hand: usize, pose: &Pose, edit: &mut Edit) {
    let anatomy = character.anatomy();
    let arm = anatomy.arm(hand);
    edit.set(corrector, "aim_pose", POSE_AUTO);
    if !anatomy.neck(hand).is_empty() {
        edit.set(corrector, "head_follow", HEAD_FOLLOW);
    }
    if let Some(&shoulder) = arm.first().filter(|_| pose.error > MOST_ERROR) {
        let name = character.bone_name(shoulder);
        edit.set(corrector, "bones", PackedStringArray::from([name.clone()]));
        edit.set(corrector, "max_angle", PI);
        return edit.note(format!(
            "No clip points the gun ahead, so the arm \"{name}\" is raised by itself. Set enabled \
             only while the character aims. Once you have an aiming clip, delete the AimCorrector and set up again."
        ));
    }
    if arm.len() == 3 {
        edit.set(corrector, "arm_share", ARM_SHARE);
    }
    let needed = (pose.error + HEADROOM).to_degrees().ceil().to_radians();
    if corrector
        .get("max_angle")
        .try_to::<f32>()
        .is_ok_and(|cap| cap < needed)
    {
        edit.set(corrector, "max_angle", needed);
    }
    let spine = find_spine(&character.bones, hand, character.axes);
    let names: Vec<_> = spine
        .iter()
        .map(|&bone| character.bone_name(bone).to_string())
        .collect();
    edit.note(format!(
        "Spine: {}. For other bones, set bones.",
        names.join(", ")
    ));
}
