//! Flags that anything can raise, on any thread.
//!
//! They lie side by side, so a crowd's are read without waiting for memory, and each property of a
//! node can name one in four bytes.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use godot::builtin::{RustCallable, Variant};

const BLOCK: usize = 4096;

/// Room for more flags than there is memory for nodes. A block is made when it is first needed.
static BLOCKS: [OnceLock<Box<[AtomicBool; BLOCK]>>; BLOCK] = [const { OnceLock::new() }; BLOCK];
static STOCK: Mutex<Stock> = Mutex::new(Stock {
    returned: Vec::new(),
    unused: NonZeroU32::MIN,
});
static ALARMS: AtomicU64 = AtomicU64::new(0);

/// How often any flag has gone up.
pub fn alarms() -> u64 {
    ALARMS.load(Relaxed)
}

struct Stock {
    returned: Vec<Alarm>,
    /// The first number that no flag has had.
    unused: NonZeroU32,
}

fn stock() -> MutexGuard<'static, Stock> {
    STOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It starts down.
pub struct Flag(Alarm);

impl Default for Flag {
    fn default() -> Self {
        let mut stock = stock();
        let flag = Self(stock.returned.pop().unwrap_or_else(|| {
            let number = stock.unused;
            stock.unused = number.saturating_add(1);
            Alarm(number)
        }));
        flag.lower();
        flag
    }
}

impl Flag {
    pub fn is_up(&self) -> bool {
        self.0.cell().load(Relaxed)
    }

    pub fn lower(&self) {
        self.0.cell().store(false, Relaxed);
    }

    pub fn alarm(&self) -> Alarm {
        self.0
    }
}

impl Drop for Flag {
    fn drop(&mut self) {
        stock().returned.push(self.0);
    }
}

/// Raises a [`Flag`]. Once that is dropped, it may raise another.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Alarm(NonZeroU32);

impl Alarm {
    pub fn raise(self) {
        if !self.cell().swap(true, Relaxed) {
            ALARMS.fetch_add(1, Relaxed);
        }
    }

    fn cell(self) -> &'static AtomicBool {
        let number = self.0.get() as usize;
        let make = || Box::new([const { AtomicBool::new(false) }; BLOCK]);
        &BLOCKS[number / BLOCK].get_or_init(make)[number % BLOCK]
    }
}

impl RustCallable for Alarm {
    fn invoke(&mut self, _args: &[&Variant]) -> Variant {
        self.raise();
        Variant::nil()
    }
}

impl fmt::Display for Alarm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("go_stale")
    }
}
