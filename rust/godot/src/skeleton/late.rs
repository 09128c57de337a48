//! Redoing a skeleton's pass when something has changed after it.
//!
//! Deferred calls, timers and tweens run after the modifiers. A body that one of them turns would
//! be drawn with a pose that was made for where it was, and flick for a frame. So at the very end
//! of the frame, each modifier that has run is asked whether its pose is still right. If it is not,
//! the skeleton's pass is run once more.

use std::cell::RefCell;

use godot::classes::Skeleton3D;
use godot::init::is_editor_hint;
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::bones::update_now;
use crate::debug::monitors;
use crate::scene::frame::{Now, tick};
use crate::scene::frame_end::FrameEnd;
use crate::scene::node_ref::NodeRef;
use crate::scene::visibility::forget_views;

/// A change in the result that is smaller than this may show a frame late. A second pass disturbs
/// modifiers that keep a history of their own, such as `SpringBoneSimulator3D`.
pub const NOTICEABLE: f32 = 1_f32.to_radians();

/// A pass that has run.
struct Pass {
    /// Gives the modifier's skeleton, if its pose is now noticeably wrong.
    recheck: fn(InstanceId) -> Option<Gd<Skeleton3D>>,
    /// The physics tick in which it ran, if it did.
    tick: Option<u64>,
}

#[derive(Default)]
struct Late {
    /// The latest of each modifier, in the order in which they first ran.
    passes: IndexMap<InstanceId, Pass, FxBuildHasher>,
    is_redoing: bool,
    hook: Option<FrameEnd>,
}

thread_local! {
    static LATE: RefCell<Late> = RefCell::default();
}

/// Has `recheck` called with `modifier` at the end of this frame.
pub fn note_pass(
    modifier: InstanceId,
    recheck: fn(InstanceId) -> Option<Gd<Skeleton3D>>,
    now: Now,
) {
    LATE.with_borrow_mut(|late| {
        if !(late.is_redoing || is_editor_hint()) {
            late.hook.get_or_insert_with(|| FrameEnd::new(end_frame));
            let tick = now.in_tick.then(tick);
            late.passes.insert(modifier, Pass { recheck, tick });
        }
    });
}

fn end_frame() {
    let mut timer = monitors::time();
    let mut passes = LATE.with_borrow_mut(|late| {
        late.is_redoing = true;
        std::mem::take(&mut late.passes)
    });
    let last_tick = Some(tick());
    passes.retain(|_, pass| pass.tick.is_none() || pass.tick == last_tick);
    forget_views();
    for (&modifier, pass) in &passes {
        if let Some(skeleton) = (pass.recheck)(modifier) {
            // The pass counts its own time.
            drop(timer);
            redo(skeleton);
            timer = monitors::time();
        }
    }
    // A skeleton that is posed only in ticks shows that pose until the next one.
    passes.retain(|_, pass| pass.tick.is_some());
    LATE.with_borrow_mut(|late| (late.passes, late.is_redoing) = (passes, false));
}

/// Runs the skeleton's pass now, with no time passing, and hands the result to the renderer.
pub fn redo(mut skeleton: Gd<Skeleton3D>) {
    let root = NodeRef::new(skeleton.clone().upcast());
    update_now(&mut skeleton);
    flush(&root);
}

/// Call it for a node outside the skeleton that a pass has moved. The frame's last flush of
/// transforms to the renderer comes before a second pass.
pub fn flush_if_redoing(node: &NodeRef<Node3D>) {
    if LATE.with_borrow(|late| late.is_redoing)
        && let Ok(node) = node.get()
    {
        flush(&NodeRef::new(node.clone().upcast()));
    }
}

/// Each node's script may hear of it, and free any node.
fn flush(node: &NodeRef<Node>) {
    if let Ok(Ok(mut spatial)) = node.in_tree().map(|it| it.clone().try_cast::<Node3D>()) {
        spatial.force_update_transform();
    }
    if let Ok(node) = node.get() {
        let children = node.get_children_ex().include_internal(true).done();
        let children: Vec<_> = children.iter_shared().map(NodeRef::new).collect();
        children.iter().for_each(flush);
    }
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    LATE.take();
}
