//! Finding the nodes that properties name.

use godot::classes::{Area3D, PhysicalBone3D, PhysicsBody3D};
use godot::prelude::*;

use super::problems::Problem;
use super::watch::Watch;

/// A `*_node` property, described for its messages.
pub struct Link {
    pub property: &'static str,
    /// Completes "Set it to ...".
    pub wanted: &'static str,
}

impl Link {
    /// The node at `path` from `host`, which `watch` then watches.
    pub fn find<T>(&self, host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Gd<T>, Problem>
    where
        T: Inherits<Node>,
    {
        let Self { property, wanted } = self;
        let problem =
            |cause: &str| Problem::new(format!("{property} {cause}. Set it to {wanted}."));
        if path.is_empty() {
            return Err(problem("is empty"));
        }
        let node = host.get_node_or_null(path);
        let node = node.filter(|node| node.is_inside_tree()).ok_or_else(|| {
            problem(&format!(
                "is \"{path}\", but no node is there: it may have been freed, moved or renamed"
            ))
        })?;
        watch.node(&node);
        node.try_cast()
            .map_err(|node| problem(&format!("is \"{path}\", which is a {}", node.get_class())))
    }
}

/// A path that may be left empty. Unlike `NodePath::is_empty`, asking an `Option` is free.
pub fn optional(path: NodePath) -> Option<NodePath> {
    (!path.is_empty()).then_some(path)
}

/// The ancestors of `node`, nearest first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |node| node.get_parent())
}

/// The body of the character that `node` is part of: the nearest above it, or failing that the
/// nearest area.
pub fn body_of(node: &Node) -> Option<Gd<Node>> {
    ancestors(node)
        .find(|node| is::<PhysicsBody3D>(node) && !is::<PhysicalBone3D>(node))
        .or_else(|| ancestors(node).find(is::<Area3D>))
}

pub fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

/// Whether `node` is `root` or lies under it.
pub fn is_within(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    node == root || root.is_ancestor_of(node)
}
