//! What `WalkerTorsoStabilizer` does in a frame.

use boresight_core::Timeline;
use boresight_core::geometry::{Axes, angle_between};
use boresight_core::ik::Joint;
use boresight_core::motion::Elapsed;
use boresight_core::walker::{WalkerInput, WalkerPose, WalkerState};
use glam::{Affine3A, Mat3A, Vec3};
use godot::init::is_editor_hint;

use super::config::Config;
use super::limb::{Limb, Order};
use super::node::WalkerTorsoStabilizer;
use super::rig::Rig;
use super::sight_mount::Placement;
use crate::debug::monitors;
use crate::nodes::target::OptionalTarget;
use crate::physics::space::{Settling, Space};
use crate::physics::stagger::next_phase;
use crate::runtime::problems::Problems;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::uninterpolated::Uninterpolated;
use crate::runtime::{Context, Runtime};
use crate::scene::frame::{Now, TickCounter};
use crate::scene::watch::{Cached, DirtyHandle, Watch};
use crate::skeleton::bones::Posing;
use crate::skeleton::late::NOTICEABLE;
use crate::skeleton::modifier::{Modifier, current_rig};
use crate::skeleton::root_shift::RootShift;

pub type Cx<'a> = Context<'a, WalkerTorsoStabilizer>;

#[derive(Default)]
pub struct WalkerRuntime {
    pub config: Config,
    pub rig: Cached<Rig>,
    pub limbs: Vec<Cached<Limb>>,
    target: OptionalTarget,
    ticks: TickCounter,
    /// Of the array that `limbs` come from, which a script can change in place.
    arms_hash: Option<u32>,
    pub timeline: Timeline<WalkerState>,
    /// What the last pass showed.
    pub pose: Option<WalkerPose>,
    /// The skeleton's transform in the last pass, unless that failed.
    posed_at: Option<Affine3A>,
    /// Whether the game's last `step()` came at a time when it could trace for itself.
    steps_trace: bool,
    settling: Settling,
    /// Where in each `range_interval` this walker measures, as a share of it.
    stagger: Option<f32>,
    posing: Posing,
    uninterpolated: Uninterpolated,
}

impl Runtime for WalkerRuntime {
    type Node = WalkerTorsoStabilizer;
    type State = WalkerState;

    const IS_MODIFIER: bool = true;

    fn configure(&mut self, node: &WalkerTorsoStabilizer, changed: &DirtyHandle) {
        let old = std::mem::replace(&mut self.config, node.config(changed));
        if old.rig != self.config.rig {
            self.rig.expire();
        }
        if old.aim_node != self.config.aim_node {
            self.target.forget();
        }
        // The end of the frame must not go over the last pass again with numbers that are unsound.
        self.posed_at.take_if(|_| !self.config.problems.is_empty());
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let mut problems = Problems::default();
        if problems.note(self.read(cx)).is_some() {
            self.each_limb(cx, &mut problems, |limb, rig| {
                limb.check(rig.skeleton.node.get()?)
            });
            problems.note(self.target_point(cx));
        }
        problems
    }

    fn save(&self) -> WalkerState {
        *self.timeline.lasting_state()
    }

    fn restore(&mut self, state: WalkerState, _cx: &mut Cx) {
        self.timeline.restart(state);
        self.pose = None;
    }

    fn enter_tree(&mut self, cx: &mut Cx) {
        self.stagger.get_or_insert_with(next_phase);
        // An aim that was given before the node was added still counts.
        if self.pose.is_some() {
            self.reset(cx);
        }
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.timeline.shift_origin(offset);
        self.settling.begin(Now::get());
        self.pose = None;
    }

    fn leave_tree(&mut self, cx: &mut Cx) {
        self.rig.clear();
        self.limbs.clear();
        self.target.forget();
        self.uninterpolated.set(None, cx);
    }

    fn needs_tick(&mut self, cx: &mut Cx) -> bool {
        // What a pass in this tick has traced does not count: the frame's last pass starts over.
        let (state, _) = self.timeline.begin(cx.now.frame, 0.0);
        let is_due =
            state.sight.line().is_none() || self.config.settings.line_to_measure(state).is_some();
        is_due && cx.node.is_active()
    }

