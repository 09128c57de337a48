//! Where targets lie on the screen, and their order across it.

use std::cmp::Ordering;

use glam::{Affine3A, Vec2, Vec3};

use crate::geometry::{angle_between, rotation_of};

/// The view in which angles and sides are taken.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    origin: Vec3,
    to_view: glam::Quat,
    is_orthogonal: bool,
}

impl Screen {
    /// For a camera at `transform`, which looks along its -Z.
    pub fn new(transform: &Affine3A, is_orthogonal: bool) -> Self {
        Self {
            origin: transform.translation.into(),
            to_view: rotation_of(&transform.matrix3).inverse(),
            is_orthogonal,
        }
    }

    /// From the middle of the view to `point`.
    pub fn angle_to(&self, point: Vec3) -> f32 {
        angle_between(Vec3::NEG_Z, self.to_view * (point - self.origin))
    }

    /// Where `point` is shown: +X is right and +Y is down. In perspective these are angles, which
    /// keep the screen's order and go on past its edges.
    fn place_of(&self, point: Vec3) -> Vec2 {
        let Vec3 { x, y, z } = self.to_view * (point - self.origin);
        match self.is_orthogonal {
            true => Vec2::new(x, -y),
            false => Vec2::new(x.atan2(-z), (-y).atan2(-z)),
        }
    }

    /// The indices of the `points` that lie beyond `from` in `direction`, nearest first. Points that
    /// are level with each other have an order too, so that switching skips none.
    pub fn beyond(&self, from: Vec3, direction: Vec2, points: &[Vec3]) -> Vec<usize> {
        // Going the other way is the same order backwards.
        let is_backwards = (direction.x, direction.y) < (0.0, 0.0);
        let along = if is_backwards { -direction } else { direction };
        let key = |point: Vec3| {
            let place = self.place_of(point);
            [
                place.dot(along),
                place.perp_dot(along),
                point.distance(self.origin),
            ]
        };
        let compare = |a: Vec3, b: Vec3| {
            let order = key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal);
            if is_backwards { order.reverse() } else { order }
        };
        let mut order: Vec<_> = (0..points.len())
            .filter(|&at| compare(points[at], from).is_gt())
            .collect();
        order.sort_by(|&a, &b| compare(points[a], points[b]));
        order
    }
}
