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
    let (mut turn, mut unyawed, mut on_barrel) = (Vec2::X, target, barrel.origin);
    for round in 0..8 {
        let before = on_barrel;
        on_barrel = point_as_far_as(barrel, trunnion.origin, unyawed);
        let change = (on_barrel - before).dot(normal);
        if round > 0 && change * change < 1e-10 * level.length_squared() {
            break;
        }
        turn = yaw_into_plane(ring, normal, on_barrel, target);
        unyawed = target + level * (turn.x - 1.0) - up.cross(level) * turn.y;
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

/// The turn about `ring` that puts `target` in the plane through `point` with this `normal`, as
/// its cosine and sine.
fn yaw_into_plane(ring: Ray, normal: Vec3, point: Vec3, target: Vec3) -> Vec2 {
    let (up, point, target) = (ring.direction, point - ring.origin, target - ring.origin);
    let level = target.reject_from_normalized(up);
    // After a turn by an angle, the target lies `cosine` cos(angle) + `sine` sin(angle) along it.
    let (cosine, sine) = (normal.dot(level), up.cross(normal).dot(level));
    let wanted = normal.dot(point) - normal.dot(up) * up.dot(target);
    let spare = (cosine * cosine + sine * sine - wanted * wanted)
        .max(0.0)
        .sqrt();
    // Of the two answers, one has the gun facing away.
    let side = normal.cross(up).dot(point).signum();
    (Vec2::new(cosine, sine).rotate(Vec2::new(wanted, spare * side))).normalize_or(Vec2::X)
}

/// The turn about `axis` from one point towards another, as its cosine and sine.
fn turn_about(axis: Ray, from: Vec3, to: Vec3) -> Vec2 {
    let flat = |point: Vec3| (point - axis.origin).reject_from_normalized(axis.direction);
    let (from, to) = (flat(from), flat(to));
    Vec2::new(from.dot(to), from.cross(to).dot(axis.direction)).normalize_or(Vec2::X)
}
