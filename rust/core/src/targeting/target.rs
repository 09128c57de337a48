//! A target, and how far it is from the crosshair.

use std::cmp::Ordering;

use glam::Vec3;

use super::shape::PlacedShape;
use crate::geometry::Ray;

/// Bounds the rays for a target that is hidden.
const MOST_SHAPES: usize = 8;

/// Something that may be aimed at, in the world.
#[derive(Clone, Debug)]
pub struct Target<Id> {
    /// Tells it from the others, from step to step.
    pub id: Id,
    /// Any point that moves with it.
    pub place: Vec3,
    /// What it is made of.
    pub shapes: Vec<PlacedShape>,
}

/// The point of a target that looks nearest to the crosshair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrosshairOffset {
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

impl CrosshairOffset {
    /// Less than this is the rounding of a point that is on the line of sight.
    const ON_TARGET: f32 = 1e-4;

    /// By angle, and then by distance. The place tells mirror images apart.
    pub fn compare(&self, other: &Self) -> Ordering {
        let key = |it: &Self| (it.angle, it.distance, it.point.to_array());
        key(self)
            .partial_cmp(&key(other))
            .unwrap_or(Ordering::Equal)
    }
}

impl<Id> Target<Id> {
    /// With no shapes yet, at the origin.
    pub fn new(id: Id) -> Self {
        Self {
            id,
            place: Vec3::ZERO,
            shapes: Vec::new(),
        }
    }

    /// The points at which it may show past an obstacle, as seen from `eye`: just inside the top and
    /// the two sides of each shape.
    pub fn edge_points(&self, eye: Vec3, up: Vec3) -> impl Iterator<Item = Vec3> {
        let shapes = self.shapes.iter().take(MOST_SHAPES);
        shapes.flat_map(move |shape| edges_of(shape, eye, up))
    }

    /// The points to aim at from `eye` when its middle is hidden, best first: the deeper inside it,
    /// the surer the hit.
    pub fn parts(&self, eye: Vec3) -> impl Iterator<Item = Vec3> {
        let shapes = || self.shapes.iter().take(MOST_SHAPES);
        let edges = move |shape| edges_of(shape, eye, Vec3::Y);
        let halfway = move |shape| edges(shape).map(|edge| edge.midpoint(shape.middle()));
        let middles = shapes().map(PlacedShape::middle);
        (middles.chain(shapes().flat_map(halfway))).chain(shapes().flat_map(edges))
    }

    /// Its point that looks nearest to `sight`. `None` if it has no shape with a sound transform.
    pub fn crosshair_offset(&self, sight: &Ray) -> Option<CrosshairOffset> {
        let offsets = self.shapes.iter().enumerate().filter_map(|(index, shape)| {
            let middle = shape.middle();
            let point = outline_point(shape, middle, sight)?;
            let angle = sight.miss(point);
            angle.is_finite().then(|| CrosshairOffset {
                angle: if angle < CrosshairOffset::ON_TARGET {
                    0.0
                } else {
                    angle
                },
                distance: point.distance(sight.origin),
                point,
                shape: index,
                middle,
            })
        });
        offsets.min_by(CrosshairOffset::compare)
    }
}

fn edges_of(shape: &PlacedShape, eye: Vec3, up: Vec3) -> impl Iterator<Item = Vec3> {
    /// How much of it must show, in metres.
    const INSET: f32 = 0.05;
    let middle = shape.middle();
    let across = (middle - eye).cross(up).normalize_or_zero();
    let outermost = move |way: Vec3| shape.nearest(middle + way * 100.0);
    let edge = move |way| Some(outermost(way)?.move_towards(middle, INSET));
    [up, across, -across].into_iter().filter_map(edge)
}

/// Slides along the line of sight, to where the way across to the shape is square to the way from
/// the eye. There, the shape's nearest point is also the one that looks nearest.
fn outline_point(shape: &PlacedShape, middle: Vec3, sight: &Ray) -> Option<Vec3> {
    let depth_square_to = |point: Vec3| {
        let distance = point.distance(sight.origin);
        distance / (sight.depth_of(point) / distance).max(0.1)
    };
    let (mut point, mut depth) = (middle, depth_square_to(middle));
    let (mut near, mut far, mut stride) = (0.0, f32::INFINITY, 1.0);
    for _ in 0..16 {
        point = shape.solid.nearest(&shape.transform, sight.at(depth))?;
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
