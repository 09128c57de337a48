//! Changing a scene in a way that can be taken back, and saying what was done.

use godot::classes::ClassDb;
use godot::prelude::*;

use crate::scene::tree::ancestors;

#[cfg_attr(
    not(feature = "editor"),
    expect(dead_code, reason = "only the editor redoes a change")
)]
pub enum Change {
    Added {
        parent: Gd<Node>,
        node: Gd<Node>,
        index: i32,
    },
    MadeEditable(Gd<Node>),
    Set {
        node: Gd<Node>,
        property: &'static str,
        old: Variant,
    },
}

/// Each change is made at once, so that the next can build on it. By default none is saved.
#[derive(Default)]
pub struct Edit {
    /// The root of the scene that the changes are saved with.
    scene: Option<Gd<Node>>,
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
}

impl Edit {
    #[cfg(feature = "editor")]
    pub fn in_scene(scene: Gd<Node>) -> Self {
        Self {
            scene: Some(scene),
            ..Self::default()
        }
    }

    /// Adds `node` under `parent` at `index`. -1 is the end.
    pub fn insert(&mut self, parent: &Gd<Node>, node: &Gd<Node3D>, index: i32) {
        let (mut parent, mut node) = (parent.clone(), node.clone().upcast::<Node>());
        self.make_editable(&parent);
        parent.add_child_ex(&node).force_readable_name(true).done();
        parent.move_child(&node, index);
        node.set_owner(self.scene.as_ref());
        self.changes.push(Change::Added {
            parent,
            node,
            index,
        });
    }

    /// Adds `node` as the last child of `parent`.
    pub fn add<P: Inherits<Node>>(&mut self, parent: &Gd<P>, node: &Gd<Node3D>) {
        self.insert(&parent.clone().upcast(), node, -1);
    }

    /// Adds a [`new_node`] as the last child of `parent`.
    pub fn create<P: Inherits<Node>>(&mut self, parent: &Gd<P>, class: &str) -> Gd<Node3D> {
        let node = new_node(class);
        self.add(parent, &node);
        node
    }

    pub fn set<N: Inherits<Node>>(
        &mut self,
        node: &Gd<N>,
        property: &'static str,
        value: impl ToGodot,
    ) {
        let mut node = node.clone().upcast::<Node>();
        let (old, new) = (node.get(property), value.to_variant());
        if old != new {
            self.make_editable(&node);
            node.set(property, &new);
            self.changes.push(Change::Set {
                node,
                property,
                old,
            });
        }
    }

    /// Points a `*_node` property of `host` at `target`.
    pub fn link<N: Inherits<Node>>(
        &mut self,
        host: &Gd<N>,
        property: &'static str,
        target: &Gd<Node3D>,
    ) {
        self.set(
            host,
            property,
            host.upcast_ref::<Node>().get_path_to(target),
        );
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(format!("• {}", text.into()));
    }

    /// Takes every change back.
    pub fn revert(&mut self) {
        for change in self.changes.drain(..).rev() {
            match (change, &mut self.scene) {
                (Change::Added { node, .. }, _) if node.is_instance_valid() => node.free(),
                (Change::MadeEditable(instance), Some(scene)) => {
                    scene.set_editable_instance(&instance, false)
                }
                (
                    Change::Set {
                        mut node,
                        property,
                        old,
                    },
                    _,
                ) if node.is_instance_valid() => node.set(property, &old),
                _ => {}
            }
        }
    }

    /// A change inside an instanced scene is saved only if that has Editable Children on.
    fn make_editable(&mut self, node: &Gd<Node>) {
        let Some(scene) = &mut self.scene else { return };
        let lineage = [node.clone()].into_iter().chain(ancestors(node));
        let inside = lineage.take_while(|node| node != scene);
        let instances: Vec<_> = inside.filter_map(|node| node.get_owner()).collect();
        for instance in instances.into_iter().rev() {
            if instance != *scene && !scene.is_editable_instance(&instance) {
                scene.set_editable_instance(&instance, true);
                self.changes.push(Change::MadeEditable(instance));
            }
        }
    }
}

/// A node of `class`, which must be a kind of `Node3D`.
pub fn new_node(class: &str) -> Gd<Node3D> {
    ClassDb::singleton().instantiate(class).to()
}
