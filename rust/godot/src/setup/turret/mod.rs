//! "Set up turret".

pub mod parts;

use boresight_core::geometry::{Ray, is_invertible, orthonormalized};
use boresight_core::rig::{find_trunnion, find_turret_barrel};
use boresight_core::turret::is_beside_axis;
use glam::{Affine3A, Mat3A, Quat, Vec3};
use godot::prelude::*;

use super::Refusal;
use super::edit::Edit;
use super::muzzle::{self, MuzzleMarker, new_marker};
use super::place::{holds, in_world, tidy};
use super::property::property;
use crate::nodes::aim_ray::AimRay;
use crate::nodes::lock_on::LockOnAimAssist;
use crate::nodes::turret::TurretAimDrive;
use crate::scene::convert::Convert;
use crate::scene::tree::{children, subtree};
use crate::skeleton::barrel;
use crate::skeleton::weapon::{self, marker_along, nearest_axis};
use parts::{TurretParts, names_of};

/// Tilted further, a turret of one piece lifts off its seat.
const ONE_PIECE_MAX_PITCH: f32 = 30_f32.to_radians();

/// Returns the drive of the turret that `node` has, or is part of.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    let selected_drive = node.clone().try_cast::<TurretAimDrive>().ok();
    if let Some(drive) = selected_drive.as_ref().filter(|drive| !is_blank(drive)) {
        return Ok(drive.clone().upcast());
    }
    let vehicle = (selected_drive.and_then(|it| it.get_parent())).unwrap_or(node.clone());
    let parts = TurretParts::around(&vehicle)?;
    let TurretParts { ring, gun, .. } = &parts;
    if let Some(existing) = drive_of(&vehicle, &parts) {
        return Ok(existing.upcast());
    }
    let hull = ring.get_parent_node_3d().ok_or(format!(
        "\"{}\" has no hull to turn on. Put it under a Node3D.",
        ring.get_name()
    ))?;
    edit.required.extend([node, &vehicle]);
    edit.required.extend([&hull, ring, gun]);
    let mount = mount_of(&parts, &hull)?;
    describe(&parts, edit);

    let shape = PartMesh::of(gun, &mount);
    let (muzzle, barrel) = find_muzzle(gun, &shape, edit)?;
    let pivot = add_pivot(&parts, &shape, barrel, edit)?;
    let drive = match children(&hull).chain(children(&vehicle)).find(is_blank) {
        Some(blank) => blank,
        None => {
            let mut drive = edit.add(&hull, TurretAimDrive::new_alloc())?;
            drive.set_transform(tidied(in_world(&hull).inverse() * mount).convert());
            if ring == gun && pivot.is_some() {
                edit.set(property!(drive.max_pitch), ONE_PIECE_MAX_PITCH);
            }
            drive
        }
    };
    edit.link(property!(drive.yaw_node), ring);
    edit.link(property!(drive.pitch_node), gun);
    edit.link(property!(drive.muzzle_node), &muzzle.node);
    edit.set(property!(drive.muzzle_axis), muzzle.axis);
    if let Some(pivot) = pivot {
        edit.link(property!(drive.pitch_pivot_node), &pivot);
    }
    let (low, high) = (property!(drive.min_pitch), property!(drive.max_pitch));
    let [low, high] = [low, high].map(|limit| limit.value.to_degrees());
    edit.note(format!(
        "It elevates from {low:.0}° to {high:.0}°. A tower that shoots down at its foot needs a lower min_pitch."
    ));
    link_aim(&drive, &vehicle, edit);
    match TurretAimDrive::get_setup_problems(drive.clone()).get(0) {
        Some(problem) => Err(format!(
            "The turret would not work, so nothing was changed. {problem}"
        )),
        None => Ok(drive.upcast()),
    }
}

fn is_blank(drive: &Gd<TurretAimDrive>) -> bool {
    property!(drive.yaw_node).node().is_none()
}

/// The drive that turns one of the `parts` already, wherever in the scene it is.
fn drive_of(vehicle: &Gd<Node>, parts: &TurretParts) -> Option<Gd<TurretAimDrive>> {
    let scene = std::iter::successors(Some(vehicle.clone()), |node| node.get_owner()).last()?;
    let is_turned = |node: Gd<Node3D>| holds(&node, &parts.ring) || holds(&node, &parts.gun);
    subtree::<TurretAimDrive>(&scene)
        .find(|it| property!(it.yaw_node).node().is_some_and(is_turned))
}

