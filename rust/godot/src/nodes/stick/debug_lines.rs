//! The debug drawing of the assist.

use std::f32::consts::TAU;

use boresight_core::stick::View;
use godot::prelude::*;

use super::choice::Chooser;
use crate::debug::lines::DebugLines;
use crate::targeting::search::Search;

pub fn lines_of(search: &Search, chooser: &Chooser, target: Option<InstanceId>) -> DebugLines {
    let Chooser { view, assist, .. } = chooser;
    let mut lines = DebugLines::default();
    let mut depth = assist.max_range;
    for (candidate, bearing, verdict) in search.verdicts() {
        let (verdict, color) = match verdict {
            Err(reason) => (reason.label(), Color::TOMATO),
            Ok(()) if target == Some(candidate.target.id) => {
                depth = bearing.distance;
                ("TARGET", Color::GREEN)
            }
            Ok(()) => ("candidate", Color::YELLOW),
        };
        let text = format!("{verdict}\n{:.1}°", bearing.angle.to_degrees());
        lines.cross(bearing.nearest, 0.15, color);
        lines.label(bearing.point + view.up, text, color);
    }
    draw_ring(&mut lines, view, assist.inner_angle, depth, Color::CYAN);
    draw_ring(&mut lines, view, assist.outer_angle, depth, Color::BLUE);
    lines
}

/// What lies `angle` from the crosshair, at `distance`.
fn draw_ring(lines: &mut DebugLines, view: &View, angle: f32, distance: f32, color: Color) {
    const SEGMENTS: u8 = 32;
    let ahead = view.sight.direction;
    let spoke = ahead.rotate_axis(ahead.any_orthonormal_vector(), angle / view.zoom) * distance;
    let rim = (0..=SEGMENTS).map(|step| {
        view.sight.origin + spoke.rotate_axis(ahead, TAU * f32::from(step) / f32::from(SEGMENTS))
    });
    lines.path(rim, color);
}
