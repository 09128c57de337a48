//! Debug lines and labels, before they are shown.

use glam::{Quat, Vec3};
use godot::builtin::Color;

/// What to draw, in the world.
#[derive(Clone, Default, PartialEq)]
pub struct DebugLines {
    pub lines: Vec<(Vec3, Vec3, Color)>,
    pub labels: Vec<(Vec3, String, Color)>,
}

impl DebugLines {
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if from.is_finite() && to.is_finite() {
            self.lines.push((from, to, color));
        }
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        points.into_iter().reduce(|from, to| {
            self.line(from, to, color);
            to
        });
    }

    /// The outline of what `middle` sweeps when it turns by `angle` to each side about `axis`.
    pub fn fan(&mut self, apex: Vec3, middle: Vec3, axis: Vec3, angle: f32, color: Color) {
        const SEGMENTS: i8 = 24;
        let rim = (-SEGMENTS..=SEGMENTS).map(|step| {
            let turn = angle.min(std::f32::consts::PI) * f32::from(step) / f32::from(SEGMENTS);
            apex + Quat::from_axis_angle(axis, turn) * middle
        });
        self.path([apex].into_iter().chain(rim).chain([apex]), color);
    }

    /// Three short lines that cross at `point`.
    pub fn cross(&mut self, point: Vec3, radius: f32, color: Color) {
        for axis in Vec3::AXES {
            self.line(point - axis * radius, point + axis * radius, color);
        }
    }

    pub fn label(&mut self, point: Vec3, text: String, color: Color) {
        if point.is_finite() {
            self.labels.push((point, text, color));
        }
    }
}
