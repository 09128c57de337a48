//! Running a set-up on the selection, as one step to undo.

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::{history, scene};
use crate::setup::attack::fighter::Fighter;
use crate::setup::character::Character;
use crate::setup::edit::Edit;
use crate::setup::turret::parts::TurretParts;
use crate::setup::{Refusal, aim, attack, turret, walker};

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
        suits: |node| Character::around(node).is_ok(),
        set_up: |node, edit| aim::set_up(node, edit).map(Gd::upcast),
    },
    Command {
        title: "Set up walker",
        suits: |node| Character::around(node).is_ok(),
        set_up: walker::set_up,
    },
    Command {
        title: "Set up attack assist",
        suits: |node| Fighter::around(node).is_ok(),
        set_up: attack::set_up,
    },
    Command {
        title: "Set up turret",
        suits: |node| TurretParts::around(node).is_ok(),
        set_up: turret::set_up,
    },
];

impl Command {
    /// Returns the report of what was done.
    pub fn run(&self) -> Result<String, Refusal> {
        let (scene, selected) = scene::one_selected()?;
        let mut edit = Edit {
            scene: Some(scene.clone()),
            ..Edit::default()
        };
        let node = (self.set_up)(&selected, &mut edit).inspect_err(|_| edit.revert())?;
        if edit.changes.is_empty() {
            return Err(format!(
                "\"{}\" is set up already, so nothing was changed. To start again, delete \"{}\".",
                selected.get_name(),
                node.get_name()
            ));
        }
        history::record(self.title, &edit.changes, &scene);
        if let Some(mut selection) = EditorInterface::singleton().get_selection() {
            selection.clear();
            selection.add_node(&node);
        }
        Ok(edit.notes.join("\n"))
    }
}
