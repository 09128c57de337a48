//! The gizmo of `WalkerTorsoStabilizer`.

use boresight_core::geometry::{Axes, Ray};
use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::handle::{Handle, Track};
use super::{Gizmo, amount, shot, size_of};
use crate::scene::convert::Convert;

pub const PITCH: Color = Color::DEEP_SKY_BLUE;

/// The eye and its sight in green, the barrels in red, the arm window in orange, the torso's yaw
/// limit in yellow, and the limits of pitch in blue.
pub fn draw(gizmo: &mut Gizmo, mut node: Gd<Node>) -> Option<()> {
    let problems: PackedStringArray = node.call("get_setup_problems", &[]).to();
    let skeleton = node.get_parent()?.try_cast::<Skeleton3D>().ok();
    let size = size_of(skeleton.filter(|_| problems.is_empty()).as_ref()?);
    let sight = node
        .call("get_sight_transform", &[])
        .to::<Transform3D>()
        .convert();
    let axes = Axes::new((-sight.z_axis).into(), sight.y_axis.into())?;
    let eye = Vec3::from(sight.translation);
    let offset: Vector3 = node.get("eye_offset").to();
    let waist = eye - axes.orientation() * offset.convert();

    let distance: f32 = node.call("get_convergence_distance", &[]).to();
    let point = eye + axes.forward() * distance;
    gizmo.lines.line(eye, point, Color::GREEN);
    draw_barrels(gizmo, &mut node, point);
    draw_eye(gizmo, &node, waist, axes, size);

    for (property, apex, radius, color) in [
        ("arm_window", eye, size * 0.8, Color::ORANGE),
        ("torso_yaw_limit", waist, size * 0.6, Color::YELLOW),
    ] {
        let (arm, axis) = (axes.forward() * radius, axes.up());
        gizmo
            .lines
            .fan(apex, arm, axis, amount(&node, property), color);
        let track = Track::Arc { apex, arm, axis };
        gizmo
            .handles
            .push(Handle::new(&node, property, track, (0.0, 180.0), color));
    }
    draw_pitch(gizmo, &node, eye, axes.forward() * size * 0.6, -axes.left());
    Some(())
}

fn draw_barrels(gizmo: &mut Gizmo, node: &mut Gd<Node>, point: Vec3) {
    let arms: AnyArray = node.get("arms").to();
    for (index, arm) in (0_i64..).zip(arms.iter_shared()) {
        let muzzle: Transform3D = node.call("get_muzzle_transform", vslice![index]).to();
        let arm: Gd<Object> = arm.to();
        let axis: Vector3 = arm.get("muzzle_axis").to();
        if let Some(barrel) = Ray::along(&muzzle.convert(), axis.convert()) {
            shot::draw(gizmo, &arm, barrel, point);
        }
    }
}

/// The way from the torso to the eye: up, and then forward. Each leg ends in a handle.
fn draw_eye(gizmo: &mut Gizmo, node: &Gd<Node>, waist: Vec3, axes: Axes, size: f32) {
    let offset: Vector3 = node.get("eye_offset").to();
    let mut origin = waist + axes.left() * offset.x;
    for (path, direction) in [
        ("eye_offset:y", axes.up()),
        ("eye_offset:z", axes.forward()),
    ] {
        let track = Track::Line(Ray { origin, direction });
        let handle = Handle::new(node, path, track, (-size * 4.0, size * 4.0), Color::GREEN);
        gizmo
            .lines
            .line(origin, handle.place(), Color::GREEN.with_alpha(0.5));
        origin = handle.place();
        gizmo.handles.push(handle);
    }
    gizmo.lines.cross(origin, size * 0.04, Color::GREEN);
}

/// The fan from `min_pitch` to `max_pitch`, with a handle on each.
pub fn draw_pitch(gizmo: &mut Gizmo, node: &Gd<Node>, apex: Vec3, arm: Vec3, axis: Vec3) {
    let (low, high) = (amount(node, "min_pitch"), amount(node, "max_pitch"));
    let middle = Quat::from_axis_angle(axis, low.midpoint(high)) * arm;
    gizmo
        .lines
        .fan(apex, middle, axis, (high - low) / 2.0, PITCH);
    let track = Track::Arc { apex, arm, axis };
    gizmo.handles.extend([
        Handle::new(
            node,
            "min_pitch",
            track,
            (-90.0, high.to_degrees() - 0.1),
            PITCH,
        ),
        Handle::new(
            node,
            "max_pitch",
            track,
            (low.to_degrees() + 0.1, 90.0),
            PITCH,
        ),
    ]);
}
