//! What an `AttackAimAssist` keeps between calls, and does in each physics tick.

use boresight_core::attack::{AttackState, Ending};
use boresight_core::motion::Elapsed;
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::attacker::{Anatomy, Attacker};
use super::engagement::Engagement;
use super::node::AttackAimAssist;
use super::request::Request;
use super::search::Found;
use crate::nodes::lock_on::LockOnAimAssist;
use crate::physics::rules::TargetRules;
use crate::physics::scanner::TargetScanner;
use crate::physics::space::Space;
use crate::runtime::link::{Link, saved_node};
use crate::runtime::problems::{Problem, Problems, check_delta};
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Context, Run, Runtime};
use crate::scene::convert::Convert;
use crate::scene::frame::TickClock;
use crate::scene::tree::{body_of, node_by_id};
use crate::scene::watch::{DirtyHandle, Watch};

const CENTER_NODE: Link = Link {
    property: "center_node",
    wanted: "a Node3D at the character's chest, or clear it",
};
const FACING_NODE: Link = Link {
    property: "facing_node",
    wanted: "the Node3D that turns, or clear it",
};
const LOCK_ON_NODE: Link = Link {
    property: "lock_on_node",
    wanted: "a LockOnAimAssist, or clear it",
};

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub rules: TargetRules,
    pub center_node: Option<NodePath>,
    pub facing_node: Option<NodePath>,
    pub forward_axis: Vector3,
    pub step_height: f32,
    pub lock_on_node: Option<NodePath>,
    pub debug_draw: bool,
}

pub type Cx<'a> = Context<'a, AttackAimAssist>;

#[derive(Default)]
pub struct AttackRuntime {
    pub config: Config,
    pub scanner: Option<TargetScanner>,
    pub engagement: Option<Engagement>,
    /// A call that waits for a physics tick.
    pub waiting: Option<Request>,
    /// Set while the game's filter runs, so that a call from there can't go round for ever.
    pub is_filtering: bool,
    /// Set while `retargeted` is emitted, so that a call from a handler does not emit it again.
    is_announcing: bool,
    clock: TickClock,
    /// The last character whose model has been checked.
    checked: Option<InstanceId>,
    /// The values of `root_travel` that a clip has been seen to reach.
    sound_travels: Vec<f32>,
}

impl Runtime for AttackRuntime {
    type Node = AttackAimAssist;
    type State = AttackState;

    fn configure(&mut self, node: &AttackAimAssist, changed: &DirtyHandle) {
        (self.config, self.checked) = (node.config(changed), None);
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let mut problems = Problems::default();
        let anatomy = problems.note(self.anatomy(cx));
        problems.note(self.lock_on(cx));
        if let Some(anatomy) = anatomy.filter(|it| it.forward_axis.is_none() && cx.is_in_tree()) {
            // Only a call says who attacks, so it is a call that logs this.
            let attacker = Attacker::new(
                body_of(cx.host()).and_then(|it| it.try_cast().ok()),
                anatomy,
            );
            problems.note(
                attacker
                    .ok()
                    .and_then(|it| it.check_model())
                    .map_or(Ok(()), |it| Err(it.quiet())),
            );
        }
        problems
    }

    fn save(&self) -> AttackState {
        (self.engagement.as_ref().and_then(Engagement::saved)).unwrap_or_default()
    }

    fn restore(&mut self, state: AttackState, cx: &mut Cx) {
        let [character, target] = &state.names;
        let nodes = saved_node(cx.host(), character).zip(saved_node(cx.host(), target));
        self.waiting = None;
        self.engagement = nodes.and_then(|(character, target)| {
            let attacker = self.attacker(Some(character), cx)?;
            Engagement::resume(state, attacker, target, &self.config, cx.now)
        });
        cx.set_ticking(true);
    }

    fn reset(&mut self, _cx: &mut Cx) {
        self.waiting = None;
        if let Some(mut engagement) = self.engagement.take() {
            engagement.stop();
        }
    }

    fn shift_origin(&mut self, offset: Vec3) {
        if let Some(engagement) = &mut self.engagement {
            engagement.shift_origin(offset);
        }
    }

    fn leave_tree(&mut self, _cx: &mut Cx) {
        self.scanner = None;
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        let counts = !self.clock.is_stepped()
            && self
                .engagement
                .as_mut()
                .is_some_and(|it| it.take_tick(cx.now));
        let tick = self.tick(cx.node.get_physics_process_delta_time() as f32, cx);
        self.count_tick(counts.then_some(tick), cx);
        if !self.clock.is_stepped() {
            self.clock.note_tick(cx.now);
        }
    }
}

