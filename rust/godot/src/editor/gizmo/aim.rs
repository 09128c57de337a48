//! The gizmos of `AimCorrector` and `AimRay`.

use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::handle::{Handle, Track};
use super::{Gizmo, across, amount, shot, size_of};
use crate::nodes::aim_corrector::AimCorrector;
use crate::scene::convert::Convert;
use crate::scene::tree::linked;

/// The shot in red, the way to the aim point in green, and the cap's cone in orange.
pub fn draw_corrector(gizmo: &mut Gizmo, mut node: Gd<Node>) -> Option<()> {
    let skeleton = node.get_parent()?.try_cast::<Skeleton3D>().ok()?;
    let size = size_of(&skeleton);
    let muzzle: Transform3D = node.call("get_muzzle_transform", &[]).to();
    let axis = node
        .clone()
        .try_cast::<AimCorrector>()
        .ok()
        .and_then(|it| AimCorrector::barrel_axis(&it))?;
    let barrel = Ray::along(&muzzle.convert(), axis.convert())?;
    let point = linked(&node, "aim_node").map_or(barrel.at(size * 2.0), aim_point);
    gizmo.lines.line(barrel.origin, point, Color::GREEN);
    gizmo
        .lines
        .cross(point, barrel.origin.distance(point) * 0.02, Color::GREEN);
    let aim = Ray {
        direction: shot::draw(gizmo, &node, barrel, point)?,
        ..barrel
    };

    let length = size * 0.75;
    gizmo.cone(aim, length, amount(&node, "max_angle"), Color::ORANGE);
    gizmo
        .lines
        .label(barrel.origin, verdict(&mut node), Color::WHITE);
    let track = Track::Arc {
        apex: aim.origin,
        arm: aim.direction * length,
        axis: across(aim.direction),
    };
    let handle = Handle::new(&node, "max_angle", track, (0.0, 180.0), Color::ORANGE);
    gizmo.handles.push(handle);
    Some(())
}

fn aim_point(mut target: Gd<Node3D>) -> Vec3 {
    if target.is_class("AimRay") {
        target.call("get_aim_point", &[]).to::<Vector3>().convert()
    } else {
        target.get_global_position().convert()
    }
}

/// The turn that is needed, and what comes of it.
fn verdict(corrector: &mut Gd<Node>) -> String {
    const STATUS_OK: i64 = 0;
    const STATUS_CAPPED: i64 = 1;
    const STATUS_OFF: i64 = 2;
    let needed = corrector.call("get_needed_angle", &[]).to::<f32>();
    let cutoff = amount(corrector, "max_angle") * amount(corrector, "cutoff_factor");
    let word = match corrector.call("get_status", &[]).to() {
        STATUS_OK => "ok",
        STATUS_CAPPED => "capped",
        STATUS_OFF if needed > cutoff => "off: play a clip that aims",
        STATUS_OFF => "off",
        _ => return "See the node's warning".into(),
    };
    format!("{:.1}° {word}", needed.to_degrees())
}

/// The line of sight in green, as far as it reaches, and faintly on to `max_range`.
pub fn draw_ray(gizmo: &mut Gizmo, mut node: Gd<Node>) -> Option<()> {
    let line = line_of_sight(&mut node)?;
    let point = aim_point(node.clone().cast());
    let end = line.at(amount(&node, "max_range"));
    gizmo.lines.line(line.origin, point, Color::GREEN);
    gizmo.lines.line(point, end, Color::GREEN.with_alpha(0.25));
    gizmo
        .lines
        .cross(point, line.depth_of(point) * 0.02, Color::GREEN);
    let handle = Handle::new(
        &node,
        "max_range",
        Track::Line(line),
        (0.0, 1000.0),
        Color::GREEN,
    );
    gizmo.handles.push(handle);
    Some(())
}

pub fn line_of_sight(ray: &mut Gd<Node>) -> Option<Ray> {
    let mut ask = |method| ray.call(method, &[]).to::<Vector3>().convert();
    let line = Ray {
        origin: ask("get_aim_origin"),
        direction: ask("get_aim_direction"),
    };
    line.is_sound().then_some(line)
}
