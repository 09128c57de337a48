//! What `WalkerTorsoStabilizer` does in a frame.

use boresight_core::Timeline;
use boresight_core::aim::Joint;
use boresight_core::geometry::angle_between;
use boresight_core::walker::{Body, WalkerPose, WalkerState};
use glam::Affine3A;
use godot::init::is_editor_hint;
use godot::prelude::*;
use smallvec::SmallVec;

use super::config::Config;
use super::limb::{Limb, Order};
use super::rig::Rig;
use super::sight_mount::Placement;
use super::stabilizer::WalkerTorsoStabilizer;
use crate::monitors;
use crate::shared::bones::{Posing, Rigged};
use crate::shared::convert::Convert;
use crate::shared::debug_view::Sketch;
use crate::shared::frame::{EndOfTick, Now};
use crate::shared::late::NOTICEABLE;
use crate::shared::live::{Slot, Worker};
use crate::shared::modifier::{Modifier, current_rig};
use crate::shared::prefetch::{prefetch_modifier, prefetch_node};
use crate::shared::problems::{Problems, Reporter};
use crate::shared::root_motion::RootShift;
use crate::shared::stagger::next_phase;
use crate::shared::tracer::can_query;
use crate::shared::watch::{Cached, Watch};
use crate::singleton::CORRECTION_ENABLED;

pub struct Stabilizer {
    pub node: Gd<WalkerTorsoStabilizer>,
    pub config: Config,
    pub rig: Cached<Rig>,
    pub limbs: SmallVec<[Cached<Limb>; 2]>,
    /// Of the array that `limbs` come from, which a script can change in place.
    arms_hash: Option<u32>,
    pub timeline: Timeline<WalkerState>,
    /// What the last pass showed.
    pub pose: Option<WalkerPose>,
    /// The skeleton's transform in the last pass, unless that failed.
    posed_at: Option<Transform3D>,
    /// Whether the game's last `step()` came at a time when it could trace for itself.
    steps_trace: bool,
    stagger: f32,
    posing: Posing,
    end_of_tick: EndOfTick,
    pub reporter: Reporter,
}

impl Worker for Stabilizer {
    type Node = WalkerTorsoStabilizer;

    fn new(node: Gd<WalkerTorsoStabilizer>) -> Self {
        Self {
            reporter: Reporter::new(node.clone().upcast()),
            node,
            config: Config::default(),
            rig: Cached::default(),
            limbs: SmallVec::new(),
            arms_hash: None,
            timeline: Timeline::default(),
            pose: None,
            posed_at: None,
            steps_trace: false,
            stagger: next_phase(),
            posing: Posing::default(),
            end_of_tick: EndOfTick::default(),
        }
    }

    fn slot(node: &WalkerTorsoStabilizer) -> &Slot<Self> {
        &node.worker
    }

    fn configure(&mut self, node: &WalkerTorsoStabilizer, watch: &Watch) {
        let old = std::mem::replace(&mut self.config, node.config(watch));
        if old.rig != self.config.rig {
            self.rig.expire();
        }
    }

    fn prefetch(&self) {
        prefetch_modifier(&self.node);
        if let Some(rig) = self.rig.last() {
            rig.skeleton.prefetch();
            rig.sight
                .iter()
                .for_each(|mount| prefetch_node(&mount.node));
        }
        for limb in self.limbs.iter().filter_map(Cached::last) {
            limb.muzzle.prefetch();
        }
    }
}

impl Modifier for Stabilizer {
    type News = Option<Placement>;
    type State = WalkerState;

    fn run_pass(&mut self, now: Now, delta: f32) -> Option<Placement> {
        if is_editor_hint() {
            // The sight would hold its point while the walker is being placed.
            self.reset();
        }
        self.timeline.begin(now.frame, delta);
        let mut problems = Problems::default();
        self.posed_at = None;
        if let Some((mut body, torso)) = problems.note(self.read(now))
            && let Some(rig) = self.rig.get_mut()
        {
            body.root = RootShift::read(&rig.skeleton.node, now.frame).map(|shift| shift.motion);
            let Config {
                settings, filter, ..
            } = &mut self.config;
            settings.posing = CORRECTION_ENABLED.is_on();
            let trace = |line| {
                can_query(now).then(|| rig.tracer.sound(line, settings.range.max, *filter).0)
            };
            let (state, dt) = self.timeline.begin(now.frame, 0.0);
            let (next, pose) = settings.step(state, &rig.build, &body, dt, trace);
            self.timeline.finish(next);
            self.write(&body, torso, &pose, &mut problems);
            (self.pose, self.posed_at) = (Some(pose), Some(body.skeleton.convert()));
            monitors::count(|work| work.solved += 1);
        }
        let posed = self
            .posed_at
            .and(self.pose)
            .is_some_and(|pose| pose.share > 0.0);
        self.posing.note(posed, &self.node);
        self.reporter.report(&problems, now);
        self.sight_placement(now)
    }

    fn is_pose_stale(&mut self, now: Now) -> bool {
        let (Some(shown), Some(posed_at), Some(rig)) =
            (self.pose, self.posed_at, self.rig.get_mut())
        else {
            return false;
        };
        let Ok(skeleton) = rig.skeleton.transform(now) else {
            return false;
        };
        let (state, dt) = self.timeline.begin(now.frame, 0.0);
        let motion = skeleton * posed_at.convert().inverse();
        let due = (self.config.settings).line_if_moved(state, &shown, &motion, dt);
        // A sight that does not ride on the walker stays where it was put.
        let is_left_behind = rig.sight.as_ref().is_some_and(|mount| !mount.rides_along)
            && shown.line.miss(due.at(shown.distance)) > NOTICEABLE;
        let carried = motion.transform_vector3(shown.line.direction);
        is_left_behind || angle_between(carried, due.direction) > NOTICEABLE
    }

