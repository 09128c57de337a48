//! What an `AttackAimAssist` keeps between calls, and does in each physics tick.

use boresight_core::attack::{AttackSettings, AttackState, Ending};
use boresight_core::motion::Elapsed;
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::attacker::{Attacker, Cx, Rig};
use super::debug_lines::lines_of;
use super::engagement::Engagement;
use super::parameters::Attack;
use super::properties::{AttackAimAssist, Properties};
use super::request::{Favorites, Found, Request};
use crate::nodes::lock_on::LockOnAimAssist;
use crate::physics::space::Space;
use crate::runtime::driver::Phase;
use crate::runtime::link::{Link, saved_node};
use crate::runtime::problems::{Problem, Problems, check_delta};
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Pace, Run, Runtime};
use crate::scene::convert::Convert;
use crate::scene::frame::TickClock;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{body_of, node_by_id};
use crate::scene::watch::Watch;
use crate::targeting::search::{self, Assist, SHOWN_FOR, Searcher};

const LOCK_ON_NODE: Link = Link {
    property: "lock_on_node",
    wanted: "a LockOnAimAssist, or clear it",
};

#[derive(Default)]
pub struct AttackRuntime {
    searcher: Searcher,
    pub engagement: Option<Engagement>,
    /// A call that waits for a physics tick.
    waiting: Option<Request>,
    clock: TickClock,
    /// The last character whose model has been checked.
    checked: Option<InstanceId>,
    /// The values of `root_travel` that a clip has been seen to reach.
    sound_travels: Vec<f32>,
}

impl Assist for AttackRuntime {
    fn searcher(&mut self) -> &mut Searcher {
        &mut self.searcher
    }
}

impl Runtime for AttackRuntime {
    type Node = AttackAimAssist;
    type State = AttackState;

    const PACE: Pace = Pace::Calls;

    fn configure(&mut self, _new: &mut Properties, _old: &Properties, _problems: &mut Problems) {
        self.checked = None;
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let mut problems = Problems::default();
        let rig = problems.note(Rig::bind(cx));
        problems.note(lock_on(cx));
        if let Some(rig) = rig.filter(|it| it.forward_axis.is_none() && cx.is_in_tree())
            && let Ok(attacker) =
                Attacker::new(body_of(cx.host()).and_then(|it| it.try_cast().ok()), rig)
            && let Some(problem) = attacker.check_model()
        {
            // Only a call says who attacks, so it is a call that logs this.
            problems.extend(&problem.quiet().into());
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
            let attacker = Self::attacker(Some(character), cx)?;
            Engagement::resume(state, attacker, target, cx)
        });
        self.keep_ticking(cx);
    }

    fn reset(&mut self, cx: &mut Cx) {
        self.cancel(cx);
        self.engagement = None;
    }

    /// An attack goes on if the node is back at once, as after `reparent()`.
    fn enter_tree(&mut self, cx: &mut Cx) {
        if let Some(engagement) = &mut self.engagement {
            engagement.change_floor();
        }
        self.keep_ticking(cx);
    }

    fn leave_tree(&mut self, cx: &mut Cx) {
        self.searcher.kept = None;
        if self.engagement.is_some() || self.waiting.is_some() {
            cx.defer(|node| {
                _ = node.run(|attack, cx| (!cx.is_in_tree()).then(|| attack.reset(cx)))
            });
        }
    }

    fn shift_origin(&mut self, offset: Vec3) {
        if let Some(engagement) = &mut self.engagement {
            engagement.shift_origin(offset);
        }
    }

    fn tick(&mut self, cx: &mut Cx) {
        let counts = !self.clock.is_stepped()
            && self
                .engagement
                .as_mut()
                .is_some_and(|it| it.take_tick(cx.now));
        let tick = self.elapsed(cx.node.get_physics_process_delta_time() as f32, cx);
        self.count_tick(counts.then_some(tick), cx);
        if !self.clock.is_stepped() {
            self.clock.note_tick(cx.now);
        }
    }
}

impl AttackRuntime {
    /// `None`, with a message, if the set-up or the character is wrong.
    fn attacker(character: Option<Gd<Node3D>>, cx: &mut Cx) -> Option<Attacker> {
        let mut problems = Problems::default();
        let rig = problems.note(Rig::bind(cx));
        problems.note(lock_on(cx));
        cx.report(&problems);
        cx.checked(Attacker::new(character, rig?))
    }

    /// Tells of a model that faces the other way, the first time that `attacker` attacks.
    fn check_model(&mut self, attacker: &Attacker, cx: &mut Cx) {
        let id = Some(attacker.character.id());
        if std::mem::replace(&mut self.checked, id) != id
            && cx.props.forward_axis == Vec3::ZERO
            && let Some(problem) = attacker.check_model()
        {
            cx.report_call(problem);
        }
    }

    /// Gives `request` back if physics can be queried, and otherwise keeps it for the next tick.
    pub fn now_or_later(&mut self, request: Request, cx: &mut Cx) -> Option<Request> {
        if Space::is_open(cx.now) {
            return Some(request);
        }
        self.waiting = Some(request);
        self.keep_ticking(cx);
        None
    }

