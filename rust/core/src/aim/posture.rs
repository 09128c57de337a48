//! The pitch and yaw that a clip lacks.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::ease::Decay;
use crate::geometry::falloff;

/// Within this of straight up or down, the yaw that makes up a root offset fades out.
pub(super) const POLE: f32 = 25_f32.to_radians();
/// Within this of straight up or down, an automatic pose's yaw fades out. The yaw that is left out
/// shows as a roll of the gun.
pub(super) const NARROW_POLE: f32 = 15_f32.to_radians();
/// How many times faster than the aim the body may turn back, as the aim passes behind it.
const UNWIND: f32 = 3.0;
/// A gun that is held up to about a third of this askew is left to the correction.
const ASKEW: f32 = 20_f32.to_radians();
/// An aim that is nearer than this to straight ahead says less about how far the clips follow it.
const TELLING: f32 = 10_f32.to_radians();

/// The yaw (x) and pitch (y) that the body takes for an aim at `angles`, within `limits`.
///
/// An aim's yaw flips overhead and behind the back. The body's comes to zero in both places, so
/// that it never does: within `pole` of overhead, it fades.
pub(super) fn posture_for(angles: Vec2, limits: Vec2, pole: f32) -> Vec2 {
    let overhead = ((FRAC_PI_2 - angles.y.abs()) / pole).clamp(0.0, 1.0);
    Vec2::new(
        limit_yaw(angles.x, limits.x) * overhead,
        angles.y.clamp(-limits.y, limits.y),
    )
}

fn limit_yaw(yaw: f32, limit: f32) -> f32 {
    let limit = limit.min(UNWIND * (PI - yaw.abs())).max(0.0);
    yaw.clamp(-limit, limit)
}

/// By what yaw (x) and pitch (y) a barrel at `angles` is off the arc from straight ahead to `aim`.
pub(super) fn askew_of(angles: Vec2, aim: Vec2) -> Vec2 {
    let off = angles - angles.clamp(aim.min(Vec2::ZERO), aim.max(Vec2::ZERO));
    // The angles of a steep barrel say little about how it is held.
    off * falloff(angles.y.abs(), 45_f32.to_radians(), 70_f32.to_radians())
}

/// The part of a steady offset that the pose makes up. A small one is left to the correction.
pub(super) fn noticeable(askew: Vec2) -> Vec2 {
    askew.map(|it| it * (1.0 - falloff(it.abs(), 8_f32.to_radians(), 20_f32.to_radians())))
}

/// The share of the aim's yaw (x) and pitch (y) that the incoming pose has lately followed.
///
/// The barrel tells that in each frame, except while it is busy with a recoil or a reload. This
/// stands in for it then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FollowedShare(Vec2);

impl FollowedShare {
    /// How much of the posture `wanted` a barrel at `angles` has already: the nearest place on the
    /// arc from straight ahead to the aim.
    pub fn measure(angles: Vec2, wanted: Vec2) -> Vec2 {
        let followed = posture_for(angles, Vec2::splat(PI), NARROW_POLE)
            .max(wanted.min(Vec2::ZERO))
            .min(wanted.max(Vec2::ZERO));
        // On a steep barrel, a gun that is held a little askew looks like a lot of missing yaw.
        let tolerance = ASKEW * (angles.y.cos().max(0.1).recip() - 1.0) + 1e-6;
        let missing = wanted.x - followed.x;
        followed + Vec2::X * missing * falloff(missing.abs(), 0.0, tolerance)
    }

    /// Learns from `followed` of `wanted`, at `rate` per second. A rate of 0 means at once.
    pub fn learn(self, followed: Vec2, wanted: Vec2, rate: f32, dt: f32) -> Self {
        Self(Vec2::from_array([0, 1].map(|axis| {
            let telling = (wanted[axis].abs() / TELLING).min(1.0);
            if telling < 1e-3 {
                return self.0[axis];
            }
            Decay::at_rate(rate, dt * telling).towards(self.0[axis], followed[axis] / wanted[axis])
        })))
    }

    pub fn share(self) -> Vec2 {
        self.0
    }

    /// How much of `wanted` the incoming pose probably has.
    pub fn expect(self, wanted: Vec2) -> Vec2 {
        wanted * self.0
    }

    pub fn is_sound(self) -> bool {
        self.0.abs().cmple(Vec2::splat(1.01)).all()
    }
}
