//! An attack's history.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::lunge::Lunge;
use super::pursuit::Pursuit;
use crate::snapshot::{Snapshot, encode};

/// What an assist remembers of the attack under way, and of the one before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttackState {
    /// The engine's names for the character and its latest target. Empty if there is none.
    pub names: [String; 2],
    /// Which of the target's shapes is meant.
    pub shape: u32,
    /// Whether the attack is still on, and has not been cancelled.
    pub engaged: bool,
    /// Seconds since the target was picked.
    pub age: f32,
    /// Seconds until the character faces it.
    pub turn_left: f32,
    /// `Some` until the blow lands.
    pub lunge: Option<Lunge>,
    /// The last velocity that the lunge handed out.
    pub velocity: Vec3,
    /// How the target is followed.
    #[doc(hidden)]
    pub pursuit: Pursuit,
}

impl AttackState {
    /// The share of the remaining turn to make in a tick of `dt` seconds. A lunge keeps the
    /// character facing its target.
    pub fn take_turn(&mut self, dt: f32) -> f32 {
        let share = match self.turn_left {
            _ if !self.engaged => 0.0,
            left if left > dt * 1.001 => dt / left,
            left if left > 0.0 || self.keeps_facing() => 1.0,
            _ => 0.0,
        };
        self.turn_left = if share < 1.0 {
            (self.turn_left - dt).max(0.0)
        } else {
            0.0
        };
        share
    }
}

impl Snapshot for AttackState {
    const TAG: [u8; 4] = *b"BSaa";
    const VERSION: u8 = 2;

    fn is_sound(&self) -> bool {
        [self.age, self.turn_left]
            .iter()
            .all(|time| (0.0..=f32::MAX).contains(time))
            && self.velocity.is_finite()
            && self.lunge.is_none_or(|lunge| lunge.is_sound())
            && self.pursuit.is_sound()
    }

    fn shift_origin(&mut self, offset: Vec3) {
        if let Some(lunge) = &mut self.lunge {
            lunge.center += offset;
            lunge.target += offset;
        }
        self.pursuit.committed = self.pursuit.committed.map(|point| point + offset);
    }

    fn added_since(version: u8) -> Option<Vec<u8>> {
        (version == 1).then(|| encode(&Pursuit::default()))
    }
}
