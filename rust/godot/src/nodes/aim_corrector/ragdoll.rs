//! Handing the drawn pose over to a ragdoll.
//!
//! The engine starts a fall from the animated pose, and places hit boxes by the pose as it is when
//! their simulator's turn comes.

use glam::Affine3A;
use godot::classes::{PhysicalBone3D, PhysicalBoneSimulator3D, Skeleton3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::binding::Cx;
use crate::scene::convert::Convert;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::{children, subtree};
use crate::scene::watch::{Cached, Watch};

#[derive(Default)]
pub struct Ragdoll {
    simulator: Cached<Option<NodeRef<PhysicalBoneSimulator3D>>>,
    was_falling: bool,
}

/// The bodies of a fall that has just begun, each with its bone and that one's animated pose.
pub struct Fall(Vec<(NodeRef<PhysicalBone3D>, i32, Affine3A)>);

impl Ragdoll {
    /// Call it before the pose is written.
    #[inline]
    pub fn notice_fall(&mut self, skeleton: &NodeRef<Skeleton3D>, cx: &mut Cx) -> Option<Fall> {
        if self.simulator.get().is_none() {
            _ = self
                .simulator
                .get_or_find(|watch| find(skeleton.get()?, watch, cx));
        }
        let simulator = self.simulator.get()?.as_ref()?.get().ok()?;
        let is_falling = simulator.is_simulating_physics();
        (!std::mem::replace(&mut self.was_falling, is_falling) && is_falling).then_some(())?;
        let skeleton = skeleton.get().ok()?;
        let bodies =
            subtree::<PhysicalBone3D>(simulator).filter(|it| it.clone().is_simulating_physics());
        let boned = bodies.map(|it| (it.get_bone_id(), NodeRef::new(it)));
        let boned = boned.filter(|(bone, _)| (0..skeleton.get_bone_count()).contains(bone));
        let posed = |(bone, body)| (body, bone, skeleton.get_bone_global_pose(bone).convert());
        Some(Fall(boned.map(posed).collect()))
    }
}

impl Fall {
    /// Has each body moved as its bone has been since the fall was noticed.
    pub fn follow(self, skeleton: &Skeleton3D, cx: &mut Cx) {
        let to_world = skeleton.get_global_transform().convert();
        for (mut body, bone, animated) in self.0 {
            let posed = skeleton.get_bone_global_pose(bone).convert();
            let motion = to_world * posed * (to_world * animated).inverse();
            if motion.is_finite() {
                cx.later(move |_| _ = shift(&mut body, motion));
            }
        }
    }
}

fn shift(body: &mut NodeRef<PhysicalBone3D>, motion: Affine3A) -> Result<(), Gone> {
    let transform = motion * body.in_tree()?.get_global_transform().convert();
    body.get_mut()?.set_global_transform(transform.convert());
    body.get_mut()?.force_update_transform();
    Ok(())
}

/// The skeleton's ragdoll. One that comes before the corrector, as after Add Node, is put after it.
fn find(
    skeleton: &Gd<Skeleton3D>,
    watch: &mut Watch,
    cx: &mut Cx,
) -> Result<Option<NodeRef<PhysicalBoneSimulator3D>>, Gone> {
    watch.signals(skeleton, &["child_order_changed"]);
    let ragdoll = children::<PhysicalBoneSimulator3D>(skeleton).next();
    if ragdoll
        .as_ref()
        .is_some_and(|it| it.get_index() < cx.host().get_index())
        && !is_editor_hint()
    {
        cx.defer(|corrector| _ = put_ragdoll_after(corrector.upcast_ref()));
    }
    Ok(ragdoll.map(NodeRef::new))
}

fn put_ragdoll_after(corrector: &Node) -> Option<()> {
    let mut skeleton = corrector.get_parent()?;
    let ragdoll = children::<PhysicalBoneSimulator3D>(&skeleton).next()?;
    if ragdoll.get_index() < corrector.get_index() {
        skeleton.call("move_child", vslice![ragdoll, corrector.get_index()]);
    }
    Some(())
}
