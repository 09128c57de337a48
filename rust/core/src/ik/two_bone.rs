//! Two-bone IK for an arm, which keeps the elbow in the clip's plane.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};

use super::chain::Joint;
use crate::geometry::{falloff, rotation_by, turn_between, turn_of};

/// Past this share of its length, an arm straightens ever more slowly. An elbow that locked at full
/// reach would snap.
const SOFT_REACH: f32 = 0.95;
/// The shoulder makes up what the soft reach lacks, up to this share of the arm's length.
const SHOULDER_REACH: f32 = 0.12;
/// An elbow that is nearer than this share of the arm's length to the straight line has no clear
/// plane, and is taken to point down.
const STRAIGHT: f32 = 0.02;

/// Where an arm is to go, in the skeleton's space as animated.
#[derive(Clone, Copy, Debug)]
pub struct TwoBoneIk {
    /// The goal for the arm's last joint.
    pub wrist: Vec3,
    /// Turns the whole arm before it bends, and so the elbow's plane too.
    pub swing: Quat,
    /// The turn of the hand.
    pub hand: Quat,
    /// 1 gives the hand that turn, and 0 lets it ride on the forearm.
    pub firmness: f32,
}

/// Where the last of an arm's joints is, as animated.
pub(crate) fn wrist_of(arm: &[Joint]) -> Vec3 {
    arm.last().map_or(Vec3::ZERO, Joint::pivot)
}

/// The sum of the lengths of an arm's bones.
pub(crate) fn length_of(arm: &[Joint]) -> f32 {
    (arm.windows(2)
        .map(|pair| pair[0].pivot().distance(pair[1].pivot())))
    .sum()
}

impl TwoBoneIk {
    /// Poses `arm`: a shoulder, an elbow and a wrist. One with no elbow only points at the goal.
    pub fn pose(&self, arm: &mut [Joint], down: Vec3) {
        self.blend(arm, down, 1.0);
    }

    /// Turns each joint `share` of the way to that pose. A goal that was moved only part of the way
    /// could pass close by the shoulder, and whip the elbow.
    pub fn blend(&self, arm: &mut [Joint], down: Vec3, share: f32) {
        let part = |turn| part_of(turn, share);
        let Some(root) = arm.first().map(Joint::pivot) else {
            return;
        };
        let (span, way) = (wrist_of(arm) - root, self.wrist - root);
        let swing = rotation_by(turn_between(self.swing * span, way)) * self.swing;
        let (length, Some(along)) = (length_of(arm), way.try_normalize()) else {
            return;
        };
        let [shoulder, elbow, wrist] = arm else {
            arm[0] = arm[0].rotated(part(swing));
            return;
        };
        let (upper, lower) = (elbow.pivot() - root, wrist.pivot() - elbow.pivot());
        let aside = (swing * upper).reject_from_normalized(along);
        let droop =
            down.reject_from_normalized(along) * (STRAIGHT * length - aside.length()).max(0.0);
        let pole = (aside + droop).normalize_or(along.any_orthonormal_vector());

        let (a, b) = (upper.length(), lower.length());
        let soft_start = span.length().max(SOFT_REACH * length);
        let reach = saturate(way.length(), soft_start, length).max((a - b).abs() + 1e-3 * length);
        let shrug = SHOULDER_REACH * length;
        let shift = saturate((way.length() - reach).max(0.0), shrug * 0.7, shrug);
        let ahead = (a * a - b * b + reach * reach) / (2.0 * reach);
        let bent = along * ahead + pole * (a * a - ahead * ahead).max(0.0).sqrt();

        let upper_turn = rotation_by(turn_between(swing * upper, bent)) * swing;
        let lower_turn =
            rotation_by(turn_between(upper_turn * lower, along * reach - bent)) * upper_turn;
        *shoulder = shoulder
            .rotated(part(upper_turn))
            .shifted(along * shift * share);
        *elbow = elbow.rotated(part(upper_turn.inverse() * lower_turn));
        *wrist = wrist.turned(turn_of(lower_turn.inverse() * self.hand) * self.firmness * share);
    }
}

/// `share` of `turn`, and less of one near to half a circle, where the shorter way round changes sides.
fn part_of(turn: Quat, share: f32) -> Quat {
    if share >= 1.0 {
        return turn;
    }
    let turn = turn_of(turn);
    let sureness = falloff(turn.length(), FRAC_PI_2, PI).max(share * share);
    rotation_by(turn * share * sureness)
}

/// `value` up to `start`. Past that it nears `limit` smoothly, and never gets there.
fn saturate(value: f32, start: f32, limit: f32) -> f32 {
    let room = limit - start;
    if value <= start || room <= 0.0 {
        return value.min(start);
    }
    start - room * (-(value - start) / room).exp_m1()
}
