//! A modifier's `step()`.
//!
//! What a modifier reads depends on those before it, such as a leg rig or hand IK. So a step runs
//! the skeleton's whole pass, in which only the stepped modifier's history moves on.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use super::bones::update_now;
use super::frame::Now;
use super::live::Live;
use super::modifier::Modifier;
use super::problems::Problem;
use super::watch::Connections;

thread_local! {
    static STEPPING: Cell<bool> = const { Cell::new(false) };
    /// Whether a step's pass was handed time that was meant for the frame's.
    static TOOK_TIME: Cell<bool> = const { Cell::new(false) };
    /// The modifier that ran last. Its skeleton's update may not be over.
    static LAST_RUN: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// Notes a pass of `modifier`, and returns whether it is part of a step.
pub fn note_pass(modifier: InstanceId, delta: f64) -> bool {
    let stepping = STEPPING.get();
    if !stepping {
        LAST_RUN.set(Some(modifier));
    } else if delta > 0.0 {
        TOOK_TIME.set(true);
    }
    stepping
}

/// The length of a tick, as a script gave it.
pub fn check_delta(delta: f64) -> Result<f32, Problem> {
    let is_sound = (0.0..=f64::MAX).contains(&delta);
    is_sound.then_some(delta as f32).ok_or(Problem::new(
        "step() was given a delta that is negative or not finite, and did nothing. \
         Pass the length of a tick.",
    ))
}

/// `node` must not be bound.
pub fn step<W: Modifier>(node: &Gd<W::Node>, delta: f64) {
    let modifier = node.clone().upcast::<SkeletonModifier3D>();
    let live = Live::<W>::of(node);
    let dt = match check_delta(delta).and_then(|dt| check_moment().map(|()| dt)) {
        Ok(dt) => dt,
        Err(problem) => return live.get().reporter().report_call(problem),
    };
    let skeleton = modifier.get_skeleton();
    let Some(mut skeleton) = skeleton.filter(|_| modifier.is_active() && modifier.is_inside_tree())
    else {
        return;
    };
    let now = Now::get();
    live.get().before_step(now);
    live.get().timeline().tick(now.frame, dt);
    drop(live);

    STEPPING.set(true);
    update_now(&mut skeleton);
    STEPPING.set(false);
    if TOOK_TIME.take() && skeleton.is_instance_valid() {
        // The modifiers that are not stepped have kept that time for the frame's own pass.
        skeleton.advance(0.0);
    }
}

/// The engine can't update one skeleton in the middle of another's update, or of its own.
fn check_moment() -> Result<(), Problem> {
    let last = LAST_RUN
        .get()
        .and_then(|id| Gd::try_from_instance_id(id).ok());
    let skeleton = last.and_then(|last: Gd<SkeletonModifier3D>| last.get_skeleton());
    if STEPPING.get() || skeleton.is_some_and(is_updating) {
        return Err(Problem::new(
            "step() was called while a skeleton was being updated, as from one of its signals, \
             and did nothing. Call it from _physics_process().",
        ));
    }
    LAST_RUN.set(None);
    Ok(())
}

/// The only sign of it is that the skeleton holds `pose_updated` back.
fn is_updating(mut skeleton: Gd<Skeleton3D>) -> bool {
    let held_back = Rc::new(Cell::new(true));
    let flag = held_back.clone();
    let listener = Callable::from_fn("hear_pose_updated", move |_| flag.set(false));
    let _connection = Connections::to(&skeleton, &["pose_updated"], listener);
    skeleton.force_update_all_bone_transforms();
    held_back.get()
}
