//! Changing a scene in a way that can be taken back, and saying what was done.

use godot::classes::Engine;
use godot::prelude::*;

use super::Refusal;
use super::form::Form;
use super::place::lineage;
use super::property::Property;
use super::required::RequiredNodes;
use crate::scene::tree::node_by_id;
use crate::scene::watch::Connections;

/// The one refusal that waiting for the end of the frame cures.
pub const BUSY: &str = "A node of the character is busy adding or removing children, and can't be \
                        given one yet. Call it deferred.";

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
    /// Holds the value from before the change.
    Set(Property<Variant>),
}

/// Each change is made at once, so that the next can build on it.
#[derive(Default)]
pub struct Edit {
    /// The root of the scene that the changes are saved with. With none, they are not saved.
    pub scene: Option<Gd<Node>>,
    /// Whether the caller tries again after [`BUSY`].
    pub can_wait: bool,
    pub required: RequiredNodes,
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
    pub form: Form,
}

impl Edit {
    /// Adds `node` as the last child of `parent`.
    pub fn add<N: Inherits<Node>>(
        &mut self,
        parent: &Gd<impl Inherits<Node>>,
        node: Gd<N>,
    ) -> Result<Gd<N>, Refusal> {
        self.insert(parent.clone().upcast(), node.clone().upcast(), -1)?;
        Ok(node)
    }

    /// Adds `node` under `parent` at `index`, where -1 is the end. Both are required from then on.
    pub fn insert(
        &mut self,
        mut parent: Gd<Node>,
        mut node: Gd<Node>,
        index: i32,
    ) -> Result<(), Refusal> {
        self.make_editable(&parent);
        self.required.extend([&parent, &node]);
        self.changes.push(Change::Added {
            parent: parent.clone(),
            node: node.clone(),
            index,
        });
        // A parent that is not ready is usually busy, and trying would show in the debugger.
        if self.can_wait && !parent.is_node_ready() || !try_add_child(&mut parent, &node) {
            return Err(BUSY.into());
        }
        self.required.check()?;
        node.set_owner(self.scene.as_ref());
        let last = parent.get_child_count() - 1;
        parent.call("move_child", vslice![node, index.min(last)]);
        self.required.check()
    }

    pub fn set<T: ToGodot + PartialEq>(&mut self, property: Property<T>, value: T) {
        if let Some(mut node) = node_by_id::<Node>(property.owner)
            && property.value != value
        {
            self.make_editable(&node);
            self.changes.push(Change::Set(property.untyped()));
            node.set(property.name, &value.to_variant());
        }
    }

    /// Points a `*_node` property at `target`.
    pub fn link(&mut self, property: Property<NodePath>, target: &Gd<impl Inherits<Node>>) {
        if let Some(host) = node_by_id::<Node>(property.owner) {
            self.set(property, host.get_path_to(&target.clone().upcast::<Node>()));
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(format!("• {}", text.into()));
    }

    /// Runs `work` with an edit of its own, and then takes all of that back.
    pub fn temporarily<T>(
        &self,
        work: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut temporary = Self {
            can_wait: self.can_wait,
            required: self.required.clone(),
            ..Self::default()
        };
        let result = work(&mut temporary);
        temporary.revert();
        self.required.check().and(result)
    }

    /// Takes every change back.
    pub fn revert(&mut self) {
        for change in self.changes.drain(..).rev() {
            match (change, &mut self.scene) {
                (Change::Added { node, .. }, _) if node.is_instance_valid() => node.free(),
                (Change::MadeEditable(instance), Some(scene)) if instance.is_instance_valid() => {
                    scene.set_editable_instance(&instance, false)
                }
                (Change::Set(property), _) => property.restore(),
                _ => {}
            }
        }
    }

    /// A change inside an instanced scene is saved only if that has Editable Children on.
    fn make_editable(&mut self, node: &Node) {
        let Some(scene) = &mut self.scene else { return };
        let inside = lineage(node).take_while(|node| node != scene);
        let instances: Vec<_> = inside.filter_map(|node| node.get_owner()).collect();
        for instance in instances.into_iter().rev() {
            if instance != *scene && !scene.is_editable_instance(&instance) {
                scene.set_editable_instance(&instance, true);
                self.changes.push(Change::MadeEditable(instance));
            }
        }
    }
}

/// Returns false if `parent` is busy with its children. The engine tells that only by failing with
/// an error, so errors are muted until `node` has entered, which is before any handler of the game's.
fn try_add_child(parent: &mut Gd<Node>, node: &Gd<Node>) -> bool {
    let mut engine = Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    let unmute = (engine.callable("set_print_error_messages")).bind(vslice![was_printing]);
    let _connection = Connections::to(node, &["tree_entered"], unmute);
    engine.set_print_error_messages(false);
    // Called by name, a debug engine stops a handler from freeing `parent`, which would crash it.
    parent.call("add_child", vslice![*node, true]);
    engine.set_print_error_messages(was_printing);
    !node.is_instance_valid() || node.get_parent().is_some()
}
