//! The methods and signals of `LockOnAimAssist`, as scripts see them.

use glam::Vec2;
use godot::prelude::*;

use super::choice::LockRequest;
use super::properties::*;
use super::runtime::{self, LockRuntime};
use crate::physics::space::Space;
use crate::runtime::problems::{Problem, check_target};
use crate::runtime::{Run, node_methods};
use crate::scene::convert::Convert;

#[godot_api]
impl LockOnAimAssist {
    /// The nearest target.
    #[constant]
    pub const PRIORITY_DISTANCE: i64 = 0;
    /// The target that is nearest to the middle of the view.
    #[constant]
    pub const PRIORITY_ALIGNMENT: i64 = 1;

    /// The target was freed, or stopped being one: by its layer, group, shapes or the filter.
    #[constant]
    pub const REASON_DIED: i64 = 0;
    /// It went beyond [member break_range].
    #[constant]
    pub const REASON_OUT_OF_RANGE: i64 = 1;
    /// It was hidden for longer than [member lost_sight_time].
    #[constant]
    pub const REASON_HIDDEN: i64 = 2;

    /// Emitted when it holds another target than before. `target` is null if there is none.
    #[signal]
    pub fn target_changed(target: Option<Gd<Node3D>>);

    /// Emitted when the lock breaks by itself and no other target is taken in its place. `reason` is
    /// one of the `REASON_` constants.
    #[signal]
    pub fn lock_lost(reason: i64);

    /// Locks on to the best target, and returns it. If there is none, it returns null and nothing
    /// changes.
    ///
    /// With physics on its own thread, a call between physics ticks returns null. It happens in the
    /// next tick, and [signal target_changed] tells. So does [method switch_target].
    #[func(gd_self)]
    pub fn try_lock(this: Gd<Self>) -> Option<Gd<Node3D>> {
        runtime::grant(&this, LockRequest::Best)
    }

    /// Locks on to `target`, at any angle and on any layer. It may be an actor, one of its hurtboxes
    /// or one of its lock points. Range and sight can still break the lock. Null unlocks.
    #[func(gd_self)]
    pub fn lock_to(this: Gd<Self>, target: Variant) {
        this.run(|lock, cx| {
            if let Some(target) = cx.checked(check_target("lock_to", &target)) {
                lock.lock_to(target, cx);
            }
        });
    }

    /// Lets go of the target. It does not emit [signal lock_lost].
    #[func(gd_self)]
    pub fn unlock(this: Gd<Self>) {
        this.run(|lock, cx| lock.lock_to(None, cx));
    }

    /// Whether it has a target.
    #[func(gd_self)]
    pub fn is_locked(this: Gd<Self>) -> bool {
        Self::get_target(this).is_some()
    }

    /// The actor that it holds, or null.
    #[func(gd_self)]
    pub fn get_target(this: Gd<Self>) -> Option<Gd<Node3D>> {
        this.run(|lock, _| lock.target().cloned())
    }

    /// The locked point as it is just now, in the world. With no target, this node's own place.
    #[func(gd_self)]
    pub fn get_target_point(this: Gd<Self>) -> Vector3 {
        this.run(|lock, cx| match lock.point(cx) {
            Some((point, _)) => point.convert(),
            None if cx.is_in_tree() => cx.node.get_global_position(),
            None => Vector3::ZERO,
        })
    }

    /// The velocity of the locked point, whether the game moves it in ticks or in frames. A teleport
    /// is no velocity. Zero with no target.
    #[func(gd_self)]
    pub fn get_target_velocity(this: Gd<Self>) -> Vector3 {
        this.run(|lock, _| lock.state.velocity()).convert()
    }

    /// The candidates of [method try_lock], best first. It changes nothing. With physics on its own
    /// thread, call it in a physics tick.
    #[func(gd_self)]
    pub fn find_targets(this: Gd<Self>) -> Array<Gd<Node3D>> {
        this.run(|_, cx| cx.checked(Space::check_open(cx.now)))
            .map_or_else(Array::new, |()| runtime::list(&this))
    }

    /// Moves the lock to the next target, or the next lock point, in `direction` on the screen: +X
    /// is right and +Y is down. It returns that target, or null if there is none that way.
    #[func(gd_self)]
    pub fn switch_target(this: Gd<Self>, direction: Vector2) -> Option<Gd<Node3D>> {
        let direction = Vec2::new(direction.x, direction.y).try_normalize()?;
        runtime::grant(&this, LockRequest::Next(direction))
    }

    /// Calls [method switch_target] once for each flick of a stick. Call it in every frame or in
    /// every physics tick, also while the stick is at rest, with the `delta` of that.
    #[func(gd_self)]
    pub fn add_switch_input(this: Gd<Self>, input: Vector2, delta: f32) {
        if !(input.is_finite() && (0.0..=f32::MAX).contains(&delta)) {
            let problem = Problem::new(
                "add_switch_input() was given a NaN, an infinity or a negative delta, and did nothing. \
                 Mend the script that works out its arguments.",
            );
            this.run(|_, cx| cx.report_call(problem));
        } else if this.run(|lock, _| lock.state.flicks(Vec2::new(input.x, input.y), delta)) {
            Self::switch_target(this, input);
        }
    }

    /// Counts one tick of `delta` seconds at once, for rollback. Call it after the targets have
    /// moved. For as long as steps keep coming, ticks and frames change no lock.
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        this.run(|lock, cx| lock.step(delta, cx));
    }
}

node_methods!(LockOnAimAssist: INode3D(Node3DNotification), LockRuntime,
    /// It unlocks.
);
