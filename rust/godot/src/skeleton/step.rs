//! Telling the passes that a `step()` runs from a frame's own, and when a skeleton can be updated.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use crate::runtime::problems::Problem;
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

/// Runs `update` as a step. Returns whether its passes were handed time that was meant for the frame's.
pub fn as_step(update: impl FnOnce()) -> bool {
    STEPS.with(|steps| {
        steps.is_stepping.set(true);
        update();
        steps.is_stepping.set(false);
        steps.took_time.take()
    })
}

/// Whether `skeleton` can be updated now, as far as can be told.
pub fn may_update(skeleton: &Gd<Skeleton3D>) -> bool {
    check_moment().is_ok() && !is_updating(skeleton.clone())
}

/// The engine can't update one skeleton in the middle of another's update, or of its own.
pub fn check_moment() -> Result<(), Problem> {
    STEPS.with(|steps| {
        let last = steps
            .last_run
            .get()
            .and_then(node_by_id::<SkeletonModifier3D>);
        if steps.is_stepping.get()
            || last
                .and_then(|it| it.get_skeleton())
                .is_some_and(is_updating)
        {
            return Err(Problem::new(
                "step() was called while a skeleton was being updated, as from one of its signals, \
                 and did nothing. Call it from _physics_process().",
            ));
        }
        steps.last_run.set(None);
        Ok(())
    })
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
