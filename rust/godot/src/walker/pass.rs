//! What `WalkerTorsoStabilizer` does in a frame.

use std::sync::atomic::{AtomicU32, Ordering};

use boresight_core::Timeline;
use boresight_core::aim::Joint;
use boresight_core::walker::{Body, WalkerPose, WalkerSettings, WalkerState};
use godot::prelude::*;
use smallvec::SmallVec;

use super::limb::{Arms, Limb};
use super::rig::{Rig, RigConfig};
use super::stabilizer::WalkerTorsoStabilizer;
use crate::shared::bones::Posing;
use crate::shared::frame::{EndOfTick, Now};
use crate::shared::live::{Slot, Worker};
use crate::shared::problems::{Problems, Reporter};
use crate::shared::tracer::{Filter, can_query};
use crate::shared::watch::{Cached, Watch};
use crate::singleton::CORRECTION_ENABLED;

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub settings: WalkerSettings,
    pub filter: Filter,
    pub debug_draw: bool,
    pub arms: Arms,
    pub rig: RigConfig,
}

pub struct Stabilizer {
    pub node: Gd<WalkerTorsoStabilizer>,
    pub config: Config,
    /// What is wrong with the numbers in `config`.
    config_problems: Problems,
    pub rig: Cached<Rig>,
    pub limbs: SmallVec<[Cached<Limb>; 2]>,
    /// Of the array that `limbs` come from, which a script can change in place.
    arms_hash: Option<u32>,
    pub timeline: Timeline<WalkerState>,
    /// What the last pass showed.
    pub pose: Option<WalkerPose>,
    stagger: f32,
    posing: Posing,
    end_of_tick: EndOfTick,
    pub reporter: Reporter,
}

impl Worker for Stabilizer {
    type Node = WalkerTorsoStabilizer;

    fn new(node: Gd<WalkerTorsoStabilizer>) -> Self {
        // Steps of the golden ratio stay evenly spread, however many walkers there are.
        static PHASE: AtomicU32 = AtomicU32::new(0);
        let phase = PHASE.fetch_add(0x9E37_79B9, Ordering::Relaxed);
        Self {
            reporter: Reporter::new(node.clone().upcast()),
            node,
            config: Config::default(),
            config_problems: Problems::default(),
            rig: Cached::default(),
            limbs: SmallVec::new(),
            arms_hash: None,
            timeline: Timeline::default(),
            pose: None,
            stagger: phase as f32 / u32::MAX as f32,
            posing: Posing::default(),
            end_of_tick: EndOfTick::default(),
        }
    }

    fn slot(node: &WalkerTorsoStabilizer) -> &Slot<Self> {
        &node.worker
    }

    fn configure(&mut self, node: &WalkerTorsoStabilizer, watch: &Watch) {
        let old = std::mem::replace(&mut self.config, node.config(watch));
        self.config_problems = check(&self.config.settings);
        if old.rig != self.config.rig {
            self.rig.expire();
        }
    }
}

impl Stabilizer {
    pub fn enter_tree(&mut self) {
        // An aim that was given before the node was added still counts.
        if self.pose.is_some() {
            self.restore(WalkerState::default());
        }
        self.rig.expire();
        self.reporter.entered_tree();
    }

    pub fn restore(&mut self, state: WalkerState) {
        self.timeline.restart(state);
        self.pose = None;
    }

    pub fn run_pass(&mut self, now: Now, delta: f32) {
        let (state, dt) = self.timeline.begin(now.frame, delta);
        let mut problems = Problems::default();
        let mut posed = false;
        if let Some((body, torso)) = problems.note(self.read(now))
            && let Some(rig) = self.rig.get_mut()
        {
            let Config {
                settings, filter, ..
            } = &mut self.config;
            settings.posing = CORRECTION_ENABLED.is_on();
            let trace = |line| {
                can_query(now).then(|| rig.tracer.sound(line, settings.range.max, *filter).0)
            };
            let (next, pose) = settings.step(&state, &rig.build, &body, dt, trace);
            self.timeline.finish(next);
            self.write(&body, torso, &pose, now, &mut problems);
            self.pose = Some(pose);
            posed = pose.share > 0.0;
        }
        self.posing.note(posed, &self.node);
        self.reporter.report(&problems, now);
    }

