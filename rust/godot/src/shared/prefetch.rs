//! Asking for memory before it is needed. In a crowd, waiting for it takes longer than the maths.
//!
//! A processor drops such requests when too many are open, so of a node only the parts that will be
//! read are asked for. A wrong guess at where they are costs nothing but time.

use godot::prelude::*;

const LINE: usize = 64;
/// Where Godot 4.6's editor keeps a `Node3D`'s class, its tree, its transforms and their flags.
const TRANSFORMS: [usize; 7] = [0, 496, 896, 944, 991, 1072, 1104];
/// The same for a modifier's class, signals, tree and influence.
const MODIFIER: [usize; 7] = [0, 64, 128, 232, 496, 1128, 1192];
/// How much nearer to the start they lie in an exported game.
const LEFT_OUT: usize = if cfg!(feature = "editor") { 0 } else { 56 };

/// Has a node's transforms brought into the cache. It may have been freed.
pub fn prefetch_node(node: &Gd<Node3D>) {
    prefetch_parts(node, TRANSFORMS);
}

/// The same for what the engine reads to run a modifier.
pub fn prefetch_modifier<T: GodotClass>(node: &Gd<T>) {
    prefetch_parts(node, MODIFIER);
}

/// The same for `size` bytes from `start`. Any address will do.
pub fn prefetch(start: *const u8, size: usize) {
    prefetch_lines(start, (0..size + LINE - 1).step_by(LINE));
}

fn prefetch_parts<T: GodotClass>(node: &Gd<T>, parts: [usize; 7]) {
    let offsets = parts.map(|offset| offset.saturating_sub(LEFT_OUT));
    prefetch_lines(node.obj_sys().cast(), offsets);
}

#[cfg(target_arch = "x86_64")]
fn prefetch_lines(start: *const u8, offsets: impl IntoIterator<Item = usize>) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    for offset in offsets {
        // SAFETY: a prefetch is only a hint, and is harmless at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_add(offset).cast()) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch_lines(_start: *const u8, _offsets: impl IntoIterator<Item = usize>) {}
