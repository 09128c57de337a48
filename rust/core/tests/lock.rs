//! When a lock with no target searches.

mod common;

use boresight_core::lock::LockState;
use common::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_search_that_is_put_off_comes_within_a_tick_of_its_share(
        share in 0.0_f32..1.0,
        rate in 20.0_f32..240.0,
    ) {
        let (mut state, dt) = (LockState::default(), rate.recip());
        prop_assert!(state.has_just_let_go());
        state.put_off_search(share, dt);
        let ticks = (0..99).take_while(|_| !state.is_search_due(dt)).count();
        prop_assert!((ticks as f32 * dt - share * 0.1).abs() <= dt * 1.001);
        prop_assert!(!state.has_just_let_go());
    }
}
