//! One measurement of how far a line of sight reaches.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::geometry::{Ray, ShiftOrigin};

/// A ray that was cast, and what it found. Everything is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RaySample {
    /// The ray that was cast.
    pub ray: Ray,
    /// To the hit, or the whole length of a ray that hit nothing.
    pub depth: f32,
    /// The unit normal of what was hit.
    pub normal: Option<Vec3>,
}

impl RaySample {
    /// A line further than this from the measured one, in metres or radians, looks elsewhere.
    const NEAR: f32 = 2.0;
    const ALIGNED: f32 = 0.5;

    /// How far `line` probably reaches, for a time when no ray can be cast: the same distance,
    /// less the way that the eyes have since come towards the hit.
    pub fn depth_along(&self, line: Ray) -> f32 {
        if self.normal.is_some() && self.ray.origin.distance(line.origin) < Self::NEAR {
            (self.depth - self.ray.depth_of(line.origin)).max(0.0)
        } else {
            self.depth
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.ray.is_sound()
            && (0.0..=f32::MAX).contains(&self.depth)
            && self.normal.is_none_or(|normal| normal.length() < 2.0)
    }

    /// The measurement, if it says anything about `line`.
    pub fn trace_for(&self, line: Ray) -> Option<Trace> {
        let facing = (self.normal).map_or(1.0, |normal| normal.dot(self.ray.direction).abs());
        let applies = self.ray.origin.distance(line.origin) < Self::NEAR
            && self.ray.direction.distance(line.direction) < Self::ALIGNED;
        applies.then_some(Trace {
            ray: self.ray,
            clearance: self.depth * facing.min(1.0),
        })
    }
}

impl ShiftOrigin for RaySample {
    fn shift_origin(&mut self, offset: Vec3) {
        self.ray.shift_origin(offset);
    }
}

/// A ray as it was cast into the world, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// In the world.
    pub ray: Ray,
    /// How far the plane of the surface that was hit passes from the ray's origin. With no hit,
    /// the ray's length.
    pub clearance: f32,
}
