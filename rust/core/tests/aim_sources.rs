//! Evening out an aim that arrives in steps, choosing a part of a target that shows, and keeping an
//! aim within reach of the legs.

mod common;

use boresight_core::geometry::{Axes, wrap_angle};
use boresight_core::glam::{Vec2, Vec3};
use boresight_core::motion::Elapsed;
use boresight_core::root_offset::RootOffsetState;
use boresight_core::targeting::{Cadence, DirectionCadence, PartChoice, Sighting};
use common::*;
use proptest::prelude::*;

/// Aims for `dt` seconds at a target of which the top shows, and the middle if it `is_open`.
fn aim_at_part(choice: &mut PartChoice, is_open: bool, dt: f32) -> f32 {
    let held = choice.part();
    let sighting = Sighting::of(held, is_open, is_open || held == 1, || Some(1));
    let sighting = choice.is_look_due(dt).then_some(sighting);
    choice.step(sighting, dt, |part| Vec3::Y * f32::from(part));
    choice.offset().y
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_pan_that_arrives_in_regular_steps_goes_on_in_every_frame(
        rate in 10.0_f32..30.0,
        fps in 60.0_f32..240.0,
        speed in 0.1_f32..6.0,
    ) {
        let (mut cadence, mut last, dt) = (Cadence::default(), 0.0, fps.recip());
        for frame in 0..(fps * 3.0) as u32 {
            let time = frame as f32 * dt;
            let sent = wrap_angle((time * rate).floor() / rate * speed);
            let shown = cadence.step(Vec2::X * sent, Elapsed::even(dt)).x;
            let step = wrap_angle(shown - std::mem::replace(&mut last, shown));
            prop_assert!(cadence.is_sound());
            if time > 1.5 {
                prop_assert!((-1e-5..speed * dt * 1.6).contains(&step), "{step}");
                prop_assert!(wrap_angle(sent - shown).abs() <= speed / rate * 1.3);
            }
        }
    }

    #[test]
    fn an_aim_that_changes_in_every_tick_has_no_lag(
        ticks in 10.0_f32..120.0,
        fps in 30.0_f32..240.0,
    ) {
        let (mut cadence, mut last_tick) = (Cadence::default(), 0.0);
        for frame in 0..(fps * 2.0) as u32 {
            let tick = (frame as f32 / fps * ticks).floor();
            let elapsed = Elapsed {
                ticks: (tick - std::mem::replace(&mut last_tick, tick)) / ticks,
                frames: fps.recip(),
            };
            let angles = Vec2::X * tick * 0.01;
            prop_assert_eq!(cadence.step(angles, elapsed), angles);
        }
    }

    #[test]
    fn a_mouse_that_reports_less_often_than_frames_has_no_lag(fps in 130.0_f32..500.0) {
        let mut cadence = Cadence::default();
        for frame in 0..fps as u32 {
            let angles = Vec2::X * (frame as f32 / fps * 125.0).floor() * 0.01;
            prop_assert_eq!(cadence.step(angles, Elapsed::even(fps.recip())), angles);
        }
    }

    #[test]
    fn any_aim_is_reached_soon_after_it_stops(
        moves in prop::collection::vec((direction(), 1..8_u8), 1..40),
        dt in time_step(),
    ) {
        let mut cadence = DirectionCadence::default();
        for &(direction, frames) in &moves {
            for _ in 0..frames {
                prop_assert!(cadence.step(direction, Elapsed::even(dt)).is_normalized());
            }
        }
        let (last, _) = moves[moves.len() - 1];
        cadence.step(last, Elapsed::even(0.16));
        prop_assert_eq!(cadence.step(last, Elapsed::even(0.16)), last);
    }

    #[test]
    fn a_pitch_in_steps_is_evened_out_on_a_body_that_turns_smoothly(period in 2..7_u32) {
        let (mut cadence, mut last) = (DirectionCadence::default(), 0.0);
        for frame in 0..100 {
            let angles = Vec2::new(frame as f32, (frame / period * period) as f32) * 0.01;
            let shown = cadence.step(Axes::MODEL.rotation(angles) * Vec3::Z, Elapsed::even(1.0 / 60.0));
            let pitch = Axes::MODEL.angles_of(shown).y;
            let step = pitch - std::mem::replace(&mut last, pitch);
            prop_assert!(frame < 50 || (step - 0.01).abs() < 1e-3);
        }
    }

    #[test]
    fn the_aim_eases_to_a_part_that_shows_and_back(fps in 30.0_f32..240.0) {
        let (mut choice, dt) = (PartChoice::default(), fps.recip());
        let mut last = aim_at_part(&mut choice, true, dt);
        for is_open in [false, true] {
            for _ in 0..(fps * 2.0) as u32 {
                let height = aim_at_part(&mut choice, is_open, dt);
                prop_assert!((height - std::mem::replace(&mut last, height)).abs() <= 10.0 * dt);
            }
            prop_assert_eq!(last, f32::from(!is_open));
        }
    }

    #[test]
    fn legs_hurry_only_towards_the_body_and_only_until_the_gun_reaches(
        yaw in -3.1_f32..3.1,
        aim in -1.0_f32..1.0,
        dt in time_step(),
    ) {
        let (mut state, reach) = (RootOffsetState::default(), aim - 1.1..=aim + 1.1);
        state.turn(yaw);
        state.hurry_into(reach.clone(), dt);
        prop_assert!((0.0..=1.0).contains(&(state.yaw() / yaw)));
        state.hurry_into(reach.clone(), 0.2);
        prop_assert!((state.yaw() - yaw.clamp(*reach.start(), *reach.end())).abs() < 1e-5);
    }

    #[test]
    fn a_pole_that_passes_moves_no_gun(fps in 30.0_f32..240.0, start in 0.1_f32..1.0) {
        let mut choice = PartChoice::default();
        for frame in 0..(fps * 1.5) as u32 {
            let is_open = !(start..start + 0.09).contains(&(frame as f32 / fps));
            prop_assert_eq!(aim_at_part(&mut choice, is_open, fps.recip()), 0.0);
        }
    }
}
