//! What the user has selected in the editor.

use godot::prelude::*;

/// Whether the selection would move or copy `node`, or is placed against it. The scene's root does not count.
#[cfg(feature = "editor")]
pub fn is_being_edited(node: &Gd<Node3D>) -> bool {
    use super::tree::is_within;

    let editor = godot::classes::EditorInterface::singleton();
    let root = editor.get_edited_scene_root();
    let selected = editor.get_selection().map(|it| it.get_selected_nodes());
    selected
        .unwrap_or_default()
        .iter_shared()
        .any(|it| is_within(&it, node) || is_within(node, &it) && root.as_ref() != Some(&it))
}

#[cfg(not(feature = "editor"))]
pub fn is_being_edited(_node: &Gd<Node3D>) -> bool {
    false
}
