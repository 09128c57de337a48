//! The notifications that every node answers in the same way.

use godot::init::is_editor_hint;
use godot::prelude::*;

use super::tracer::physics_is_threaded;

/// On entering the tree. The internal kinds of processing leave `_process` and `_physics_process`
/// to any script that extends the node.
///
/// The node then gets `INTERNAL_PROCESS` until it calls [`setup_is_checked`], and with threaded
/// physics `INTERNAL_PHYSICS_PROCESS`, in which to cast its rays.
pub fn start(node: &mut Node) {
    node.set_process_internal(true);
    node.set_physics_process_internal(physics_is_threaded() && !is_editor_hint());
}

/// In a game, one check is enough for a node that does no work of its own accord. In the editor,
/// it keeps the configuration warning up to date.
pub fn setup_is_checked(node: &mut Node) {
    node.set_process_internal(is_editor_hint());
}
