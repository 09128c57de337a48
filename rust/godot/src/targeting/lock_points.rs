//! The markers in the group `lock_point`, which say where on an actor a lock goes.

use std::cell::RefCell;

use godot::prelude::*;

use crate::scene::frame::scene_tree;
use crate::scene::tree::subtree;

thread_local! {
    static SPELLINGS: RefCell<Vec<StringName>> = RefCell::default();
}

/// The spellings of the group that the game has used. The engine can't list its groups, so each that
/// people type is tried.
pub struct LockPoints(Vec<StringName>);

impl LockPoints {
    pub fn in_use() -> Self {
        SPELLINGS.with_borrow_mut(|all| {
            if all.is_empty() {
                *all = spellings();
            }
            let Some(tree) = scene_tree() else {
                return Self(Vec::new());
            };
            let tree: &SceneTree = &tree;
            let used = all.iter().filter(|&it| tree.has_group(it));
            Self(used.cloned().collect())
        })
    }

    pub fn contains(&self, node: &Node) -> bool {
        self.0.iter().any(|group| node.is_in_group(group)) && !node.is_queued_for_deletion()
    }

    /// Those at or under `actor`.
    pub fn under(&self, actor: &Node) -> impl Iterator<Item = Gd<Node3D>> {
        let nodes = (!self.0.is_empty()).then(|| subtree::<Node3D>(actor));
        nodes.into_iter().flatten().filter(|it| self.contains(it))
    }

    /// All that are in the tree.
    pub fn all(&self) -> Vec<Gd<Node3D>> {
        let members = |group| Some(scene_tree()?.get_nodes_in_group(group));
        let groups: Vec<_> = self.0.iter().filter_map(members).collect();
        let nodes = groups.iter().flat_map(Array::iter_shared);
        let living = nodes.filter(|it| !it.is_queued_for_deletion());
        living.flat_map(Gd::try_cast).collect()
    }
}

fn spellings() -> Vec<StringName> {
    let mut all = Vec::new();
    for words in [
        "lock point",
        "lock Point",
        "Lock point",
        "Lock Point",
        "LOCK POINT",
    ] {
        let plural = if words == "LOCK POINT" { "S" } else { "s" };
        for separator in ["_", "-", " ", ""] {
            let name = words.replace(' ', separator);
            all.extend([&name, &format!("{name}{plural}")].map(StringName::from));
        }
    }
    all
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    SPELLINGS.take();
}
