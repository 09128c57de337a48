//! Raising a gun that the clip carries low, before it is aimed.

use glam::Quat;

use super::body::Body;
use crate::geometry::{Axes, rotation_by, turn_between, turn_of};
use crate::ik::{Chain, TwoBoneIk, length_of, wrist_of};

/// An arm that points is stretched by this share of its length.
const REACH: f32 = 0.92;

impl Body<'_> {
    /// Turns the top of `chain` by `share` of `rotation`, and keeps the legs where they are.
    pub fn turn_chest(&mut self, chain: &mut Chain, rotation: Quat, share: f32) {
        let turn = turn_of(rotation) * share;
        chain.bend(|part| rotation_by(turn * part));
        self.hold_legs(chain);
    }

    /// Takes the gun's arm `share` of the way to pointing the barrel of `chain` straight ahead.
    pub fn point_arm(&mut self, chain: &Chain, axes: Axes, share: f32) {
        let arm = &mut *self.gun_arm.joints;
        let towards_ahead = |way| rotation_by(turn_between(way, axes.forward()) * share);
        let hand = towards_ahead(chain.barrel().direction);
        match arm {
            [] => {}
            [shoulder] | [shoulder, _] => *shoulder = shoulder.rotated(hand),
            [shoulder, ..] => {
                let shoulder = shoulder.pivot();
                let span = wrist_of(arm) - shoulder;
                let length = span.length() + (length_of(arm) * REACH - span.length()) * share;
                let swing = towards_ahead(span);
                let reach = TwoBoneIk {
                    wrist: shoulder + (swing * span).normalize_or_zero() * length,
                    swing,
                    hand,
                    firmness: 1.0,
                };
                reach.pose(arm, -axes.up());
            }
        }
    }
}
