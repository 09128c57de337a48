//! Putting a marker at the muzzle.

use boresight_core::geometry::{Axes, Ray, is_invertible, rotation_of, scale_of};
use boresight_core::rig::{Arm, find_barrel};
use glam::{Affine3A, Mat3A, Vec3};
use godot::classes::{BoneAttachment3D, Marker3D};
use godot::prelude::*;

use super::gun::{Gun, find_marker};
use super::{Character, Edit, Refusal};
use crate::scene::convert::Convert;

pub struct Muzzle {
    pub node: Gd<Node3D>,
    /// The way down the barrel, in the node's space.
    pub axis: Vector3,
}

/// The line of the gun's barrel, in its bone's space.
pub fn barrel_of(gun: &Gun) -> Result<Ray, Refusal> {
    // With the gun's own axes, which a gun with no straight part falls back on, and its true shape.
    let place = gun.in_bone(&gun.node);
    let turn = rotation_of(&place.matrix3);
    let upright = |triangle: [Vec3; 3]| triangle.map(|corner| turn.inverse() * corner);
    let triangles: Vec<_> = gun.triangles().into_iter().map(upright).collect();
    let barrel = find_barrel(&triangles, Vec3::ZERO).filter(|_| is_invertible(&place));
    let name = gun.node.get_name();
    (barrel.map(|barrel| barrel.transformed(&Affine3A::from_quat(turn))))
        .ok_or_else(|| format!("\"{name}\" has no size, so it has no barrel. Check its scale."))
}

/// The gun's own marker, or else a new one at the tip of `barrel`.
pub fn on_gun(character: &Character, gun: &Gun, barrel: Ray, edit: &mut Edit) -> Muzzle {
    let name = gun.node.get_name();
    if let Some(node) = find_marker(&gun.node) {
        let along = gun.in_bone(&node).matrix3.inverse() * barrel.direction;
        let nearest = along.abs().max_position();
        let mut axis = Vec3::ZERO;
        axis[nearest] = along[nearest].signum();
        edit.note(format!(
            "Muzzle of \"{name}\": its marker \"{}\".",
            node.get_name()
        ));
        return Muzzle {
            node,
            axis: axis.convert(),
        };
    }
    edit.note(format!(
        "Muzzle of \"{name}\": a new marker at the barrel's tip. The red line should run down \
         the barrel. If not, turn the marker."
    ));
    // A barrel lies above the grip.
    let place = gun.in_bone(&gun.node).inverse() * marker(character, barrel, barrel.origin);
    add_marker(&gun.node, place, edit)
}

/// For an empty hand: a marker that points along the forearm, or if there is none, along `way`.
pub fn on_hand(character: &Character, arm: &Arm, way: Vec3, edit: &mut Edit) -> Muzzle {
    let attachment = attachment_on(character, arm.hand, edit);
    if let Some(node) = find_marker(&attachment) {
        return Muzzle {
            node,
            axis: Vector3::FORWARD,
        };
    }
    let forearm = arm
        .forearm
        .unwrap_or(way * arm.wrist.dot(arm.outward).abs());
    let barrel = Ray {
        origin: arm.wrist + forearm * 0.4,
        direction: forearm.normalize_or(way),
    };
    let to_bone = character
        .skeleton
        .get_bone_global_rest(arm.hand as i32)
        .convert()
        .inverse();
    let up = to_bone.transform_vector3(character.axes.up());
    let place = marker(character, barrel.transformed(&to_bone), up);
    add_marker(&attachment, place, edit)
}

/// A transform with its -Z along `barrel`. It undoes the skeleton's scale, for what is put on it.
fn marker(character: &Character, barrel: Ray, up: Vec3) -> Affine3A {
    let back = -barrel.direction;
    let up = Axes::new(up, back).map_or(back.any_orthonormal_vector(), |axes| axes.forward());
    let size = scale_of(&character.in_world().matrix3).recip();
    Affine3A {
        matrix3: Mat3A::from_cols(up.cross(back).into(), up.into(), back.into()) * size,
        translation: barrel.origin.into(),
    }
}

fn add_marker(parent: &Gd<Node3D>, place: Affine3A, edit: &mut Edit) -> Muzzle {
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
    let existing = (character.skeleton.get_children().iter_shared())
        .filter_map(|child| child.try_cast::<BoneAttachment3D>().ok())
        .find(|attachment| attachment.get_bone_idx() == bone as i32);
    existing.map(Gd::upcast).unwrap_or_else(|| {
        let name = character.bone_name(bone);
        let mut attachment = BoneAttachment3D::new_alloc();
        attachment.set_name(&StringName::from(&name.validate_node_name()));
        attachment.set_bone_name(&name);
        let attachment = attachment.upcast();
        edit.add(&character.skeleton, &attachment);
        attachment
    })
}
