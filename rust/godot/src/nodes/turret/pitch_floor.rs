//! Reading `min_pitch_by_yaw`.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use boresight_core::geometry::wrap_angle;
use boresight_core::turret::PitchFloor;
use glam::Vec2;
use godot::classes::Curve;

/// A `Curve` has no units. The inspector speaks in degrees and scripts in radians, so each axis is
/// taken in the unit that its size suggests. `None` for a curve with no points.
pub fn pitch_floor(curve: &Curve) -> Option<PitchFloor> {
    let points = (0..curve.get_point_count()).map(|index| curve.get_point_position(index));
    let tallest = points.clone().map(|point| point.y.abs()).reduce(f32::max)?;
    let degree = 1_f32.to_radians();
    let is_in_degrees = tallest > FRAC_PI_2 + 1e-3;
    let pitch_unit = if is_in_degrees { degree } else { 1.0 };
    let (start, end) = (curve.get_min_domain(), curve.get_max_domain());
    // A point at `x` has the yaw `x * yaw_unit + first_yaw`.
    let (yaw_unit, first_yaw) = match end - start {
        _ if (start, end) == (0.0, 1.0) => (TAU, -PI),
        width if width < TAU + 0.1 => (1.0, 0.0),
        _ => (degree, 0.0),
    };
    let middle = start.midpoint(end);
    let pitch_at = |yaw: f32| {
        let x = middle + wrap_angle(yaw - first_yaw - middle * yaw_unit) / yaw_unit;
        curve.sample(x) * pitch_unit
    };
    let peaks = points.map(|point| Vec2::new(point.x * yaw_unit + first_yaw, point.y * pitch_unit));
    Some(PitchFloor::new(pitch_at, peaks))
}
