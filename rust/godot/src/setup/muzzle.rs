//! Putting a marker at the muzzle.

use boresight_core::geometry::{Ray, scale_of};
use boresight_core::rig::Marker;
use glam::{Affine3A, Vec3};
use godot::classes::{BoneAttachment3D, Marker3D};
use godot::prelude::*;

use super::gun::{Gun, attachments};
use super::{Character, Edit, Refusal};
use crate::scene::convert::Convert;
use crate::skeleton::weapon::{self, barrel_axis, marker_along, nearest_axis};

#[derive(Clone)]
pub struct Muzzle {
    pub node: Gd<Node3D>,
    /// The way down the barrel, in the node's space.
    pub axis: Vector3,
}

/// The gun's own marker, or else a new one at the tip of its barrel.
pub fn on_gun(character: &Character, gun: &Gun, edit: &mut Edit) -> Result<Muzzle, Refusal> {
    let (name, place) = (gun.node.get_name(), gun.in_bone(&gun.node));
    let barrel = weapon::measure_barrel(&gun.node, &place)
        .filter(|_| !weapon::marks(&gun.node, Marker::Muzzle));
    if let Some(node) = gun.marker() {
        let place = gun.in_bone(&node);
        let axis = barrel.map_or_else(
            || barrel_axis(&place, Vec3::NEG_Z),
            |it| nearest_axis(&place, it.direction),
        );
        edit.note(format!("Muzzle: the marker \"{}\".", node.get_name()));
        return Ok(Muzzle {
            node,
            axis: axis.convert(),
        });
    }
    let barrel = barrel
        .ok_or_else(|| format!("\"{name}\" has no size, so it has no barrel. Check its scale."))?;
    edit.note(format!(
        "Muzzle of \"{name}\": a new marker at the barrel's tip. The red line should run down \
         the barrel. If not, turn the marker."
    ));
    // A barrel lies above the grip.
    Ok(add_marker(
        &gun.node,
        place.inverse() * marker(character, barrel, barrel.origin),
        edit,
    ))
}

/// For an empty `hand`: a marker that points along the forearm, or if there is none, along `way`.
pub fn on_hand(character: &Character, hand: usize, way: Option<Vec3>, edit: &mut Edit) -> Muzzle {
    let attachment = attachment_on(character, hand, edit);
    if let Some(node) = weapon::find_marker(&attachment, Marker::Muzzle) {
        return Muzzle {
            node,
            axis: Vector3::FORWARD,
        };
    }
    let place = |bone: usize| character.bones[bone].position;
    let (wrist, forearm) = match character.arms.iter().find(|arm| arm.hand == hand) {
        Some(arm) => {
            let stub = way.unwrap_or(arm.outward) * arm.wrist.dot(arm.outward).abs();
            (arm.wrist, arm.forearm.unwrap_or(stub))
        }
        None => (
            place(hand),
            place(hand) - place(character.bones[hand].parent.unwrap_or(hand)),
        ),
    };
    let barrel = Ray {
        origin: wrist + forearm * 0.4,
        direction: forearm.normalize_or(character.axes.forward()),
    };
    let to_bone = character
        .skeleton
        .get_bone_global_rest(hand as i32)
        .convert()
        .inverse();
    let up = to_bone.transform_vector3(character.axes.up());
    add_marker(
        &attachment,
        marker(character, barrel.transformed(&to_bone), up),
        edit,
    )
}

/// For a hand whose guns come later: a marker under `attachment` that points straight ahead in the
/// pose that its `bone` has now.
pub fn stand_in(
    character: &Character,
    attachment: &Gd<Node3D>,
    bone: usize,
    edit: &mut Edit,
) -> Muzzle {
    let (pose, ahead) = (
        character
            .skeleton
            .get_bone_global_pose(bone as i32)
            .convert(),
        character.axes.forward(),
    );
    let length = 0.4 / scale_of(&character.in_world().matrix3);
    let barrel = Ray {
        origin: Vec3::from(pose.translation) + ahead * length,
        direction: ahead,
    };
    add_marker(
        attachment,
        pose.inverse() * marker(character, barrel, character.axes.up()),
        edit,
    )
}

/// A transform with its -Z along `barrel`. It undoes the skeleton's scale, for what is put on it.
fn marker(character: &Character, barrel: Ray, up: Vec3) -> Affine3A {
    marker_along(barrel, up, scale_of(&character.in_world().matrix3).recip())
}

pub fn add_marker(parent: &Gd<Node3D>, place: Affine3A, edit: &mut Edit) -> Muzzle {
    let mut node = Marker3D::new_alloc().upcast::<Node3D>();
    node.set_name("Muzzle");
    node.set_transform(place.convert());
    edit.add(parent, &node);
    Muzzle {
        node,
        axis: Vector3::FORWARD,
    }
}

fn attachment_on(character: &Character, bone: usize, edit: &mut Edit) -> Gd<Node3D> {
    let existing = attachments(character).find(|&(_, it)| it == bone);
    existing.map(|(node, _)| node).unwrap_or_else(|| {
        let name = character.bone_name(bone);
        let mut attachment = BoneAttachment3D::new_alloc();
        attachment.set_name(&StringName::from(&name.validate_node_name()));
        attachment.set_bone_name(&name);
        let attachment = attachment.upcast();
        edit.add(&character.skeleton, &attachment);
        attachment
    })
}
