//! Where a target lies from the crosshair.

use std::cmp::Ordering;

use glam::{Vec2, Vec3};

use crate::attack::Quarry;
use crate::geometry::{Axes, Ray, wrap_angle};

/// What the player looks along, in the world. All of it must be finite.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Through the crosshair.
    pub sight: Ray,
    /// A point that the player's moves carry along, but their turns don't, as they do an orbiting
    /// camera. A target's motion is measured from here, so the assist never follows its own turn.
    pub eyes: Vec3,
    /// What yaw turns about. Unit length.
    pub up: Vec3,
    /// How many times larger things look than usual. 1 or more.
    pub zoom: f32,
}

/// Something that may be aimed at, in the world.
#[derive(Clone, Debug)]
pub struct Target<Id> {
    /// Tells it from the others, from step to step.
    pub id: Id,
    /// Any point that moves with it.
    pub place: Vec3,
    /// What it is made of.
    pub shapes: Vec<Quarry>,
}

/// The point of a target that looks nearest to the crosshair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glimpse {
    /// From the crosshair. 0 if that is on the target.
    pub angle: f32,
    /// From the start of the line of sight.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// Which of the target's shapes it is on.
    pub shape: usize,
    /// The middle of that shape, in the world.
    pub middle: Vec3,
}

impl Glimpse {
    /// Less than this is the rounding of a point that is on the line of sight.
    const ON_TARGET: f32 = 1e-4;

    /// By angle, and then by distance. The place tells mirror images apart.
    #[doc(hidden)]
    pub fn compare(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (it.angle, it.distance, it.point.to_array());
        key(self)
            .partial_cmp(&key(other))
            .unwrap_or(Ordering::Equal)
    }
}

impl<Id> Target<Id> {
    /// `None` if it has no shape with a sound transform.
    pub fn glimpse(&self, sight: &Ray) -> Option<Glimpse> {
        let glimpses = self
            .shapes
            .iter()
            .enumerate()
            .filter_map(|(shape, quarry)| {
                let middle = quarry.transform.transform_point3(quarry.solid.middle());
                let point = outline_point(quarry, middle, sight)?;
                let angle = sight.miss(point);
                angle.is_finite().then(|| Glimpse {
                    angle: if angle < Glimpse::ON_TARGET {
                        0.0
                    } else {
                        angle
                    },
                    distance: point.distance(sight.origin),
                    point,
                    shape,
                    middle,
                })
            });
        glimpses.min_by(Glimpse::compare)
    }
}

/// Slides along the line of sight, to where the way across to the shape is square to the way from
/// the eye. There, the shape's nearest point is also the one that looks nearest.
fn outline_point(quarry: &Quarry, middle: Vec3, sight: &Ray) -> Option<Vec3> {
    let depth_square_to = |point: Vec3| {
        let distance = point.distance(sight.origin);
        distance / (sight.depth_of(point) / distance).max(0.1)
    };
    let (mut point, mut depth) = (middle, depth_square_to(middle));
    let (mut near, mut far, mut stride) = (0.0, f32::INFINITY, 1.0);
    for _ in 0..16 {
        point = quarry.solid.nearest(&quarry.transform, sight.at(depth))?;
        let step = depth_square_to(point) - depth;
        if step.abs() <= depth * 1e-4 {
            break;
        }
        *(if step > 0.0 { &mut near } else { &mut far }) = depth;
        // Along a face that is seen edge on, the steps are short, so each is stretched more.
        depth += step * stride;
        stride *= 3.0;
        if depth <= near || depth >= far {
            depth = near.midpoint(far);
        }
    }
    Some(point)
}

impl View {
    /// The line of sight after a turn by this yaw (x) and pitch (y).
    pub(super) fn turned(&self, turn: Vec2) -> Vec3 {
        let axes = self.axes();
        axes.rotation(axes.angles_of(self.sight.direction) + turn) * axes.forward()
    }

    /// The yaw (x) and pitch (y) that have kept up with `point`, which has just `moved`.
    pub(super) fn drift(&self, point: Vec3, moved: Vec3) -> Vec2 {
        let (axes, way) = (self.axes(), point - self.sight.origin);
        (axes.angles_of(way) - axes.angles_of(way - moved)).map(wrap_angle)
    }

    fn axes(&self) -> Axes {
        Axes::new(self.sight.direction, self.up)
            .or_else(|| Axes::new(self.up.any_orthogonal_vector(), self.up))
            .unwrap_or(Axes::MODEL)
    }
}