    fn sketch(&mut self, now: Now) -> Option<Sketch> {
        self.posed_at.and_then(|_| self.debug_sketch(now))
    }

    fn problems(&mut self, now: Now) -> Problems {
        let mut problems = Problems::default();
        if problems.note(self.read(now)).is_some() {
            self.each_limb(&mut problems, |limb, rig| {
                Ok(limb.check(&rig.skeleton.node)?)
            });
        }
        problems
    }

    fn enter_tree(&mut self) {
        // An aim that was given before the node was added still counts.
        if self.pose.is_some() {
            self.reset();
        }
        self.reporter.entered_tree();
    }

    /// With threaded physics, has this tick make the trace that the next pass can't.
    fn tick(&mut self) {
        // What a pass in this tick has traced does not count: the frame's last pass starts over.
        let (state, _) = self.timeline.begin(Now::get().frame, 0.0);
        let is_due =
            state.sight.line().is_none() || self.config.settings.line_to_measure(state).is_some();
        if is_due && self.node.is_active() {
            self.end_of_tick.request(&self.node, Self::measure);
        }
    }

    fn before_step(&mut self, now: Now) {
        self.steps_trace = can_query(now);
    }

    /// Letting go of the sight notifies all that is under it, which may later include this node.
    fn forget_rig(&mut self) {
        self.rig.clear();
    }

    fn timeline(&mut self) -> &mut Timeline<WalkerState> {
        &mut self.timeline
    }

    fn restore(&mut self, state: WalkerState) {
        self.timeline.restart(state);
        self.pose = None;
    }

    fn rigged(&self) -> Option<&Rigged> {
        Some(&self.rig.get()?.skeleton)
    }

    fn reporter(&mut self) -> &mut Reporter {
        &mut self.reporter
    }
}

impl Stabilizer {
    /// Checks the settings, finds the rig and reads the pose.
    pub fn read(&mut self, now: Now) -> Result<(Body, Joint), Problems> {
        let mut problems = self.config.problems.clone();
        let find = |watch: &mut Watch| {
            self.limbs.clear();
            self.arms_hash = None;
            Rig::find(&self.node, &self.config.rig, self.stagger, watch)
        };
        match problems.note(current_rig(
            &mut self.rig,
            &self.node,
            Rig::is_outdated,
            find,
        )) {
            Some(rig) if problems.is_empty() => Ok(rig.read(now)?),
            _ => Err(problems),
        }
    }

    fn write(&mut self, body: &Body, torso: Joint, pose: &WalkerPose, problems: &mut Problems) {
        // The arms are aimed first, at where the target is from the torso as animated. Reading them
        // after the torso has moved would have the skeleton work their poses out twice.
        let torso = torso.rotated(pose.torso_rotation);
        let carried = Affine3A::from_translation(pose.torso_shift) * torso.own_motion();
        let Some(rig) = self.rig.get() else { return };
        let to_world = body.skeleton.matrix3 * carried.matrix3;
        let order = Order {
            torso: (rig.torso.index, body.torso),
            target: carried.inverse().transform_point3(pose.convergence),
            sight: to_world.inverse() * pose.line.direction,
            to_world,
            share: pose.share,
        };
        self.each_limb(problems, |limb, rig| {
            limb.aimed = None;
            if pose.share > 0.0 {
                let muzzle = limb.aim(&mut rig.skeleton.node, &order)?;
                limb.aimed = Some((carried * muzzle).convert());
            }
            Ok(())
        });
        if let Some(rig) = self.rig.get_mut().filter(|_| pose.share > 0.0) {
            rig.write_torso(&torso, pose);
        }
    }

    /// For the last pass. In the editor there is none, since the scene would store it.
    fn sight_placement(&mut self, now: Now) -> Option<Placement> {
        let (posed_at, pose) = (self.posed_at?.convert(), self.pose.as_ref()?);
        let rig = self.rig.get_mut().filter(|_| !is_editor_hint())?;
        let (eye, skeleton) = (pose.line.origin, &rig.skeleton.node);
        (rig.sight.as_mut()?).placement(eye, pose.view, skeleton, &posed_at, now)
    }

    /// Visits each arm that is set up well, and notes the problems of the others.
    pub fn each_limb(
        &mut self,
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
            let limb = limb.get_or_find(|watch| Limb::find(&self.node, rig, arms, index, watch));
            let result = limb.and_then(|limb| visit(limb, rig));
            problems.note(result.map_err(|faults| faults.within(&format!("arms[{index}]"))));
        }
    }

    fn measure(&mut self) {
        let now = Now::get();
        self.timeline.begin(now.frame, 0.0);
        if self.timeline.is_ticked() && self.steps_trace {
            return;
        }
        let (Ok((body, _)), Some(rig)) = (self.read(now), self.rig.get_mut()) else {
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
        if let Some(line) = settings.line_to_measure(&state) {
            let (sounding, _) = rig.tracer.sound(line, settings.range.max, *filter);
            (self.timeline).amend(now.frame, |state| {
                settings.measure(state, &rig.build, sounding)
            });
        }
    }
}
