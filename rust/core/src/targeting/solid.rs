//! The shapes that targets are made of.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use crate::geometry::{is_invertible, to_local};

/// A convex shape about its origin. Capsules and cylinders stand along Y.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are plain sizes")]
pub enum Solid {
    Sphere {
        radius: f32,
    },
    Box {
        size: Vec3,
    },
    /// `height` includes the two ends.
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    /// The convex hull of these points.
    Hull(Arc<[Vec3]>),
}

/// A hull of more points than this is thinned out.
const MOST_POINTS: usize = 128;

impl Solid {
    /// The hull of `points`, such as a mesh's. Of many points it keeps those that stand out furthest
    /// in 128 directions, which leaves out under 5% of its width.
    pub fn hull_of(points: Vec<Vec3>) -> Self {
        if points.len() <= MOST_POINTS {
            return Self::Hull(points.into());
        }
        // The directions are spread evenly as if its bounds were a cube.
        let (low, high) = bounds_of(&points);
        let size = (high - low).max(Vec3::splat(1e-6));
        let golden_angle = PI * (3.0 - 5_f32.sqrt());
        let mut kept = Vec::new();
        for index in 0..MOST_POINTS {
            let height = 1.0 - 2.0 * (index as f32 + 0.5) / MOST_POINTS as f32;
            let round =
                Vec2::from_angle(golden_angle * index as f32) * (1.0 - height * height).sqrt();
            let way = round.extend(height) / size;
            let furthest =
                (points.iter().copied()).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
            kept.extend(furthest.filter(|point| !kept.contains(point)));
        }
        Self::Hull(kept.into())
    }

    /// The lowest and the highest corner of its bounds, in its own space.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let half = match *self {
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Box { size } => size / 2.0,
            Self::Capsule { radius, height } | Self::Cylinder { radius, height } => {
                Vec3::new(radius, height / 2.0, radius)
            }
            Self::Hull(ref points) => return bounds_of(points),
        };
        (-half, half)
    }

    /// Whether it comes within a centimetre of `other`. Each is placed by its transform.
    pub fn touches(&self, transform: &Affine3A, other: &Self, its_transform: &Affine3A) -> bool {
        // Going to and fro between two convex shapes ends at the narrowest gap between them.
        let mut theirs = its_transform.transform_point3(other.middle());
        (0..32).any(|_| {
            let ours = self.nearest(transform, theirs);
            let pair = ours.and_then(|ours| Some((ours, other.nearest(its_transform, ours)?)));
            pair.is_some_and(|(ours, nearest)| {
                theirs = nearest;
                ours.distance(nearest) < 0.01
            })
        })
    }

    /// The point of it that is nearest to `point`, or `point` itself if that is inside. `None` if
    /// `transform` is flattened or not finite. Under an uneven scale, it is only a near point.
    pub fn nearest(&self, transform: &Affine3A, point: Vec3) -> Option<Vec3> {
        let local = is_invertible(transform).then(|| to_local(transform, point))?;
        let nearest = match *self {
            Self::Sphere { radius } => local.clamp_length_max(radius.max(0.0)),
            Self::Box { size } => local.max(size * -0.5).min(size * 0.5),
            Self::Capsule { radius, height } => {
                let half = (height / 2.0 - radius).max(0.0);
                let core = Vec3::Y * local.y.clamp(-half, half);
                core + (local - core).clamp_length_max(radius.max(0.0))
            }
            Self::Cylinder { radius, height } => {
                let level = local.with_y(0.0).clamp_length_max(radius.max(0.0));
                level.with_y(local.y.max(height * -0.5).min(height * 0.5))
            }
            Self::Hull(ref points) => local + nearest_in_hull(points, local)?,
        };
        let nearest = point + transform.transform_vector3(nearest - local);
        nearest.is_finite().then_some(nearest)
    }

    /// The middle of its bounds, in its own space.
    pub fn middle(&self) -> Vec3 {
        let (low, high) = self.bounds();
        low.midpoint(high)
    }
}

fn bounds_of(points: &[Vec3]) -> (Vec3, Vec3) {
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| points.iter().copied().reduce(pick);
    corner(Vec3::min).zip(corner(Vec3::max)).unwrap_or_default()
}

/// The way from `from` to the hull, by the Gilbert-Johnson-Keerthi method: keep a triangle of hull
/// points, and swap in the point that lies furthest towards `from` until none brings it nearer.
fn nearest_in_hull(points: &[Vec3], from: Vec3) -> Option<Vec3> {
    let mut way = *points.first()? - from;
    let mut corners = [way; 3];
    let mut outside = false;
    for _ in 0..64 {
        let along = |point: &Vec3| point.dot(way);
        let furthest = (points.iter().map(|point| *point - from))
            .min_by(|a, b| along(a).total_cmp(&along(b)))?;
        outside |= furthest.dot(way) > 0.0;
        let [a, b, c] = corners;
        let (nearer, face) = [[a, b, furthest], [b, c, furthest], [c, a, furthest]]
            .map(|face| (nearest_on_triangle(face), face))
            .into_iter()
            .min_by(|x, y| x.0.length_squared().total_cmp(&y.0.length_squared()))?;
        if nearer.length_squared() >= way.length_squared() {
            break;
        }
        (way, corners) = (nearer, face);
    }
    Some(if outside { way } else { Vec3::ZERO })
}

/// The point of a triangle that is nearest to the origin.
fn nearest_on_triangle([a, b, c]: [Vec3; 3]) -> Vec3 {
    let edges = [(a, b), (b, c), (c, a)];
    if let Some(normal) = (b - a).cross(c - a).try_normalize()
        && edges
            .iter()
            .all(|(from, to)| from.cross(*to).dot(normal) > 0.0)
    {
        return normal * normal.dot(a);
    }
    let on_edge = |(from, to): (Vec3, Vec3)| {
        let share = -from.dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0))
    };
    let is_nearer = |x: Vec3, y: Vec3| x.length_squared() < y.length_squared();
    let nearer = |best, next| if is_nearer(next, best) { next } else { best };
    edges.map(on_edge).into_iter().fold(a, nearer)
}
