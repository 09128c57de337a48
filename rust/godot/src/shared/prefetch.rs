//! Asking for memory before it is needed. In a crowd, waiting for it takes longer than the maths.

use godot::prelude::*;

/// Has a node brought into the cache. It may have been freed.
pub fn prefetch_node(node: &Gd<Node3D>) {
    /// About the size of a `Node3D` in the engine.
    const SIZE: usize = 1024;
    prefetch(node.obj_sys().cast(), SIZE);
}

/// Has `size` bytes from `start` brought into the cache. Any address will do.
#[cfg(target_arch = "x86_64")]
pub fn prefetch(start: *const u8, size: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    const LINE: usize = 64;
    for offset in (0..size + LINE).step_by(LINE) {
        // SAFETY: a prefetch is only a hint, and is harmless at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(offset).cast()) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch(_start: *const u8, _size: usize) {}
