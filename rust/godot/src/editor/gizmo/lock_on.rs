//! The gizmo of `LockOnAimAssist`.

use std::f32::consts::PI;

use boresight_core::geometry::{Ray, is_invertible};
use glam::Vec3;
use godot::prelude::*;

use super::handle::{Handle, Track};
use super::{Gizmo, amount};
use crate::physics::shapes::center_of;
use crate::scene::convert::Convert;
use crate::scene::tree::linked;

const CONE: Color = Color::DODGER_BLUE;

/// Rings about the origin, in green for taking a lock and in red for losing it, and the view's cone
/// in blue.
pub fn draw(gizmo: &mut Gizmo, node: Gd<Node>) -> Option<()> {
    let placed =
        |node: &Gd<Node3D>| Some(node.get_global_transform().convert()).filter(is_invertible);
    let origin = linked(&node, "origin_node").or_else(|| node.get_parent()?.try_cast().ok())?;
    let body = placed(&origin)?;
    let center = center_of(&origin, &body);
    let (view, eye) = match linked(&node, "camera_node") {
        Some(camera) => (placed(&camera)?, camera.get_global_position().convert()),
        None => (body, center),
    };
    let sight = Ray {
        origin: eye,
        direction: view.transform_vector3(Vec3::NEG_Z).normalize(),
    };
    let up = body.transform_vector3(Vec3::Y).normalize();
    let ahead =
        (sight.direction.reject_from_normalized(up)).normalize_or(up.any_orthonormal_vector());

    // The handles lie on different sides, since equal ranges would have them cover each other.
    for (property, direction, color) in [
        ("max_range", ahead, Color::GREEN),
        ("break_range", -ahead, Color::TOMATO),
    ] {
        // A whole fan has one spoke, opposite its middle.
        gizmo
            .lines
            .fan(center, -direction * amount(&node, property), up, PI, color);
        let track = Track::Line(Ray {
            origin: center,
            direction,
        });
        gizmo
            .handles
            .push(Handle::new(&node, property, track, (0.0, 200.0), color));
    }

    // Range is measured from the origin, which a camera may be well behind.
    let length = amount(&node, "max_range") + (center - eye).dot(sight.direction).max(0.0);
    gizmo.cone(sight, length, amount(&node, "max_angle"), CONE);
    let track = Track::Arc {
        apex: eye,
        arm: sight.direction * length,
        axis: view.transform_vector3(Vec3::Y).normalize(),
    };
    gizmo
        .handles
        .push(Handle::new(&node, "max_angle", track, (0.0, 180.0), CONE));
    Some(())
}
