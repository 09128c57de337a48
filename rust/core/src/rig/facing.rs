//! Which way a skeleton faces, going by its bones.

use glam::Vec3;

use super::names::Words;
use super::spine::RestBone;
use crate::geometry::Axes;

/// A clue counts if its cosine with one of the model's level axes is above this.
const PLAIN: f32 = 0.8;
/// The same for a clue to a quarter turn. A rest pose may be a shooter's stance, which is side on.
const PLAINLY_ASIDE: f32 = 0.98;
/// A rest is symmetric if the mean of the ways between its twin bones is longer than this.
const SYMMETRIC: f32 = 0.97;

/// The `model`'s axes, turned by quarter turns if its bones plainly face another way.
///
/// Bones that are named left and right decide, or else the toes. Toes that bear the model out keep
/// it as it is, since a mirrored rig has its names on the wrong sides.
pub(super) fn find_facing(bones: &[RestBone], names: &[Words], model: Axes) -> Axes {
    let (ahead, left) = (model.forward(), model.left());
    let nearest_axis = |way: Vec3| {
        let way = way.reject_from_normalized(model.up()).try_normalize()?;
        let along = |axis: Vec3, least: f32| {
            (axis.dot(way).abs() > least).then(|| axis * axis.dot(way).signum())
        };
        along(ahead, PLAIN).or_else(|| along(left, PLAINLY_ASIDE))
    };
    let by_toes = nearest_axis(along_toes(bones, names));
    let by_sides = || nearest_axis(leftward(bones, names, 0.5)?.cross(model.up()));
    let forward = by_toes.filter(|&it| it == ahead).or_else(by_sides);
    (forward.or(by_toes).filter(|&it| it != ahead))
        .and_then(|forward| Axes::new(forward, model.up()))
        .unwrap_or(model)
}

/// `axes`, turned so that a symmetric rest lies square to them. A skeleton may stand askew in its model.
pub(super) fn square_axes(bones: &[RestBone], names: &[Words], axes: Axes) -> Axes {
    let squared = || {
        let left = leftward(bones, names, SYMMETRIC)?.normalize();
        let likeness = left.dot(axes.left());
        // A mirrored rig has its names on the wrong sides.
        let left = if likeness < -0.5 { -left } else { left };
        Axes::new(left.cross(axes.up()), axes.up()).filter(|_| likeness.abs() < 0.995)
    };
    squared().unwrap_or(axes)
}

/// From the bones named right to their twins, if the pairs agree by more than `least`, out of 1. A hand
/// may rest across the body.
fn leftward(bones: &[RestBone], names: &[Words], least: f32) -> Option<Vec3> {
    let on_side = |side: &'static [&str]| {
        let named = names.iter().zip(bones).filter(|(name, _)| name.has(side));
        named.map(|(name, bone)| (name.sideless().collect::<String>(), bone.position))
    };
    let mut rights: Vec<_> = on_side(&["right", "r"]).collect();
    rights.sort_by(|a, b| a.0.cmp(&b.0));
    let to_twin = |(name, left): (String, Vec3)| {
        let first = rights.partition_point(|it| it.0 < name);
        let (_, right) = rights.get(first).filter(|it| it.0 == name)?;
        (left - *right).try_normalize()
    };
    let ways: Vec<_> = on_side(&["left", "l"]).filter_map(to_twin).collect();
    let sum: Vec3 = ways.iter().sum();
    (ways.len() >= 2 && sum.length() > ways.len() as f32 * least).then_some(sum)
}

/// The sum of the ways from each foot to its toes.
fn along_toes(bones: &[RestBone], names: &[Words]) -> Vec3 {
    let from_foot = |(name, toe): (&Words, &RestBone)| {
        let foot = toe.parent.filter(|_| name.start_with(&["toe", "ball"]))?;
        let is_foot = names.get(foot)?.contains(&["foot", "ankle"]);
        is_foot.then(|| toe.position - bones[foot].position)
    };
    names.iter().zip(bones).filter_map(from_foot).sum()
}
