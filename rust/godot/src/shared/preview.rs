//! Posing a skeleton in the editor, and keeping that pose out of the saved scene.
//!
//! A modifier's pose is never stored in the bones. But a `BoneAttachment3D` follows it, and its
//! transform is stored. So while a scene is saved, the skeleton is posed without the modifiers.

use std::cell::Cell;

use godot::classes::SkeletonModifier3D;
use godot::prelude::*;

use super::{bones, late};

thread_local! {
    static SAVING: Cell<bool> = const { Cell::new(false) };
}

pub fn is_suspended() -> bool {
    SAVING.get()
}

/// Before a scene is saved. `modifier` must not be bound.
pub fn suspend(modifier: &mut Node) {
    SAVING.set(true);
    let modifier = modifier.get_node_as::<SkeletonModifier3D>(".");
    if let Some(mut skeleton) = modifier.get_skeleton() {
        bones::mark_as_posed(&mut skeleton);
        late::redo(skeleton);
    }
}

pub fn resume() {
    SAVING.set(false);
}
