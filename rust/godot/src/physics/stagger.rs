//! Spreading the rays of many characters over frames.

use std::sync::atomic::{AtomicU32, Ordering};

/// A number from 0 to 1. Steps of the golden ratio stay evenly spread, however many are taken.
pub fn next_phase() -> f32 {
    static PHASE: AtomicU32 = AtomicU32::new(0);
    PHASE.fetch_add(0x9E37_79B9, Ordering::Relaxed) as f32 / u32::MAX as f32
}
