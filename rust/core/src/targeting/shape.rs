//! A solid at a place in the world.

use glam::{Affine3A, Vec3};

use super::solid::Solid;

/// One of a target's shapes, in the world.
#[derive(Clone, Debug)]
pub struct PlacedShape {
    /// Its form.
    pub solid: Solid,
    /// Its place just now.
    pub transform: Affine3A,
}

impl PlacedShape {
    /// A shape of no size.
    pub fn point(place: Vec3) -> Self {
        Self {
            solid: Solid::Sphere { radius: 0.0 },
            transform: Affine3A::from_translation(place),
        }
    }

    /// The middle of its bounds.
    pub fn middle(&self) -> Vec3 {
        self.transform.transform_point3(self.solid.middle())
    }

    /// The point of it that is nearest to `point`, as [`Solid::nearest`] finds it.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.solid.nearest(&self.transform, point)
    }

    /// Whether `point` is inside it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.nearest(point) == Some(point)
    }

    /// The mean of the middles of `shapes`. `None` if there are none, or it is not finite.
    pub fn middle_of(shapes: &[Self]) -> Option<Vec3> {
        let middle = shapes.iter().map(Self::middle).sum::<Vec3>() / shapes.len() as f32;
        middle.is_finite().then_some(middle)
    }
}
