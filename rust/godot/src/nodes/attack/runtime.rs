//! What an `AttackAimAssist` keeps between calls, and does in each physics tick.

use boresight_core::attack::AttackState;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::attacker::{Anatomy, Attacker};
use super::engagement::Engagement;
use super::node::AttackAimAssist;
use super::request::Request;
use super::search::Found;
use crate::physics::rules::TargetRules;
use crate::physics::scanner::TargetScanner;
use crate::physics::space::Space;
use crate::runtime::link::{Link, saved_node};
use crate::runtime::problems::{Problem, Problems, check_delta};
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Context, Run, Runtime};
use crate::scene::convert::Convert;
use crate::scene::frame::tick;
use crate::scene::tree::node_by_id;
use crate::scene::watch::{DirtyHandle, Watch};

/// A longer step than this is a hitch, and no sign of when the next will come.
const MOST_TICKS_IN_A_STEP: u64 = 16;

const CENTER_NODE: Link = Link {
    property: "center_node",
    wanted: "a Node3D at the character's chest, or clear it",
};
const FACING_NODE: Link = Link {
    property: "facing_node",
    wanted: "the Node3D that turns, or clear it",
};

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub rules: TargetRules,
    pub center_node: Option<NodePath>,
    pub facing_node: Option<NodePath>,
    pub forward_axis: Vector3,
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
    /// The first physics tick that the game's last `step()` does not stand in for.
    stepped_until: u64,
}

impl Runtime for AttackRuntime {
    type Node = AttackAimAssist;
    type State = AttackState;

    fn configure(&mut self, node: &AttackAimAssist, changed: &DirtyHandle) {
        self.config = node.config(changed);
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        self.anatomy(cx).err().unwrap_or_default()
    }

    fn save(&self) -> AttackState {
        (self.engagement.as_ref().and_then(Engagement::saved)).unwrap_or_default()
    }

    fn restore(&mut self, state: AttackState, cx: &mut Cx) {
        let [character, target] = &state.names;
        let nodes = saved_node(cx.host(), character).zip(saved_node(cx.host(), target));
        self.waiting = None;
        self.engagement = nodes.and_then(|(character, target)| {
            let (attacker, mask) = (
                self.attacker(Some(character), cx)?,
                self.config.rules.obstacle_mask,
            );
            Some(Engagement::resume(state, attacker, target, mask, cx.now))
        });
        cx.set_ticking(true);
    }

    fn reset(&mut self, _cx: &mut Cx) {
        self.waiting = None;
        if let Some(mut engagement) = self.engagement.take() {
            engagement.stop();
        }
    }

    fn leave_tree(&mut self, _cx: &mut Cx) {
        self.scanner = None;
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        let counts = tick() >= self.stepped_until
            && self.engagement.as_mut().is_some_and(Engagement::take_tick);
        self.count_tick(
            counts.then(|| cx.node.get_physics_process_delta_time() as f32),
            cx,
        );
    }
}

impl AttackRuntime {
    /// `None`, with a message, if the set-up or the character is wrong.
    pub fn attacker(&self, character: Option<Gd<Node3D>>, cx: &mut Cx) -> Option<Attacker> {
        let mut problems = Problems::default();
        let anatomy = problems.note(self.anatomy(cx));
        cx.report(&problems);
        cx.checked(Attacker::new(character, anatomy?))
    }

    /// Starts the turn and the lunge, and emits `retargeted`.
    pub fn engage(&mut self, request: Request, found: &Found, cx: &mut Cx) -> Option<()> {
        self.engagement = Some(Engagement::begin(request, found, cx)?);
        cx.set_ticking(true);
        if cx.now.in_tick {
            cx.defer();
        }
        if !std::mem::replace(&mut self.is_announcing, true) {
            let id = found.collider.id();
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

    /// Cancels a lunge whose target has gone or teleported.
    pub fn end_broken_lunge(&mut self, cx: &mut Cx) {
        let dt = cx.node.get_physics_process_delta_time() as f32;
        if self.engagement.as_ref().is_some_and(|it| it.is_broken(dt)) {
            self.cancel(cx);
        }
    }

    /// Counts a tick of the game's own, in place of the engine's for as long as they keep coming.
    pub fn step(&mut self, delta: f64, cx: &mut Cx) {
        let Some(dt) = cx.checked(check_delta(delta)) else {
            return;
        };
        let ticks = f64::from(dt) / cx.node.get_physics_process_delta_time();
        let covered = ((ticks - 1e-3).ceil() as u64).clamp(1, MOST_TICKS_IN_A_STEP);
        // A step between two of the engine's ticks may fall on either side of the next one.
        self.stepped_until = tick() + covered + u64::from(!cx.now.in_tick);
        self.count_tick(Some(dt), cx);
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

    /// Runs the attack on by `dt`, if there is one, and carries out a call that has waited.
    fn count_tick(&mut self, dt: Option<f32>, cx: &mut Cx) {
        if let Some(reached) =
            (self.engagement.as_mut().zip(dt)).and_then(|(it, dt)| it.end_tick(dt, cx))
        {
            cx.later(move |node| node.signals().lunge_finished().emit(reached));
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

    /// Checks the set-up, and finds the nodes that it names.
    fn anatomy(&self, cx: &Cx) -> Result<Anatomy, Problems> {
        let (config, mut problems) = (&self.config, Problems::default());
        config.rules.check(&mut problems);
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
