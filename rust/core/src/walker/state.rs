//! A walker's history, and its saved form.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::guide::Errand;
use super::posture::PostureState;
use super::range::{Doubt, RangeState};
use super::sight::SightHold;
use crate::ease::{Crossfade, Spring};
use crate::motion::{Elapsed, Tracker};
use crate::snapshot::{Snapshot, encode};

/// All history. The default has none, and the step from it shows the settled result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WalkerState {
    /// Takes the gunner's input.
    pub sight: SightHold,
    pub(super) torso_yaw: f32,
    pub(super) posture: PostureState,
    pub(super) range: RangeState,
    pub(super) posing: bool,
    /// Its x is the share of the pose that is shown.
    pub(super) fade: Crossfade,
    // Version 1 of the format ends here.
    pub(super) errand: Option<Errand>,
    pub(super) doubt: Option<Doubt>,
    target: Tracker,
}

impl WalkerState {
    /// From the legs.
    pub fn torso_yaw(&self) -> f32 {
        self.torso_yaw
    }

    /// Has the next step aim at a `target` in the world, which was last seen `elapsed` ago. Once
    /// there is none, the sight eases to rest.
    #[doc(hidden)]
    pub fn follow(&mut self, target: Option<Vec3>, elapsed: Elapsed) {
        if let Some(point) = target {
            self.sight.aim_at(point);
        } else if self.target != Tracker::default() {
            self.errand = Some(Errand::Rest(Spring::default()));
        }
        self.target.note(target, elapsed);
    }

    /// The velocity of the target that is followed.
    #[doc(hidden)]
    pub fn target_velocity(&self) -> Vec3 {
        self.target.velocity()
    }
}

impl Snapshot for WalkerState {
    const TAG: [u8; 4] = *b"BSwt";
    const VERSION: u8 = 2;

    fn is_sound(&self) -> bool {
        self.sight.is_sound()
            && self.torso_yaw.abs() < 4.0
            && self.posture.is_sound()
            && self.range.is_sound()
            && self.fade.is_within(1.001)
            && self.errand.is_none_or(|errand| errand.is_sound())
            && self
                .doubt
                .is_none_or(|doubt| (0.0..=1.0).contains(&doubt.seconds))
            && self.target.is_sound()
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.sight.shift_origin(offset);
        self.target.shift_origin(offset);
        if let Some(sounding) = &mut self.range.sounding {
            sounding.ray.origin += offset;
        }
        if let Some(Errand::Point { point, .. }) = &mut self.errand {
            *point += offset;
        }
    }

    fn added_since(version: u8) -> Option<Vec<u8>> {
        (version == 1).then(|| encode(&(None::<Errand>, None::<Doubt>, Tracker::default())))
    }
}
