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
use crate::runtime::problems::Problem;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;

/// Makes an attack land: picks the target that the player meant, faces it, and reaches it.
///
/// One node serves all the attack states of a state machine. Call
/// [method try_retarget_character] when a state is entered, move by [method get_lunge_velocity]
/// while [method is_lunging], and [method cancel] when the state is left.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct AttackAimAssist {
    /// Shows each search for a moment: the shape, the target in green, and why each other collider
    /// lost.
    #[export]
    debug_draw: Setting<bool>,

    /// The physics layers that targets are on.
    #[export_group(name = "Targets")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    collision_mask: Setting<i64>,
    /// Whether an [Area3D] can be a target. One that the character's centre is inside never is.
    #[export]
    #[init(val = Setting::new(true))]
    collide_with_areas: Setting<bool>,
    /// Whether a body can be a target. The ground and the level's meshes never are.
    #[export]
    collide_with_bodies: Setting<bool>,
    /// The physics layers of bodies that block sight and lunges. The character and the target's
    /// own body don't.
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    obstacle_mask: Setting<i64>,
    /// If set, a target must have a node at this path from it.
    #[export]
    hurtbox_path: Setting<NodePath>,
    /// If set, a target must be in this group.
    #[export]
    target_group: Setting<StringName>,
    /// If set, it is called with a target that passes the other rules, and returns whether to
    /// keep it. The best target is asked about first. It is for teams and the dead.
    #[var]
    #[init(val = Setting::new(Callable::invalid()))]
    target_filter: Setting<Callable>,

    /// The character's centre. Empty: the middle of its first collision shape, or else its origin.
    #[export_group(name = "Character")]
    #[export(node_path = ("Node3D"))]
    center_node: Setting<NodePath>,
    /// What to turn, where the body itself never rotates. Empty: the character.
    #[export(node_path = ("Node3D"))]
    facing_node: Setting<NodePath>,
    /// The way that the turned node faces, in its own space. Zero: -Z, or +Z for an imported model.
    #[export]
    forward_axis: Setting<Vector3>,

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

    /// Emitted when a lunge ends. `reached` is true if the blow is due and the target is within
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
    fn try_retarget_character(
        this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Option<Gd<Node3D>> {
        let request = Request::new(&this, character, &attack, direction)?;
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

    /// The candidates of [method try_retarget_character], best first. It changes nothing. With
    /// physics on its own thread, call it in a physics tick.
    #[func(gd_self)]
    fn find_targets(
        this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Array<Gd<Node3D>> {
        let too_early = Problem::new(
            "find_targets() found nothing, because threaded physics can be queried only in a \
             physics tick. Call it from _physics_process().",
        );
        let findings = Request::new(&this, character, &attack, direction).and_then(|request| {
            this.run(|_, cx| cx.checked(Space::is_open(cx.now).then_some(()).ok_or(too_early)))?;
            request.search(&this, true)
        });
        let targets = findings.unwrap_or_default().targets.into_iter();
        targets
            .filter_map(|found| Some(found.collider.get().ok()?.clone().upcast()))
            .collect()
    }

    /// A simple step into the attack. If `character` is on the floor, `move_input` is held, and it
    /// is slower than [member AimAssistParameters.slide_speed], this sets its velocity forward to
    /// that speed times the input's length. Returns whether it did.
    #[func(gd_self)]
    fn try_slide_forward(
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

    /// Whether a lunge is under way.
    #[func(gd_self)]
    fn is_lunging(this: Gd<Self>) -> bool {
        this.run(AttackRuntime::end_broken_lunge);
        this.run(|attack, _| {
            attack
                .engagement
                .as_ref()
                .is_some_and(|it| it.state.lunge.is_some())
        })
    }

    /// The level velocity for this physics tick that brings the target within reach just at
    /// [member AimAssistParameters.hit_time]. It follows a moving target, stops short of walls and
    /// ledges, and never backs away. Zero when there is no lunge.
    ///
    /// When the lunge ends, this velocity is taken off a [CharacterBody3D] that still has it.
    #[func(gd_self)]
    fn get_lunge_velocity(this: Gd<Self>, delta: f32) -> Vector3 {
        if !(delta > 0.0 && delta.is_finite() && Self::is_lunging(this.clone())) {
            return Vector3::ZERO;
        }
        let velocity =
            this.run(|attack, cx| Some(attack.engagement.as_mut()?.velocity(delta, cx.now)));
        velocity.unwrap_or_default().convert()
    }

    /// The target of the attack, until [method cancel]. Null if there is none.
    #[func(gd_self)]
    fn get_target(this: Gd<Self>) -> Option<Gd<Node3D>> {
        this.run(|attack, _| {
            let engagement = attack.engagement.as_ref().filter(|it| it.state.engaged)?;
            Some(engagement.target.in_tree().ok()?.clone().upcast())
        })
    }

    /// Ends the turn and the lunge. The target is still remembered for
    /// [member AimAssistParameters.keep_target_time].
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        this.run(AttackRuntime::cancel);
    }

    /// Counts one tick of `delta` seconds of the turn and the lunge at once, for rollback. Call it
    /// after the character has moved. For as long as steps keep coming, physics ticks add nothing.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f64) {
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
                obstacle_mask: self.obstacle_mask.read(changed) as u32,
                hurtbox_path: optional(self.hurtbox_path.read(changed)),
                group: Some(self.target_group.read(changed)).filter(|group| !group.is_empty()),
                filter: self.target_filter.read(changed),
            },
            center_node: optional(self.center_node.read(changed)),
            facing_node: optional(self.facing_node.read(changed)),
            forward_axis: self.forward_axis.read(changed),
            debug_draw: self.debug_draw.read(changed),
        }
    }
}
