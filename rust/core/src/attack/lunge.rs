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
    reach: f32,
    travel_left: f32,
    time_left: f32,
    /// As the last tick left them.
    center: Vec3,
    target: Vec3,
    target_velocity: Vec3,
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
        let time_left = (self.time_left / dt).round().max(1.0) * dt;
        // The target may move before or after the character in a tick.
        let moved = quarry.place() - self.target;
        let lead = if moved == Vec3::ZERO {
            self.target_velocity * time_left
        } else {
            moved * (time_left / dt - 1.0)
        };
        let ahead = Affine3A::from_translation(stance.level(lead)) * quarry.transform;
        let Some(bearing) = stance.bearing(&quarry.solid, &ahead, true) else {
            return Vec3::ZERO;
        };

        let to_surface = bearing.nearest - stance.center;
        let height = to_surface.dot(stance.axes.up());
        // A dive starts too high to be in reach. It comes down beside its target, not on top.
        let standoff = (self.reach.powi(2) - height * height)
            .max(self.reach.powi(2) / 4.0)
            .sqrt();
        let gap = (stance.level(to_surface).length() - standoff)
            .min(self.travel_left)
            .max(0.0);
        let heading = stance
            .level(bearing.point - stance.center)
            .normalize_or_zero();
        let backs_away = heading
            .dot(quarry.transform.transform_point3(quarry.solid.middle()) - stance.center)
            < 0.0;
        let velocity = heading * (gap / time_left);
        if velocity.is_finite() && !backs_away {
            velocity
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
            match stance.bearing(&quarry.solid, &quarry.transform, true) {
                Some(bearing) if bearing.distance <= self.reach + NEAR_ENOUGH => LungeEnd::Reached,
                _ => LungeEnd::Missed,
            }
        })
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
