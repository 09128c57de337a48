//! Posing a skeleton in the editor, and keeping that pose out of the saved scene.
//!
//! A modifier's pose is never stored in the bones. But a `BoneAttachment3D` follows it, and its
//! transform is stored. So while a scene is saved, the skeleton is posed without the modifiers.

use std::cell::Cell;

use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;

use super::bones;

thread_local! {
    static SAVING: Cell<bool> = const { Cell::new(false) };
}

pub fn is_suspended() -> bool {
    SAVING.get()
}

/// Poses the skeleton of `modifier` without Boresight, before a scene is saved.
pub fn suspend(modifier: &Node) {
    SAVING.set(true);
    let Some(mut skeleton) = modifier.try_get_node_as::<Skeleton3D>("..") else {
        return;
    };
    if skeleton.is_inside_tree() {
        bones::mark_as_posed(&mut skeleton);
        bones::redo(skeleton);
    } else {
        // A scene in another tab is outside the tree, where a skeleton has no pass.
        let children = skeleton.get_children();
        for mut attachment in (children.iter_shared()).flat_map(Gd::try_cast::<BoneAttachment3D>) {
            attachment.on_skeleton_update();
        }
    }
}

pub fn resume() {
    SAVING.set(false);
}
