//! "Set up turret".

use boresight_core::geometry::{Ray, is_invertible, orthonormalized};
use boresight_core::rig::{Marker, find_trunnion, find_turret_barrel};
use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;

use super::edit::new_node;
use super::muzzle::{Muzzle, add_marker};
use super::turret_parts::{Parts, names_of};
use super::{Edit, Refusal, tidy};
use crate::scene::convert::Convert;
use crate::scene::tree::{children, find_class, linked, subtree};
use crate::skeleton::weapon::{self, barrel_axis, marker_along, nearest_axis};

const DRIVE: &str = "TurretAimDrive";
/// Tilted further, a turret of one piece lifts off its seat.
const ONE_PIECE_MAX_PITCH: f32 = 30_f32.to_radians();

pub fn suits(node: &Gd<Node>) -> bool {
    Parts::around(node).is_ok()
}

/// Returns the drive of the turret that `node` has, or is part of.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    if node.is_class(DRIVE) && linked(node, "yaw_node").is_some() {
        return Ok(node.clone().cast());
    }
    let vehicle = (node.get_parent().filter(|_| node.is_class(DRIVE))).unwrap_or(node.clone());
    let parts = Parts::around(&vehicle)?;
    let Parts { ring, gun, .. } = &parts;
    if let Some(existing) = drive_of(&vehicle, &parts) {
        return Ok(existing);
    }
    let hull = (ring.get_parent_node_3d()).ok_or_else(|| {
        format!(
            "\"{}\" has no hull to turn on. Put it under a Node3D.",
            ring.get_name()
        )
    })?;
    let mount = mount_of(&parts, &hull)?;
    describe(&parts, edit);

    let shape = Shape::of(gun, &mount);
    let (muzzle, barrel) = find_muzzle(gun, &shape, edit)?;
    let pivot = add_pivot(&parts, &shape, barrel, edit);
    let is_blank = |it: &Gd<Node3D>| it.is_class(DRIVE) && linked(it, "yaw_node").is_none();
    let blank = children(&hull).chain(children(&vehicle)).find(is_blank);
    let drive = blank.unwrap_or_else(|| {
        let mut drive = new_node(DRIVE);
        drive.set_transform(tidied(in_world(&hull).inverse() * mount).convert());
        edit.add(&hull, &drive);
        if ring == gun && pivot.is_some() {
            edit.set(&drive, "max_pitch", ONE_PIECE_MAX_PITCH);
        }
        drive
    });
    edit.link(&drive, "yaw_node", ring);
    edit.link(&drive, "pitch_node", gun);
    edit.link(&drive, "muzzle_node", &muzzle.node);
    edit.set(&drive, "muzzle_axis", muzzle.axis);
    if let Some(pivot) = pivot {
        edit.link(&drive, "pitch_pivot_node", &pivot);
    }
    note_limits(&drive, edit);
    link_aim(&drive, &vehicle, edit);
    let problems: PackedStringArray = drive.clone().call("get_setup_problems", &[]).to();
    match problems.get(0) {
        Some(problem) => Err(format!(
            "The turret would not work, so nothing was changed. {problem}"
        )),
        None => Ok(drive),
    }
}

/// The drive that turns one of the `parts` already, wherever in the scene it is.
fn drive_of(vehicle: &Gd<Node>, parts: &Parts) -> Option<Gd<Node3D>> {
    let scene = std::iter::successors(Some(vehicle.clone()), |node| node.get_owner()).last()?;
    let is_turned = |node: Gd<Node3D>| {
        [&parts.ring, &parts.gun]
            .iter()
            .any(|&part| node == *part || node.is_ancestor_of(part))
    };
    subtree::<Node3D>(&scene)
        .find(|node| node.is_class(DRIVE) && linked(node, "yaw_node").is_some_and(is_turned))
}

