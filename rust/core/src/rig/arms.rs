use glam::Vec3;

use super::spine::{RestBone, lineage};
use crate::geometry::Axes;

/// A bone within this share of the skeleton's half width is in the middle of the body.
const MIDDLE: f32 = 0.15;
/// A limb that comes within this share of the skeleton's height of the ground is a leg.
const GROUND: f32 = 0.1;
/// The forearm is the arm's last bone with this share of the length of its longest.
const LONG: f32 = 0.6;

/// An arm, or a gun mount, as indices of bones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arm {
    /// The last joint that swings the hand as a whole: an elbow, or a gun's pivot.
    pub joint: usize,
    /// What would hold a gun. It may be `joint` itself.
    pub hand: usize,
    /// For a gimbal, the bone straight above or below `joint` that takes the yaw.
    pub swivel: Option<usize>,
    /// From the elbow to the wrist, in the skeleton's space. `None` if there is no forearm.
    pub forearm: Option<Vec3>,
    /// Where the arm ends, in the skeleton's space.
    pub wrist: Vec3,
    /// The unit vector that points away from the body on this side.
    pub outward: Vec3,
}

/// A skeleton's arms, the right one first, judged by shape alone.
///
/// An arm leaves the middle of the body high up, reaches far to the side, and is off the ground.
pub fn find_arms(bones: &[RestBone], axes: Axes) -> Vec<Arm> {
    find_arms_among(bones, axes, &|_| true)
}

/// The arms that the bones which `may_be_arm` make up, the right one first.
pub(super) fn find_arms_among(
    bones: &[RestBone],
    axes: Axes,
    may_be_arm: &dyn Fn(usize) -> bool,
) -> Vec<Arm> {
    let sides = [-axes.left(), axes.left()].into_iter();
    sides
        .filter_map(|outward| {
            let path = find_limb(bones, axes.up(), outward, may_be_arm)?;
            Some(arm_along(bones, &path, axes.up(), outward))
        })
        .collect()
}

/// The bones from the shoulder to the furthest finger.
fn find_limb(
    bones: &[RestBone],
    up: Vec3,
    outward: Vec3,
    may_be_arm: &dyn Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    // Helper bones have no parent either. The root is the one with the most under it.
    let mut counts = vec![0_usize; bones.len()];
    let mut is_tip = vec![true; bones.len()];
    let parent = |&bone: &usize| bones[bone].parent.filter(|&p| p < bones.len());
    for bone in 0..bones.len() {
        counts[lineage(bones, bone).last()?] += 1;
        if let Some(parent) = parent(&bone) {
            is_tip[parent] = false;
        }
    }
    let root = bones[(0..bones.len()).rev().max_by_key(|&bone| counts[bone])?].position;
    let aside = |bone: usize| (bones[bone].position - root).dot(outward);
    let level = |bone: usize| bones[bone].position.dot(up);
    let all = (0..bones.len()).filter(|&bone| may_be_arm(bone));
    let ground = all.clone().map(level).fold(f32::MAX, f32::min);
    let height = |bone| level(bone) - ground;
    let lowest_hand = all.clone().map(height).fold(0.0, f32::max) * GROUND;
    let middle = (all.clone().map(|bone| aside(bone).abs())).fold(0.0, f32::max) * MIDDLE;

    let limb_to = |tip: usize| {
        let mut path: Vec<_> = lineage(bones, tip).collect();
        let length = path.iter().position(|&bone| aside(bone) <= middle)?;
        let score = aside(tip) * height(path[length]);
        path.truncate(length);
        path.reverse();
        (length > 0 && score > 0.0 && height(tip) > lowest_hand).then_some((score, path))
    };
    let limbs = all.filter(|&bone| is_tip[bone]).filter_map(limb_to);
    Some(limbs.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

fn arm_along(bones: &[RestBone], path: &[usize], up: Vec3, outward: Vec3) -> Arm {
    let step = |pair: &[usize]| bones[pair[1]].position - bones[pair[0]].position;
    let mount = |joint: usize, swivel| Arm {
        joint,
        hand: joint,
        swivel,
        forearm: None,
        wrist: bones[joint].position,
        outward,
    };
    if let [swivel, joint] = *path
        && step(path).cross(up).length() <= step(path).length() * 0.05
    {
        return mount(joint, Some(swivel));
    }
    let longest = (path.windows(2).map(|pair| step(pair).length())).fold(0.0, f32::max);
    let is_long = |pair: &&[usize]| step(pair).length() > longest * LONG;
    let Some(pair @ &[elbow, wrist]) = path.windows(2).rfind(is_long) else {
        return mount(path[0], None);
    };
    // With no hand bone, several fingers start at the wrist.
    let at_wrist = |bone: &&RestBone| {
        bone.parent == Some(elbow) && bone.position.distance(bones[wrist].position) < longest * 0.01
    };
    let has_hand = bones.iter().filter(at_wrist).count() == 1;
    Arm {
        hand: if has_hand { wrist } else { elbow },
        forearm: Some(step(pair)),
        wrist: bones[wrist].position,
        ..mount(elbow, None)
    }
}
