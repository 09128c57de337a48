//! A history does not depend on how often it is run.

mod common;

use boresight_core::Timeline;
use common::*;
use proptest::prelude::*;

/// Any change of input, order or time shows in the result.
fn run(timeline: &mut Timeline<f32>, frame: u64, dt: f32, input: f32) -> f32 {
    let (&before, dt) = timeline.begin(frame, dt);
    let state = before * 0.9 + input * dt;
    timeline.finish(state);
    state
}

proptest! {
    #![proptest_config(seeded())]

    /// Each tick is an input, and the shares of a tick that the frames before the next one take.
    #[test]
    fn frames_between_ticks_leave_no_trace(
        ticks in prop::collection::vec((-1.0_f32..1.0, prop::collection::vec(0.0_f32..0.24, 0..5)), 1..20),
        dt in 0.001_f32..0.1,
    ) {
        let (mut played, mut replayed) = (Timeline::default(), Timeline::default());
        let mut frame = 0;
        for (input, frames) in ticks {
            played.tick(frame, dt);
            let shown = run(&mut played, frame, 0.0, input);
            prop_assert_eq!(run(&mut played, frame, 1.0, input), shown);
            for share in frames {
                frame += 1;
                run(&mut played, frame, share * dt, 7.0);
            }
            replayed.tick(0, dt);
            prop_assert_eq!(run(&mut replayed, 0, 0.0, input), shown);
            prop_assert_eq!(played.lasting_state(), replayed.lasting_state());
        }
    }

    #[test]
    fn frames_carry_on_from_ticks_as_from_frames(
        inputs in prop::collection::vec((-1.0_f32..1.0, any::<bool>()), 1..20),
        dt in 0.001_f32..0.1,
    ) {
        let (mut mixed, mut plain) = (Timeline::default(), Timeline::default());
        for (frame, (input, is_tick)) in (0..).zip(inputs) {
            if is_tick {
                mixed.tick(frame, dt);
            }
            prop_assert_eq!(run(&mut mixed, frame, dt, input), run(&mut plain, frame, dt, input));
        }
    }
}
