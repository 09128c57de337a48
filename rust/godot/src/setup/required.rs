//! Noticing that the game has taken away what a set-up works on.

use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::Refusal;
use crate::scene::tree::node_by_id;

/// The nodes that a set-up holds, each with its number of bones if it is a skeleton.
///
/// Adding a node, freeing one and updating a skeleton all run the game's handlers, which may free
/// any node. So each of those is followed by [`Self::check`], before a held node is used again.
#[derive(Clone, Default)]
pub struct RequiredNodes(Vec<(InstanceId, Option<i32>)>);

impl RequiredNodes {
    pub fn add<N: Inherits<Node>>(&mut self, node: &Gd<N>) {
        let id = node.instance_id();
        self.0.push((id, bone_count(id)));
    }

    pub fn extend<'a, N: Inherits<Node>>(&mut self, nodes: impl IntoIterator<Item = &'a Gd<N>>) {
        nodes.into_iter().for_each(|node| self.add(node));
    }

    /// Refuses unless each is in the tree, with the bones that it had.
    pub fn check(&self) -> Result<(), Refusal> {
        let is_intact = |&(id, bones): &(InstanceId, Option<i32>)| {
            node_by_id::<Node>(id).is_some_and(|it| it.is_inside_tree()) && bone_count(id) == bones
        };
        self.0.iter().all(is_intact).then_some(()).ok_or_else(|| {
            "A script removed a node of the character, or changed its bones, while it was being \
             set up. Call it again once the character is complete."
                .into()
        })
    }
}

fn bone_count(id: InstanceId) -> Option<i32> {
    node_by_id::<Skeleton3D>(id).map(|skeleton| skeleton.get_bone_count())
}
