//! Reading the scene that is being edited.

use godot::classes::EditorInterface;
use godot::prelude::*;

pub fn root() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_edited_scene_root()
}

pub fn selection() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    let nodes = selection.map(|selection| selection.get_selected_nodes());
    nodes.unwrap_or_default().iter_shared().collect()
}

/// The scene's root and the one node that is selected. With none, that is the root too.
pub fn one_selected() -> Result<(Gd<Node>, Gd<Node>), &'static str> {
    let scene = root().ok_or("Open a scene with a character or a turret in it first.")?;
    match &selection()[..] {
        [] => Ok((scene.clone(), scene)),
        [node] => Ok((scene, node.clone())),
        _ => Err("Select one node only: the character, the vehicle, or its gun."),
    }
}
