//! Pointing one arm's barrel at a point. Everything is in the skeleton's space.

use glam::{Quat, Vec2, Vec3};

use super::chain::{Chain, Joint};
use super::gimbal;
use crate::geometry::{Ray, turn_between};

/// Turns an arm that is free to turn any way, by `share` of what puts its barrel through `target`.
/// If the target is nearer than the muzzle, the barrel lies along `sight` instead.
pub fn aim_free_arm(arm: &mut Chain, target: Vec3, sight: Vec3, share: f32) {
    match arm.plan(target) {
        Some(_) => arm.turn(share, Vec3::ZERO),
        None => arm.turn(0.0, turn_between(arm.barrel().direction, sight) * share),
    }
}

/// A joint that turns about one axis only.
#[derive(Clone, Copy, Debug)]
pub struct Hinge {
    /// The bone, as animated.
    pub joint: Joint,
    /// In the space of the bone's parent.
    pub axis: Vec3,
}

impl Hinge {
    fn line(&self) -> Ray {
        Ray {
            origin: self.joint.pivot(),
            direction: self.joint.axis_in_skeleton(self.axis),
        }
    }
}

/// Turns a gimbal by `share` of what puts `barrel` through `target`, or as near as its two hinges
/// allow. `yaw` carries `pitch`. Returns the two joints, turned.
pub fn aim_gimbal(yaw: Hinge, pitch: Hinge, barrel: Ray, target: Vec3, share: f32) -> [Joint; 2] {
    let (ring, mut trunnion) = (yaw.line(), pitch.line());
    // On a rig that rests with its arms out, the hinge would lie along the barrel.
    if trunnion.direction.dot(barrel.direction).abs() > 0.5 {
        let across = ring.direction.cross(barrel.direction);
        trunnion.direction = across.normalize_or(trunnion.direction);
    }

    let (turn, unyawed) = gimbal::yaw(ring, trunnion, barrel, target);
    let tilt = gimbal::pitch(trunnion, barrel, unyawed);
    [
        yaw.joint.rotated(rotation(ring.direction, turn, share)),
        pitch
            .joint
            .rotated(rotation(trunnion.direction, tilt, share)),
    ]
}

/// `share` of the rotation about `axis` whose cosine and sine are `turn`.
fn rotation(axis: Vec3, turn: Vec2, share: f32) -> Quat {
    // Halfway between no turn and the whole lies half the angle, which is what a quaternion holds.
    let half = match share == 1.0 && turn.x > 0.0 {
        true => (Vec2::X + turn).normalize(),
        false => Vec2::from_angle(turn.to_angle() * share / 2.0),
    };
    Quat::from_vec4((axis * half.y).extend(half.x))
}
