//! Counting the library's calls into the engine, so that tests can hold a frame to a budget. Only
//! a debug build counts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Calls of an object's method.
pub static METHODS: Counter = Counter(AtomicU64::new(0));
/// Look-ups of an instance id, by which a node is checked to be alive.
pub static CHECKS: Counter = Counter(AtomicU64::new(0));

pub struct Counter(AtomicU64);

impl Counter {
    #[inline]
    pub fn count(&self) {
        if cfg!(debug_assertions) {
            self.0.fetch_add(1, Relaxed);
        }
    }

    #[cfg(debug_assertions)]
    pub fn total(&self) -> f64 {
        self.0.load(Relaxed) as f64
    }
}
