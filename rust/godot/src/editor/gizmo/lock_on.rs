//! The gizmo of `LockOnAimAssist`.

use std::f32::consts::PI;

use boresight_core::geometry::is_invertible;
use glam::Vec3;
use godot::prelude::*;

use super::drawing::Gizmo;
use super::handle::{Arc, Track};
use crate::nodes::lock_on::LockOnAimAssist;
use crate::scene::convert::Convert;
use crate::setup::place::in_world;
use crate::setup::property::property;
use crate::targeting::collider::center_of;

/// Rings about the origin, in green for taking a lock and in red for losing it, and the view's cone
/// in blue.
pub fn draw(gizmo: &mut Gizmo, node: Gd<LockOnAimAssist>) -> Option<()> {
    let placed = |node: &Node3D| Some(in_world(node)).filter(is_invertible);
    let origin = (property!(node.origin_node).node()).or_else(|| node.try_get_node_as(".."))?;
    let body = placed(&origin)?;
    let center = center_of(&origin, &body);
    let (view, eye) = match property!(node.camera_node).node() {
        Some(camera) => (placed(&camera)?, camera.get_global_position().convert()),
        None => (body, center),
    };
    let [sight, view_up] = [Vec3::NEG_Z, Vec3::Y].map(|it| view.transform_vector3(it).normalize());
    let up = body.transform_vector3(Vec3::Y).normalize();
    let ahead = (sight.reject_from_normalized(up)).normalize_or(up.any_orthonormal_vector());

    // The handles lie on different sides, since equal ranges would have them cover each other.
    for (range, way, color) in [
        (property!(node.max_range), ahead, Color::GREEN),
        (property!(node.break_range), -ahead, Color::TOMATO),
    ] {
        // A whole fan has one spoke, opposite its middle.
        gizmo.lines.fan(center, -way * range.value, up, PI, color);
        gizmo.handle(range, Track::line(center, way), (0.0, 200.0), color);
    }

    // Range is measured from the origin, which a camera may be well behind.
    let length = node.bind().max_range.get() + (center - eye).dot(sight).max(0.0);
    let arc = Arc::new(eye, sight * length, view_up);
    gizmo.cone(property!(node.max_angle), arc, 180.0, Color::DODGER_BLUE);
    Some(())
}
