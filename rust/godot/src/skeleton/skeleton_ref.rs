//! The skeleton that a modifier works on.

use boresight_core::geometry::is_invertible;
use glam::Affine3A;
use godot::classes::Skeleton3D;
use godot::prelude::*;

use super::bones::parent_skeleton;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::reads::Reads;
use crate::scene::tree::body_of;
use crate::scene::watch::Watch;

pub struct SkeletonRef {
    pub node: NodeRef<Skeleton3D>,
    /// The character's body, or the skeleton if it has none.
    pub character: InstanceId,
    drawn: InterpolatedNode,
    version: u64,
}

impl SkeletonRef {
    /// The parent of `modifier`. What `watch` guards expires when its bones change.
    pub fn find(modifier: &Node, watch: &mut Watch) -> Result<Self, Problem> {
        let node = parent_skeleton(modifier).ok_or(Problem::new(
            "Its parent is not a Skeleton3D. Make it a child of the character's skeleton.",
        ))?;
        // The skeleton need not be watched itself: the modifier leaves the tree along with it.
        watch.signals(&node, &["bone_list_changed", "rest_updated"]);
        Ok(Self {
            version: node.get_version(),
            character: body_of(&node).map_or(node.instance_id(), |body| body.instance_id()),
            drawn: InterpolatedNode::new(node.clone()),
            node: NodeRef::new(node),
        })
    }

    /// The skeleton, unless bones have been renamed or removed, which no signal tells in time.
    #[inline]
    pub fn bones(&self) -> Result<&Skeleton3D, Gone> {
        let skeleton: &Skeleton3D = self.node.get()?;
        (skeleton.get_version() == self.version)
            .then_some(skeleton)
            .ok_or(Gone)
    }

    /// The skeleton's global transform, as it will be drawn.
    #[inline]
    pub fn transform(&mut self, reads: &mut Reads) -> Result<Affine3A, Problems> {
        Some(reads.drawn(&mut self.drawn)?)
            .filter(is_invertible)
            .ok_or_else(|| {
                Problems::from(Problem::new(
                    "The skeleton, or a node above it, has a zero scale or a NaN in its transform. \
                 To make a character vanish, hide it instead.",
                ))
            })
    }
}
