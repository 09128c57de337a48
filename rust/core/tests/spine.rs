//! Finding the spine of skeletons of different builds.

mod common;

use boresight_core::geometry::Axes;
use boresight_core::glam::{Quat, Vec3};
use boresight_core::rig::{RestBone, find_spine};
use common::*;
use proptest::prelude::*;

/// A name, the parent's name, and a place: to the left, up and forward.
type AttackSettings = (&'static str, &'static str, [f32; 3]);

const TRUNK: [AttackSettings; 7] = [
    ("root", "", [0.0, 0.0, 0.0]),
    ("hips", "root", [0.0, 1.0, 0.0]),
    ("spine", "hips", [0.0, 1.1, 0.0]),
    ("chest", "spine", [0.0, 1.35, 0.0]),
    ("collar", "chest", [-0.02, 1.45, 0.0]),
    ("arm", "collar", [-0.2, 1.45, 0.0]),
    ("hand", "arm", [-0.55, 1.05, 0.1]),
];
const LEGS: [AttackSettings; 3] = [
    ("left leg", "hips", [0.1, 0.95, 0.0]),
    ("left foot", "left leg", [0.1, 0.05, 0.0]),
    ("right leg", "hips", [-0.1, 0.95, 0.0]),
];
/// Parts that a rig may or may not have.
const EXTRAS: [&[AttackSettings]; 6] = [
    &[
        ("left arm", "chest", [0.2, 1.45, 0.0]),
        ("left hand", "left arm", [0.55, 0.4, 0.1]),
    ],
    &[
        ("finger", "hand", [-0.6, 1.0, 0.1]),
        ("thumb", "hand", [-0.55, 1.0, 0.15]),
    ],
    &[
        ("foot target", "root", [0.1, 0.0, 0.0]),
        ("hand target", "root", [0.55, 1.5, 0.1]),
    ],
    &[("tail", "hips", [0.0, 1.05, -0.3])],
    &[("backpack", "spine", [0.0, 1.3, -0.2])],
    &[("belly", "spine", [0.0, 1.05, 0.15])],
];
const HEAD: [AttackSettings; 1] = [("head", "chest", [0.0, 1.6, 0.0])];

fn spine_of(plan: &[AttackSettings], hand: &str, turn: Quat, size: f32) -> Vec<&'static str> {
    let index = |name| plan.iter().position(|bone| bone.0 == name);
    let bone = |&(_, parent, place): &AttackSettings| RestBone {
        parent: index(parent),
        position: turn * Vec3::from(place) * size,
    };
    let bones: Vec<_> = plan.iter().map(bone).collect();
    let axes = Axes::new(turn * Vec3::Z, turn * Vec3::Y).unwrap();
    let spine = find_spine(&bones, index(hand).unwrap(), axes);
    spine.into_iter().map(|bone| plan[bone].0).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_spine_lies_between_legs_and_arms(
        extras in prop::sample::subsequence(EXTRAS.to_vec(), 0..=EXTRAS.len()),
        turn in rotation(),
        size in 0.01_f32..100.0,
        holder in prop::sample::select(vec!["hand", "arm"]),
    ) {
        let plan = [&TRUNK[..], &LEGS, &HEAD, &extras.concat()].concat();
        prop_assert_eq!(spine_of(&plan, holder, turn, size), ["spine", "chest"]);
    }

    #[test]
    fn any_tangle_gives_bones_that_carry_the_hand(
        bones in prop::collection::vec((prop::option::of(0_usize..12), point(1.0)), 1..12),
    ) {
        let bones: Vec<_> = bones.into_iter().map(|(parent, position)| RestBone { parent, position }).collect();
        let parent = |&bone: &usize| bones[bone].parent.filter(|&parent| parent < bones.len());
        let lineage: Vec<_> = std::iter::successors(Some(0), parent).take(12).collect();
        let spine = find_spine(&bones, 0, Axes::MODEL);
        prop_assert!(!spine.is_empty() && spine.iter().all(|bone| lineage.contains(bone)));
    }
}

#[test]
fn a_gun_on_the_chest_turns_with_the_whole_spine() {
    let plan = [&TRUNK[..], &LEGS, &HEAD].concat();
    assert_eq!(
        spine_of(&plan, "chest", Quat::IDENTITY, 1.0),
        ["spine", "chest"]
    );
}

#[test]
fn a_bare_chain_turns_where_it_rises() {
    let plan = [
        ("hips", "", [0.0, 1.0, 0.0]),
        ("spine", "hips", [0.0, 1.2, 0.0]),
        ("chest", "spine", [0.0, 1.4, 0.0]),
        ("arm", "chest", [0.0, 1.45, 0.2]),
        ("hand", "arm", [0.0, 1.45, 0.5]),
    ];
    assert_eq!(
        spine_of(&plan, "hand", Quat::IDENTITY, 1.0),
        ["spine", "chest"]
    );
}
