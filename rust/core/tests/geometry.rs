//! Blending transforms, as physics interpolation does.

mod common;

use boresight_core::geometry::blend;
use boresight_core::glam::{Affine3A, Vec3};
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
}