    /// Checks the settings, finds the rig and reads the pose.
    pub fn read(&mut self, now: Now) -> Result<(Body, Joint), Problems> {
        let mut problems = self.config_problems.clone();
        if self.rig.get().is_none_or(|rig| rig.skeleton.is_outdated()) {
            self.rig.expire();
            self.limbs.clear();
            self.arms_hash = None;
            if !self.node.is_inside_tree() {
                return Err(problems);
            }
        }
        let find = |watch: &mut Watch| {
            watch.node(&self.node);
            Rig::find(&self.node, &self.config.rig, self.stagger, watch)
        };
        match problems.note(self.rig.get_or_find(find)) {
            Some(rig) if problems.is_empty() => Ok(rig.read(now)?),
            _ => Err(problems),
        }
    }

    fn write(
        &mut self,
        body: &Body,
        torso: Joint,
        pose: &WalkerPose,
        now: Now,
        problems: &mut Problems,
    ) {
        if let Some(rig) = self.rig.get_mut().filter(|_| pose.share > 0.0) {
            rig.write_torso(torso, pose);
        }
        let sight = body.skeleton.matrix3.inverse() * pose.line.direction;
        self.each_limb(problems, |limb, rig| {
            limb.aimed = None;
            if pose.share > 0.0 {
                limb.aim(&mut rig.skeleton.node, pose.convergence, sight, pose.share)?;
            }
            Ok(())
        });
        if let Some(Rig {
            sight: Some(mount),
            skeleton,
            ..
        }) = self.rig.get_mut()
        {
            mount.place(
                pose.line.origin,
                pose.view,
                &skeleton.node,
                &body.skeleton,
                now,
            );
        }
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
            let limb = limb.get_or_find(|watch| Limb::find(&self.node, rig, arms, index, watch));
            let result = limb.and_then(|limb| visit(limb, rig));
            problems.note(result.map_err(|faults| faults.within(&format!("arms[{index}]"))));
        }
    }

    /// With threaded physics, has this tick make the trace that the next pass can't.
    pub fn tick(&mut self) {
        // What a pass in this tick has traced does not count: the frame's last pass starts over.
        let (state, _) = self.timeline.begin(Now::get().frame, 0.0);
        let is_due =
            state.sight.line().is_none() || self.config.settings.line_to_measure(&state).is_some();
        if is_due && self.node.is_active() {
            self.end_of_tick.request(&self.node, Self::measure);
        }
    }

    fn measure(&mut self) {
        let now = Now::get();
        let (Ok((body, _)), Some(rig)) = (self.read(now), self.rig.get_mut()) else {
            return;
        };
        let Config {
            settings, filter, ..
        } = &self.config;
        let (mut state, _) = self.timeline.begin(now.frame, 0.0);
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

fn check(settings: &WalkerSettings) -> Problems {
    let WalkerSettings {
        posture,
        follow,
        lock,
        range,
        ..
    } = settings;
    let mut problems = Problems::default();
    problems.check_amounts(&[
        ("posture_half_life", posture.half_life),
        ("gait_period", posture.gait_period),
        ("max_waist_gap", posture.max_waist_gap),
        ("stabilization", posture.stabilization),
        ("arm_window", follow.arm_window),
        ("torso_gain", follow.gain),
        ("torso_max_speed", follow.max_speed),
        ("torso_dead_band", follow.dead_band),
        ("torso_yaw_limit", follow.yaw_limit),
        ("lock_delay", lock.delay),
        ("input_dead_zone", lock.dead_zone),
        ("range_interval", range.interval),
        ("range_half_life", range.half_life),
        ("min_range", range.min),
        ("max_range", range.max),
    ]);
    if !(lock.min_pitch.is_finite() && lock.max_pitch.is_finite()) {
        problems
            .add("min_pitch or max_pitch is not a finite number. Set both between -90° and 90°.");
    } else if lock.min_pitch > lock.max_pitch {
        problems.add("min_pitch is above max_pitch. Swap them: pitch is positive up.");
    }
    if (0.0..range.min).contains(&range.max) && range.min.is_finite() {
        problems.add("min_range is beyond max_range. Swap them.");
    }
    if !settings
        .eye_offset
        .abs()
        .cmplt(glam::Vec3::splat(1e6))
        .all()
    {
        problems.add("eye_offset is huge or not finite. Set it to the eye's place, in metres.");
    }
    problems
}
