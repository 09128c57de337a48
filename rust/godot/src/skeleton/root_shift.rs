//! How a `RootOffsetModifier` tells the modifiers after it what it has done.

use std::cell::Cell;

use glam::Affine3A;
use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use crate::runtime::problems::Problem;
use crate::scene::watch::Watch;

/// What has been done to the whole pose, in the skeleton's space.
#[derive(Clone, Copy)]
pub struct RootShift {
    /// About the model's up axis.
    pub yaw: f32,
    pub motion: Affine3A,
}

thread_local! {
    /// A skeleton's modifiers run one after another, so one place serves every skeleton. It has the
    /// skeleton and the frame for which the shift holds.
    static POSTED: Cell<Option<(InstanceId, u64, RootShift)>> = const { Cell::new(None) };
}

impl RootShift {
    pub fn post(shift: Option<Self>, skeleton: InstanceId, frame: u64) {
        POSTED.set(shift.map(|shift| (skeleton, frame, shift)));
    }

    /// The shift that has been posted for `skeleton`. It applies to the pose only during the skeleton's pass.
    pub fn read(skeleton: InstanceId, frame: u64) -> Option<Self> {
        let (posted_for, posted_in, shift) = POSTED.get()?;
        (posted_for == skeleton && posted_in == frame).then_some(shift)
    }
}

/// Fails if a modifier of one of these `classes` comes before `modifier`, which would spoil its work.
pub fn check_order(
    modifier: &Node,
    skeleton: &Gd<Skeleton3D>,
    classes: &[&str],
    watch: &mut Watch,
) -> Result<(), Problem> {
    watch.signals(skeleton, &["child_order_changed"]);
    let children = skeleton.get_children();
    let earlier = children
        .iter_shared()
        .take(modifier.get_index().max(0) as usize);
    let mut earlier = earlier.flat_map(Gd::try_cast::<SkeletonModifier3D>);
    match earlier.find(|other| classes.iter().any(|class| other.is_class(*class))) {
        Some(other) => Err(Problem::new(format!(
            "It comes after \"{1}\", and would move what that has aimed. \
             Move \"{0}\" above \"{1}\" in the skeleton's children.",
            modifier.get_name(),
            other.get_name()
        ))),
        None => Ok(()),
    }
}
