//! Arriving just as the blow lands.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::solid::Solid;
use crate::geometry::Stance;

/// A move in one tick is a teleport if it is longer than this, in metres, and faster, in m/s.
const TELEPORT_DISTANCE: f32 = 1.0;
const TELEPORT_SPEED: f32 = 30.0;
/// A target this far out of reach, in metres, still counts as reached.
const NEAR_ENOUGH: f32 = 0.05;

/// The shape that a lunge goes for, in the world.
#[derive(Clone, Debug)]
pub struct Quarry {
    /// Its form.
    pub solid: Solid,
    /// Its place just now.
    pub transform: Affine3A,
}

impl Quarry {
    fn place(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// The middle of its bounds.
    #[doc(hidden)]
    pub fn middle(&self) -> Vec3 {
        self.transform.transform_point3(self.solid.middle())
    }

    /// The mean of the middles of `shapes`. `None` if there are none, or it is not finite.
    #[doc(hidden)]
    pub fn middle_of(shapes: &[Self]) -> Option<Vec3> {
        let middle = shapes.iter().map(Self::middle).sum::<Vec3>() / shapes.len() as f32;
        middle.is_finite().then_some(middle)
    }
}

/// Why a lunge is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LungeEnd {
    /// The blow is due, and the target is within reach.
    Reached,
    /// The blow is due and it is not, or one of the two has teleported.
    Missed,
}

/// A lunge under way. It runs in physics ticks: ask for [`Self::velocity`] during each, and call
/// [`Self::end_tick`] when everything has moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lunge {
    pub(super) reach: f32,
    pub(super) travel_left: f32,
    pub(super) time_left: f32,
    /// As the last tick left them.
    pub(super) center: Vec3,
    pub(super) target: Vec3,
    pub(super) target_velocity: Vec3,
}

impl Lunge {
    /// The three numbers must be finite and not negative.
    pub fn new(
        stance: &Stance,
        quarry: &Quarry,
        reach: f32,
        max_travel: f32,
        hit_time: f32,
    ) -> Self {
        Self {
            reach,
            travel_left: max_travel,
            time_left: hit_time,
            center: stance.center,
            target: quarry.place(),
            target_velocity: Vec3::ZERO,
        }
    }

    /// The level velocity for a tick of `dt` seconds: an even pace, straight to where the target
    /// will be within reach when the blow lands. It never backs away.
    pub fn velocity(&self, stance: &Stance, quarry: &Quarry, dt: f32) -> Vec3 {
        let time_left = self.whole_ticks_left(dt);
        // The target may move before or after the character in a tick.
        let moved = quarry.place() - self.target;
        let lead = if moved == Vec3::ZERO {
            self.target_velocity * time_left
        } else {
            moved * (time_left / dt - 1.0)
        };
        let way = self.way(stance, std::slice::from_ref(quarry), lead, false);
        Some(way / time_left)
            .filter(|it| it.is_finite())
            .unwrap_or_default()
    }

    /// The time to the blow, as a whole number of ticks of `dt` seconds, and at least one.
    pub(super) fn whole_ticks_left(&self, dt: f32) -> f32 {
        (self.time_left / dt).round().max(1.0) * dt
    }

    /// All the way to where `shapes` are within reach, once they have moved by `lead`. It is level
    /// unless `vertical` is set.
    pub(super) fn way(
        &self,
        stance: &Stance,
        shapes: &[Quarry],
        lead: Vec3,
        vertical: bool,
    ) -> Vec3 {
        let lead = if vertical { lead } else { stance.level(lead) };
        let Some((bearing, middle)) = stance
            .bearing_of(shapes, lead)
            .zip(Quarry::middle_of(shapes))
        else {
            return Vec3::ZERO;
        };
        let to_surface = bearing.nearest - stance.center;
        let (heading, gap) = if vertical {
            (to_surface, bearing.distance - self.reach)
        } else {
            let height = to_surface.dot(stance.axes.up());
            // A dive starts too high to be in reach. It comes down beside its target, not on top.
            let standoff = (self.reach.powi(2) - height * height)
                .max(self.reach.powi(2) / 4.0)
                .sqrt();
            (
                stance.level(bearing.point - stance.center),
                stance.level(to_surface).length() - standoff,
            )
        };
        let way = heading.normalize_or_zero() * gap.min(self.travel_left).max(0.0);
        let backs_away = heading.dot(middle - stance.center) < 0.0;
        if way.is_finite() && !backs_away {
            way
        } else {
            Vec3::ZERO
        }
    }

    /// Whether the target has jumped since the last tick, which took `dt` seconds.
    pub fn has_lost(&self, quarry: &Quarry, dt: f32) -> bool {
        !is_a_step(quarry.place().distance(self.target), dt)
    }

    /// Takes note of a tick of `dt` seconds, and says if the lunge is over.
    pub fn end_tick(&mut self, stance: &Stance, quarry: &Quarry, dt: f32) -> Option<LungeEnd> {
        let travelled = stance.level(stance.center - self.center).length();
        if self.has_lost(quarry, dt) || !is_a_step(travelled - self.travel_left, dt) {
            return Some(LungeEnd::Missed);
        }
        if dt <= 0.0 {
            return None;
        }
        self.travel_left = (self.travel_left - travelled).max(0.0);
        self.time_left -= dt;
        self.target_velocity = (quarry.place() - self.target) / dt;
        (self.center, self.target) = (stance.center, quarry.place());
        (self.time_left < dt / 2.0).then(|| {
            match self.reaches(stance, std::slice::from_ref(quarry)) {
                true => LungeEnd::Reached,
                false => LungeEnd::Missed,
            }
        })
    }

    pub(super) fn reaches(&self, stance: &Stance, shapes: &[Quarry]) -> bool {
        (stance.bearing_of(shapes, Vec3::ZERO))
            .is_some_and(|it| it.distance <= self.reach + NEAR_ENOUGH)
    }

    pub(super) fn is_sound(&self) -> bool {
        [self.reach, self.travel_left, self.time_left]
            .iter()
            .all(|amount| (0.0..=f32::MAX).contains(amount))
            && [self.center, self.target, self.target_velocity]
                .iter()
                .all(|vector| vector.is_finite())
    }
}

/// Whether something can have gone `distance` in `dt` seconds without a teleport.
pub(crate) fn is_a_step(distance: f32, dt: f32) -> bool {
    distance <= TELEPORT_DISTANCE.max(TELEPORT_SPEED * dt)
}
