//! What the property tests share.

#![allow(dead_code, reason = "each test binary uses its own part of this")]

use boresight_core::glam::{Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same cases in every run. `PROPTEST_CASES` asks for more.
pub fn seeded() -> ProptestConfig {
    let default = ProptestConfig::default();
    ProptestConfig {
        cases: default.cases.max(1000),
        rng_seed: RngSeed::Fixed(0xB07E),
        failure_persistence: None,
        ..default
    }
}

pub fn point(size: f32) -> impl Strategy<Value = Vec3> {
    [-size..size, -size..size, -size..size].prop_map(Vec3::from)
}

pub fn direction() -> impl Strategy<Value = Vec3> {
    point(1.0).prop_filter_map("too short", |v| (v.length() > 0.1).then(|| v.normalize()))
}

pub fn rotation() -> impl Strategy<Value = Quat> {
    (direction(), -6.2_f32..6.2).prop_map(|(axis, angle)| Quat::from_axis_angle(axis, angle))
}

/// No time, a frame at any usual rate, or a hitch.
pub fn time_step() -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(0.0), 8 => 0.001_f32..0.05, 1 => 0.5_f32..5.0]
}
