//! The pass that every skeleton modifier runs.

use boresight_core::Timeline;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::bones::{mark_as_posed, parent_skeleton};
use super::{late, preview, step};
use crate::debug::monitors;
use crate::runtime::problems::Problems;
use crate::runtime::{Context, Run, Runtime, RuntimeNode, lifecycle};
use crate::scene::tree::node_by_id;
use crate::scene::watch::{Cached, Watch};

/// The runtime of a skeleton modifier.
pub trait Modifier: Runtime<Node: Inherits<SkeletonModifier3D>, State: Clone> {
    /// What a pass leaves for the node to do in every frame, once nothing is borrowed.
    type PassOutput;

    /// Whether it poses the skeleton in the editor too.
    const PREVIEWS: bool = true;

    /// Reads the scene, steps the core and writes the pose.
    fn run_pass(&mut self, cx: &mut Context<Self::Node>, delta: f32) -> Self::PassOutput;

    /// Whether the last pass's pose is [noticeably](late::NOTICEABLE) wrong for the scene as it is now.
    fn is_pose_stale(&mut self, cx: &mut Context<Self::Node>) -> bool;

    /// Draws the last pass's debug lines, if they are wanted.
    fn draw(&mut self, cx: &mut Context<Self::Node>) -> Option<()>;

    /// Called when the game calls `step()`.
    fn before_step(&mut self, _cx: &mut Context<Self::Node>) {}

    fn timeline(&mut self) -> &mut Timeline<Self::State>;
}

/// Call it from a modifier's `process_modification_with_delta`.
pub fn run_pass<M: Modifier>(node: &Gd<M::Node>, delta: f64) -> Option<M::PassOutput> {
    if is_editor_hint() && (!M::PREVIEWS || preview::is_suspended()) {
        return None;
    }
    let output = node.try_run(|modifier, cx| {
        let _timer = monitors::time();
        let id = node.instance_id_unchecked();
        let stepping = step::note_pass(id, delta);
        modifier.timeline().set_on_trial(stepping);
        let output = modifier.run_pass(cx, delta as f32);
        if !stepping {
            late::note_pass(id, stale_skeleton::<M>, cx.now);
            modifier.draw(cx);
        }
        output
    });
    if output.is_none()
        && let Some(mut skeleton) = parent_skeleton(node.upcast_ref())
    {
        // On another thread nothing is posed, and the last pose must not stay on show.
        mark_as_posed(&mut skeleton);
    }
    output
}

fn stale_skeleton<M: Modifier>(id: InstanceId) -> Option<Gd<Skeleton3D>> {
    let node = node_by_id::<M::Node>(id)?;
    let is_stale = node.run(|modifier, cx| cx.is_in_tree() && modifier.is_pose_stale(cx));
    let skeleton =
        (is_stale && node.is_instance_valid()).then(|| parent_skeleton(node.upcast_ref()));
    skeleton?.filter(|skeleton| skeleton.can_process())
}

/// Call it from a modifier's `on_notification`.
pub fn notify<N: RuntimeNode>(node: &mut N, what: Node3DNotification) {
    match what {
        Node3DNotification::EDITOR_PRE_SAVE => {
            let this = node.to_gd().upcast::<Node>();
            let _reentrant = node.base_mut();
            preview::suspend(&this);
        }
        Node3DNotification::EDITOR_POST_SAVE => preview::resume(),
        _ => lifecycle::notify(node, what),
    }
}

/// Whether the engine runs the pass of `modifier`.
pub fn is_running(modifier: &SkeletonModifier3D) -> bool {
    modifier.is_active() && lifecycle::bypass(modifier).is_none()
}

/// A modifier's rig, found anew if it is outdated. Outside the tree there is none, which is
/// no fault, so the error is then empty.
pub fn current_rig<'a, R, N: RuntimeNode>(
    cache: &'a mut Cached<R>,
    cx: &Context<N>,
    is_outdated: impl FnOnce(&R) -> bool,
    find: impl FnOnce(&mut Watch) -> Result<R, Problems>,
) -> Result<&'a mut R, Problems> {
    if !cx.is_in_tree() {
        return Err(Problems::default());
    }
    cache.expire_if(is_outdated);
    cache.get_or_find(find)
}
