//! Limiting how fast an aim swings to a new point.

use glam::{Mat3A, Vec3};
use serde::{Deserialize, Serialize};

use super::settings::Aim;
use crate::geometry::{Axes, Ray, angle_between};
use crate::ik::Chain;

/// Where a limited aim has got to. It is kept in the world, so a body that turns does not move it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LimitedAim {
    /// Unit length.
    heading: Vec3,
    /// The barrel's distance from the top bone over the aim point's. The gun turns by as much
    /// when the point comes nearer, so that counts too.
    parallax: f32,
}

impl LimitedAim {
    /// An aim that starts along the barrel.
    pub fn along(barrel: Ray, to_world: Mat3A) -> Option<Self> {
        let heading = (to_world * barrel.direction).try_normalize()?;
        Some(Self {
            heading,
            parallax: 0.0,
        })
    }

    /// Moves from `last` towards `aim` by at most `step` radians, and returns the aim to use.
    /// With no `last`, it is there at once.
    pub fn step(
        last: Option<Self>,
        aim: Aim,
        chain: &Chain,
        axes: Axes,
        to_world: Mat3A,
        step: f32,
    ) -> (Option<Self>, Aim) {
        let (top, barrel) = (chain.top(), chain.barrel());
        let offset = barrel
            .at(barrel.depth_of(top))
            .distance(top)
            .max(barrel.origin.distance(top) * 0.01);
        let (way, parallax) = match aim {
            Aim::Point(point) => (point - top, (offset / point.distance(top)).min(1.0)),
            Aim::Sight(sight) => (sight.line.direction, 0.0),
        };
        let Some(heading) = (to_world * way).try_normalize() else {
            return (last, aim);
        };
        let goal = Self { heading, parallax };
        let next = last.and_then(|last| last.short_of(goal, axes.transformed(&to_world), step));
        let Some(next) = next else {
            return (Some(goal), aim);
        };
        let direction = (to_world.inverse() * next.heading).normalize_or(barrel.direction);
        let limited = match aim {
            Aim::Point(_) => Aim::Point(top + direction * offset / next.parallax.max(1e-5)),
            Aim::Sight(mut sight) => {
                sight.line.direction = direction;
                Aim::Sight(sight)
            }
        };
        (Some(next), limited)
    }

    /// Where a `step` towards `goal` ends, unless it arrives. It goes by yaw and pitch about
    /// `axes`, round the front, since a body can't aim over its head or behind its back.
    fn short_of(self, goal: Self, axes: Axes, step: f32) -> Option<Self> {
        let nearing = goal.parallax - self.parallax;
        if angle_between(self.heading, goal.heading) + nearing.abs() <= step {
            return None;
        }
        let from = axes.angles_of(self.heading);
        let turn = axes.angles_of(goal.heading) - from;
        let widest = (from.y.abs() - step).max(0.0).cos();
        let share = (step / ((turn.x * widest).hypot(turn.y) + nearing.abs())).min(1.0);
        Some(Self {
            heading: (axes.rotation(from + turn * share) * axes.forward()).normalize(),
            parallax: self.parallax + nearing * share,
        })
    }

    pub fn is_sound(&self) -> bool {
        self.heading.is_normalized() && (-0.01..=1.01).contains(&self.parallax)
    }
}
