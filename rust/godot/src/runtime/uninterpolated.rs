//! Switching a node's physics interpolation off, for as long as it is placed anew in each frame.

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use super::class::NodeClass;
use super::context::Context;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::node_by_id;

/// The node that would otherwise lag, and the mode to give back to it.
#[derive(Default)]
pub struct Uninterpolated(Option<(InstanceId, PhysicsInterpolationMode)>);

impl Uninterpolated {
    pub fn set(&mut self, node: Option<&NodeRef<Node3D>>, cx: &mut Context<impl NodeClass>) {
        if self.0.map(|(id, _)| id) == node.map(NodeRef::id) {
            return;
        }
        let old = self.0.take();
        self.0 =
            node.and_then(|it| Some((it.id(), it.get().ok()?.get_physics_interpolation_mode())));
        let new = self.0.map(|(id, _)| (id, PhysicsInterpolationMode::OFF));
        for (id, mode) in old.into_iter().chain(new) {
            cx.later(move |_| {
                if let Some(mut node) = node_by_id::<Node3D>(id) {
                    node.set_physics_interpolation_mode(mode);
                }
            });
        }
    }
}
