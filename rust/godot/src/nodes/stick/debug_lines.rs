//! The debug drawing of the assist.

use std::f32::consts::TAU;

use boresight_core::stick::{StickAssist, View};
use godot::prelude::*;

use super::survey::Survey;
use crate::debug::lines::DebugLines;
use crate::physics::rules::Rejection;

pub fn lines_of(survey: &Survey, assist: &StickAssist, target: Option<InstanceId>) -> DebugLines {
    let view = &survey.view;
    let mut lines = DebugLines::default();
    let mut depth = assist.max_range;
    for &(index, glimpse) in &survey.sightings.glimpses {
        let candidate = &survey.sightings.scanner.candidates[index];
        let (verdict, color) = match candidate.verdict.and_then(Result::err) {
            Some(Rejection::Ignored) => continue,
            Some(reason) => (reason.label(), Color::TOMATO),
            None if target == Some(candidate.target.id) => {
                depth = glimpse.distance;
                ("TARGET", Color::GREEN)
            }
            None => ("candidate", Color::YELLOW),
        };
        let text = format!("{verdict}\n{:.1}°", glimpse.angle.to_degrees());
        lines.cross(glimpse.point, 0.15, color);
        lines.label(glimpse.middle + view.up, text, color);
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
