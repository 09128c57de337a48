//! "Set up walker".

use boresight_core::rig::{Arm, find_spine};
use godot::classes::{ClassDb, SpringArm3D};
use godot::prelude::*;

use super::gun::{Gun, find_guns};
use super::{Character, Edit, Refusal, tidy};
use super::{gait, muzzle};
use crate::scene::convert::Convert;
use crate::scene::tree::{ancestors, is};

const STABILIZER: &str = "WalkerTorsoStabilizer";
/// The waist's gap, for each metre that the walk swings the torso.
const GAP_PER_SWING: f32 = 1.25;
/// A clip that swings the torso by less than this, in metres, is no walk.
const LEAST_SWING: f32 = 0.01;

/// Returns the stabilizer of the walker that `node` is part of.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    let character = &Character::around(node)?;
    if let Some(existing) = character.modifier(STABILIZER) {
        return Ok(existing);
    }
    let (pelvis, torso) = find_waist(character)?;
    let hands: Vec<_> = character.arms.iter().map(|arm| arm.hand).collect();
    let guns = find_guns(character, &hands);

    let [pelvis_name, torso_name] = [pelvis, torso].map(|bone| character.bone_name(bone));
    edit.note(format!(
        "Pelvis: \"{pelvis_name}\". Torso: \"{torso_name}\"."
    ));
    let stabilizer = edit.create(&character.skeleton, STABILIZER);
    edit.set(&stabilizer, "pelvis_bone", pelvis_name);
    edit.set(&stabilizer, "torso_bone", torso_name);
    if hands.is_empty() {
        edit.note("No arms were found. Add a WalkerArm to arms for each gun.");
    }
    for (index, arm) in character.arms.iter().enumerate() {
        let gun = guns.iter().find(|gun| gun.hand == Some(index));
        let resource = walker_arm(character, &stabilizer, arm, gun, edit)?;
        // The stabilizer is new, so undoing takes this change away with it.
        stabilizer.get("arms").call("append", vslice![resource]);
    }
    place_eye(character, &stabilizer, torso, edit);
    fit_waist(character, &stabilizer, torso, edit);
    Ok(stabilizer)
}

fn fit_waist(character: &Character, stabilizer: &Gd<Node3D>, torso: usize, edit: &mut Edit) {
    let walk = gait::widest_swing(character, torso).filter(|(_, swing)| *swing >= LEAST_SWING);
    let Some((clip, swing)) = walk else {
        return edit.note(
            "No walk clip swings the torso. Make max_waist_gap a quarter more than the gait's widest swing from its middle.",
        );
    };
    let gap = (swing * GAP_PER_SWING * 100.0).ceil() / 100.0;
    edit.set(stabilizer, "max_waist_gap", gap);
    edit.note(format!(
        "The clip \"{clip}\" swings the torso {swing:.2} m from its middle, so max_waist_gap is {gap:.2} m."
    ));
}

/// The pelvis and the torso.
fn find_waist(character: &Character) -> Result<(usize, usize), Refusal> {
    let top = character
        .arms
        .first()
        .map_or_else(|| character.head(0), |arm| arm.hand);
    let torso = find_spine(&character.bones, top, character.axes)[0];
    let pelvis = character.bones[torso].parent.ok_or(
        "No pelvis was found. A walker needs a bone that carries the legs, with the torso's bone \
         under it.",
    )?;
    Ok((pelvis, torso))
}

fn walker_arm(
    character: &Character,
    stabilizer: &Gd<Node3D>,
    arm: &Arm,
    gun: Option<&Gun>,
    edit: &mut Edit,
) -> Result<Gd<Object>, Refusal> {
    let bone = character.bone_name(arm.joint);
    let yaw_bone = arm.swivel.map(|bone| character.bone_name(bone));
    let gimbal = (yaw_bone.as_ref()).map(|name| format!(", on the gimbal \"{name}\""));
    let unarmed = gun
        .is_none()
        .then_some(" It has no gun, so a marker stands in for the muzzle.");
    edit.note(format!(
        "Arm: \"{bone}\"{}.{}",
        gimbal.unwrap_or_default(),
        unarmed.unwrap_or_default()
    ));
    let muzzle = match gun {
        Some(gun) => muzzle::on_gun(character, gun, edit)?,
        None => muzzle::on_hand(character, arm.hand, Some(character.axes.forward()), edit),
    };
    let mut resource: Gd<Object> = ClassDb::singleton().instantiate("WalkerArm").to();
    resource.set("bone", &bone.to_variant());
    resource.set("yaw_bone", &yaw_bone.unwrap_or_default().to_variant());
    resource.set(
        "muzzle_node",
        &stabilizer.get_path_to(&muzzle.node).to_variant(),
    );
    resource.set("muzzle_axis", &muzzle.axis.to_variant());
    Ok(resource)
}

/// At the camera, which then becomes the sight, or else at the head.
fn place_eye(character: &Character, stabilizer: &Gd<Node3D>, torso: usize, edit: &mut Edit) {
    // A spring arm places its camera itself.
    let is_free = |camera: &Gd<Node3D>| !ancestors(camera).any(|node| is::<SpringArm3D>(&node));
    let head = character.head(torso);
    let eye = if let Some(camera) = character.camera().map(Gd::upcast).filter(is_free) {
        edit.link(stabilizer, "sight_node", &camera);
        edit.note(format!(
            "Eye: at the camera \"{}\", which is the sight.",
            camera.get_name()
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
    edit.set(stabilizer, "eye_offset", tidy(offset).convert());
}
