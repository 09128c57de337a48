//! Noticing that the game has turned a node against its body.

use glam::{Affine3A, Vec3A};
use godot::classes::BoneAttachment3D;
use godot::prelude::*;

use crate::scene::convert::Convert;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{carriers, is};

/// A smaller turn than this, in radians, is rounding, as a `SpringArm3D` leaves in its children.
const SLIGHTEST: f32 = 1e-3;

/// A node and the pivots that it hangs from, each with the axes that it had at first.
#[derive(Default)]
pub struct TurnWatch(Vec<(NodeRef<Node3D>, [Vec3A; 2])>);

impl TurnWatch {
    /// Watches `node` and what carries it below `body`. What a bone does is the animation's turn, and
    /// not the game's, so the watch ends there too.
    pub fn new(node: Gd<Node3D>, body: Option<InstanceId>) -> Self {
        let is_pivot = |it: &Gd<Node3D>| {
            Some(it.instance_id()) != body && !is::<BoneAttachment3D>(&it.clone().upcast())
        };
        let watch = |it: Gd<Node3D>| {
            let axes = axes_of(&it);
            (NodeRef::new(it), axes)
        };
        Self(carriers(node).take_while(is_pivot).map(watch).collect())
    }

    pub fn is_for(&self, node: InstanceId) -> bool {
        self.0.first().is_some_and(|(it, _)| it.id() == node)
    }

    /// Whether any of them is turned from how it was at first.
    pub fn is_turned(&self) -> bool {
        self.0.iter().any(|(node, first)| {
            let now = node.get().map_or(*first, |it| axes_of(it));
            (now.iter().zip(first)).any(|(now, first)| now.distance(*first) > SLIGHTEST)
        })
    }
}

fn axes_of(node: &Node3D) -> [Vec3A; 2] {
    let local: Affine3A = node.get_transform().convert();
    [local.x_axis, local.z_axis].map(Vec3A::normalize_or_zero)
}
