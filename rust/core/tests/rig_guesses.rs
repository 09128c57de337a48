//! Which way a skeleton faces, which limbs are arms, and which way a bow shoots.

use boresight_core::geometry::Axes;
use boresight_core::glam::{Quat, Vec3, vec3};
use boresight_core::rig::{Anatomy, RestBone, find_arrow, find_spine, is_bow};

type Bone = (&'static str, Option<usize>, Vec3);

const BODY: [Bone; 12] = [
    ("root", None, Vec3::ZERO),
    ("hips", Some(0), vec3(0.0, 1.0, 0.0)),
    ("chest", Some(1), vec3(0.0, 1.4, 0.0)),
    ("head", Some(2), vec3(0.0, 1.7, 0.0)),
    ("limb_r", Some(2), vec3(-0.2, 1.4, 0.0)),
    ("paw_r", Some(4), vec3(-0.5, 1.2, 0.0)),
    ("limb_l", Some(2), vec3(0.2, 1.4, 0.0)),
    ("paw_l", Some(6), vec3(0.5, 1.2, 0.0)),
    ("foot_r", Some(1), vec3(-0.1, 0.1, 0.0)),
    ("foot_l", Some(1), vec3(0.1, 0.1, 0.0)),
    ("toe_r", Some(8), vec3(-0.1, 0.0, 0.15)),
    ("toe_l", Some(9), vec3(0.1, 0.0, 0.15)),
];

fn ask<T>(bones: &[Bone], place: impl Fn(Vec3) -> Vec3, question: impl Fn(&Anatomy) -> T) -> T {
    let rest = |&(_, parent, position): &Bone| RestBone {
        parent,
        position: place(position),
    };
    let rests: Vec<_> = bones.iter().map(rest).collect();
    question(&Anatomy::new(
        &rests,
        bones.iter().map(|it| it.0),
        Axes::MODEL,
    ))
}

fn forward(bones: &[Bone], place: impl Fn(Vec3) -> Vec3) -> Vec3 {
    ask(bones, place, |it| it.facing().forward())
}

#[test]
fn sides_or_toes_tell_which_way_a_skeleton_faces() {
    let sideless =
        BODY.map(|(name, parent, place)| (name.split('_').next().unwrap(), parent, place));
    for quarters in 0..4_u8 {
        let turn = Quat::from_rotation_y(f32::from(quarters) * 90_f32.to_radians());
        for bones in [&BODY[..], &BODY[..10], &sideless] {
            assert!(forward(bones, |it| turn * it).abs_diff_eq(turn * Vec3::Z, 1e-5));
        }
    }
}

#[test]
fn a_mirrored_or_slanted_skeleton_faces_as_its_model_does() {
    assert_eq!(forward(&BODY, |it| it * vec3(-1.0, 1.0, 1.0)), Vec3::Z);
    assert_eq!(
        forward(&BODY, |it| Quat::from_rotation_y(0.8) * it),
        Vec3::Z
    );
    assert_eq!(forward(&BODY, |_| Vec3::NAN), Vec3::Z);
}

#[test]
fn ears_wings_and_tails_are_no_arms() {
    for name in ["Ear.R", "wing_r", "Antler2", "tail"] {
        let limb = [
            (name, Some(2), vec3(-0.2, 1.7, 0.0)),
            ("bone", Some(12), vec3(-1.2, 1.9, 0.0)),
        ];
        let bones = [&BODY[..], &limb].concat();
        assert_eq!(ask(&bones, |it| it, |it| it.hands()), [5, 7], "{name}");
    }
}

#[test]
fn a_helper_bone_goes_with_the_nearest_hand() {
    for (name, hand) in [("ik_hand_gun", Some(0)), ("backpack", None)] {
        let bones = [&BODY[..], &[(name, Some(0), vec3(-0.5, 1.2, 0.1))]].concat();
        assert_eq!(ask(&bones, |it| it, |it| it.holder_of(12, &[5, 7])), hand);
    }
}

#[test]
fn an_arrow_leaves_across_the_bow_and_away_from_the_archer() {
    let turn = Quat::from_scaled_axis(vec3(0.4, -1.1, 0.7));
    let [top, front, bottom] = [Vec3::Y * 0.7, Vec3::Z * 0.2, Vec3::Y * -0.7].map(|it| turn * it);
    let arrow = find_arrow(&[[top, front, bottom]], turn * vec3(0.6, 0.3, 0.5)).unwrap();
    assert!(arrow.direction.abs_diff_eq(turn * Vec3::Z, 1e-3));
    assert!(arrow.origin.abs_diff_eq(front, 1e-3));
    assert!(find_arrow(&[[Vec3::ZERO; 3]], Vec3::Z).is_none());
    assert!(is_bow("Elven_Bow2") && !is_bow("CrossBow") && !is_bow("Elbow"));
}

#[test]
fn a_rest_in_a_shooters_stance_faces_as_its_model_does() {
    let bladed = Quat::from_rotation_y(-60_f32.to_radians());
    assert_eq!(forward(&BODY, |it| bladed * it), Vec3::Z);
}

#[test]
fn a_skeleton_that_stands_askew_in_its_model_has_the_same_parts() {
    let parts = |it: &Anatomy| (find_spine(it.bones(), 5, it.axes()), it.other_arm(&[4, 5]));
    // Nothing lies exactly on the axis of a real spine.
    let leaning = |it: Vec3| it + Vec3::Z * it.y * 0.1;
    for degrees in [-50.0_f32, -37.0, 20.0, 37.0] {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let askew = ask(&BODY, |it| turn * leaning(it), parts);
        assert_eq!(askew, ask(&BODY, leaning, parts), "{degrees}°");
    }
}
