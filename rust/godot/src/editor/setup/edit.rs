//! Changing the scene in one step that can be undone, and saying what was done.

use godot::classes::{ClassDb, EditorInterface};
use godot::prelude::*;

use crate::scene::tree::ancestors;

enum Change {
    Added {
        parent: Gd<Node>,
        node: Gd<Node>,
    },
    MadeEditable(Gd<Node>),
    Set {
        node: Gd<Node>,
        property: &'static str,
        old: Variant,
        new: Variant,
    },
}

/// Each change is made at once, so that the next can build on it.
pub struct Edit {
    scene: Gd<Node>,
    changes: Vec<Change>,
    notes: Vec<String>,
}

impl Edit {
    pub fn new(scene: Gd<Node>) -> Self {
        Self {
            scene,
            changes: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds `node` as the last child of `parent`.
    pub fn add<P: Inherits<Node>>(&mut self, parent: &Gd<P>, node: &Gd<Node3D>) {
        let (mut parent, mut node) = (parent.clone().upcast(), node.clone().upcast::<Node>());
        self.make_editable(&parent);
        parent.add_child_ex(&node).force_readable_name(true).done();
        node.set_owner(&self.scene);
        self.changes.push(Change::Added { parent, node });
    }

    /// Adds a node of `class`, which must be a kind of `Node3D`, and is named for it.
    pub fn create<P: Inherits<Node>>(&mut self, parent: &Gd<P>, class: &str) -> Gd<Node3D> {
        let node = ClassDb::singleton().instantiate(class).to();
        self.add(parent, &node);
        node
    }

    pub fn set(&mut self, node: &Gd<Node3D>, property: &'static str, value: impl ToGodot) {
        let mut node = node.clone().upcast::<Node>();
        let (old, new) = (node.get(property), value.to_variant());
        if old != new {
            self.make_editable(&node);
            node.set(property, &new);
            self.changes.push(Change::Set {
                node,
                property,
                old,
                new,
            });
        }
    }

    /// Points a `*_node` property of `host` at `target`.
    pub fn link(&mut self, host: &Gd<Node3D>, property: &'static str, target: &Gd<Node3D>) {
        self.set(host, property, host.get_path_to(target));
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(format!("• {}", text.into()));
    }

    /// Shows `node` in the inspector, and its gizmo.
    pub fn select(&self, node: &Gd<Node3D>) {
        if let Some(mut selection) = EditorInterface::singleton().get_selection() {
            selection.clear();
            selection.add_node(node);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// A change inside an instanced scene is saved only if that has Editable Children on.
    fn make_editable(&mut self, node: &Gd<Node>) {
        let lineage = [node.clone()].into_iter().chain(ancestors(node));
        let inside = lineage.take_while(|node| *node != self.scene);
        let instances: Vec<_> = inside.filter_map(|node| node.get_owner()).collect();
        for instance in instances.into_iter().rev() {
            if instance != self.scene && !self.scene.is_editable_instance(&instance) {
                self.scene.set_editable_instance(&instance, true);
                self.changes.push(Change::MadeEditable(instance));
            }
        }
    }

    /// Enters the changes in the scene's history, and returns the notes.
    pub fn commit(self, title: &str) -> String {
        let Self {
            scene,
            changes,
            notes,
        } = self;
        if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
            let action = history.create_action_ex(title).custom_context(&scene);
            action.backward_undo_ops(true).done();
            for change in changes {
                match change {
                    Change::Added { parent, node } => {
                        history.add_do_method(&parent, "add_child", vslice![node, true]);
                        history.add_do_method(&node, "set_owner", vslice![scene]);
                        history.add_do_reference(&node);
                        history.add_undo_method(&parent, "remove_child", vslice![node]);
                    }
                    Change::MadeEditable(instance) => {
                        let method = "set_editable_instance";
                        history.add_do_method(&scene, method, vslice![instance, true]);
                        history.add_undo_method(&scene, method, vslice![instance, false]);
                    }
                    Change::Set {
                        node,
                        property,
                        old,
                        new,
                    } => {
                        history.add_do_property(&node, property, &new);
                        history.add_undo_property(&node, property, &old);
                    }
                }
            }
            history.commit_action_ex().execute(false).done();
        }
        notes.join("\n")
    }
}
