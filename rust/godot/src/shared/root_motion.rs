//! How a `RootOffsetModifier` tells the modifiers after it what it has done.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use glam::Affine3A;
use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::problems::Problem;
use super::watch::Watch;

/// What has been done to the whole pose, in the skeleton's space.
#[derive(Clone, Copy)]
pub struct RootShift {
    /// About the model's up axis.
    pub yaw: f32,
    pub motion: Affine3A,
}

/// The same for all the modifiers of one skeleton.
pub struct RootBoard(Rc<Posted>);

struct Posted {
    skeleton: InstanceId,
    /// With the frame for which it holds.
    shift: Cell<Option<(u64, RootShift)>>,
}

thread_local! {
    static BOARDS: RefCell<FxHashMap<InstanceId, Weak<Posted>>> = RefCell::default();
}

impl RootBoard {
    pub fn of(skeleton: &Gd<Skeleton3D>) -> Self {
        let skeleton = skeleton.instance_id();
        BOARDS.with_borrow_mut(|boards| {
            let entry = boards.entry(skeleton).or_default();
            Self(entry.upgrade().unwrap_or_else(|| {
                let posted = Rc::new(Posted {
                    skeleton,
                    shift: Cell::new(None),
                });
                *entry = Rc::downgrade(&posted);
                posted
            }))
        })
    }

    pub fn post(&self, frame: u64, shift: Option<RootShift>) {
        self.0.shift.set(shift.map(|shift| (frame, shift)));
    }

    /// It applies to the pose only during the skeleton's pass.
    pub fn read(&self, frame: u64) -> Option<RootShift> {
        (self.0.shift.get()).and_then(|(posted_in, shift)| (posted_in == frame).then_some(shift))
    }
}

impl Drop for Posted {
    fn drop(&mut self) {
        // The map is gone already if the thread is ending.
        let _ = BOARDS.try_with(|boards| boards.borrow_mut().remove(&self.skeleton));
    }
}

/// Fails if a modifier of one of these `classes` comes before `modifier`, which would spoil its work.
pub fn check_order(
    modifier: &Node,
    skeleton: &Gd<Skeleton3D>,
    classes: &[&str],
    watch: &mut Watch,
) -> Result<(), Problem> {
    watch.signal(skeleton, "child_order_changed");
    let earlier = skeleton
        .get_children()
        .iter_shared()
        .take(modifier.get_index().max(0) as usize)
        .collect::<Vec<_>>();
    let mut earlier = earlier
        .into_iter()
        .filter_map(|node| node.try_cast::<SkeletonModifier3D>().ok());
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
