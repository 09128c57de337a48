//! The line along which a character aims, given that of its camera.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Ray;

/// `line` from where it passes `eyes`, so that nothing between a camera and its character is aimed at.
pub fn past(line: Ray, eyes: Vec3) -> Ray {
    Ray {
        origin: line.at(line.depth_of(eyes).max(0.0)),
        ..line
    }
}

/// The level line from `eyes` to where `line` is at their height, and how far that is. A line that
/// never gets there gives only a heading.
pub fn level(line: Ray, eyes: Vec3) -> (Ray, Option<f32>) {
    let depth = (eyes.y - line.origin.y) / line.direction.y;
    let way = (depth > 0.0 && depth.is_finite()).then(|| (line.at(depth) - eyes).xz());
    let heading = way.unwrap_or(line.direction.xz()).normalize_or(Vec2::NEG_Y);
    let direction = Vec3::new(heading.x, 0.0, heading.y);
    (
        Ray {
            origin: eyes,
            direction,
        },
        way.map(Vec2::length),
    )
}
