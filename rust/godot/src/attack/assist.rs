//! The `AttackAimAssist` node, as scripts and the inspector see it.
//!
//! The game's filter and signal handlers may call back into the node, or free anything. So the
//! methods take `Gd<Self>`, and hold no borrow while the game's code runs.

use boresight_core::attack::AttackState;
use godot::classes::CharacterBody3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::attacker::{Anatomy, Attacker};
use super::engagement::Engagement;
use super::parameters::AimAssistParameters;
use super::requests::Request;
use crate::shared::convert::Convert;
use crate::shared::frame::{EndOfTick, Now};
use crate::shared::link::{Link, optional};
use crate::shared::problems::{Problem, Problems, Reporter};
use crate::shared::tracer::can_query;
use crate::shared::watch::Watch;
use crate::shared::{lifecycle, saved_state};
use crate::singleton::CORRECTION_ENABLED;
use crate::targeting::{TargetRules, is_present, saved_node};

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
    pub(super) debug_draw: bool,

    /// The physics layers that targets are on.
    #[export_group(name = "Targets")]
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,
    /// Whether an [Area3D] can be a target. One that the character's centre is inside never is.
    #[export]
    #[init(val = true)]
    collide_with_areas: bool,
    /// Whether a body can be a target. The ground and the level's meshes never are.
    #[export]
    collide_with_bodies: bool,
    /// The physics layers of bodies that block sight and lunges. The character and the target's
    /// own body don't.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    obstacle_mask: i64,
    /// If set, a target must have a node at this path from it.
    #[export]
    hurtbox_path: NodePath,
    /// If set, a target must be in this group.
    #[export]
    target_group: StringName,
    /// If set, it is called with each target that passes the other rules, and returns whether to
    /// keep it. It is for teams and the dead.
    #[var]
    #[init(val = Callable::invalid())]
    target_filter: Callable,

    /// The character's centre. Empty: the middle of its first collision shape, or else its origin.
    #[export_group(name = "Character")]
    #[export(node_path = ("Node3D"))]
    center_node: NodePath,
    /// What to turn, where the body itself never rotates. Empty: the character.
    #[export(node_path = ("Node3D"))]
    facing_node: NodePath,
    /// The way that the turned node faces, in its own space. Zero: -Z, or +Z for an imported model.
    #[export]
    forward_axis: Vector3,

    pub(super) engagement: Option<Engagement>,
    /// A call that waits for a physics tick.
    pub(super) waiting: Option<Request>,
    /// Set while the game's filter runs, and while `retargeted` is emitted. Each stops a call from
    /// there from going round for ever.
    pub(super) filtering: bool,
    pub(super) announcing: bool,
    pub(super) end_of_tick: EndOfTick,
    /// The first physics tick that the game's last `step()` does not stand in for.
    pub(super) stepped_until: u64,
    reporter: Option<Reporter>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AttackAimAssist {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.reset();
                self.reporter().entered_tree();
                self.base_mut().set_process_internal(true);
            }
            Node3DNotification::INTERNAL_PROCESS => {
                self.checked_setup();
                if self.reporter().is_listening(Now::get()) {
                    lifecycle::setup_is_checked(&mut self.base_mut());
                }
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.request_end_of_tick(),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(mut this: Gd<Self>) -> PackedStringArray {
        this.bind_mut().get_setup_problems()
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
        mut this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Option<Gd<Node3D>> {
        let request = Request::new(&mut this, character, &attack, direction)?;
        if !CORRECTION_ENABLED.is_on() {
            None
        } else if can_query(Now::get()) {
            request.retarget(&mut this)
        } else {
            this.bind_mut().waiting = Some(request);
            this.set_physics_process_internal(true);
            None
        }
    }

    /// The candidates of [method try_retarget_character], best first. It changes nothing. With
    /// physics on its own thread, call it in a physics tick.
    #[func(gd_self)]
    fn find_targets(
        mut this: Gd<Self>,
        character: Option<Gd<Node3D>>,
        attack: Variant,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
    ) -> Array<Gd<Node3D>> {
        let mut request = Request::new(&mut this, character, &attack, direction);
        if !can_query(Now::get()) && request.take().is_some() {
            this.bind_mut().reporter().report_call(Problem::new(
                "find_targets() found nothing, because threaded physics can be queried only in a \
                 physics tick. Call it from _physics_process().",
            ));
        }
        let findings = request.and_then(|request| request.search(&mut this));
        let candidates = findings
            .into_iter()
            .flat_map(|(_, findings)| findings.candidates);
        candidates.map(|found| found.collider.upcast()).collect()
    }

    /// A simple step into the attack. If `character` is on the floor, `move_input` is held, and it
    /// is slower than [member AimAssistParameters.slide_speed], this sets its velocity forward to
    /// that speed times the input's length. Returns whether it did.
    #[func(gd_self)]
    fn try_slide_forward(
        mut this: Gd<Self>,
        character: Option<Gd<CharacterBody3D>>,
        attack: Variant,
        move_input: Vector2,
    ) -> bool {
        let parameters = AimAssistParameters::of(&attack, false);
        this.bind_mut()
            .slide(character, parameters, move_input)
            .is_some()
    }

    /// Whether a lunge is under way.
    #[func(gd_self)]
    fn is_lunging(mut this: Gd<Self>) -> bool {
        Self::end_broken_lunge(&mut this);
        this.is_instance_valid()
            && (this.bind().engagement.as_ref()).is_some_and(|e| e.state.lunge.is_some())
    }

    /// The level velocity for this physics tick that brings the target within reach just at
    /// [member AimAssistParameters.hit_time]. It follows a moving target, stops short of walls and
    /// ledges, and never backs away. Zero when there is no lunge.
    ///
    /// When the lunge ends, this velocity is taken off a [CharacterBody3D] that still has it.
    #[func(gd_self)]
    fn get_lunge_velocity(mut this: Gd<Self>, delta: f32) -> Vector3 {
        if !(delta > 0.0 && delta.is_finite() && Self::is_lunging(this.clone())) {
            return Vector3::ZERO;
        }
        let velocity = this
            .bind_mut()
            .engagement
            .as_mut()
            .map(|e| e.velocity(delta));
        velocity.unwrap_or_default().convert()
    }

    /// The target of the attack, until [method cancel]. Null if there is none.
    #[func]
    fn get_target(&self) -> Option<Gd<Node3D>> {
        let engagement = self
            .engagement
            .as_ref()
            .filter(|e| e.state.engaged && is_present(&e.target))?;
        Some(engagement.target.clone().upcast())
    }

    /// Ends the turn and the lunge. The target is still remembered for
    /// [member AimAssistParameters.keep_target_time].
    #[func(gd_self)]
    pub(super) fn cancel(mut this: Gd<Self>) {
        this.bind_mut().waiting = None;
        let was_lunging = this
            .bind_mut()
            .engagement
            .as_mut()
            .is_some_and(Engagement::stop);
        if was_lunging {
            this.signals().lunge_finished().emit(false);
        }
    }

    /// What is wrong with this node's set-up, with the fix for each. Empty when all is well. A
    /// fault in an attack's parameters is logged when the attack is made.
    #[func]
    fn get_setup_problems(&mut self) -> PackedStringArray {
        let problems = self.setup().err().unwrap_or_default();
        self.reporter().messages(&problems)
    }

    /// Drops all history, for a respawn or a teleport. It emits no signal.
    #[func]
    fn reset(&mut self) {
        self.waiting = None;
        if let Some(mut engagement) = self.engagement.take() {
            engagement.stop();
        }
    }

    /// Counts one tick of `delta` seconds of the turn and the lunge at once, for rollback. Call it
    /// after the character has moved. For as long as steps keep coming, physics ticks add nothing.
    #[func(gd_self)]
    fn step(mut this: Gd<Self>, delta: f64) {
        Self::step_by(&mut this, delta);
    }

    /// All history, for [method load_state]. The character and the target are named by their paths.
    #[func]
    fn save_state(&self) -> PackedByteArray {
        saved_state::save(
            &self
                .engagement
                .as_ref()
                .map(Engagement::saved)
                .unwrap_or_default(),
        )
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> bool {
        let Some(state) = saved_state::load::<AttackState>(&bytes, self.reporter()) else {
            return false;
        };
        let [character, target] = state
            .names
            .each_ref()
            .map(|path| saved_node(&self.base(), path));
        self.waiting = None;
        self.engagement = character.zip(target).and_then(|(character, target)| {
            let attacker = self.attacker(character.try_cast().ok())?;
            Some(Engagement::resume(
                state,
                attacker,
                target.try_cast().ok()?,
                self.obstacle_mask as u32,
            ))
        });
        self.base_mut().set_physics_process_internal(true);
        true
    }
}

impl AttackAimAssist {
    pub(super) fn reporter(&mut self) -> &mut Reporter {
        let node = self.base().clone().upcast();
        self.reporter.get_or_insert_with(|| Reporter::new(node))
    }

    /// The value of `result`, or `None` with a message.
    pub(super) fn checked<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result
            .map_err(|problems| self.reporter().report_call(problems))
            .ok()
    }

    pub(super) fn checked_setup(&mut self) -> Option<(TargetRules, Anatomy)> {
        let mut problems = Problems::default();
        let setup = problems.note(self.setup());
        self.reporter().report(&problems, Now::get());
        setup
    }

    fn slide(
        &mut self,
        character: Option<Gd<CharacterBody3D>>,
        parameters: Result<Option<AimAssistParameters>, Problems>,
        move_input: Vector2,
    ) -> Option<()> {
        let speed = self.checked(parameters)??.slide_speed;
        let attacker = self.attacker(character.clone().map(Gd::upcast))?;
        let stance = self.checked(attacker.stance())?;
        let push = speed * move_input.length();
        self.checked(push.is_finite().then_some(()).ok_or(Problem::new(
            "try_slide_forward() was given a NaN or an infinity. Pass a finite move_input.",
        )))?;
        let mut body = character?;
        let velocity = body.get_velocity().convert();
        let level = stance.level(velocity);
        (CORRECTION_ENABLED.is_on() && body.is_on_floor() && push > 0.0 && level.length() < speed)
            .then(|| body.set_velocity((velocity - level + stance.axes.forward() * push).convert()))
    }

    fn attacker(&mut self, character: Option<Gd<Node3D>>) -> Option<Attacker> {
        let (_, anatomy) = self.checked_setup()?;
        self.checked(Attacker::new(character, anatomy))
    }

    pub fn setup(&self) -> Result<(TargetRules, Anatomy), Problems> {
        let rules = TargetRules {
            mask: self.collision_mask as u32,
            areas: self.collide_with_areas,
            bodies: self.collide_with_bodies,
            obstacle_mask: self.obstacle_mask as u32,
            hurtbox_path: optional(self.hurtbox_path.clone()),
            group: Some(self.target_group.clone()).filter(|group| !group.is_empty()),
            filter: self.target_filter.clone(),
        };
        let mut problems = Problems::default();
        rules.check(&mut problems);
        let mut find = |property, wanted, path: &NodePath| {
            let path = optional(path.clone()).filter(|_| self.base().is_inside_tree())?;
            problems.note(Link { property, wanted }.find(
                &self.base(),
                &path,
                &mut Watch::default(),
            ))
        };
        let anatomy = Anatomy {
            center_node: find(
                "center_node",
                "a Node3D at the character's chest, or clear it",
                &self.center_node,
            ),
            facing_node: find(
                "facing_node",
                "the Node3D that turns, or clear it",
                &self.facing_node,
            ),
            forward_axis: (self.forward_axis != Vector3::ZERO).then(|| self.forward_axis.convert()),
        };
        if !self.forward_axis.is_finite() {
            problems.add("forward_axis is not finite. Set it to the way that the character faces, or to zero.");
        }
        problems.into_result().map(|()| (rules, anatomy))
    }
}