    /// Starts the turn and the lunge, and emits `retargeted`, unless a handler of that has called.
    fn engage(&mut self, request: Request, found: &Found, cx: &mut Cx) -> Option<()> {
        let radius = request.attacker.radius(&request.attacker.stance().ok()?);
        let (mut state, target) = (AttackState::default(), found.node.in_tree().ok()?.clone());
        state.shape = found.shape_id;
        let mut engagement = Engagement::resume(state, request.attacker, target, cx)?;
        engagement.begin(
            &AttackSettings {
                radius,
                ..request.attack.settings
            },
            cx,
        )?;
        self.engagement = Some(engagement);
        self.clock.restart();
        self.keep_ticking(cx);
        let id = found.node.id();
        if !cx.is_in_handler {
            cx.emit(move |node| {
                _ = node_by_id::<Node3D>(id).map(|it| node.signals().retargeted().emit(&it))
            });
        }
        Some(())
    }

    fn keep_ticking(&self, cx: &mut Cx) {
        cx.set_driven(
            Phase::Tick,
            self.engagement.is_some() || self.waiting.is_some(),
        );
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
        let tick = self.elapsed(dt, cx);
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
        let tick = self.elapsed(dt, cx);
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
        character: Option<Gd<Node3D>>,
        speed: f32,
        move_input: Vector2,
        cx: &mut Cx,
    ) -> Option<()> {
        let attacker = Self::attacker(character, cx)?;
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

    fn elapsed(&self, dt: f32, cx: &Cx) -> Elapsed {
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
            if engagement.state.is_active() && cx.props.rules.filter.is_some() {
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
                    retarget(node, request);
                }
            });
        }
        self.keep_ticking(cx);
    }

    /// The centre and the facing that attacks of `character` are measured from, for the gizmos.
    #[cfg(feature = "editor")]
    pub fn stance_of(
        &self,
        character: Option<Gd<Node3D>>,
        cx: &Cx,
    ) -> Option<boresight_core::geometry::Stance> {
        Attacker::new(character, Rig::bind(cx).ok()?)
            .ok()?
            .stance()
            .ok()
    }
}

/// Checks the arguments of a call. `None` if the attack wants no assist, or, with a message, if
/// something is wrong.
pub fn request(
    node: &Gd<AttackAimAssist>,
    character: Option<Gd<Node3D>>,
    attack: &Variant,
    direction: Vector3,
    chosen: Option<NodeRef<Node3D>>,
) -> Option<Request> {
    let attack = Attack::of(attack, chosen.is_none());
    node.run(|runtime, cx| {
        let attack = cx.checked(attack)?.filter(|_| !runtime.searcher.is_busy)?;
        let attacker = AttackRuntime::attacker(character, cx)?;
        let direction = cx.checked(direction.is_finite().then(|| direction.convert()).ok_or(Problem::new(
            "The direction is not finite. Pass the stick's direction in the world, or leave it out.",
        )))?;
        cx.checked(attacker.stance())?;
        runtime.check_model(&attacker, cx);
        Some(Request { attacker, attack, direction, chosen })
    })
}

/// The best target, or with `wants_all`, every one, best first.
pub fn find(node: &Gd<AttackAimAssist>, request: &Request, wants_all: bool) -> Vec<Found> {
    let prepare = |attack: &mut AttackRuntime, cx: &mut Cx| {
        let last = attack
            .engagement
            .as_ref()
            .filter(|last| last.state.age < request.attack.keep_target_time);
        let favorites = Favorites {
            locked: lock_on(cx)
                .ok()
                .flatten()
                .and_then(LockOnAimAssist::get_target)
                .map(NodeRef::new),
            kept: last.map(|it| it.target.target.id),
        };
        Some((request.query(cx)?, favorites))
    };
    let found = search::search(node, prepare, |search, favorites| {
        request.scan(search, &favorites)?;
        let order = match wants_all || search.query.explains {
            true => request.all(search, &favorites),
            false => Vec::from_iter(request.best(search, &favorites)),
        };
        let found = order
            .iter()
            .filter_map(|&index| Found::at(search, index))
            .collect();
        if search.query.explains {
            node.run(|_, cx| {
                cx.draw_for(
                    lines_of(&request.attack, search, &order, &favorites),
                    SHOWN_FOR,
                )
            });
        }
        Some(found)
    });
    found.unwrap_or_default()
}

/// Attacks the best target, and returns it.
pub fn retarget(node: &Gd<AttackAimAssist>, request: Request) -> Option<Gd<Node3D>> {
    let found = find(node, &request, false).into_iter().next()?;
    node.run(AttackRuntime::cancel);
    node.run(|runtime, cx| runtime.engage(request, &found, cx))?;
    found.node.get().ok().cloned()
}

/// A fault here leaves attacks to pick their own targets.
fn lock_on(cx: &Cx) -> Result<Option<Gd<LockOnAimAssist>>, Problem> {
    let path = cx.props.lock_on_node.as_ref().filter(|_| cx.is_in_tree());
    path.map(|path| LOCK_ON_NODE.find(cx.host(), path, &mut Watch::default()))
        .transpose()
}

/// Cancels the attack if the game's filter now refuses its target.
fn ask_filter(node: &mut Gd<AttackAimAssist>) {
    let held = |attack: &AttackRuntime, cx: &Cx| {
        Some((
            cx.props.rules.clone(),
            attack.engagement.as_ref()?.target.node().ok()?.clone(),
        ))
    };
    search::ask_filter(node, held, |attack, cx, _| attack.cancel(cx));
}
