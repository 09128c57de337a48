//! The whole pose on random bodies, judged by forward kinematics of the test's own.

mod common;

use boresight_core::aim::{Aim, AimPose, AimSettings, AimState, Body, Limb, Wall, WallProbe};
use boresight_core::geometry::{Axes, Ray, angle_between};
use boresight_core::glam::{Affine3A, Mat3A, Vec2, Vec3};
use boresight_core::ik::{Chain, Joint};
use boresight_core::snapshot;
use common::*;
use proptest::prelude::*;

const TICK: f32 = 1.0 / 60.0;
const SPINE: [Vec3; 2] = [Vec3::new(0.0, 1.1, 0.0), Vec3::new(0.0, 1.3, 0.0)];

/// A body that faces +Z. Each arm is its shoulder, its elbow and its wrist.
#[derive(Clone, Debug)]
struct Figure {
    gun_arm: [Vec3; 3],
    other_arm: [Vec3; 3],
    barrel: Ray,
    grip: Vec3,
}

/// A figure after one step.
struct Posed {
    barrel: Ray,
    /// From the other wrist to the grip.
    slip: f32,
    state: AimState,
}

fn figure() -> impl Strategy<Value = Figure> {
    [point(0.03), point(0.03), point(0.03), point(0.1)].prop_map(|[elbow, wrist, grip, askew]| {
        let hand = Vec3::new(-0.1, 1.36, 0.3) + wrist;
        Figure {
            gun_arm: [
                Vec3::new(-0.18, 1.44, 0.0),
                Vec3::new(-0.24, 1.22, 0.14) + elbow,
                hand,
            ],
            other_arm: [
                Vec3::new(0.18, 1.44, 0.0),
                Vec3::new(0.17, 1.2, 0.22) - elbow,
                Vec3::new(-0.05, 1.35, 0.4),
            ],
            barrel: Ray {
                origin: hand + Vec3::new(0.0, 0.06, 0.45),
                direction: (Vec3::Z + askew).normalize(),
            },
            grip: Vec3::new(-0.05, 1.35, 0.35) + grip,
        }
    })
}

fn aim() -> impl Strategy<Value = Vec3> {
    (-1.0_f32..1.0, -1.3_f32..1.3, 5.0_f32..100.0).prop_map(|(yaw, pitch, far)| {
        SPINE[1] + Axes::MODEL.rotation(Vec2::new(yaw, pitch)) * Vec3::Z * far
    })
}

fn automatic(arm_share: f32) -> AimSettings {
    AimSettings {
        pose: AimPose::Auto,
        arm_share,
        ..AimSettings::default()
    }
}

/// What `joints`, which turn about `pivots`, do to all that the last one carries.
fn motion(joints: &[Joint], pivots: &[Vec3]) -> Affine3A {
    joints
        .iter()
        .zip(pivots)
        .fold(Affine3A::IDENTITY, |above, (joint, &pivot)| {
            above
                * Affine3A::from_rotation_translation(joint.rotation(), pivot + joint.shift())
                * Affine3A::from_translation(-pivot)
        })
}

impl Figure {
    /// `wall` is how far ahead a wall stands.
    fn step(
        &self,
        settings: &AimSettings,
        state: &AimState,
        target: Option<Vec3>,
        wall: Option<f32>,
        dt: f32,
    ) -> Posed {
        let joint = |pivot| Joint::new(pivot, Mat3A::IDENTITY, 1.0).unwrap();
        let (mut spine, mut gun_arm, mut other_arm) = (
            SPINE.map(joint),
            self.gun_arm.map(joint),
            self.other_arm.map(joint),
        );
        let mut find_wall = |probe: WallProbe| {
            let wall = wall.filter(|&wall| probe.to.z > wall)?;
            Some(Wall {
                point: probe.to.with_z(wall),
                normal: Vec3::NEG_Z,
            })
        };
        let mut body = Body {
            gun_arm: Limb {
                joints: &mut gun_arm,
                carriers: 2,
            },
            other_arm: Limb {
                joints: &mut other_arm,
                carriers: 2,
            },
            grip: Some(self.grip),
            find_wall: Some(&mut find_wall),
            ..Body::default()
        };
        let mut chain = Chain::new(&mut spine, self.barrel);
        let (state, _) = settings.step(
            state,
            &mut chain,
            &mut body,
            Axes::MODEL.into(),
            target.map(Aim::Point),
            dt,
        );
        let gun = motion(&spine, &SPINE) * motion(&gun_arm, &self.gun_arm);
        let hand = motion(&spine, &SPINE) * motion(&other_arm, &self.other_arm);
        Posed {
            barrel: self.barrel.transformed(&gun),
            slip: gun
                .transform_point3(self.grip)
                .distance(hand.transform_point3(self.other_arm[2])),
            state,
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_barrel_is_true_and_the_other_hand_on_its_grip(figure in figure(), target in aim(), share in 0.0_f32..1.0) {
        let posed = figure.step(&automatic(share), &AimState::default(), Some(target), None, 0.0);
        prop_assert!(posed.barrel.miss(target).to_degrees() < 0.005);
        prop_assert!(posed.slip < 0.001, "{} m", posed.slip);
    }

    #[test]
    fn the_muzzle_stays_out_of_a_wall(figure in figure(), target in aim(), wall in 0.4_f32..1.0) {
        let posed = figure.step(&automatic(0.4), &AimState::default(), Some(target), Some(wall), 0.0);
        let is_all_the_way_in = posed.state.wall_avoidance() == 1.0;
        prop_assert!(posed.barrel.origin.z < wall + 0.02 || is_all_the_way_in && target.y < 0.0);
    }

    #[test]
    fn a_limited_aim_keeps_to_its_speed_and_arrives(figure in figure(), from in aim(), to in aim(), speed in 1.0_f32..6.0) {
        let mut settings = automatic(0.4);
        settings.max_turn_speed = speed;
        let mut last = figure.step(&settings, &AimState::default(), Some(from), None, 0.0);
        for _ in 0..(4.0 / speed / TICK) as usize {
            let next = figure.step(&settings, &last.state, Some(to), None, TICK);
            let turn = angle_between(last.barrel.direction, next.barrel.direction);
            prop_assert!(turn < speed * TICK * 1.1, "{} of the limit", turn / speed / TICK);
            last = next;
        }
        prop_assert!(last.barrel.miss(to).to_degrees() < 0.005);
    }

    #[test]
    fn no_frame_leaves_a_state_that_cannot_be_loaded(
        figure in figure(),
        frames in prop::collection::vec(
            (prop::option::of(point(3.0)), prop::option::of(0.0_f32..1.0), point(1.0), time_step()),
            1..12,
        ),
    ) {
        let mut state = AimState::default();
        for (target, wall, weights, dt) in frames {
            let mut settings = automatic(weights.x.abs());
            (settings.barrel_weight, settings.max_turn_speed) = (weights.y.abs(), weights.z.max(0.0) * 9.0);
            let posed = figure.step(&settings, &state, target, wall, dt);
            state = posed.state;
            prop_assert!(posed.barrel.is_sound() && posed.slip.is_finite());
            prop_assert_eq!(snapshot::load(&snapshot::save(&state)), Ok(state));
        }
    }
}
