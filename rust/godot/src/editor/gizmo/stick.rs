//! The gizmo of `StickAimAssist`.

use godot::prelude::*;

use super::aim::line_of_sight;
use super::drawing::{Gizmo, across};
use super::handle::{Arc, Track};
use crate::nodes::stick::StickAimAssist;
use crate::setup::property::property;

/// The inner angle in cyan and the outer in blue, about the line of sight and out to the range.
pub fn draw(gizmo: &mut Gizmo, node: Gd<StickAimAssist>) -> Option<()> {
    let line = line_of_sight(&property!(node.aim_node).node()?.try_cast().ok()?)?;
    let (range, raise) = (property!(node.max_range), across(line.direction));
    let arm = line.direction * range.value;
    let [down, up] = [-raise, raise].map(|axis| Arc::new(line.origin, arm, axis));
    gizmo.cone(property!(node.inner_angle), down, 30.0, Color::CYAN);
    gizmo.cone(property!(node.outer_angle), up, 30.0, Color::DODGER_BLUE);
    (gizmo.lines).line(line.origin, line.origin + arm, Color::GREEN);
    gizmo.handle(range, Track::Line(line), (1.0, 200.0), Color::GREEN);
    Some(())
}
