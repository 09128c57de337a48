//! The debug drawing of the assist.

use std::f32::consts::TAU;

use boresight_core::stick::View;
use godot::prelude::*;

use super::guide::Guide;
use crate::shared::debug_view::Sketch;
use crate::targeting::Rejection;

pub fn sketch(guide: &Guide, view: &View) -> Sketch {
    let assist = &guide.config.assist;
    let mut sketch = Sketch::default();
    let mut depth = assist.max_range;
    for candidate in &guide.lookout.candidates {
        let Some(glimpse) = candidate.glimpse else {
            continue;
        };
        let (verdict, color) = match candidate.rejection {
            Some(Rejection::Scenery) => continue,
            Some(reason) => (reason.label(), Color::TOMATO),
            None if guide.state.target() == Some(&candidate.target.id) => {
                depth = glimpse.distance;
                ("TARGET", Color::GREEN)
            }
            None => ("candidate", Color::YELLOW),
        };
        let text = format!("{verdict}\n{:.1}°", glimpse.angle.to_degrees());
        sketch.cross(glimpse.point, 0.15, color);
        sketch.label(glimpse.middle + view.up, text, color);
    }
    draw_ring(&mut sketch, view, assist.inner_angle, depth, Color::CYAN);
    draw_ring(&mut sketch, view, assist.outer_angle, depth, Color::BLUE);
    sketch
}

/// What lies `angle` from the crosshair, at `distance`.
fn draw_ring(sketch: &mut Sketch, view: &View, angle: f32, distance: f32, color: Color) {
    const SEGMENTS: u8 = 32;
    let ahead = view.sight.direction;
    let spoke = ahead.rotate_axis(ahead.any_orthonormal_vector(), angle / view.zoom) * distance;
    let rim = (0..=SEGMENTS).map(|step| {
        view.sight.origin + spoke.rotate_axis(ahead, TAU * f32::from(step) / f32::from(SEGMENTS))
    });
    sketch.path(rim, color);
}
