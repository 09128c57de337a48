//! An attack's history.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::lunge::Lunge;
use super::settings::TrackingLimits;
use crate::geometry::ShiftOrigin;
use crate::snapshot::{Snapshot, encode};
use crate::targeting::VelocityMeter;
use crate::warp::Warp;

/// What an assist remembers of the attack under way, and of the one before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AttackState {
    /// The engine's names for the character and its latest target. Empty if there is none.
    pub names: [String; 2],
    /// Which of the target's shapes is meant.
    pub shape: u32,
    /// Whether the attack is still on, and has not been cancelled.
    pub engaged: bool,
    /// Seconds since the target was picked.
    pub age: f32,
    /// Seconds until the character faces its target.
    pub(super) turn_left: f32,
    /// `Some` until the blow lands.
    pub(super) lunge: Option<Lunge>,
    /// The last velocity that the lunge handed out.
    pub velocity: Vec3,
    pub(super) limits: TrackingLimits,
    pub(super) role: Role,
    /// What a limited turn speed has left of the first turn.
    pub(super) yaw_left: f32,
    /// Where the target was expected at the blow, when the attack stopped following it.
    pub(super) committed: Option<Vec3>,
    /// The target's velocity over the floor.
    pub(super) meter: VelocityMeter,
    pub(super) warp: Option<Warp>,
}

/// What an attack's [`Lunge`] is there for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    /// The character closes in on its target.
    #[default]
    Move,
    /// The character stays where it is, and faces its target until the blow.
    Face,
    /// It only says when the first turn commits.
    Time,
}

impl Snapshot for AttackState {
    const TAG: [u8; 4] = *b"BSaa";
    const VERSION: u8 = 2;

    fn is_sound(&self) -> bool {
        [self.age, self.turn_left, self.yaw_left]
            .iter()
            .all(|it| (0.0..=f32::MAX).contains(it))
            && self.velocity.is_finite()
            && self.lunge.is_none_or(|lunge| lunge.is_sound())
            && self.limits.is_sound()
            && self.committed.is_none_or(Vec3::is_finite)
            && self.meter.is_sound()
            && self.warp.is_none_or(|warp| warp.is_sound())
    }

    fn shift_origin(&mut self, offset: Vec3) {
        if let Some(lunge) = &mut self.lunge {
            lunge.center += offset;
            lunge.target += offset;
        }
        self.committed.shift_origin(offset);
    }

    fn added_since(version: u8) -> Option<Vec<u8>> {
        let Self {
            limits,
            role,
            yaw_left,
            committed,
            meter,
            warp,
            ..
        } = Self::default();
        (version == 1).then(|| encode(&(limits, role, yaw_left, committed, meter, warp)))
    }
}
