//! A modifier's `step()`.
//!
//! What a modifier reads depends on those before it, such as a leg rig or hand IK. So a step runs
//! the skeleton's whole pass, in which only the stepped modifier's history moves on.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::bones::update_now;
use super::modifier::Modifier;
use crate::runtime::Run;
use crate::runtime::problems::{Problem, check_delta};
use crate::scene::tree::node_by_id;
use crate::scene::watch::Connections;

#[derive(Default)]
struct Steps {
    is_stepping: Cell<bool>,
    /// Whether a step's pass was handed time that was meant for the frame's.
    took_time: Cell<bool>,
    /// The modifier that ran last. Its skeleton's update may not be over.
    last_run: Cell<Option<InstanceId>>,
}

thread_local! {
    static STEPS: Steps = Steps::default();
}

/// Notes a pass of `modifier`, and returns whether it is part of a step.
pub fn note_pass(modifier: InstanceId, delta: f64) -> bool {
    STEPS.with(|steps| {
        if !steps.is_stepping.get() {
            steps.last_run.set(Some(modifier));
        } else if delta > 0.0 {
            steps.took_time.set(true);
        }
        steps.is_stepping.get()
    })
}

/// Call it from a modifier's `step()`.
pub fn step<M: Modifier>(node: &Gd<M::Node>, delta: f64) {
    // This can run the game's signal handlers, so it comes before the runtime is borrowed.
    let moment = STEPS.with(check_moment);
    let skeleton = node.run(|runtime: &mut M, cx| {
        let dt = cx.checked(check_delta(delta).and_then(|dt| moment.map(|()| dt)))?;
        let modifier = node.upcast_ref::<SkeletonModifier3D>();
        let skeleton =
            (modifier.get_skeleton()).filter(|_| modifier.is_active() && cx.is_in_tree())?;
        runtime.before_step(cx);
        runtime.timeline().tick(cx.now.frame, dt);
        Some(skeleton)
    });
    let Some(mut skeleton) = skeleton.filter(Gd::is_instance_valid) else {
        return;
    };
    STEPS.with(|steps| {
        steps.is_stepping.set(true);
        update_now(&mut skeleton);
        steps.is_stepping.set(false);
        if steps.took_time.take() && skeleton.is_instance_valid() {
            // The modifiers that are not stepped have kept that time for the frame's own pass.
            skeleton.advance(0.0);
        }
    });
}

/// Whether `skeleton` can be updated now, as far as can be told.
pub fn may_update(skeleton: &Gd<Skeleton3D>) -> bool {
    STEPS.with(check_moment).is_ok() && !is_updating(skeleton.clone())
}

/// The engine can't update one skeleton in the middle of another's update, or of its own.
fn check_moment(steps: &Steps) -> Result<(), Problem> {
    let last = steps
        .last_run
        .get()
        .and_then(node_by_id::<SkeletonModifier3D>);
    let skeleton = last.and_then(|last| last.get_skeleton());
    if steps.is_stepping.get() || skeleton.is_some_and(is_updating) {
        return Err(Problem::new(
            "step() was called while a skeleton was being updated, as from one of its signals, \
             and did nothing. Call it from _physics_process().",
        ));
    }
    steps.last_run.set(None);
    Ok(())
}

/// Whether a skeleton is in the middle of its update. The only sign is that it holds `pose_updated` back.
fn is_updating(mut skeleton: Gd<Skeleton3D>) -> bool {
    let held_back = Rc::new(Cell::new(true));
    let flag = held_back.clone();
    let listener = Callable::from_fn("hear_pose_updated", move |_| flag.set(false));
    let _connection = Connections::to(&skeleton, &["pose_updated"], listener);
    skeleton.force_update_all_bone_transforms();
    held_back.get()
}
