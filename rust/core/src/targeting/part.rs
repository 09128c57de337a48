//! Choosing a part of a target that shows past cover.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ease::Crossfade;

/// The seconds between two looks at what shows.
const LOOK_INTERVAL: f32 = 0.1;
/// A hidden part is given up after this many looks in a row, so that a passing pole is ignored.
const LOOKS_TO_LEAVE: u8 = 2;
/// A part that shows is given up for the middle after that has shown in this many looks in a row.
const LOOKS_TO_RETURN: u8 = 4;

/// What one look at a target has found. Its parts are numbered best first, and 0 is its middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The part to aim at, if it were not for the wait.
    pub best: u8,
    /// Whether the part that is aimed at shows.
    pub held_shows: bool,
}

impl Sighting {
    /// Looks at a target of which the part `held` is aimed at. `others` finds the first part after
    /// the middle that shows. With none, the aim goes back to the middle.
    pub fn of(
        held: u8,
        middle_shows: bool,
        held_shows: bool,
        others: impl FnOnce() -> Option<u8>,
    ) -> Self {
        let best = match (middle_shows, held_shows) {
            (true, _) => 0,
            (false, true) => held,
            (false, false) => others().unwrap_or(0),
        };
        Self { best, held_shows }
    }
}

/// The part of a target that is aimed at. The default has no history, and takes the best at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartChoice {
    /// `None` before the first look.
    held: Option<u8>,
    /// How many looks in a row have found another part better.
    doubts: u8,
    /// The seconds until the next look.
    wait: f32,
    /// From the target's middle to the aim point. `None` before the first step.
    offset: Option<Crossfade>,
    /// From the target's place to its middle, when it last had one.
    middle: Vec3,
}

impl PartChoice {
    /// The target's `middle`. One that has lost its shapes, as at its death, keeps it where it was
    /// from its `place`.
    pub fn keep_middle(&mut self, middle: Option<Vec3>, place: Vec3) -> Vec3 {
        let middle = middle.unwrap_or(place + self.middle);
        self.middle = (middle - place).clamp_length_max(1e6);
        middle
    }

    /// Whether a step of `dt` seconds wants a [`Sighting`].
    pub fn is_look_due(&self, dt: f32) -> bool {
        self.wait - dt < 1e-4
    }

    /// Moves on by `dt` seconds. `offset_of` gives the way from the middle to a part.
    pub fn step(&mut self, sighting: Option<Sighting>, dt: f32, offset_of: impl Fn(u8) -> Vec3) {
        let last = self.part();
        self.wait = (self.wait - dt).max(0.0);
        if let Some(sighting) = sighting {
            self.weigh(sighting);
        }
        let goal = offset_of(self.part()).clamp_length_max(1e6);
        self.offset = Some(match self.offset {
            Some(offset) => offset.fade(goal, self.part() != last, dt),
            None => Crossfade::settled(goal),
        });
    }

    /// From the target's middle to the aim point. A change in it is no motion of the target.
    pub fn offset(&self) -> Vec3 {
        self.offset.map_or(Vec3::ZERO, |it| it.shown)
    }

    /// The part that is aimed at.
    pub fn part(&self) -> u8 {
        self.held.unwrap_or(0)
    }

    fn weigh(&mut self, Sighting { best, held_shows }: Sighting) {
        let needed = match (self.held, held_shows) {
            (None, _) => 0,
            (_, true) => LOOKS_TO_RETURN,
            (_, false) => LOOKS_TO_LEAVE,
        };
        self.wait = LOOK_INTERVAL;
        self.doubts += 1;
        if self.held == Some(best) || self.doubts >= needed {
            (self.held, self.doubts) = (Some(best), 0);
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.doubts < LOOKS_TO_RETURN
            && (0.0..=LOOK_INTERVAL).contains(&self.wait)
            && self.offset.is_none_or(|it| it.is_within(1e9))
            && self.middle.length() < 1e9
    }
}
