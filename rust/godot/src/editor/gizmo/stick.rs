//! The gizmo of `StickAimAssist`.

use godot::prelude::*;

use super::aim::line_of_sight;
use super::handle::{Handle, Track};
use super::{Gizmo, across, amount};
use crate::scene::tree::linked;

/// The inner angle in cyan and the outer in blue, about the line of sight and out to the range.
pub fn draw(gizmo: &mut Gizmo, node: Gd<Node>) -> Option<()> {
    let ray = linked(&node, "aim_node").filter(|ray| ray.is_class("AimRay"))?;
    let line = line_of_sight(&mut ray.upcast())?;
    let range = amount(&node, "max_range");
    let (arm, raise) = (line.direction * range, across(line.direction));
    for (property, axis, color) in [
        ("inner_angle", -raise, Color::CYAN),
        ("outer_angle", raise, Color::DODGER_BLUE),
    ] {
        gizmo.cone(line, range, amount(&node, property), color);
        let track = Track::Arc {
            apex: line.origin,
            arm,
            axis,
        };
        gizmo
            .handles
            .push(Handle::new(&node, property, track, (0.0, 30.0), color));
    }
    gizmo.lines.line(line.origin, line.at(range), Color::GREEN);
    let handle = Handle::new(
        &node,
        "max_range",
        Track::Line(line),
        (1.0, 200.0),
        Color::GREEN,
    );
    gizmo.handles.push(handle);
    Some(())
}
