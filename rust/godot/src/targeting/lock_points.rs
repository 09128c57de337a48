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
            Self(
                all.iter()
                    .filter(|&it| tree.has_group(it))
                    .cloned()
                    .collect(),
            )
        })
    }

    pub fn contains(&self, node: &Node) -> bool {
        self.0.iter().any(|group| node.is_in_group(group)) && !node.is_queued_for_deletion()
    }

    /// Those at or under `actor`.
    pub fn under(&self, actor: &Node) -> impl Iterator<Item = Gd<Node3D>> {
        let nodes = (!self.0.is_empty()).then(|| subtree::<Node3D>(actor));
        nodes
            .into_iter()
            .flatten()
            .filter(|node| self.contains(node))
    }

    /// All that are in the tree.
    pub fn all(&self) -> Vec<Gd<Node3D>> {
        let groups: Vec<_> = (self.0.iter())
            .filter_map(|it| Some(scene_tree()?.get_nodes_in_group(it)))
            .collect();
        let nodes = groups
            .iter()
            .flat_map(Array::iter_shared)
            .filter(|it| !it.is_queued_for_deletion());
        nodes.flat_map(Gd::try_cast).collect()
    }
}

fn spellings() -> Vec<StringName> {
    let mut all = Vec::new();
    for (lock, point) in [
        ("lock", "point"),
        ("lock", "Point"),
        ("Lock", "point"),
        ("Lock", "Point"),
        ("LOCK", "POINT"),
    ] {
        for separator in ["_", "-", " ", ""] {
            for plural in ["", if point == "POINT" { "S" } else { "s" }] {
                all.push(StringName::from(&format!(
                    "{lock}{separator}{point}{plural}"
                )));
            }
        }
    }
    all
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    SPELLINGS.take();
}
