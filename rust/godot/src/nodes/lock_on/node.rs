//! The `LockOnAimAssist` node, as scripts and the inspector see it.

use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::choice::{self, Wish};
use super::runtime::{Config, LockRuntime};
use crate::physics::rules::TargetRules;
use crate::physics::space::Space;
use crate::runtime::link::optional;
use crate::runtime::methods::node_methods;
use crate::runtime::problems::{Problem, Problems, check_target};
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::node_ref::NodeRef;
use crate::scene::watch::DirtyHandle;

/// Holds one target for as long as the player wants it, and switches to its neighbour on a flick.
///
/// It puts itself on the locked point in every frame. So it can be another node's `aim_node`, the
/// parent of a reticle, or what a camera looks at. It moves no camera and no body.
///
/// A target is an actor: the nearest body above its hurtboxes, or else the nearest node in
/// [member target_group], or else the root of their scene. The locked point is a node in the group
/// `lock_point` under it, or else the middle of its hurtboxes.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct LockOnAimAssist {
    /// Where range and sight are measured from: the middle of its first collision shape, or else
    /// its origin. Empty: this node's parent.
    #[export(node_path = ("Node3D"))]
    pub origin_node: Setting<NodePath>,
    /// The view that angles and sides are taken in. Empty: the origin's -Z.
    #[export(node_path = ("Node3D"))]
    pub camera_node: Setting<NodePath>,
    /// Draws the way to the locked point, and shows why each candidate of a search lost.
    #[export]
    pub debug_draw: Setting<bool>,

    /// A lock is taken within this of the target's nearest hurtbox.
    #[export_group(name = "Taking a lock")]
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(20.0))]
    pub max_range: Setting<f32>,
    /// A lock is taken within this of the middle of the view. 180° for a tower.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(60_f32.to_radians()))]
    pub max_angle: Setting<f32>,
    /// What counts most: [constant PRIORITY_DISTANCE] or [constant PRIORITY_ALIGNMENT].
    #[export(enum = (Distance, Alignment))]
    #[init(val = Setting::new(Self::PRIORITY_ALIGNMENT))]
    pub priority: Setting<i64>,
    /// If set, it is called with each target, and returns a number. The highest wins, and
    /// [member priority] only breaks ties.
    #[var]
    #[init(val = Setting::new(Callable::invalid()))]
    pub target_score: Setting<Callable>,
    /// Takes a target whenever it has none, for towers and bots. It searches ten times a second.
    #[export]
    pub auto_lock: Setting<bool>,

    /// The lock is lost beyond this, or beyond [member max_range] if that is larger.
    #[export_group(name = "Losing it")]
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(25.0))]
    pub break_range: Setting<f32>,
    /// How long the target may be hidden.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(1.0))]
    pub lost_sight_time: Setting<f32>,
    /// When the target dies, the best other one is taken.
    #[export]
    #[init(val = Setting::new(true))]
    pub auto_switch: Setting<bool>,

    /// The physics layers that hurtboxes are on.
    #[export_group(name = "Targets")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub collision_mask: Setting<i64>,
    /// Whether an [Area3D] can be a hurtbox. One that is not `monitorable` never is.
    #[export]
    #[init(val = Setting::new(true))]
    pub collide_with_areas: Setting<bool>,
    /// Whether a body can be a target. The ground and the level's meshes never are.
    #[export]
    pub collide_with_bodies: Setting<bool>,
    /// The physics layers of bodies that block sight. Characters and the target's own body don't.
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub obstacle_mask: Setting<i64>,
    /// If set, a target must be in this group.
    #[export]
    pub target_group: Setting<StringName>,
    /// If set, it is called with a target, and returns whether to keep it. It is asked about the
    /// locked one in every frame, and one that it refuses counts as dead.
    #[var]
    #[init(val = Setting::new(Callable::invalid()))]
    pub target_filter: Setting<Callable>,

    runtime: Slot<LockRuntime>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for LockOnAimAssist {
    fn on_notification(&mut self, what: Node3DNotification) {
        lifecycle::notify(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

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
    pub(super) fn target_changed(target: Option<Gd<Node3D>>);

    /// Emitted when the lock breaks by itself and no other target is taken in its place. `reason` is
    /// one of the `REASON_` constants.
    #[signal]
    pub(super) fn lock_lost(reason: i64);

    /// Locks on to the best target, and returns it. If there is none, it returns null and nothing
    /// changes.
    ///
    /// With physics on its own thread, a call between physics ticks returns null. It happens in the
    /// next tick, and [signal target_changed] tells. So does [method switch_target].
    #[func(gd_self)]
    pub fn try_lock(this: Gd<Self>) -> Option<Gd<Node3D>> {
        choice::grant(&this, Wish::Best)
    }

    /// Locks on to `target`, at any angle and on any layer. It may be an actor, one of its hurtboxes
    /// or one of its lock points. Range and sight can still break the lock. Null unlocks.
    #[func(gd_self)]
    pub fn lock_to(this: Gd<Self>, target: Variant) {
        this.run(|lock, cx| {
            if let Some(target) = cx.checked(check_target("lock_to", &target)) {
                lock.lock_to(target.map(NodeRef::new), cx);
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
        this.run(|lock, cx| match lock.point(cx.now) {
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
            .map_or_else(Array::new, |()| choice::list(&this))
    }

    /// Moves the lock to the next target, or the next lock point, in `direction` on the screen: +X
    /// is right and +Y is down. It returns that target, or null if there is none that way.
    #[func(gd_self)]
    pub fn switch_target(this: Gd<Self>, direction: Vector2) -> Option<Gd<Node3D>> {
        let direction = Vec2::new(direction.x, direction.y).try_normalize()?;
        choice::grant(&this, Wish::Next(direction))
    }

    /// Calls [method switch_target] once for each flick of a stick. Call it in every frame or in
    /// every physics tick, also while the stick is at rest, with the `delta` of that.
    #[func(gd_self)]
    pub fn add_switch_input(this: Gd<Self>, input: Vector2, delta: f32) {
        let is_flick = this.run(|lock, cx| {
            cx.checked((input.is_finite() && (0.0..=f32::MAX).contains(&delta)).then_some(()).ok_or(Problem::new(
                "add_switch_input() was given a NaN, an infinity or a negative delta, and did nothing. \
                 Mend the script that works out its arguments.",
            )))
            .is_some_and(|()| lock.state.flicks(Vec2::new(input.x, input.y), delta))
        });
        if is_flick {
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

node_methods!(LockOnAimAssist, LockRuntime,
    /// It unlocks, and emits no signal.
);

impl LockOnAimAssist {
    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        let priority = self.priority.read(changed);
        let mut config = Config {
            rules: TargetRules {
                mask: self.collision_mask.read(changed) as u32,
                areas: self.collide_with_areas.read(changed),
                bodies: self.collide_with_bodies.read(changed),
                actors: true,
                obstacle_mask: self.obstacle_mask.read(changed) as u32,
                hurtbox_path: None,
                group: Some(self.target_group.read(changed)).filter(|group| !group.is_empty()),
                filter: self.target_filter.read(changed),
            },
            origin_node: optional(self.origin_node.read(changed)),
            camera_node: optional(self.camera_node.read(changed)),
            max_range: self.max_range.read(changed),
            break_range: self.break_range.read(changed),
            max_angle: self.max_angle.read(changed),
            prefers_nearest: priority == Self::PRIORITY_DISTANCE,
            score: Some(self.target_score.read(changed)).filter(|it| !it.is_null()),
            lost_sight_time: self.lost_sight_time.read(changed),
            auto_switch: self.auto_switch.read(changed),
            auto_lock: self.auto_lock.read(changed),
            debug_draw: self.debug_draw.read(changed),
            problems: Problems::default(),
        };
        config.problems.check_choice(
            "priority",
            priority,
            &["PRIORITY_DISTANCE", "PRIORITY_ALIGNMENT"],
        );
        config.problems.check_amounts(&[
            ("max_range", config.max_range),
            ("break_range", config.break_range),
            ("max_angle", config.max_angle),
            ("lost_sight_time", config.lost_sight_time),
        ]);
        config
    }
}
