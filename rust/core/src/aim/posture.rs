//! The pitch and yaw that a forward-facing clip lacks.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;

/// Within this of straight up or down, yaw fades out.
const POLE: f32 = 25_f32.to_radians();
/// How many times faster than the aim the body may turn back, as the aim passes behind it.
const UNWIND: f32 = 3.0;

/// The yaw (x) and pitch (y) that the body takes for an aim at `angles`, within `limits`.
///
/// An aim's yaw flips overhead and behind the back. The body's comes to zero in both places, so
/// that it never does.
pub(super) fn posture_for(angles: Vec2, limits: Vec2) -> Vec2 {
    let overhead = ((FRAC_PI_2 - angles.y.abs()) / POLE).clamp(0.0, 1.0);
    Vec2::new(
        limit_yaw(angles.x, limits.x) * overhead,
        angles.y.clamp(-limits.y, limits.y),
    )
}

fn limit_yaw(yaw: f32, limit: f32) -> f32 {
    let limit = limit.min(UNWIND * (PI - yaw.abs())).max(0.0);
    yaw.clamp(-limit, limit)
}
