//! Evening out an aim that arrives in regular steps, as over a network.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::geometry::{Axes, wrap_angle};
use crate::motion::Elapsed;

/// Changes with no rest, within this many seconds, are one step that physics interpolation has
/// spread over a tick.
const SHORTEST_INTERVAL: f32 = 0.025;
/// Steps that are more seconds apart than this are separate moves.
const LONGEST_INTERVAL: f32 = 0.15;
/// An aim stands still for this many seconds before a step. A mouse in motion reports sooner.
const SHORTEST_REST: f32 = 0.009;
/// A smaller change than this, in radians, is rounding.
const STILL: f32 = 1e-5;
/// Steps are regular once this many have come on time. Each that does not takes two off the count.
const PROOF: u8 = 4;
const MOST_PROOF: u8 = 12;

/// Measures the interval at which a yaw and a pitch change, and spreads each change over it.
///
/// Angles that change in every frame, in every physics tick, or at odd times pass through as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cadence {
    /// The angles as they last came.
    latest: Option<Vec2>,
    /// From those to the angles that are shown.
    lag: Vec2,
    /// The seconds in which the lag is to be made up.
    time_left: f32,
    /// The seconds since the last step began.
    since_step: f32,
    /// Whether that step is spread over the interval.
    is_spread: bool,
    /// The seconds for which the angles have stood still, in ticks (x) and in frames (y).
    rest: Vec2,
    interval: f32,
    /// See [`PROOF`].
    proof: u8,
}

impl Cadence {
    /// Takes the finite `angles` as they are `elapsed` later, and returns those to show.
    pub fn step(&mut self, angles: Vec2, elapsed: Elapsed) -> Vec2 {
        let (wrapped, dt) = (angles.map(wrap_angle), elapsed.frames);
        let change = (wrapped - self.latest.replace(wrapped).unwrap_or(wrapped)).map(wrap_angle);
        self.since_step = (self.since_step + dt).min(1.0);
        if change.length() < STILL {
            self.rest = (self.rest + Vec2::new(elapsed.ticks, dt)).min(Vec2::ONE);
        } else {
            if self.has_rested() || self.since_step >= SHORTEST_INTERVAL {
                self.begin_step(dt);
            }
            if self.is_spread {
                self.lag = (self.lag - change).map(wrap_angle);
            }
            self.rest = Vec2::ZERO;
        }
        self.catch_up(dt);
        angles + self.lag
    }

    /// What to show for the latest `angles`, which may have come since the last step.
    pub fn shown(mut self, angles: Vec2) -> Vec2 {
        self.step(angles, Elapsed::default())
    }

    /// The angles that it was last given.
    pub fn latest(&self) -> Option<Vec2> {
        self.latest
    }

    /// Whether what it shows has yet to reach those.
    pub fn lags(&self) -> bool {
        self.lag != Vec2::ZERO
    }

    /// Whether steps could have left it so. A saved state may come from the network.
    pub fn is_sound(&self) -> bool {
        let times = [self.time_left, self.since_step, self.interval];
        let mut times = times.into_iter().chain(self.rest.to_array());
        times.all(|it| (0.0..=1.0).contains(&it))
            && self.latest.is_none_or(|it| it.length() < 5.0)
            && self.lag.length() < 5.0
            && self.proof <= MOST_PROOF
    }

    fn has_rested(&self) -> bool {
        self.rest.min_element() >= SHORTEST_REST
    }

    fn begin_step(&mut self, dt: f32) {
        let gap = std::mem::take(&mut self.since_step);
        let has_rested = self.has_rested();
        // Once steps are known to be regular, a network's jitter does not disprove it.
        let jitter = if self.proof >= PROOF { 0.5 } else { 0.2 };
        let is_on_time = (gap - self.interval).abs() <= (self.interval * jitter).max(dt * 1.01);
        if has_rested && is_on_time && gap <= LONGEST_INTERVAL {
            self.proof = (self.proof + 1).min(MOST_PROOF);
            self.interval += (gap - self.interval) / f32::from(self.proof + 1);
        } else if self.proof >= PROOF + 2 {
            self.proof -= 2;
        } else {
            (self.proof, self.interval) = (0, if has_rested { gap } else { 0.0 });
        }
        self.is_spread = has_rested && self.proof >= PROOF;
        if self.is_spread {
            self.time_left = self.interval;
        }
    }

    fn catch_up(&mut self, dt: f32) {
        let time_left = self.time_left - dt;
        (self.lag, self.time_left) = match time_left > 1e-4 {
            true => (self.lag * (time_left / self.time_left), time_left),
            false => (Vec2::ZERO, 0.0),
        };
    }
}

/// A [`Cadence`] for a direction in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DirectionCadence {
    whole: Cadence,
    /// For a pitch that arrives in steps on a body that is turned smoothly.
    pitch: Cadence,
}

impl DirectionCadence {
    /// Takes the unit `direction` as it is `elapsed` later, and returns the one to show.
    pub fn step(&mut self, direction: Vec3, elapsed: Elapsed) -> Vec3 {
        let angles = Axes::MODEL.angles_of(direction);
        let whole = self.whole.step(angles, elapsed);
        let pitch = self.pitch.step(angles.with_x(0.0), elapsed).y;
        let shown = match (self.whole.lags(), self.pitch.lags()) {
            (_, true) => whole.with_y(pitch),
            (true, false) => whole,
            (false, false) => return direction,
        };
        Axes::MODEL.rotation(shown) * Vec3::Z
    }

    /// Whether it has been given a direction.
    pub fn is_started(&self) -> bool {
        self.whole.latest.is_some()
    }

    pub(super) fn is_sound(&self) -> bool {
        self.whole.is_sound() && self.pitch.is_sound()
    }
}