    /// Makes the trace that the next pass can't.
    fn end_tick(&mut self, cx: &mut Cx) {
        let now = cx.now;
        self.timeline.begin(now.frame, 0.0);
        if self.timeline.is_ticked() && self.steps_trace {
            return;
        }
        let (Ok((body, _)), Some(rig)) = (self.read(cx), self.rig.get_mut()) else {
            return;
        };
        let Config {
            settings, filter, ..
        } = &self.config;
        let mut state = *self.timeline.begin(now.frame, 0.0).0;
        if state.sight.line().is_none() {
            // Before the first pass there is no line yet. A trial step shows where it will be.
            (state, _) = settings.step(&state, &rig.build, &body, 0.0, |_| None);
        }
        if let Some(line) = settings.line_to_measure(&state)
            && self.settling.is_over(now)
            && let Some(space) = Space::of(cx.node, now)
        {
            let (sounding, _) = rig
                .caster
                .measure(&space, line, settings.range.max, *filter);
            (self.timeline).amend(now.frame, |state| {
                settings.measure(state, &rig.build, sounding)
            });
        }
    }
}

impl Modifier for WalkerRuntime {
    type PassOutput = Option<Placement>;

    fn run_pass(&mut self, cx: &mut Cx, delta: f32) -> Option<Placement> {
        let now = cx.now;
        if is_editor_hint() {
            // The sight would hold its point while the walker is being placed.
            self.reset(cx);
        }
        self.timeline.begin(now.frame, delta);
        let mut problems = Problems::default();
        self.posed_at = None;
        if let Some((mut body, torso)) = problems.note(self.read(cx))
            && let (state, dt) = self.begin(cx, &mut problems)
            && let Some(rig) = self.rig.get_mut()
        {
            body.root =
                RootShift::read(rig.skeleton.node.id(), now.frame).map(|shift| shift.motion);
            let Config {
                settings, filter, ..
            } = &mut self.config;
            settings.posing = CORRECTION_ENABLED.is_on();
            let trace = |line| {
                let space = Space::of(cx.node, now).filter(|_| self.settling.is_over(now))?;
                let range = settings.range.max;
                Some(rig.caster.measure(&space, line, range, *filter).0)
            };
            let (next, pose) = settings.step(&state, &rig.build, &body, dt, trace);
            self.timeline.finish(next);
            self.write(
                &body,
                torso,
                &pose,
                next.target_velocity(),
                cx,
                &mut problems,
            );
            (self.pose, self.posed_at) = (Some(pose), Some(body.skeleton));
            monitors::count(|work| work.solved += 1);
        }
        let posed = self
            .posed_at
            .and(self.pose)
            .is_some_and(|pose| pose.share > 0.0);
        self.posing.note(posed, cx.host());
        cx.report(&problems);
        self.sight_placement(cx)
    }

    fn is_pose_stale(&mut self, cx: &mut Cx) -> bool {
        let (state, dt) = self.begin(cx, &mut Problems::default());
        let (Some(shown), Some(posed_at), Some(rig)) =
            (self.pose, self.posed_at, self.rig.get_mut())
        else {
            return false;
        };
        let Ok(skeleton) = rig.skeleton.transform(cx.now) else {
            return false;
        };
        let motion = skeleton * posed_at.inverse();
        let due = (self.config.settings).line_if_moved(&state, &shown, &motion, dt);
        // A sight that does not ride on the walker stays where it was put.
        let is_left_behind = rig.sight.as_ref().is_some_and(|mount| !mount.rides_along)
            && shown.line.miss(due.at(shown.distance)) > NOTICEABLE;
        let carried = motion.transform_vector3(shown.line.direction);
        is_left_behind || angle_between(carried, due.direction) > NOTICEABLE
    }

    fn draw(&mut self, cx: &mut Cx) -> Option<()> {
        self.posed_at?;
        self.debug_lines(cx).map(|lines| cx.draw(lines))
    }

    fn before_step(&mut self, cx: &mut Cx) {
        self.steps_trace = Space::is_open(cx.now);
    }

    fn timeline(&mut self) -> &mut Timeline<WalkerState> {
        &mut self.timeline
    }
}

impl WalkerRuntime {
    /// Checks the settings, finds the rig and reads the pose.
    pub fn read(&mut self, cx: &Cx) -> Result<(WalkerInput, Joint), Problems> {
        let mut problems = self.config.problems.clone();
        let find = |watch: &mut Watch| {
            self.limbs.clear();
            self.arms_hash = None;
            Rig::find(
                cx.host(),
                &self.config.rig,
                self.stagger.unwrap_or(0.0),
                watch,
            )
        };
        match problems.note(current_rig(&mut self.rig, cx, Rig::is_outdated, find)) {
            Some(rig) if problems.is_empty() => rig.read(cx.now),
            _ => Err(problems),
        }
    }