impl AttackRuntime {
    /// `None`, with a message, if the set-up or the character is wrong.
    pub fn attacker(&self, character: Option<Gd<Node3D>>, cx: &mut Cx) -> Option<Attacker> {
        let mut problems = Problems::default();
        let anatomy = problems.note(self.anatomy(cx));
        problems.note(self.lock_on(cx));
        cx.report(&problems);
        cx.checked(Attacker::new(character, anatomy?))
    }

    /// Tells of a model that faces the other way, the first time that `attacker` attacks.
    pub fn check_model(&mut self, attacker: &Attacker, cx: &mut Cx) {
        let id = Some(attacker.character.id());
        if std::mem::replace(&mut self.checked, id) != id
            && self.config.forward_axis == Vector3::ZERO
            && let Some(problem) = attacker.check_model()
        {
            cx.report_call(problem);
        }
    }

    pub fn locked_target(&self, cx: &Cx) -> Option<Gd<Node>> {
        Some(LockOnAimAssist::get_target(self.lock_on(cx).ok()??)?.upcast())
    }

    /// Starts the turn and the lunge, and emits `retargeted`.
    pub fn engage(&mut self, request: Request, found: &Found, cx: &mut Cx) -> Option<()> {
        let plan =
            (request.parameters).plan(request.attacker.radius(&request.attacker.stance().ok()?));
        let (mut state, target) = (AttackState::default(), found.node.in_tree().ok()?.clone());
        state.shape = found.shape_id;
        let mut engagement =
            Engagement::resume(state, request.attacker, target, &self.config, cx.now)?;
        engagement.begin(&plan, cx)?;
        self.engagement = Some(engagement);
        self.clock.restart();
        cx.set_ticking(true);
        if cx.now.in_tick {
            cx.defer();
        }
        if !std::mem::replace(&mut self.is_announcing, true) {
            let id = found.node.id();
            cx.later(move |node| {
                if let Some(target) = node_by_id::<Node3D>(id) {
                    node.signals().retargeted().emit(&target);
                }
                node.run(|attack, _| attack.is_announcing = false);
            });
        }
        Some(())
    }

    pub fn cancel(&mut self, cx: &mut Cx) {
        self.waiting = None;
        if self.engagement.as_mut().is_some_and(Engagement::stop) {
            cx.later(|node| node.signals().lunge_finished().emit(false));
        }
    }

    /// Cancels at the game's word. A clip often ends its state before a wrong `root_travel` can time out.
    pub fn leave_attack(&mut self, cx: &mut Cx) {
        if let Some(engagement) = &self.engagement
            && let Some(travel) = engagement.state.root_travel()
            && !self.sound_travels.contains(&travel)
            && engagement.is_hopeless()
        {
            cx.report_call(engagement.shortfall(travel));
        }
        self.cancel(cx);
    }

    /// Cancels an attack whose target has gone, teleported or stopped being one.
    pub fn end_broken_lunge(&mut self, cx: &mut Cx) {
        let tick = Elapsed::even(cx.node.get_physics_process_delta_time() as f32);
        if self
            .engagement
            .as_mut()
            .is_some_and(|it| it.is_broken(tick, cx.now))
        {
            self.cancel(cx);
        }
    }

    pub fn lunge_velocity(&mut self, dt: f32, cx: &Cx) -> Option<Vec3> {
        let tick = self.tick(dt, cx);
        self.engagement.as_mut()?.velocity(tick, cx.now)
    }

    /// `None` leaves `motion` as it is.
    pub fn warp(&mut self, motion: Vec3, dt: f32, cx: &mut Cx) -> Option<Vec3> {
        if !(motion.length().is_finite() && (0.0..=f32::MAX).contains(&dt)) {
            cx.report_call(Problem::new(
                "warp_root_motion() was given a NaN, an infinity or a negative delta, and returned \
                 no motion. Mend the script that works out its arguments.",
            ));
            return Some(Vec3::ZERO);
        }
        let tick = self.tick(dt, cx);
        self.engagement
            .as_mut()
            .filter(|_| dt > 0.0)?
            .warp(motion, tick, cx.now)
    }

    /// Counts a tick of the game's own, in place of the engine's for as long as they keep coming.
    pub fn step(&mut self, delta: f64, cx: &mut Cx) {
        if let Some(dt) = cx.checked(check_delta(delta)) {
            self.clock.note_step(dt, cx.host(), cx.now);
            self.count_tick(Some(Elapsed::even(dt)), cx);
        }
    }

