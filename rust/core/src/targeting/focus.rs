//! The part of a target that an assist goes for.

use glam::Vec3;

use super::bearing::Bearing;
use super::screen::Screen;
use super::shape::PlacedShape;
use super::target::CrosshairOffset;
use crate::geometry::Stance;

/// A target that stands just on the limit of an angle is within it, however that is rounded.
const ROUNDING: f32 = 1e-5;

/// One of a target's shapes, and where it lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    /// An index into the target's shapes.
    pub shape: usize,
    /// What it is ranked by. Its two points are the first to be looked for, in a test of sight.
    pub bearing: Bearing,
    /// Whether it lies within the assist's angle.
    pub is_within_angle: bool,
}

/// Each of these gives `None` if no shape has a sound transform.
impl Focus {
    /// On the shape that is nearest to `center`, with this `point` to face, and no angle.
    pub fn nearest(shapes: &[PlacedShape], center: Vec3, point: Vec3) -> Option<Self> {
        Self::best(shapes, f32::INFINITY, |shape| {
            let nearest = shape.nearest(center)?;
            Some(Bearing {
                distance: nearest.distance(center),
                angle: 0.0,
                point,
                nearest,
            })
        })
    }

    /// For a lock: on the shape that is nearest to `center`, facing the middle of them all. It is
    /// within `max_angle` of the view's middle if either point is.
    pub fn on_screen(
        shapes: &[PlacedShape],
        center: Vec3,
        screen: &Screen,
        max_angle: f32,
    ) -> Option<Self> {
        let mut focus = Self::nearest(shapes, center, PlacedShape::middle_of(shapes)?)?;
        let is_within = |angle: f32| angle <= max_angle + ROUNDING;
        focus.bearing.angle = screen.angle_to(focus.bearing.point);
        focus.is_within_angle =
            is_within(focus.bearing.angle) || is_within(screen.angle_to(focus.bearing.nearest));
        Some(focus)
    }

    /// For an attack: on the nearest shape within `max_angle` of the facing, or failing that on the
    /// nearest. `planar` measures the angle about the up axis only.
    pub fn ahead(
        shapes: &[PlacedShape],
        stance: &Stance,
        max_angle: f32,
        planar: bool,
    ) -> Option<Self> {
        let bearing = |it: &PlacedShape| stance.bearing(&it.solid, &it.transform, planar);
        Self::best(shapes, max_angle, bearing)
    }

    fn best(
        shapes: &[PlacedShape],
        max_angle: f32,
        bearing_of: impl Fn(&PlacedShape) -> Option<Bearing>,
    ) -> Option<Self> {
        let focuses = shapes.iter().enumerate().filter_map(|(shape, placed)| {
            let bearing = bearing_of(placed)?;
            Some(Self {
                shape,
                bearing,
                is_within_angle: bearing.angle <= max_angle + ROUNDING,
            })
        });
        focuses.min_by(|a, b| {
            let by_distance = a.bearing.distance.total_cmp(&b.bearing.distance);
            b.is_within_angle.cmp(&a.is_within_angle).then(by_distance)
        })
    }
}

/// For a stick: on the shape that looks nearest to the crosshair.
impl From<CrosshairOffset> for Focus {
    fn from(offset: CrosshairOffset) -> Self {
        Self {
            shape: offset.shape,
            bearing: Bearing {
                distance: offset.distance,
                angle: offset.angle,
                point: offset.middle,
                nearest: offset.point,
            },
            is_within_angle: true,
        }
    }
}
