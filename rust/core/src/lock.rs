//! Lock-on: holding one target, and noticing the flick of a stick that asks for another.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::geometry::ShiftOrigin;
use crate::motion::Elapsed;
use crate::snapshot::Snapshot;
use crate::targeting::VelocityMeter;

/// A stick has been flicked when it is pushed this far. It can be flicked again once it has been
/// within `CENTERED` for `REARM_TIME` seconds, which outlasts its spring past the middle.
const FLICKED: f32 = 0.7;
const CENTERED: f32 = 0.3;
const REARM_TIME: f32 = 0.1;
/// With no target to be had, a lock that takes its own searches this often, in seconds.
const SEARCH_INTERVAL: f32 = 0.1;

/// All of a lock's history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LockState {
    /// The engine's names for the target and for its locked marker. Empty where there is none.
    pub names: [String; 2],
    hidden_for: f32,
    /// The seconds until the next search of its own.
    search_in: f32,
    /// The seconds for which the stick must still be centred, before it can be flicked.
    rearm_in: f32,
    /// The locked point, as the last tick left it.
    point: Option<Vec3>,
    meter: VelocityMeter,
}

impl LockState {
    /// Forgets all about the last target.
    pub fn retarget(&mut self) {
        *self = Self {
            rearm_in: self.rearm_in,
            ..Self::default()
        };
    }

    /// Takes note of a tick that ended with the locked `point` there. Returns for how many seconds
    /// the target has now been hidden.
    pub fn hold(&mut self, point: Vec3, is_hidden: bool, elapsed: Elapsed) -> f32 {
        if let Some(last) = self.point.replace(point) {
            self.meter.note(point - last, elapsed);
        }
        self.hidden_for = if is_hidden {
            self.hidden_for + elapsed.ticks
        } else {
            0.0
        };
        self.hidden_for
    }

    /// Whether no tick has passed with no target, since the last one was held.
    pub fn has_just_let_go(&self) -> bool {
        self.search_in == 0.0
    }

    /// Puts its next search off by a `share` of the interval, from 0 to 1. Ticks are `dt` long.
    pub fn put_off_search(&mut self, share: f32, dt: f32) {
        self.search_in = SEARCH_INTERVAL * share + dt / 2.0;
    }

    /// Takes note of a tick with no target. Returns whether to search for one.
    pub fn is_search_due(&mut self, dt: f32) -> bool {
        // The nearest tick, so that rounding does not stretch the interval.
        let is_due = self.search_in < dt * 1.5;
        self.search_in = if is_due {
            SEARCH_INTERVAL
        } else {
            self.search_in - dt
        };
        is_due
    }

    /// Takes note of the finite `stick`, `dt` seconds after the last time. Returns whether it has
    /// just been flicked.
    pub fn flicks(&mut self, stick: Vec2, dt: f32) -> bool {
        let is_flicked = self.rearm_in == 0.0 && stick.length() > FLICKED;
        if stick.length() < CENTERED {
            self.rearm_in = (self.rearm_in - dt).max(0.0);
        } else if is_flicked || self.rearm_in > 0.0 {
            self.rearm_in = REARM_TIME;
        }
        is_flicked
    }

    /// The measured velocity of the locked point.
    pub fn velocity(&self) -> Vec3 {
        self.meter.velocity()
    }
}

impl Snapshot for LockState {
    const TAG: [u8; 4] = *b"BSlo";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        [self.hidden_for, self.search_in, self.rearm_in]
            .iter()
            .all(|it| (0.0..=f32::MAX).contains(it))
            && self.point.is_none_or(Vec3::is_finite)
            && self.meter.is_sound()
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.point.shift_origin(offset);
    }
}