    /// Pushes a slow character forward at up to `speed`. `None` if it does not.
    pub fn slide(
        &self,
        character: Option<Gd<Node3D>>,
        speed: f32,
        move_input: Vector2,
        cx: &mut Cx,
    ) -> Option<()> {
        let attacker = self.attacker(character, cx)?;
        let stance = cx.checked(attacker.stance())?;
        let push = speed * move_input.length();
        cx.checked(push.is_finite().then_some(()).ok_or(Problem::new(
            "try_slide_forward() was given a NaN or an infinity. Pass a finite move_input.",
        )))?;
        let mut body = attacker.character_as::<CharacterBody3D>()?;
        let velocity = body.get_velocity().convert();
        let level = stance.level(velocity);
        (CORRECTION_ENABLED.is_on() && body.is_on_floor() && push > 0.0 && level.length() < speed)
            .then(|| body.set_velocity((velocity - level + stance.axes.forward() * push).convert()))
    }

    fn tick(&self, dt: f32, cx: &Cx) -> Elapsed {
        Elapsed {
            ticks: dt,
            frames: self.clock.frame_time(dt, cx.host(), cx.now),
        }
    }

    /// Runs the attack on by `tick`, if there is one, and carries out a call that has waited.
    fn count_tick(&mut self, tick: Option<Elapsed>, cx: &mut Cx) {
        if let Some((engagement, tick)) = self.engagement.as_mut().zip(tick) {
            let travel = engagement.state.root_travel();
            let ending = engagement.end_tick(tick, cx);
            if engagement.state.is_active() && !self.config.rules.filter.is_null() {
                cx.later(ask_filter);
            }
            match (ending, travel) {
                (Some(Ending::Stalled), Some(travel)) => {
                    cx.report_call(engagement.shortfall(travel))
                }
                (Some(Ending::Reached), Some(travel)) if !self.sound_travels.contains(&travel) => {
                    self.sound_travels.truncate(63);
                    self.sound_travels.insert(0, travel);
                }
                _ => {}
            }
            if let Some(ending) = ending {
                cx.later(move |node| {
                    node.signals()
                        .lunge_finished()
                        .emit(ending == Ending::Reached)
                });
            }
        }
        self.engagement.take_if(|it| it.is_forgotten());
        if let Some(request) = self.waiting.take_if(|_| Space::is_open(cx.now)) {
            cx.later(|node| {
                if node.is_inside_tree() {
                    request.retarget(node);
                }
            });
        }
        cx.set_ticking(self.engagement.is_some() || self.waiting.is_some());
    }

    /// A fault here leaves attacks to pick their own targets.
    fn lock_on(&self, cx: &Cx) -> Result<Option<Gd<LockOnAimAssist>>, Problem> {
        let path = self
            .config
            .lock_on_node
            .as_ref()
            .filter(|_| cx.is_in_tree());
        path.map(|path| LOCK_ON_NODE.find(cx.host(), path, &mut Watch::default()))
            .transpose()
    }

    /// Checks the set-up, and finds the nodes that it names.
    fn anatomy(&self, cx: &Cx) -> Result<Anatomy, Problems> {
        let (config, mut problems) = (&self.config, Problems::default());
        config.rules.check(&mut problems);
        problems.check_amounts(&[("step_height", config.step_height)]);
        let mut find = |link: Link, path: &Option<NodePath>| {
            let path = path.as_ref().filter(|_| cx.is_in_tree())?;
            problems.note(link.find(cx.host(), path, &mut Watch::default()))
        };
        let anatomy = Anatomy {
            center_node: find(CENTER_NODE, &config.center_node),
            facing_node: find(FACING_NODE, &config.facing_node),
            forward_axis: (config.forward_axis != Vector3::ZERO)
                .then(|| config.forward_axis.convert()),
        };
        if !config.forward_axis.is_finite() {
            problems.add("forward_axis is not finite. Set it to the way that the character faces, or to zero.");
        }
        problems.into_result().map(|()| anatomy)
    }

    /// The centre and the facing that attacks of `character` are measured from, for the gizmos.
    #[cfg(feature = "editor")]
    pub fn stance_of(
        &self,
        character: Option<Gd<Node3D>>,
        cx: &Cx,
    ) -> Option<boresight_core::geometry::Stance> {
        Attacker::new(character, self.anatomy(cx).ok()?)
            .ok()?
            .stance()
            .ok()
    }
}

/// Cancels the attack if the game's filter now refuses its target.
fn ask_filter(assist: &mut Gd<AttackAimAssist>) {
    let asked = assist.run(|attack, _| {
        let target = attack.engagement.as_ref()?.target.node().ok()?.clone();
        (!std::mem::replace(&mut attack.is_filtering, true))
            .then(|| (attack.config.rules.clone(), target))
    });
    if let Some((rules, target)) = asked {
        let is_refused = rules.passes_filter(&target) == Some(false);
        assist.run(|attack, cx| {
            attack.is_filtering = false;
            if is_refused {
                attack.cancel(cx);
            }
        });
    }
}
