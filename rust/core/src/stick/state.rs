//! The assist's history.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::snapshot::Snapshot;

/// What the assist remembers from step to step. To save it, name its target by a string.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StickState<Id> {
    pub(super) hold: Option<Hold<Id>>,
    /// The yaw and pitch of the target's motion that have been seen, and not yet passed on.
    pub(super) lag: Vec2,
}

/// The target that is being helped with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hold<Id> {
    pub target: Id,
    /// From the eyes to its place.
    pub offset: Vec3,
    /// For how many seconds the crosshair has been off it, and nearer to another.
    pub off_target_for: f32,
}

impl<Id> Default for StickState<Id> {
    fn default() -> Self {
        Self {
            hold: None,
            lag: Vec2::ZERO,
        }
    }
}

impl<Id> StickState<Id> {
    /// The target that the last step helped with.
    pub fn target(&self) -> Option<&Id> {
        self.hold.as_ref().map(|hold| &hold.target)
    }

    /// This state with another kind of name for its target. One that gets none is dropped.
    pub fn renamed<Name>(self, name: impl FnOnce(Id) -> Option<Name>) -> StickState<Name> {
        let hold = self.hold.and_then(
            |Hold {
                 target,
                 offset,
                 off_target_for,
             }| {
                Some(Hold {
                    target: name(target)?,
                    offset,
                    off_target_for,
                })
            },
        );
        StickState {
            hold,
            lag: self.lag,
        }
    }
}

impl Snapshot for StickState<String> {
    const TAG: [u8; 4] = *b"BSsa";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        let is_sound = |hold: &Hold<_>| {
            hold.offset.is_finite() && (0.0..=f32::MAX).contains(&hold.off_target_for)
        };
        self.lag.length() <= 1.0 && self.hold.as_ref().is_none_or(is_sound)
    }
}
