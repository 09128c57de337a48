//! The root offset, for any motion, mode and time step.

mod common;

use boresight_core::aim::AimSmoothing;
use boresight_core::geometry::{Axes, Stance, angle_between, wrap_angle};
use boresight_core::glam::{Vec2, Vec3};
use boresight_core::root_offset::{
    Carried, FloorRide, FloorStep, Mode, RootOffsetSettings, RootOffsetState,
};
use boresight_core::snapshot;
use common::*;
use proptest::prelude::*;

fn body(center: Vec3, yaw: f32) -> Stance {
    Stance {
        center,
        axes: Axes::MODEL.turned(yaw),
    }
}

fn mode() -> impl Strategy<Value = Mode> {
    prop::sample::select(vec![
        Mode::Interpolate,
        Mode::Accumulate,
        Mode::Hold,
        Mode::Release,
    ])
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_offset_keeps_its_limits(
        limits in (0.0_f32..3.2, 0.0_f32..1.0),
        frames in prop::collection::vec((point(1.0), rotation(), mode(), mode(), time_step()), 1..20),
    ) {
        let (mut settings, mut state) = (RootOffsetSettings::default(), RootOffsetState::default());
        (settings.rotation.limit, settings.translation.limit) = limits;
        for (center, turn, rotation_mode, translation_mode, dt) in frames {
            (settings.rotation.mode, settings.translation.mode) = (rotation_mode, translation_mode);
            let axes = Axes::new(turn * Vec3::Z, turn * Vec3::Y).unwrap();
            state = settings.step(&state, &Stance { center, axes }, Carried::default(), dt);
            prop_assert!(state.yaw().abs() <= limits.0 && state.shift().length() <= limits.1 + 1e-6);
            prop_assert_eq!(snapshot::load(&snapshot::save(&state)), Ok(state));
        }
    }

    #[test]
    fn no_run_of_snaps_makes_the_model_jump(yaws in prop::collection::vec(-10.0_f32..10.0, 1..30)) {
        let settings = RootOffsetSettings::default();
        let mut state = settings.step(&RootOffsetState::default(), &body(Vec3::ZERO, 0.0), Carried::default(), 0.0);
        let mut facing = 0.0;
        for yaw in yaws {
            state = settings.step(&state, &body(Vec3::ZERO, yaw), Carried::default(), 1.0 / 60.0);
            let step = wrap_angle(yaw + state.yaw() - std::mem::replace(&mut facing, yaw + state.yaw()));
            prop_assert!(step.abs().to_degrees() < 16.0, "{}°", step.to_degrees());
        }
    }

    #[test]
    fn a_steady_turn_lags_the_same_however_time_is_cut(
        speed in -3.0_f32..3.0, steps in prop::collection::vec(0.001_f32..0.05, 1..20),
    ) {
        let settings = RootOffsetSettings::default();
        let lag = |steps: &[f32]| {
            let (mut state, mut time) = (RootOffsetState::default(), 0.0);
            for &dt in [0.0].iter().chain(steps) {
                time += dt;
                state = settings.step(&state, &body(Vec3::ZERO, speed * time), Carried::default(), dt);
            }
            state.yaw()
        };
        prop_assert!((lag(&steps) - lag(&[steps.iter().sum()])).abs() < 1e-4);
    }

    #[test]
    fn a_smoothed_aim_only_ever_comes_nearer(from in -9.0_f32..9.0, to in -9.0_f32..9.0, dt in 0.001_f32..0.5) {
        let way = |yaw| Axes::MODEL.rotation(Vec2::new(yaw, 0.3)) * Vec3::Z;
        let mut smoothing = AimSmoothing::default();
        let mut gap = angle_between(smoothing.step(way(from), 0.1, dt), way(to));
        for _ in 0..10 {
            let next = angle_between(smoothing.step(way(to), 0.1, dt), way(to));
            prop_assert!(next <= std::mem::replace(&mut gap, next) + 1e-5);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_fade_over_any_time_is_right_to_the_last_digits(dt in 0.0_f32..0.4) {
        let settings = RootOffsetSettings::default();
        let step = |state, forward, dt| {
            let body = Stance { center: Vec3::ZERO, axes: Axes::new(forward, Vec3::Y).unwrap() };
            settings.step(&state, &body, Carried::default(), dt)
        };
        let snapped = step(step(RootOffsetState::default(), Vec3::Z, 0.0), Vec3::X, 0.0);
        let kept = f64::from(step(snapped, Vec3::X, dt).yaw()) / f64::from(snapped.yaw());
        let exact = 0.5_f64.powf(f64::from(dt) / f64::from(settings.rotation.half_life));
        prop_assert!((kept - exact).abs() < 3e-7);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_steady_floor_accounts_for_the_whole_ride(
        velocity in point(20.0),
        ticks_in_frames in prop::collection::vec(0_u64..3, 1..20),
    ) {
        const TICK: f32 = 1.0 / 60.0;
        let (mut ride, mut tick) = (FloorRide::default(), 100);
        let (dt, yaw_rate, is_even) = (TICK, 0.0, false);
        let first = FloorStep { frame: 0, dt, velocity, yaw_rate, has_moved: true, is_even };
        ride.step(&first, || (tick, TICK));
        for (frame, ticks) in (1..).zip(ticks_in_frames) {
            tick += ticks;
            let step = FloorStep { frame, has_moved: ticks > 0, ..first };
            // A frame's pass may be run again.
            for _ in 0..2 {
                let (shift, _) = ride.step(&step, || (tick, TICK));
                prop_assert!(shift.abs_diff_eq(velocity * TICK * ticks as f32, 1e-5));
            }
        }
    }
}
