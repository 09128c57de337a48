//! What the 3D view shows while the dialog is open.

use godot::prelude::*;

use crate::debug::lines::DebugLines;
use crate::scene::convert::Convert;
use crate::scene::tree::node_by_id;
use crate::setup::form::{Form, Row};

/// In metres.
const CROSS_RADIUS: f32 = 0.08;
const SHOT_LENGTH: f32 = 20.0;

/// Each row's part by its title, and the shot in red.
pub fn draw(form: &Form, lines: &mut DebugLines) {
    for row in &form.rows {
        if let Some(part) = part_of(row) {
            let place = part.get_global_position().convert();
            let color = row
                .doubt
                .as_ref()
                .map_or(Color::DEEP_SKY_BLUE, |_| Color::ORANGE);
            lines.cross(place, CROSS_RADIUS, color);
            lines.label(place, row.title.into(), color);
        }
    }
    if let Some(shot) = form.shot {
        lines.line(shot.origin, shot.at(SHOT_LENGTH), Color::RED);
    }
}

fn part_of(row: &Row) -> Option<Gd<Node3D>> {
    let choice = row.choices.iter().find(|it| it.is_on)?;
    node_by_id::<Node3D>(choice.node?).filter(|it| it.is_inside_tree())
}
