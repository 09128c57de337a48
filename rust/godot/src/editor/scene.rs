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

/// `node` and all that is under it, parents first.
pub fn subtree(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let below = node.find_children_ex("*").owned(false).done();
    let below: Vec<_> = below.iter_shared().collect();
    [node.clone()].into_iter().chain(below)
}

/// The first node of `class` in the subtree of `node`.
pub fn find_class(node: &Gd<Node>, class: &str) -> Option<Gd<Node>> {
    subtree(node).find(|node| node.is_class(class))
}

/// The node that a `*_node` property of `host` names.
pub fn linked(host: &Node, property: &str) -> Option<Gd<Node3D>> {
    host.try_get_node_as(&host.get(property).try_to::<NodePath>().ok()?)
}
