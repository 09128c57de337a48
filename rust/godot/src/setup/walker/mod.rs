//! "Set up walker".

mod gait;

use boresight_core::rig::Arm;
use godot::classes::{Camera3D, SpringArm3D};
use godot::prelude::*;

use super::character::Character;
use super::edit::Edit;
use super::gun::{HeldGun, find_guns};
use super::place::tidy;
use super::property::property;
use super::{Refusal, muzzle};
use crate::nodes::walker::{WalkerArm, WalkerTorsoStabilizer};
use crate::scene::convert::Convert;
use crate::scene::tree::{ancestors, children, is};

/// The waist's gap, for each metre that the walk swings the torso.
const GAP_PER_SWING: f32 = 1.25;
/// A clip that swings the torso by less than this, in metres, is no walk.
const MIN_SWING: f32 = 0.01;

/// Returns the stabilizer of the walker that `node` is part of.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    let character = &Character::to_edit(node, edit)?;
    if let Some(existing) = children::<WalkerTorsoStabilizer>(&character.skeleton).next() {
        return Ok(existing.upcast());
    }
    let hands: Vec<_> = character.arms.iter().map(|arm| arm.hand).collect();
    let top = hands.first().copied().unwrap_or_else(|| character.head(0));
    let torso = character.spine(top)[0];
    let pelvis = character.bones[torso].parent.ok_or(
        "No pelvis was found. A walker needs a bone that carries the legs, with the torso's bone \
         under it.",
    )?;
    let guns = find_guns(character, &hands, edit);

    let [pelvis_name, torso_name] = [pelvis, torso].map(|bone| character.bone_name(bone));
    edit.note(format!(
        "Pelvis: \"{pelvis_name}\". Torso: \"{torso_name}\"."
    ));
    let stabilizer = edit.add(&character.skeleton, WalkerTorsoStabilizer::new_alloc())?;
    edit.set(property!(stabilizer.pelvis_bone), pelvis_name);
    edit.set(property!(stabilizer.torso_bone), torso_name);
    if hands.is_empty() {
        edit.note("No arms were found. Add a WalkerArm to arms for each gun.");
    }
    let mut arms = Vec::new();
    for arm in &character.arms {
        let gun = guns
            .iter()
            .find(|gun| character.carries(arm.hand, gun.bone));
        arms.push(Some(walker_arm(character, &stabilizer, arm, gun, edit)?));
    }
    edit.set(property!(stabilizer.arms), Array::from_iter(arms));
    place_eye(character, &stabilizer, torso, edit);
    fit_waist(character, &stabilizer, torso, edit);
    Ok(stabilizer.upcast())
}

fn fit_waist(
    character: &Character,
    stabilizer: &Gd<WalkerTorsoStabilizer>,
    torso: usize,
    edit: &mut Edit,
) {
    let walk = gait::widest_swing(character, torso).filter(|(_, swing)| *swing >= MIN_SWING);
    let Some((clip, swing)) = walk else {
        return edit.note(
            "No walk clip swings the torso. Make max_waist_gap a quarter more than the gait's widest swing from its middle.",
        );
    };
    let gap = (swing * GAP_PER_SWING * 100.0).ceil() / 100.0;
    edit.set(property!(stabilizer.max_waist_gap), gap);
    edit.note(format!(
        "The clip \"{clip}\" swings the torso {swing:.2} m from its middle, so max_waist_gap is {gap:.2} m."
    ));
}

fn walker_arm(
    character: &Character,
    stabilizer: &Gd<WalkerTorsoStabilizer>,
    arm: &Arm,
    gun: Option<&HeldGun>,
    edit: &mut Edit,
) -> Result<Gd<WalkerArm>, Refusal> {
    let bone = character.bone_name(arm.joint);
    let yaw_bone = arm.swivel.map(|bone| character.bone_name(bone));
    let gimbal = (yaw_bone.as_ref()).map(|name| format!(", on the gimbal \"{name}\""));
    let gimbal = gimbal.unwrap_or_default();
    let unarmed = match gun {
        Some(_) => "",
        None => " It has no gun, so a marker stands in for the muzzle.",
    };
    edit.note(format!("Arm: \"{bone}\"{gimbal}.{unarmed}"));
    let muzzle = match gun {
        Some(gun) => muzzle::on_held_gun(character, gun, edit)?,
        None => muzzle::on_hand(character, arm.hand, Some(character.axes.forward()), edit)?,
    };
    let mut resource = WalkerArm::new_gd();
    let mut fields = resource.bind_mut();
    (fields.bone, fields.yaw_bone) = (bone, yaw_bone.unwrap_or_default());
    fields.muzzle_node = stabilizer.get_path_to(&muzzle.node);
    fields.muzzle_axis = muzzle.axis;
    drop(fields);
    Ok(resource)
}

/// Puts the eye at the camera, which then becomes the sight, or else at the head.
fn place_eye(
    character: &Character,
    stabilizer: &Gd<WalkerTorsoStabilizer>,
    torso: usize,
    edit: &mut Edit,
) {
    // A spring arm places its camera itself.
    let is_free = |camera: &Gd<Camera3D>| !ancestors(camera).any(|node| is::<SpringArm3D>(&node));
    let head = character.head(torso);
    let eye = if let Some(camera) = character.camera().filter(is_free) {
        edit.link(property!(stabilizer.sight_node), &camera);
        let name = camera.get_name();
        edit.note(format!(
            "Eye: at the camera \"{name}\", which is the sight."
        ));
        camera.get_global_position().convert()
    } else if head != torso {
        let name = character.bone_name(head);
        edit.note(format!(
            "Eye: at the bone \"{name}\". Set sight_node to the cockpit's camera."
        ));
        character.place_of(head)
    } else {
        return edit
            .note("Eye: not found. Set eye_offset, and sight_node to the cockpit's camera.");
    };
    let axes = character.axes.transformed(&character.in_world().matrix3);
    let offset = axes.orientation().inverse() * (eye - character.place_of(torso));
    edit.set(property!(stabilizer.eye_offset), tidy(offset).convert());
}
