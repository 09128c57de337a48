//! The debugger's monitors. The work of a frame is counted only while something reads them.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use godot::classes::Performance;
use godot::prelude::*;

use super::heap;

type Monitor = (&'static str, fn() -> f64);

const MONITORS: &[Monitor] = &[
    ("Boresight/Nodes solved", || last_frame().solved.into()),
    ("Boresight/Nodes skipped", || last_frame().skipped.into()),
    ("Boresight/Traces", || last_frame().traces.into()),
    ("Boresight/Time (ms)", || {
        last_frame().time.as_secs_f64() * 1e3
    }),
    ("Boresight/Memory (KiB)", || heap::bytes() as f64 / 1024.0),
    ("Boresight/Allocations", || heap::allocations() as f64),
    #[cfg(debug_assertions)]
    ("Boresight/Engine calls", || super::calls::METHODS.total()),
    #[cfg(debug_assertions)]
    ("Boresight/Node checks", || super::calls::CHECKS.total()),
];

/// The debugger reads once a second. Counting stops when nothing has read for this long.
const PATIENCE: Duration = Duration::from_secs(3);

/// What was done in one frame.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub solved: u32,
    pub skipped: u32,
    pub traces: u32,
    time: Duration,
}

#[derive(Default)]
struct Meter {
    read_at: Option<Instant>,
    this_frame: Work,
    last_frame: Work,
}

static COUNTING: AtomicBool = AtomicBool::new(false);

thread_local! {
    static METER: RefCell<Meter> = RefCell::default();
}

#[inline]
pub fn count(add: impl FnOnce(&mut Work)) {
    if COUNTING.load(Ordering::Relaxed) {
        METER.with_borrow_mut(|meter| add(&mut meter.this_frame));
    }
}

/// Counts the time until the result is dropped.
#[inline]
pub fn time() -> Option<Timer> {
    (COUNTING.load(Ordering::Relaxed)).then(|| Timer(Instant::now()))
}

pub struct Timer(Instant);

impl Drop for Timer {
    fn drop(&mut self) {
        count(|work| work.time += self.0.elapsed());
    }
}

fn last_frame() -> Work {
    METER.with_borrow_mut(|meter| {
        meter.read_at = Some(Instant::now());
        COUNTING.store(true, Ordering::Relaxed);
        meter.last_frame
    })
}

/// Call it once all of a frame's work is done.
pub fn end_frame() {
    METER.with_borrow_mut(|meter| {
        meter.last_frame = std::mem::take(&mut meter.this_frame);
        meter.read_at.take_if(|at| at.elapsed() >= PATIENCE);
        COUNTING.store(meter.read_at.is_some(), Ordering::Relaxed);
    });
}

pub fn register() {
    for &(name, read) in MONITORS {
        let read = Callable::from_fn(name, move |_| read());
        // By name, since a build with `deprecated=no` lacks the method's 4.5 form. A game can do
        // without monitors, so a failure is passed over.
        let _ = Performance::singleton().try_call("add_custom_monitor", vslice![name, read]);
    }
}

pub fn unregister() {
    let mut performance = Performance::singleton();
    for &(name, _) in MONITORS {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
    }
}
