//! The stick assist's promises, for any target and any input.

mod common;

use boresight_core::geometry::Ray;
use boresight_core::glam::{Affine3A, Quat, Vec2, Vec3};
use boresight_core::snapshot;
use boresight_core::stick::{StickAssist, StickInput, StickState, View};
use boresight_core::targeting::{PlacedShape, Solid, Target};
use common::*;
use proptest::prelude::*;

const VIEW: View = View {
    sight: Ray {
        origin: Vec3::ZERO,
        direction: Vec3::NEG_Z,
    },
    eyes: Vec3::ZERO,
    up: Vec3::Y,
    zoom: 1.0,
};

fn target(id: u8, solid: Solid, place: Vec3, rotation: Quat) -> Target<u8> {
    let transform = Affine3A::from_rotation_translation(rotation, place);
    Target {
        id,
        place,
        shapes: vec![PlacedShape { solid, transform }],
    }
}

fn ball(id: u8, place: Vec3) -> Target<u8> {
    target(id, Solid::Sphere { radius: 0.5 }, place, Quat::IDENTITY)
}

fn ahead() -> impl Strategy<Value = Vec3> {
    (point(0.12), 4.0_f32..45.0).prop_map(|(off, distance)| off.with_z(-1.0) * distance)
}

fn assist() -> impl Strategy<Value = StickAssist> {
    [0.0_f32..1.5, 0.0..1.5, 0.0..2.0].prop_map(|[slowdown, tracking, strength]| StickAssist {
        slowdown,
        tracking,
        strength,
        ..StickAssist::default()
    })
}

fn input() -> impl Strategy<Value = StickInput> {
    let axis = || prop_oneof![Just(0.0), -1e-4_f32..1e-4, -0.1_f32..0.1];
    [axis(), axis(), axis()].prop_map(|[yaw, pitch, walk]| StickInput {
        look: Vec2::new(yaw, pitch),
        movement: Vec2::Y * walk,
    })
}

fn extreme() -> impl Strategy<Value = f32> {
    prop::sample::select(vec![0.0, 1e-38, 1e-9, 0.01, 1.0, 1e9, f32::MAX])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_view_obeys_the_sticks_and_the_state_can_be_saved(
        assist in assist(), mut place in ahead(),
        steps in prop::collection::vec((input(), point(0.3), time_step()), 1..8),
    ) {
        let mut state = StickState::default();
        for (input, moved, dt) in steps {
            place += moved;
            let turn;
            (state, turn) = assist.step(&state, &VIEW, input, [&ball(0, place)], dt);
            for axis in 0..2 {
                let is_free = input.look[axis] == 0.0;
                prop_assert!(is_free || turn[axis] / input.look[axis] > 0.009);
            }
            if input.look == Vec2::ZERO && input.movement == Vec2::ZERO {
                prop_assert_eq!(turn, Vec2::ZERO);
            }
            let named = state.renamed(|id| Some(id.to_string()));
            prop_assert_eq!(snapshot::load(&snapshot::save(&named)), Ok(named));
        }
    }

    #[test]
    fn the_order_of_the_targets_makes_no_difference(places in prop::collection::vec(ahead(), 1..8), input in input()) {
        let targets: Vec<_> = (0..).zip(places).map(|(id, place)| ball(id, place)).collect();
        let (assist, state) = (StickAssist::default(), StickState::default());
        prop_assert_eq!(
            assist.step(&state, &VIEW, input, &targets, 0.01),
            assist.step(&state, &VIEW, input, targets.iter().rev(), 0.01)
        );
    }

    #[test]
    fn a_box_looks_as_near_as_its_nearest_edge(place in ahead(), size in point(4.0), rotation in rotation()) {
        let size = size.abs() + 0.05;
        let target = target(0, Solid::Box { size }, place, rotation);
        let corners = (0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32));
        let edges = corners.flat_map(|corner| Vec3::AXES.map(|axis| (corner, corner.max(axis))));
        let points = edges.filter(|(from, to)| from != to).flat_map(|(from, to)| {
            (0..=100_u8).map(move |step| from.lerp(to, f32::from(step) / 100.0))
        });
        let angles = points.map(|point| VIEW.sight.miss(place + rotation * ((point - 0.5) * size)));
        let nearest_edge = angles.fold(f32::MAX, f32::min);

        let offset = target.crosshair_offset(&VIEW.sight).unwrap();
        let inside = (rotation.inverse() * (offset.point - place)).abs() - size / 2.0;
        prop_assert!(inside.max_element() < 1e-4);
        prop_assert!((offset.angle - nearest_edge).to_degrees() < 0.2);
    }

    #[test]
    fn extreme_numbers_give_a_finite_turn_and_a_sound_state(
        [max_range, inner_angle, outer_angle, slowdown, tracking, strength] in [extreme(), extreme(), extreme(), extreme(), extreme(), extreme()],
        way in prop_oneof![direction(), Just(Vec3::Y)],
        steps in prop::collection::vec(([extreme(), extreme(), extreme(), extreme()], point(0.2)), 1..4),
    ) {
        let assist = StickAssist { max_range, inner_angle, outer_angle, slowdown, tracking, strength };
        let view = View { sight: Ray { direction: way, ..VIEW.sight }, ..VIEW };
        let mut state = StickState::default();
        for ([yaw, pitch, distance, dt], off) in steps {
            let input = StickInput { look: Vec2::new(yaw, -pitch), movement: Vec2::Y };
            let turn;
            (state, turn) = assist.step(&state, &view, input, [&ball(0, (way + off) * distance)], dt);
            prop_assert!(turn.is_finite());
            let bytes = snapshot::save(&state.renamed(|id| Some(id.to_string())));
            prop_assert!(snapshot::load::<StickState<String>>(&bytes).is_ok());
        }
    }
}