/// In the world, with no scale: its origin is the ring's, and its +Y the axis of traverse. That is
/// the hull's axis that is most upright in its model, since an imported hull may have +Z up.
fn mount_of(parts: &Parts, hull: &Gd<Node3D>) -> Result<Affine3A, Refusal> {
    let (ring, name) = (in_world(&parts.ring), parts.ring.get_name());
    if !is_invertible(&ring) || !is_invertible(&in_world(&parts.gun)) {
        return Err(format!(
            "\"{name}\", its gun or a node above it has a zero scale."
        ));
    }
    let model = parts.ring.get_owner().and_then(|it| it.try_cast().ok());
    let upright = model.map_or(Vec3::Y, |model| in_world(&model).y_axis.into());
    let hull = in_world(hull);
    let turn = Quat::from_rotation_arc(Vec3::Y, nearest_axis(&hull, upright));
    let mount = Affine3A {
        matrix3: orthonormalized(&(hull * Affine3A::from_quat(turn)).matrix3),
        translation: ring.translation,
    };
    let corners = Shape::of(&parts.ring, &mount).triangles.into_flattened();
    let is_aside = |way: Vec3| corners.iter().all(|corner| corner.dot(way) > 0.0);
    if parts.ring != parts.gun
        && [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .into_iter()
            .any(is_aside)
    {
        return Err(format!(
            "The origin of \"{name}\" is beside its mesh, so it would swing round that. Move the origin \
             in the model, or put the part under a Node3D named \"Turret\" at the middle of its ring."
        ));
    }
    Ok(mount)
}

fn describe(parts: &Parts, edit: &mut Edit) {
    let (ring, gun) = (parts.ring.get_name(), parts.gun.get_name());
    edit.note(match parts.ring == parts.gun {
        true => format!("\"{ring}\" is one piece, so all of it traverses and elevates. To keep it level, clear pitch_node."),
        false => format!("\"{ring}\" traverses, and \"{gun}\" elevates. For other parts, set yaw_node and pitch_node."),
    });
    if !parts.other_guns.is_empty() {
        edit.note(format!(
            "Not elevated: {}. For guns that elevate together, put them under one Node3D named \"Guns\".",
            names_of(&parts.other_guns)
        ));
    }
}

/// A part, in the mount's space.
struct Shape {
    place: Affine3A,
    triangles: Vec<[Vec3; 3]>,
}

impl Shape {
    fn of(part: &Gd<Node3D>, mount: &Affine3A) -> Self {
        let place = mount.inverse() * in_world(part);
        let triangles = weapon::triangles(part).into_iter();
        Self {
            triangles: (triangles.map(|face| face.map(|it| place.transform_point3(it)))).collect(),
            place,
        }
    }
}

/// The gun's own marker, or else a new one. The barrel is in the mount's space.
fn find_muzzle(gun: &Gd<Node3D>, shape: &Shape, edit: &mut Edit) -> Result<(Muzzle, Ray), Refusal> {
    let measured = find_turret_barrel(&shape.triangles, orthonormalized(&shape.place.matrix3));
    let name = gun.get_name();
    if let Some(node) = weapon::find_marker(gun, Marker::Muzzle) {
        let place = shape.place * weapon::place_in(&node, &gun.clone().upcast());
        let axis = measured.map_or_else(
            || barrel_axis(&place, Vec3::NEG_Z),
            |barrel| nearest_axis(&place, barrel.direction),
        );
        let name = node.get_name();
        let barrel = Ray::along(&place, axis).ok_or(format!("\"{name}\" has a zero scale."))?;
        edit.note(format!("Muzzle: the marker \"{name}\"."));
        let axis = axis.convert();
        return Ok((Muzzle { node, axis }, barrel));
    }
    let barrel = measured.ok_or(format!(
        "No barrel stands out from \"{name}\". Put a Marker3D named \"Muzzle\" under it, with its -Z \
         the way that it shoots."
    ))?;
    edit.note(format!(
        "Muzzle of \"{name}\": a new marker at the barrel's tip. The red line should run down the \
         barrel. If not, turn the marker."
    ));
    let place = shape.place.inverse() * marker_along(barrel, Vec3::Y, 1.0);
    Ok((add_marker(gun, place, edit), barrel))
}

fn add_pivot(parts: &Parts, shape: &Shape, barrel: Ray, edit: &mut Edit) -> Option<Gd<Node3D>> {
    let (origin, is_whole) = (shape.place.translation.into(), parts.ring == parts.gun);
    let trunnion = find_trunnion(&shape.triangles, barrel, origin, is_whole)?;
    let mut marker = new_node("Marker3D");
    marker.set_name("Trunnion");
    marker.set_transform((shape.place.inverse() * Affine3A::from_translation(trunnion)).convert());
    edit.add(&parts.gun, &marker);
    edit.note(format!(
        "The origin of \"{}\" is not on its hinge, so it elevates about the new marker \"{}\". Move that to suit.",
        parts.gun.get_name(),
        marker.get_name()
    ));
    Some(marker)
}

fn note_limits(drive: &Node3D, edit: &mut Edit) {
    let [low, high] =
        ["min_pitch", "max_pitch"].map(|limit| drive.get(limit).to::<f32>().to_degrees());
    edit.note(format!(
        "It elevates from {low:.0}° to {high:.0}°. A tower that shoots down at its foot needs a lower min_pitch."
    ));
}

fn link_aim(drive: &Gd<Node3D>, vehicle: &Gd<Node>, edit: &mut Edit) {
    let found = || find_class(vehicle, "AimRay").or_else(|| find_class(vehicle, "LockOnAimAssist"));
    match linked(drive, "aim_node").or_else(found) {
        Some(aim) => {
            edit.link(drive, "aim_node", &aim);
            edit.note(format!("Aim: \"{}\".", aim.get_name()));
        }
        None => edit.note(
            "Aim: set aim_node to an AimRay, a LockOnAimAssist or any Node3D, or call aim_at().",
        ),
    }
}

fn in_world(node: &Gd<Node3D>) -> Affine3A {
    node.get_global_transform().convert()
}

/// An upright drive is exactly that, and the scene's file shows it so.
fn tidied(place: Affine3A) -> Affine3A {
    let is_plain = place.matrix3.abs_diff_eq(glam::Mat3A::IDENTITY, 1e-5);
    match is_plain {
        true => Affine3A::from_translation(tidy(place.translation.into())),
        false => place,
    }
}
