//! The gizmo of `TurretAimDrive`.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use boresight_core::geometry::{Axes, Ray};
use boresight_core::turret::TurretLimits;
use glam::{Quat, Vec2, Vec3};
use godot::prelude::*;

use super::handle::{Handle, Track};
use super::walker::{PITCH, draw_pitch};
use super::{Gizmo, shot};
use crate::nodes::turret::Outline;
use crate::scene::convert::Convert;
use crate::scene::tree::linked;

const YAW: Color = Color::YELLOW;
/// The arcs' radius, for each metre from the axis of traverse to the muzzle.
const RADIUS: f32 = 1.25;
/// The stop on the right is drawn this much nearer, so that both can be grabbed on a free ring.
const INNER: f32 = 0.85;

/// The arc of traverse in yellow, the limits of pitch in blue, the lowest pitch at each yaw in
/// orange, the shot in red, and the way to the aim point in green.
pub fn draw(gizmo: &mut Gizmo, node: Gd<Node>) -> Option<()> {
    let outline = Outline::of(&node)?;
    let Outline {
        mount, hull, arcs, ..
    } = &outline;
    let pivot_at = |yaw| hull.transform_point3(mount.pivot(yaw));
    let barrel_at = |yaw| mount.barrel(Vec2::new(yaw, 0.0)).transformed(hull);
    let up = node
        .clone()
        .try_cast::<Node3D>()
        .ok()?
        .get_global_basis()
        .col_b();
    let axes = Axes::new(barrel_at(0.0).direction, up.convert())?;
    // In a mirrored hull, the turret still turns to the world's left.
    let axis = axes.up() * barrel_at(FRAC_PI_2).direction.dot(axes.left()).signum();
    let (pivot, apex) = (pivot_at(0.0), pivot_at(0.0).midpoint(pivot_at(PI)));
    let radius = (barrel_at(0.0).origin.distance(apex) * RADIUS).max(0.5);
    let arm = axes.forward() * radius;
    draw_yaw(
        gizmo,
        &node,
        arcs,
        Ray {
            origin: apex,
            direction: axis,
        },
        arm,
    );

    if mount.elevates() {
        let arm = axes.forward() * (radius - (pivot - apex).dot(axes.forward())).max(radius / 2.0);
        draw_pitch(gizmo, &node, pivot, arm, -axes.left());
        let at = |yaw, pitch| {
            let raised = Quat::from_axis_angle(-axes.left(), pitch) * arm;
            pivot_at(yaw) + Quat::from_axis_angle(axis, yaw) * raised
        };
        let floor = yaws(arcs).map(|yaw| at(yaw, arcs.floor_over(&[yaw])));
        gizmo.lines.path(floor, Color::ORANGE);
        let ceiling = yaws(arcs).map(|yaw| at(yaw, arcs.most.y));
        gizmo.lines.path(ceiling, PITCH.with_alpha(0.5));
    }
    draw_shot(gizmo, &node, outline.target, radius)
}

/// From one stop to the other.
fn yaws(arcs: &TurretLimits) -> impl Iterator<Item = f32> + use<> {
    const SEGMENTS: u8 = 180;
    let (least, width) = (arcs.least.x, (arcs.most.x - arcs.least.x).min(TAU));
    (0..=SEGMENTS).map(move |step| least + width * f32::from(step) / f32::from(SEGMENTS))
}

fn draw_yaw(gizmo: &mut Gizmo, node: &Gd<Node>, arcs: &TurretLimits, ring: Ray, arm: Vec3) {
    let (apex, axis) = (ring.origin, ring.direction);
    let at = |yaw| apex + Quat::from_axis_angle(axis, yaw) * arm;
    gizmo.lines.path(yaws(arcs).map(at), YAW);
    for stop in [arcs.least.x, arcs.most.x] {
        gizmo.lines.line(apex, at(stop), YAW);
    }
    // Each stop can go once round from the other, so an arc may lie astern.
    let (least, most) = (arcs.least.x.to_degrees(), arcs.most.x.to_degrees());
    for (property, arm, limits) in [
        (
            "min_yaw",
            arm * INNER,
            ((most - 360.1).max(-360.0), most - 0.1),
        ),
        ("max_yaw", arm, (least + 0.1, (least + 360.1).min(360.0))),
    ] {
        let track = Track::Arc { apex, arm, axis };
        (gizmo.handles).push(Handle::new(node, property, track, limits, YAW));
    }
}

fn draw_shot(gizmo: &mut Gizmo, node: &Gd<Node>, target: Option<Vec3>, radius: f32) -> Option<()> {
    let parts = ["muzzle_node", "pitch_node", "yaw_node"];
    let muzzle = parts.iter().find_map(|property| linked(node, property))?;
    let axis: Vector3 = node.get("muzzle_axis").to();
    let barrel = Ray::along(&muzzle.get_global_transform().convert(), axis.convert())?;
    if let Some(target) = target {
        gizmo.lines.line(barrel.origin, target, Color::GREEN);
    }
    shot::draw(
        gizmo,
        node,
        barrel,
        target.unwrap_or(barrel.at(radius * 2.0)),
    );
    Some(())
}
