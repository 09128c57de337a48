//! Solving two hinges, one carried by the other, so that a barrel passes through a point.
//!
//! A hinge is a line, and a turn about it is given as its cosine and sine.

use glam::{Vec2, Vec3};

use crate::geometry::Ray;

/// The turn about `ring` that lets a turn about `trunnion` put `barrel` through `target`, or as
/// near as can be. Also returns where the target then is, as the unturned gimbal sees it.
pub fn yaw(ring: Ray, trunnion: Ray, barrel: Ray, target: Vec3) -> (Vec2, Vec3) {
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
    (turn, unyawed)
}

/// The turn about `trunnion` that puts `barrel` through `target`, or as near as can be.
pub fn pitch(trunnion: Ray, barrel: Ray, target: Vec3) -> Vec2 {
    turn_about(
        trunnion,
        point_as_far_as(barrel, trunnion.origin, target),
        target,
    )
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
