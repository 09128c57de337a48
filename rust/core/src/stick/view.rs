//! The player's view, and how a target drifts across it.

use glam::{Vec2, Vec3};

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
