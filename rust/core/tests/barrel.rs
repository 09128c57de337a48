//! Finding the barrel in a gun's mesh.

mod common;

use boresight_core::geometry::angle_between;
use boresight_core::glam::{Affine3A, Vec3, vec3};
use boresight_core::rig::find_barrel;
use common::*;
use proptest::prelude::*;

/// The four long sides of a bar with a square section.
fn bar(from: Vec3, to: Vec3, width: f32) -> Vec<[Vec3; 3]> {
    let side = Vec3::X * width / 2.0;
    let up = side.cross((to - from).normalize());
    let rim = [side + up, side - up, -side - up, up - side, side + up];
    let face = |pair: &[Vec3]| {
        let [a, b] = [pair[0], pair[1]];
        [[from + a, from + b, to + b], [from + a, to + b, to + a]]
    };
    rim.windows(2).flat_map(face).collect()
}

/// Held at the origin, with a raked grip and magazine. The muzzle is at (0, 0.08, `length`).
fn gun(length: f32, stock: f32) -> Vec<[Vec3; 3]> {
    [
        bar(vec3(0.0, 0.08, 0.0), vec3(0.0, 0.08, length), 0.02),
        bar(vec3(0.0, 0.07, -0.03), vec3(0.0, 0.07, length * 0.6), 0.05),
        bar(vec3(0.0, -0.05, -0.02), vec3(0.0, 0.05, 0.01), 0.03),
        bar(vec3(0.0, 0.05, 0.06), vec3(0.0, -0.1, 0.1), 0.03),
        bar(vec3(0.0, 0.06, -0.01), vec3(0.0, 0.02, -stock), 0.04),
    ]
    .concat()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_barrel_is_found_however_the_gun_lies_in_its_mesh(
        length in 0.18_f32..1.0,
        stock_share in 0.1_f32..0.7,
        turn in rotation(),
        grip in point(2.0),
        scale in prop_oneof![Just(0.01_f32), Just(1.0), Just(100.0)],
    ) {
        let place = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, grip * scale);
        let mesh: Vec<_> = (gun(length, length * stock_share).iter())
            .map(|triangle| triangle.map(|point| place.transform_point3(point)))
            .collect();
        let barrel = find_barrel(&mesh, grip * scale).unwrap();
        prop_assert!(angle_between(barrel.direction, turn * Vec3::Z) < 0.01_f32.to_radians());
        let tip = place.transform_point3(vec3(0.0, 0.08, length));
        prop_assert!(barrel.origin.distance(tip) < 0.001 * scale);
    }

    #[test]
    fn a_shapeless_gun_shoots_along_an_axis_of_its_mesh(
        lumps in prop::collection::vec([point(0.1), point(0.1), point(0.1)], 60),
    ) {
        let stretch = |point: Vec3| point * vec3(4.0, 1.0, 1.0) - Vec3::X * 0.3;
        let mesh: Vec<_> = lumps.iter().map(|triangle| triangle.map(stretch)).collect();
        prop_assert_eq!(find_barrel(&mesh, Vec3::ZERO).unwrap().direction, Vec3::NEG_X);
    }
}

#[test]
fn a_mesh_with_no_size_has_no_barrel() {
    for mesh in [&[][..], &[[Vec3::ZERO; 3]], &[[Vec3::NAN; 3]]] {
        assert_eq!(find_barrel(mesh, Vec3::ZERO), None);
    }
}
