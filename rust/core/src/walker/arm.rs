//! Pointing one arm's barrel at the convergence point. Everything is in the skeleton's space.

use glam::{Quat, Vec2, Vec3};

use crate::aim::{Chain, Joint};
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

    // Pitching can't move the barrel along the trunnion, so the yaw has to bring the target into
    // its plane. A barrel that is toed in has a different plane at each distance: hence the loop.
    let (up, normal) = (ring.direction, trunnion.direction);
    let level = (target - ring.origin).reject_from_normalized(up);
    let across = up.cross(level);
    // After a yaw by an angle, the target lies `sweep.dot((cos, sin))` along the trunnion.
    let sweep = Vec2::new(normal.dot(level), -normal.dot(across));
    let middle = normal.dot(target - level);
    let mut on_barrel = point_as_far_as(barrel, trunnion.origin, target);
    // Of the two yaws that serve, one has the gun facing away.
    let side = normal.cross(up).dot(on_barrel - ring.origin).signum();
    let (mut turn, mut unyawed) = (Vec2::X, target);
    for _ in 0..8 {
        turn = turn_with_dot(sweep, normal.dot(on_barrel) - middle, side);
        unyawed = target + level * (turn.x - 1.0) - across * turn.y;
        let before = on_barrel;
        on_barrel = point_as_far_as(barrel, trunnion.origin, unyawed);
        let change = (on_barrel - before).dot(normal);
        if change * change < 1e-10 * level.length_squared() {
            break;
        }
    }
    let tilt = turn_about(trunnion, on_barrel, unyawed);
    [
        yaw.joint.rotated(rotation(up, turn, share)),
        pitch.joint.rotated(rotation(normal, tilt, share)),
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

/// The point on `barrel` that is as far from `pivot` as `target` is, or the muzzle.
fn point_as_far_as(barrel: Ray, pivot: Vec3, target: Vec3) -> Vec3 {
    let nearest = barrel.depth_of(pivot);
    let beyond = target.distance_squared(pivot) - barrel.at(nearest).distance_squared(pivot);
    barrel.at((nearest + beyond.max(0.0).sqrt()).max(0.0))
}

/// The unit vector whose dot product with `vector` is `wanted`, or as near as can be. `side` picks
/// one of the two.
fn turn_with_dot(vector: Vec2, wanted: f32, side: f32) -> Vec2 {
    let spare = (vector.length_squared() - wanted * wanted).max(0.0).sqrt();
    (vector.rotate(Vec2::new(wanted, spare * side))).normalize_or(Vec2::X)
}

/// The turn about `axis` from one point towards another, as its cosine and sine.
fn turn_about(axis: Ray, from: Vec3, to: Vec3) -> Vec2 {
    let flat = |point: Vec3| (point - axis.origin).reject_from_normalized(axis.direction);
    let (from, to) = (flat(from), flat(to));
    Vec2::new(from.dot(to), from.cross(to).dot(axis.direction)).normalize_or(Vec2::X)
}
