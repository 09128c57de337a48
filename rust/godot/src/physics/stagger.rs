//! Spreading the queries of many characters over frames.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::scene::frame::tick;

/// A number from 0 to 1. Steps of the golden ratio stay evenly spread, however many are taken.
pub fn next_phase() -> f32 {
    static PHASE: AtomicU32 = AtomicU32::new(0);
    PHASE.fetch_add(0x9E37_79B9, Ordering::Relaxed) as f32 / u32::MAX as f32
}

/// Whether a search that could wait for its turn may be made at once. A few in each tick may, so
/// that one tower is quick to answer, and a hundred that lose their target together stall nothing.
pub fn may_jump_queue() -> bool {
    const IN_EACH_TICK: u32 = 4;
    thread_local! {
        static JUMPED: Cell<(u64, u32)> = const { Cell::new((0, 0)) };
    }
    let (tick, (last_tick, count)) = (tick(), JUMPED.get());
    let earlier = if tick == last_tick { count } else { 0 };
    JUMPED.set((tick, earlier.saturating_add(1)));
    earlier < IN_EACH_TICK
}
