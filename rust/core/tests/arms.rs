//! Finding the arms of skeletons of different builds.

mod common;

use boresight_core::geometry::Axes;
use boresight_core::glam::{Quat, Vec3};
use boresight_core::rig::{RestBone, find_arms};
use common::*;
use proptest::prelude::*;

/// A name, the parent's name, and a place: to the left, up and forward. A bone that is off the
/// middle gets a twin on the right.
type AttackSettings = (&'static str, &'static str, [f32; 3]);

const LEGS: [AttackSettings; 4] = [
    ("hips", "", [0.0, 1.0, 0.0]),
    ("thigh", "hips", [0.15, 0.95, 0.0]),
    ("foot", "thigh", [0.2, 0.05, 0.0]),
    ("chest", "hips", [0.0, 1.35, 0.0]),
];
const ARM: [AttackSettings; 4] = [
    ("collar", "chest", [0.02, 1.45, 0.0]),
    ("arm", "collar", [0.2, 1.45, 0.0]),
    ("elbow", "arm", [0.4, 1.25, 0.0]),
    ("hand", "elbow", [0.58, 1.05, 0.1]),
];
/// Parts that a rig may or may not have.
const EXTRAS: [&[AttackSettings]; 4] = [
    &[
        ("finger", "hand", [0.65, 1.0, 0.1]),
        ("thumb", "hand", [0.58, 1.0, 0.15]),
    ],
    &[
        ("head", "chest", [0.0, 1.6, 0.0]),
        ("ear", "head", [0.15, 1.75, 0.0]),
    ],
    &[("hand target", "", [0.9, 1.4, 0.0])],
    &[("twist", "elbow", [0.49, 1.15, 0.05])],
];

/// Each arm's swivel, joint and hand, the right arm first.
fn arms_of(plan: &[AttackSettings], turn: Quat, size: f32) -> Vec<String> {
    let twins = plan.iter().filter(|bone| bone.2[0] > 0.0);
    let left = plan.iter().map(|bone| (bone, "left", 1.0));
    let all: Vec<_> = left
        .chain(twins.map(|bone| (bone, "right", -1.0)))
        .collect();
    let index = |name, side| all.iter().position(|b| b.0.0 == name && b.1 == side);
    let bones: Vec<_> = (all.iter())
        .map(|&(&(_, parent, [x, y, z]), side, sign)| RestBone {
            parent: index(parent, side).or(index(parent, "left")),
            position: turn * Vec3::new(x * sign, y, z) * size,
        })
        .collect();
    let axes = Axes::new(turn * Vec3::Z, turn * Vec3::Y).unwrap();
    (find_arms(&bones, axes).iter())
        .map(|arm| {
            let chain = arm.swivel.into_iter().chain([arm.joint, arm.hand]);
            let names: Vec<_> = chain.map(|bone| all[bone].0.0).collect();
            format!("{}: {}", all[arm.hand].1, names.join(", "))
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn hands_are_found_whatever_else_the_rig_has(
        extras in prop::sample::subsequence(&EXTRAS[..], 0..=EXTRAS.len()),
        turn in rotation(),
        size in 0.01_f32..100.0,
    ) {
        let plan = [&LEGS[..], &ARM, &extras.concat()].concat();
        prop_assert_eq!(arms_of(&plan, turn, size), ["right: elbow, hand", "left: elbow, hand"]);
    }

    #[test]
    fn a_gun_under_its_mount_is_a_gimbal(turn in rotation(), drop in 0.05_f32..0.4) {
        let gimbal = [("mount", "chest", [0.6, 1.5, 0.0]), ("gun", "mount", [0.6, 1.5 - drop, 0.0])];
        let arms = arms_of(&[&LEGS[..], &gimbal].concat(), turn, 1.0);
        prop_assert_eq!(arms, ["right: mount, gun, gun", "left: mount, gun, gun"]);
    }
}

#[test]
fn with_fingers_and_no_hand_the_forearm_holds_the_gun() {
    let thumb = [("thumb", "elbow", ARM[3].2)];
    let arms = arms_of(&[&LEGS[..], &ARM, &thumb].concat(), Quat::IDENTITY, 1.0);
    assert_eq!(arms[0], "right: elbow, elbow");
}

#[test]
fn legs_are_not_arms() {
    assert!(arms_of(&LEGS, Quat::IDENTITY, 1.0).is_empty());
    assert!(arms_of(&[], Quat::IDENTITY, 1.0).is_empty());
}
