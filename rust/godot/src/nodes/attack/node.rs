//! The `AttackAimAssist` node, as scripts and the inspector see it.

use godot::classes::CharacterBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::parameters::AimAssistParameters;
use super::request::Request;
use super::runtime::{AttackRuntime, Config};
use crate::physics::rules::TargetRules;
use crate::physics::space::Space;
use crate::runtime::link::optional;
use crate::runtime::methods::node_methods;
use crate::runtime::problems::check_target;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::node_ref::NodeRef;
use crate::scene::watch::DirtyHandle;

/// Makes an attack land: picks the target that the player meant, faces it, and reaches it.
///
/// One node serves all the attack states of a state machine. Call
/// [method try_retarget_character] when a state is entered, move by [method get_lunge_velocity]
/// while [method is_lunging] or by [method warp_root_motion], and [method cancel] when the state is left.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct AttackAimAssist {
    /// Shows each search for a moment: the shape, the target in green, and why each other collider
    /// lost.
    #[export]
    pub debug_draw: Setting<bool>,

    /// The physics layers that targets are on.
    #[export_group(name = "Targets")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub collision_mask: Setting<i64>,
    /// Whether an [Area3D] can be a target. One that the character's centre is inside never is.
    #[export]
    #[init(val = Setting::new(true))]
    pub collide_with_areas: Setting<bool>,
    /// Whether a body can be a target. The ground and the level's meshes never are.
    #[export]
    pub collide_with_bodies: Setting<bool>,
    /// Counts all the hurtboxes of one enemy once. The target is then their nearest body, or else
    /// the nearest node in [member target_group], or else the root of their scene. That is what the
    /// rules below are asked about, and what is returned.
    #[export]
    pub targets_are_actors: Setting<bool>,
    /// The physics layers of bodies that block sight and lunges. The character and the target's
    /// own body don't.
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub obstacle_mask: Setting<i64>,
    /// If set, a target must have a node at this path from it.
    #[export]
    pub hurtbox_path: Setting<NodePath>,
    /// If set, a target must be in this group.
    #[export]
    pub target_group: Setting<StringName>,
    /// If set, it is called with a target that passes the other rules, and returns whether to
    /// keep it. The best target is asked about first. It is for teams and the dead.
    #[var]
    #[init(val = Setting::new(Callable::invalid()))]
    pub target_filter: Setting<Callable>,
    /// A [LockOnAimAssist]. While its target is in an attack's shape, that wins, whatever the angle.
    #[export(node_path = ("LockOnAimAssist"))]
    pub lock_on_node: Setting<NodePath>,

    /// The character's centre. Empty: the middle of its first collision shape, or else its origin.
    #[export_group(name = "Character")]
    #[export(node_path = ("Node3D"))]
    pub center_node: Setting<NodePath>,
    /// What to turn, where the body itself never rotates. Empty: the character.
    #[export(node_path = ("Node3D"))]
    pub facing_node: Setting<NodePath>,
    /// The way that the turned node faces, in its own space. Zero: -Z, or +Z for an imported model.
    #[export]
    pub forward_axis: Setting<Vector3>,
    /// A kerb up to this high does not stop a lunge. It is for a body that steps up by itself.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    pub step_height: Setting<f32>,

    runtime: Slot<AttackRuntime>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AttackAimAssist {
    fn on_notification(&mut self, what: Node3DNotification) {
        lifecycle::notify(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl AttackAimAssist {
    /// Emitted when [method try_retarget_character] has picked a target.
    #[signal]
    pub(super) fn retargeted(target: Gd<Node3D>);

    /// Emitted when a lunge or a warp ends. `reached` is true if the blow is due and the target is within
    /// reach.
    #[signal]
    pub(super) fn lunge_finished(reached: bool);

    /// Picks a target, turns `character` to it, and starts the lunge. If there is none, it returns
    /// null and nothing changes.
    ///
    /// `attack` is an [AimAssistParameters], or any object with one in `aim_assist_parameters`. A
    /// `direction` in the world, such as the stick's, stands in for the character's facing.
    ///
    /// With physics on its own thread, a call between physics ticks returns null. It happens in the
    /// next tick, and [signal retargeted] tells.
    #[func(gd_self)]
    pub fn try_retarget_character(
        this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Option<Gd<Node3D>> {
        let request = Request::new(&this, character, &attack, direction, None)?;
        let request = this.run(|attack, cx| match CORRECTION_ENABLED.is_on() {
            true if Space::is_open(cx.now) => Some(request),
            true => {
                attack.waiting = Some(request);
                cx.set_ticking(true);
                None
            }
            false => None,
        });
        request?.retarget(&this)
    }

    /// As [method try_retarget_character], for a `target` that the game has chosen. It needs no
    /// shape, and the target may lie at any angle and on any layer. It returns false, and nothing
    /// changes, if the target is null or hidden, if [member target_filter] refuses it, or while
    /// [member Boresight.correction_enabled] is off.
    #[func(gd_self)]
    pub fn try_attack_target(
        this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        target: Variant,
    ) -> bool {
        let target = this
            .run(|_, cx| cx.checked(check_target("try_attack_target", &target))?)
            .filter(|_| CORRECTION_ENABLED.is_on());
        let request = target.and_then(|it| {
            Request::new(
                &this,
                character,
                &attack,
                Vector3::ZERO,
                Some(NodeRef::new(it)),
            )
        });
        request.and_then(|it| it.retarget(&this)).is_some()
    }

    /// The candidates of [method try_retarget_character], best first. It changes nothing. With
    /// physics on its own thread, call it in a physics tick.
    #[func(gd_self)]
    pub fn find_targets(
        this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Array<Gd<Node3D>> {
        let findings =
            Request::new(&this, character, &attack, direction, None).and_then(|request| {
                this.run(|_, cx| cx.checked(Space::check_open(cx.now)))?;
                request.search(&this, true)
            });
        let targets = findings.unwrap_or_default().targets.into_iter();
        targets
            .filter_map(|found| found.node.get().ok().cloned())
            .collect()
    }

    /// A simple step into the attack. If `character` is on the floor, `move_input` is held, and it
    /// is slower than [member AimAssistParameters.slide_speed], this sets its velocity forward to
    /// that speed times the input's length. Returns whether it did.
    #[func(gd_self)]
    pub fn try_slide_forward(
        this: Gd<Self>,
        character: Option<Gd<CharacterBody3D>>,
        attack: Variant,
        move_input: Vector2,
    ) -> bool {
        let character = character.map(Gd::upcast);
        let parameters = AimAssistParameters::of(&attack, false);
        this.run(|attack, cx| {
            attack.slide(
                character,
                cx.checked(parameters)??.slide_speed,
                move_input,
                cx,
            )
        })
        .is_some()
    }

    /// Whether a lunge or a warp is on its way to the blow.
    #[func(gd_self)]
    pub fn is_lunging(this: Gd<Self>) -> bool {
        this.run(AttackRuntime::end_broken_lunge);
        this.run(|attack, _| (attack.engagement.as_ref()).is_some_and(|it| it.state.is_lunging()))
    }

    /// The velocity for this physics tick that brings the target within reach just at
    /// [member AimAssistParameters.hit_time]. It follows a moving target, stops short of walls and
    /// ledges, and never backs away. Zero when there is no lunge. It is level, unless
    /// [member AimAssistParameters.vertical_lunge] is on.
    ///
    /// When the lunge ends, this velocity is taken off a [CharacterBody3D] or a [RigidBody3D] that
    /// still has it.
    #[func(gd_self)]
    pub fn get_lunge_velocity(this: Gd<Self>, delta: f32) -> Vector3 {
        if !(delta > 0.0 && delta.is_finite() && Self::is_lunging(this.clone())) {
            return Vector3::ZERO;
        }
        this.run(|attack, cx| attack.lunge_velocity(delta, cx))
            .unwrap_or_default()
            .convert()
    }

    /// Takes the `motion` of a clip's root in this physics tick, in the world. Returns it stretched
    /// or shortened, so that the target is within reach when the clip has gone
    /// [member AimAssistParameters.root_travel]. Call it once in each tick.
    ///
    /// What the clip travels after the blow is kept, but stops at the target, at walls and at
    /// ledges. With no warped attack under way, it returns `motion`.
    #[func(gd_self)]
    pub fn warp_root_motion(this: Gd<Self>, motion: Vector3, delta: f32) -> Vector3 {
        this.run(AttackRuntime::end_broken_lunge);
        let warped = this.run(|attack, cx| attack.warp(motion.convert(), delta, cx));
        warped.map_or(motion, Convert::convert)
    }

    /// The target of the attack, until [method cancel]. Null if there is none.
    #[func(gd_self)]
    pub fn get_target(this: Gd<Self>) -> Option<Gd<Node3D>> {
        this.run(|attack, _| {
            let engagement = attack.engagement.as_ref().filter(|it| it.state.engaged)?;
            engagement.target.node().ok().cloned()
        })
    }

    /// Ends the turn, and the lunge or the warp. The target is still remembered for
    /// [member AimAssistParameters.keep_target_time].
    #[func(gd_self)]
    pub fn cancel(this: Gd<Self>) {
        this.run(AttackRuntime::leave_attack);
    }

    /// Counts one tick of `delta` seconds of the turn and the lunge at once, for rollback. Call it
    /// after the character has moved. For as long as steps keep coming, physics ticks add nothing.
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        this.run(|attack, cx| attack.step(delta, cx));
    }
}

node_methods!(AttackAimAssist, AttackRuntime,
    /// It emits no signal.
);

impl AttackAimAssist {
    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        Config {
            rules: TargetRules {
                mask: self.collision_mask.read(changed) as u32,
                areas: self.collide_with_areas.read(changed),
                bodies: self.collide_with_bodies.read(changed),
                actors: self.targets_are_actors.read(changed),
                obstacle_mask: self.obstacle_mask.read(changed) as u32,
                hurtbox_path: optional(self.hurtbox_path.read(changed)),
                group: Some(self.target_group.read(changed)).filter(|group| !group.is_empty()),
                filter: self.target_filter.read(changed),
            },
            center_node: optional(self.center_node.read(changed)),
            facing_node: optional(self.facing_node.read(changed)),
            forward_axis: self.forward_axis.read(changed),
            step_height: self.step_height.read(changed),
            lock_on_node: optional(self.lock_on_node.read(changed)),
            debug_draw: self.debug_draw.read(changed),
        }
    }
}