    /// The state that this frame's step starts from, aimed at `aim_node`, and the step's length.
    fn begin(&mut self, cx: &Cx, problems: &mut Problems) -> (WalkerState, f32) {
        let target = problems.note(self.target_point(cx)).flatten();
        let (&(mut state), dt) = self.timeline.begin(cx.now.frame, 0.0);
        let elapsed = match target.is_none() || self.timeline.is_ticked() {
            true => Elapsed::even(dt),
            false => self.ticks.elapsed(dt, cx.host(), cx.now),
        };
        state.follow(target, elapsed);
        (state, dt)
    }

    fn target_point(&mut self, cx: &Cx) -> Result<Option<Vec3>, Problems> {
        let Some(rig) = self.rig.get() else {
            return Ok(None);
        };
        let path = self.config.aim_node.as_ref();
        let found = (self.target).point(cx.host(), path, rig.skeleton.character, cx.now)?;
        Ok(found.map(|(point, _)| point))
    }

    fn write(
        &mut self,
        body: &WalkerInput,
        torso: Joint,
        pose: &WalkerPose,
        target_velocity: Vec3,
        cx: &Cx,
        problems: &mut Problems,
    ) {
        // The arms are aimed first, at where the target is from the torso as animated. Reading them
        // after the torso has moved would have the skeleton work their poses out twice.
        let torso = torso.rotated(pose.torso_rotation);
        let carried = Affine3A::from_translation(pose.torso_shift) * torso.own_motion();
        let Some(rig) = self.rig.get() else { return };
        let to_world = body.skeleton.matrix3 * carried.matrix3;
        let (lock, legs) = (
            &self.config.settings.lock,
            to_world.inverse() * Mat3A::from_quat(pose.legs),
        );
        let order = Order {
            target_velocity,
            pitch_limits: (
                Axes::MODEL.transformed(&legs),
                lock.min_pitch,
                lock.max_pitch,
            ),
            torso: (rig.torso.index, body.torso),
            target: carried.inverse().transform_point3(pose.convergence),
            sight: to_world.inverse() * pose.line.direction,
            to_world,
            share: pose.share,
        };
        self.each_limb(cx, problems, |limb, rig| {
            limb.aimed = None;
            if pose.share > 0.0 {
                let muzzle = limb.aim(rig.skeleton.node.get_mut()?, &order)?;
                limb.aimed = Some(carried * muzzle);
            }
            Ok(())
        });
        if let Some(rig) = self.rig.get_mut().filter(|_| pose.share > 0.0) {
            problems.note(rig.write_torso(&torso, pose));
        }
    }

    /// Where the last pass puts `sight_node`. In the editor it stays, since the scene would store it.
    fn sight_placement(&mut self, cx: &mut Cx) -> Option<Placement> {
        let rig = self.rig.get_mut().filter(|_| !is_editor_hint());
        let sight = rig.as_ref().and_then(|rig| rig.sight.as_ref());
        self.uninterpolated.set(sight.map(|sight| &sight.node), cx);
        let (rig, posed_at, pose) = (rig?, self.posed_at?, self.pose.as_ref()?);
        let (eye, skeleton) = (pose.line.origin, rig.skeleton.node.get().ok()?);
        (rig.sight.as_mut()?)
            .placement(eye, pose.view, skeleton, &posed_at, cx.now)
            .ok()?
    }

    /// Visits each arm that is set up well, and notes the problems of the others.
    pub fn each_limb(
        &mut self,
        cx: &Cx,
        problems: &mut Problems,
        mut visit: impl FnMut(&mut Limb, &mut Rig) -> Result<(), Problems>,
    ) {
        let Some(rig) = self.rig.get_mut() else {
            return;
        };
        let arms = &self.config.arms;
        let hash = Some(arms.hash_u32());
        if std::mem::replace(&mut self.arms_hash, hash) != hash {
            self.limbs = (0..arms.len()).map(|_| Cached::default()).collect();
        }
        for (index, limb) in self.limbs.iter_mut().enumerate() {
            limb.expire_if(|limb| limb.muzzle.is_cut_loose());
            let limb = limb.get_or_find(|watch| Limb::find(cx.host(), rig, arms, index, watch));
            let result = limb.and_then(|limb| visit(limb, rig));
            problems.note(result.map_err(|faults| faults.within(&format!("arms[{index}]"))));
        }
    }
}
