//! A node that a turret turns, and how it was placed.

use boresight_core::turret::{BrokenTransform, Placement};
use glam::Affine3A;
use godot::init::is_editor_hint;
use godot::prelude::*;

use crate::scene::convert::Convert;
use crate::scene::tree::node_by_id;

pub struct Part {
    pub id: InstanceId,
    pub placement: Placement,
}

impl Part {
    /// Takes in what the game or the editor has done to the node, whose transform is now `found`.
    #[inline]
    pub fn follow(&mut self, found: Affine3A) -> Result<(), BrokenTransform> {
        match is_editor_hint() {
            true => self.placement.follow_edit(found),
            false => self.placement.follow(found),
        }
    }
}

/// In the editor, a pose is only a preview, and must not outlast the drive's hold on the part.
impl Drop for Part {
    fn drop(&mut self) {
        if is_editor_hint()
            && let Some(mut node) = node_by_id::<Node3D>(self.id)
            && self.follow(node.get_transform().convert()).is_ok()
            && let Some(rest) = self.placement.show(Affine3A::IDENTITY)
        {
            node.set_transform(rest.convert());
        }
    }
}
