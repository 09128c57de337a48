//! Counting the library's own memory, which the engine's monitors can't see.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[global_allocator]
static HEAP: Counting = Counting {
    bytes: AtomicUsize::new(0),
    allocations: AtomicUsize::new(0),
};

/// The bytes that are held now.
pub fn bytes() -> usize {
    HEAP.bytes.load(Relaxed)
}

/// The allocations made since the library was loaded.
pub fn allocations() -> usize {
    HEAP.allocations.load(Relaxed)
}

struct Counting {
    bytes: AtomicUsize,
    allocations: AtomicUsize,
}

// SAFETY: each call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.bytes.fetch_add(layout.size(), Relaxed);
        self.allocations.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        self.bytes.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(start, layout) }
    }
}
