//! Handing the drawn pose over to a ragdoll.
//!
//! The engine starts a fall from the animated pose, and places hit boxes by the pose as it is when
//! their simulator's turn comes.

use boresight_core::geometry::is_invertible;
use godot::classes::{PhysicalBone3D, PhysicalBoneSimulator3D, Skeleton3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::properties::Cx;
use crate::scene::convert::Convert;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::{children, subtree};
use crate::scene::watch::{Cached, Watch};

#[derive(Default)]
pub struct Ragdoll {
    simulator: Cached<Option<NodeRef<PhysicalBoneSimulator3D>>>,
    /// The last frame in which it was seen not to be falling.
    stood_in: Option<u64>,
}

impl Ragdoll {
    /// Call it once the pose is written. A fall that has just begun is moved onto that.
    #[inline]
    pub fn hand_over(&mut self, skeleton: &NodeRef<Skeleton3D>, cx: &mut Cx) -> Option<()> {
        if self.simulator.get().is_none() {
            _ = (self.simulator).get_or_find(|watch| find(skeleton.get()?, watch, cx));
        }
        let simulator = self.simulator.get()?.as_ref()?.get().ok()?;
        if !simulator.is_simulating_physics() {
            self.stood_in = Some(cx.now.frame);
            return None;
        }
        self.stood_in
            .take()
            .filter(|&frame| frame + 1 >= cx.now.frame)?;
        let skeleton = skeleton.in_tree().ok()?;
        for body in
            subtree::<PhysicalBone3D>(simulator).filter(|it| it.clone().is_simulating_physics())
        {
            let bone =
                Some(body.get_bone_id()).filter(|it| (0..skeleton.get_bone_count()).contains(it));
            let Some(pose) = bone.map(|it| skeleton.get_bone_global_pose(it)) else {
                continue;
            };
            let place = skeleton.get_global_transform() * pose * body.get_body_offset();
            if is_invertible(&place.convert()) {
                let mut body = NodeRef::new(body);
                cx.later(move |_| _ = put(&mut body, place.orthonormalized()));
            }
        }
        let simulator = NodeRef::new(simulator.clone());
        cx.later(move |_| _ = hide_until_moved(simulator));
        Some(())
    }
}

/// The simulator shows where physics last had its bodies, which for two ticks is the animated pose.
fn hide_until_moved(mut simulator: NodeRef<PhysicalBoneSimulator3D>) -> Option<()> {
    let simulator = simulator
        .get_mut()
        .ok()
        .filter(|it| it.get_influence() == 1.0)?;
    let ticks = 1.5 * simulator.get_physics_process_delta_time();
    let mut tree = simulator.get_tree_or_null()?;
    let mut timer = tree
        .create_timer_ex(ticks)
        .process_in_physics(true)
        .done()?;
    timer.call(
        "connect",
        vslice![
            "timeout",
            simulator.callable("set_influence").bind(vslice![1.0])
        ],
    );
    simulator.set_influence(0.0);
    Some(())
}

fn put(body: &mut NodeRef<PhysicalBone3D>, place: Transform3D) -> Result<(), Gone> {
    body.in_tree()?;
    body.get_mut()?.set_global_transform(place);
    body.in_tree()?.clone().force_update_transform();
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
