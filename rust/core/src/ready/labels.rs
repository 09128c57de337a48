//! Guessing which of a character's clips aim.
//!
//! The barrel's direction alone can't tell: a dance may hold it nearer to straight ahead than a
//! shooting clip does. So a clip is judged by its name, by how high and how still it holds the gun,
//! and by how it compares with the character's best.

use glam::{Vec2, Vec3};

use super::arm_pose::{ArmPose, ArmShape, HeldPose};
use super::clip_name::ClipName;
use crate::geometry::{Axes, angle_between};
use crate::rig::Words;

/// Poses that are within this [distance](ArmShape::distance) of a clip's usual one belong with that.
pub(super) const SAME_HOLD: f32 = 0.55;
/// A clip with a higher [cost](Hold::cost) aims only if its name says so.
const HIGHEST_COST: f32 = 1.4;
/// A hand that is this many arm's lengths from the gun's grip adds 1 to the cost.
const GRIP_GAP: f32 = 0.25;

/// A clip, looked at in even steps.
#[derive(Clone, Debug)]
pub struct ClipSamples {
    /// With its library's.
    pub name: String,
    /// At least one.
    pub poses: Vec<ArmPose>,
}

/// What is made of one clip.
#[derive(Clone, Copy, Debug)]
pub struct ClipLabel {
    /// Whether the character aims in it.
    pub aims: bool,
    /// Whether the game has said so, for the whole of it.
    pub is_chosen: bool,
    /// Whether that is a near thing, or goes against its name.
    pub is_doubtful: bool,
    /// The index of the pose that it keeps coming back to.
    pub usual: usize,
    /// How unlike a level, steady aim it is. About 1 for a barrel that is 30° off.
    pub cost: f32,
    /// Where it has the other hand: [`ArmPose::other_hand`] in the space of the gun's hand.
    pub other_hand: Vec3,
}

impl ClipLabel {
    /// Its cost as the pose to raise a gun to. A character may have a clip for each kind of gun, and
    /// the other hand tells them apart. `grip` is this gun's place for that, measured as `other_hand`.
    pub fn cost_with(&self, grip: Option<Vec3>) -> f32 {
        self.cost + grip.map_or(0.0, |it| it.distance(self.other_hand) / GRIP_GAP)
    }
}

/// How a clip usually holds the gun.
struct Hold {
    usual: usize,
    pose: HeldPose,
    shape: ArmShape,
    /// The share of the clip that is near to that.
    steadiness: f32,
    name: ClipName,
    /// 1 if it is named as the upper end of an aim offset, and -1 as the lower.
    end: Option<f32>,
}

/// Labels each of `clips`, for a gun whose `barrel` has this direction in the hand's space.
pub fn label_clips(clips: &[ClipSamples], barrel: Vec3, axes: Axes) -> Vec<ClipLabel> {
    let holds: Vec<_> = clips.iter().map(|it| Hold::of(it, barrel, axes)).collect();
    let candidates = holds.iter().filter(|it| it.name != ClipName::Other);
    let best = candidates.map(Hold::cost).fold(f32::MAX, f32::min);
    let named: Vec<_> = holds.iter().filter(|it| it.bears_out_name()).collect();
    let label = |hold: &Hold| {
        let margin = match hold.name {
            ClipName::Armed => 0.9,
            _ => 0.45,
        };
        let spare = (best + margin).min(HIGHEST_COST) - hold.cost();
        let is_like = |other: &&Hold| other.shape.distance(&hold.shape) < 0.3;
        let is_copy = hold.steadiness > 0.8 && hold.is_raised() && named.iter().any(is_like);
        let (aims, is_doubtful) = match hold.name {
            ClipName::Aims => (hold.bears_out_name(), !hold.bears_out_name()),
            ClipName::Other => (false, false),
            ClipName::Armed if hold.is_level() => (true, false),
            _ => (is_copy || spare > 0.0, !is_copy && spare.abs() < 0.3),
        };
        ClipLabel {
            aims,
            is_chosen: false,
            is_doubtful,
            usual: hold.usual,
            cost: hold.cost(),
            other_hand: hold.pose.arm.hand.inverse() * hold.pose.arm.other_hand,
        }
    };
    holds.iter().map(label).collect()
}

impl Hold {
    fn of(clip: &ClipSamples, barrel: Vec3, axes: Axes) -> Self {
        let shapes: Vec<_> = clip.poses.iter().map(ArmShape::of).collect();
        let spread = |&at: &usize| {
            shapes
                .iter()
                .map(|it| it.distance(&shapes[at]))
                .sum::<f32>()
        };
        let spreads = (0..shapes.len()).map(|at| (spread(&at), at));
        let (_, usual) = spreads
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default();
        let (arm, shape) = (clip.poses[usual], shapes[usual]);
        let is_near = |(pose, other): &(&ArmPose, &ArmShape)| {
            other.distance(&shape) < SAME_HOLD
                && angle_between(pose.hand * barrel, arm.hand * barrel) < 25_f32.to_radians()
        };
        let near = clip.poses.iter().zip(&shapes).filter(is_near).count();
        Self {
            usual,
            shape,
            pose: HeldPose {
                arm,
                barrel: arm.hand * barrel,
                axes,
                aim: Vec2::ZERO,
            },
            steadiness: near as f32 / shapes.len() as f32,
            name: ClipName::of(&clip.name),
            end: [(["up", "high"], 1.0), (["down", "low"], -1.0)]
                .iter()
                .find(|(words, _)| Words::of(&clip.name).has(words))
                .map(|&(_, sign)| sign),
        }
    }

    fn cost(&self) -> f32 {
        angle_between(self.pose.barrel, self.pose.axes.forward()) / 30_f32.to_radians()
            + (self.pose.droop() - 0.2).max(0.0) / 0.25
            + (1.0 - self.steadiness) / 0.3
    }

    /// Whether the gun is roughly ahead. It may be held at the hip.
    fn is_raised(&self) -> bool {
        self.pose.askew().y.abs() < 40_f32.to_radians() && self.pose.is_ahead(65_f32.to_radians())
    }

    /// Whether the gun is held still and straight ahead, as it is to fire from the hip.
    fn is_level(&self) -> bool {
        let askew = angle_between(self.pose.barrel, self.pose.axes.forward());
        self.steadiness > 0.9 && askew < 6_f32.to_radians()
    }

    /// Whether the gun is pitched as its name says. An additive clip has such a name, but by itself
    /// it leaves the arms near their rest: out to the side, or hanging.
    fn is_pitched(&self) -> bool {
        let is_that_way = |sign: f32| self.pose.askew().y * sign > 0.0;
        self.end.is_some_and(is_that_way) && self.pose.is_ahead(50_f32.to_radians())
    }

    fn bears_out_name(&self) -> bool {
        self.name == ClipName::Aims && (self.is_pitched() || self.is_raised())
    }
}
