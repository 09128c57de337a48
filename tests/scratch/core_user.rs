//! A program of somebody else's, which has only `boresight-core` as a dependency.

use boresight_core::aim::{Aim, AimSettings, AimState, Body};
use boresight_core::geometry::{Axes, Ray};
use boresight_core::glam::{Mat3A, Vec3};
use boresight_core::ik::{Chain, Joint};

fn main() {
    let mut joints = [Joint::new(Vec3::Y, Mat3A::IDENTITY, 1.0).unwrap()];
    let barrel = Ray {
        origin: Vec3::new(-0.2, 1.2, 0.6),
        direction: Vec3::Z,
    };
    let target = Vec3::new(1.0, 1.5, 8.0);
    let mut chain = Chain::new(&mut joints, barrel);
    let (state, aim) = (AimState::default(), Some(Aim::Point(target)));
    let (mut no_limbs, facing) = (Body::default(), Axes::MODEL.into());
    AimSettings::default().step(&state, &mut chain, &mut no_limbs, facing, aim, 0.02);
    assert!(chain.barrel().miss(target) < 1e-4);
}