/// The mount's space, in the world. It has no scale, the ring's origin, and the axis of traverse as
/// its +Y. That is the hull's axis that is most upright in its model, since a hull may have +Z up.
fn mount_of(parts: &TurretParts, hull: &Gd<Node3D>) -> Result<Affine3A, Refusal> {
    let (ring, name) = (in_world(&parts.ring), parts.ring.get_name());
    if !is_invertible(&ring) || !is_invertible(&in_world(&parts.gun)) {
        return Err(format!(
            "\"{name}\", its gun or a node above it has a zero scale."
        ));
    }
    let model = parts.ring.get_owner().and_then(|it| it.try_cast().ok());
    let upright = model.map_or(Vec3::Y, |model: Gd<Node3D>| in_world(&model).y_axis.into());
    let hull = in_world(hull);
    let turn = Quat::from_rotation_arc(Vec3::Y, nearest_axis(&hull, upright));
    let mount = Affine3A {
        matrix3: orthonormalized(&(hull * Affine3A::from_quat(turn)).matrix3),
        translation: ring.translation,
    };
    if parts.ring != parts.gun && is_beside_axis(&PartMesh::of(&parts.ring, &mount).triangles) {
        return Err(format!(
            "The origin of \"{name}\" is beside its mesh, so it would swing round that. Move the origin \
             in the model, or put the part under a Node3D named \"Turret\" at the middle of its ring."
        ));
    }
    Ok(mount)
}

fn describe(parts: &TurretParts, edit: &mut Edit) {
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

/// A part's transform and triangles, in the mount's space.
struct PartMesh {
    place: Affine3A,
    triangles: Vec<[Vec3; 3]>,
}

impl PartMesh {
    fn of(part: &Gd<Node3D>, mount: &Affine3A) -> Self {
        let place = mount.inverse() * in_world(part);
        let mut triangles = barrel::triangles(part);
        for corner in triangles.as_flattened_mut() {
            *corner = place.transform_point3(*corner);
        }
        Self { place, triangles }
    }
}

/// The gun's own marker or else a new one, and the barrel's line in the mount's space.
fn find_muzzle(
    gun: &Gd<Node3D>,
    shape: &PartMesh,
    edit: &mut Edit,
) -> Result<(MuzzleMarker, Ray), Refusal> {
    let measured = find_turret_barrel(&shape.triangles, orthonormalized(&shape.place.matrix3));
    let marker_at = |barrel| marker_along(barrel, Vec3::Y, 1.0);
    let muzzle = muzzle::on_gun(gun, &shape.place, measured, marker_at, edit)?.ok_or(format!(
        "No barrel stands out from \"{}\". Put a Marker3D named \"Muzzle\" under it, with its -Z \
         the way that it shoots.",
        gun.get_name()
    ))?;
    let place = shape.place * weapon::place_in(&muzzle.node, &gun.clone().upcast());
    let barrel = Ray::along(&place, muzzle.axis.convert());
    let barrel = barrel.ok_or(format!("\"{}\" has a zero scale.", muzzle.node.get_name()))?;
    Ok((muzzle, barrel))
}

/// Adds a marker at the gun's hinge, unless its origin is there.
fn add_pivot(
    parts: &TurretParts,
    shape: &PartMesh,
    barrel: Ray,
    edit: &mut Edit,
) -> Result<Option<Gd<Node3D>>, Refusal> {
    let (origin, is_whole) = (shape.place.translation.into(), parts.ring == parts.gun);
    let Some(trunnion) = find_trunnion(&shape.triangles, barrel, origin, is_whole) else {
        return Ok(None);
    };
    let place = shape.place.inverse() * Affine3A::from_translation(trunnion);
    let marker = edit.add(&parts.gun, new_marker("Trunnion", place))?;
    edit.note(format!(
        "The origin of \"{}\" is not on its hinge, so it elevates about the new marker \"{}\". Move that to suit.",
        parts.gun.get_name(),
        marker.get_name()
    ));
    Ok(Some(marker))
}

fn link_aim(drive: &Gd<TurretAimDrive>, vehicle: &Gd<Node>, edit: &mut Edit) {
    let ray = || subtree::<AimRay>(vehicle).map(Gd::upcast).next();
    let lock = || subtree::<LockOnAimAssist>(vehicle).map(Gd::upcast).next();
    match property!(drive.aim_node).node().or_else(ray).or_else(lock) {
        Some(aim) => {
            edit.link(property!(drive.aim_node), &aim);
            edit.note(format!("Aim: \"{}\".", aim.get_name()));
        }
        None => edit.note(
            "Aim: set aim_node to an AimRay, a LockOnAimAssist or any Node3D, or call aim_at().",
        ),
    }
}

/// Makes a transform that is all but unturned exactly so, for the inspector and the scene's file.
fn tidied(place: Affine3A) -> Affine3A {
    match place.matrix3.abs_diff_eq(Mat3A::IDENTITY, 1e-5) {
        true => Affine3A::from_translation(tidy(place.translation.into())),
        false => place,
    }
}
