//! Turns, and blending transforms as physics interpolation does.

mod common;

use boresight_core::geometry::{blend, orthonormalized, rotation_by, turn_between};
use boresight_core::glam::{Affine3A, DQuat, DVec3, Mat3A, Vec2, Vec3};
use common::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_body_keeps_its_size_while_it_turns_or_flips_to_its_mirror_image(
        rotations in [rotation(), rotation()], mirrors: [bool; 2], weight in 0.0_f32..=1.0,
    ) {
        let [from, to] = [0, 1].map(|end| {
            let scale = Vec3::ONE.with_x(if mirrors[end] { -1.0 } else { 1.0 });
            Affine3A::from_scale_rotation_translation(scale, rotations[end], Vec3::ZERO)
        });
        let volume = blend(&from, &to, weight).matrix3.determinant();
        prop_assert!((volume - to.matrix3.determinant()).abs() < 1e-4);
    }

    #[test]
    fn a_basis_loses_its_scale_and_a_flattened_axis_stays_flat(
        rotation in rotation(), scale in [any_scale(), any_scale(), any_scale()],
    ) {
        let scaled = |scale| Mat3A::from_quat(rotation) * Mat3A::from_diagonal(Vec3::from(scale));
        let signs = scale.map(|it| if it == 0.0 { 0.0 } else { it.signum() });
        prop_assert!(orthonormalized(&scaled(scale)).abs_diff_eq(scaled(signs), 1e-5));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_turn_of_any_size_makes_its_rotation_to_the_last_digits(
        axis in direction(), angle in any_angle(),
    ) {
        let turn = axis * angle;
        let (made, exact) = (rotation_by(turn), DQuat::from_scaled_axis(turn.as_dvec3()));
        prop_assert!((made.xyz().as_dvec3() - exact.xyz()).length() < 3e-7 * f64::from(angle));
        prop_assert!((f64::from(made.w) - exact.w).abs() < 3e-7);
    }

    #[test]
    fn the_turn_between_two_directions_is_right_to_the_last_digits(
        angle in any_angle(), lengths in [0.01_f32..100.0, 0.01_f32..100.0],
    ) {
        let (from, to) = (Vec3::X * lengths[0], Vec2::from_angle(angle).extend(0.0) * lengths[1]);
        let exact = DVec3::Z * f64::from(to.y).atan2(f64::from(to.x));
        prop_assert!((turn_between(from, to).as_dvec3() - exact).length() < 4e-7 * exact.z);
    }
}

fn any_angle() -> impl Strategy<Value = f32> {
    prop_oneof![1e-7_f32..1e-3, 1e-3_f32..1.0, 1.0_f32..3.1]
}

fn any_scale() -> impl Strategy<Value = f32> {
    prop_oneof![Just(0.0), 0.01_f32..100.0, -100.0_f32..-0.01]
}
