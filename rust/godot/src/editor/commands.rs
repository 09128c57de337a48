//! Running a set-up on the selection, as one step to undo.

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::scene;
use crate::setup::{Change, Character, Edit, Refusal, aim, attack, turret, walker};

pub struct Command {
    pub title: &'static str,
    /// Whether a node's context menu offers it.
    pub suits: fn(&Gd<Node>) -> bool,
    /// Sets up what the node is part of, and returns the node to show in the inspector.
    set_up: fn(&Gd<Node>, &mut Edit) -> Result<Gd<Node3D>, Refusal>,
}

pub const COMMANDS: &[Command] = &[
    Command {
        title: "Set up aim correction",
        suits: is_character,
        set_up: aim::set_up,
    },
    Command {
        title: "Set up walker",
        suits: is_character,
        set_up: walker::set_up,
    },
    Command {
        title: "Set up attack assist",
        suits: |node| attack::Fighter::around(node).is_ok(),
        set_up: attack::set_up,
    },
    Command {
        title: "Set up turret",
        suits: turret::suits,
        set_up: turret::set_up,
    },
];

fn is_character(node: &Gd<Node>) -> bool {
    Character::around(node).is_ok()
}

impl Command {
    /// Returns what to tell the user.
    pub fn run(&self) -> String {
        self.try_run().unwrap_or_else(|refusal| refusal)
    }

    fn try_run(&self) -> Result<String, Refusal> {
        let (scene, selected) = scene::one_selected()?;
        let mut edit = Edit::in_scene(scene.clone());
        let node = (self.set_up)(&selected, &mut edit).inspect_err(|_| edit.revert())?;
        if edit.changes.is_empty() {
            return Err(format!(
                "\"{}\" is set up already, so nothing was changed. To start again, delete \"{}\".",
                selected.get_name(),
                node.get_name()
            ));
        }
        record(&edit.changes, self.title, &scene);
        if let Some(mut selection) = EditorInterface::singleton().get_selection() {
            selection.clear();
            selection.add_node(&node);
        }
        Ok(edit.notes.join("\n"))
    }
}

/// Enters `changes`, which have been made, in the scene's history.
fn record(changes: &[Change], title: &str, scene: &Gd<Node>) {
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
            Change::Set {
                node,
                property,
                old,
            } => {
                history.add_do_property(node, *property, &node.get(*property));
                history.add_undo_property(node, *property, old);
            }
        }
    }
    history.commit_action_ex().execute(false).done();
}
