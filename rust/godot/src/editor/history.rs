//! Entering changes in the editor's history, so that they can be undone.

use godot::classes::EditorInterface;
use godot::prelude::*;

use crate::setup::edit::Change;
use crate::setup::property::Property;

/// Changes a property from what it was `before` to `after`.
pub fn set(title: &str, before: &Property<Variant>, after: &Variant) -> Option<()> {
    let mut history = EditorInterface::singleton().get_editor_undo_redo()?;
    let object = before.object()?;
    (history.create_action_ex(title).custom_context(&object)).done();
    history.add_do_property(&object, before.name, after);
    history.add_undo_property(&object, before.name, &before.value);
    history.commit_action();
    Some(())
}

/// Enters `changes`, which have been made, in the scene's history.
pub fn record(title: &str, changes: &[Change], scene: &Gd<Node>) {
    let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() else {
        return;
    };
    let action = history.create_action_ex(title).custom_context(scene);
    action.backward_undo_ops(true).done();
    for change in changes {
        match change {
            Change::Added {
                parent,
                node,
                index,
            } => {
                history.add_do_method(parent, "add_child", vslice![*node, true]);
                history.add_do_method(parent, "move_child", vslice![*node, *index]);
                history.add_do_method(node, "set_owner", vslice![*scene]);
                history.add_do_reference(node);
                history.add_undo_method(parent, "remove_child", vslice![*node]);
            }
            Change::MadeEditable(instance) => {
                let method = "set_editable_instance";
                history.add_do_method(scene, method, vslice![*instance, true]);
                history.add_undo_method(scene, method, vslice![*instance, false]);
            }
            Change::Set(before) => {
                if let Some(node) = before.object() {
                    history.add_do_property(&node, before.name, &node.get(before.name));
                    history.add_undo_property(&node, before.name, &before.value);
                }
            }
        }
    }
    history.commit_action_ex().execute(false).done();
}
