//! What `AimCorrector` does in a frame.

use boresight_core::Timeline;
use boresight_core::aim::{AimState, AimStatus, AxisHint};
use boresight_core::geometry::angle_between;
use glam::Affine3A;
use godot::prelude::*;

use super::config::Config;
use super::corrector::AimCorrector;
use super::detail::TraceClock;
use super::queries::Blocking;
use super::rig::Rig;
use super::solve::Shot;
use super::subject::{Gun, Subjects};
use super::target::Target;
use crate::monitors;
use crate::shared::bones::{Posing, Rigged};
use crate::shared::debug_view::Sketch;
use crate::shared::frame::Now;
use crate::shared::late::{self, NOTICEABLE};
use crate::shared::live::{Slot, Worker};
use crate::shared::modifier::Modifier;
use crate::shared::prefetch::prefetch_modifier;
use crate::shared::problems::{Problems, Reporter};
use crate::shared::root_motion::RootShift;
use crate::shared::sounder::Freshness;
use crate::shared::tracer::physics_is_threaded;
use crate::shared::watch::{Cached, Watch};
use crate::singleton::CORRECTION_ENABLED;

pub struct Corrector {
    pub node: Gd<AimCorrector>,
    pub config: Config,
    pub rig: Cached<Rig>,
    pub target: Cached<Target>,
    pub timeline: Timeline<AimState>,
    pub status: i64,
    /// What the last pass solved, if it did.
    pub shot: Option<Shot>,
    posing: Posing,
    /// Whether the last pass was beyond `lod_distance`.
    pub is_far: bool,
    trace_clock: TraceClock,
    pub subjects: Subjects,
    pub axis_hint: AxisHint,
    /// The gun that `axis_hint` is about.
    pub watched_gun: Option<Gun>,
    pub blocking: Blocking,
    pub reporter: Reporter,
}

impl Worker for Corrector {
    type Node = AimCorrector;

    fn new(node: Gd<AimCorrector>) -> Self {
        Self {
            reporter: Reporter::new(node.clone().upcast()),
            node,
            config: Config::default(),
            rig: Cached::default(),
            target: Cached::default(),
            timeline: Timeline::default(),
            status: AimCorrector::STATUS_OFF,
            shot: None,
            posing: Posing::default(),
            is_far: false,
            trace_clock: TraceClock::default(),
            subjects: Subjects::default(),
            axis_hint: AxisHint::default(),
            watched_gun: None,
            blocking: Blocking::default(),
        }
    }

    fn slot(node: &AimCorrector) -> &Slot<Self> {
        &node.worker
    }

    fn configure(&mut self, node: &AimCorrector, watch: &Watch) {
        let old = std::mem::replace(&mut self.config, node.config(watch));
        self.config.check();
        if old.rig != self.config.rig {
            self.rig.expire();
        }
        if old.aim_node != self.config.aim_node {
            self.target.expire();
        }
    }

    fn prefetch(&self) {
        prefetch_modifier(&self.node);
        let Some(rig) = self.rig.last().filter(|_| self.is_wanted()) else {
            return;
        };
        rig.skeleton.prefetch();
        if self.shot.is_some() {
            rig.muzzle.prefetch();
            if let Some(Target::Node(drawn)) = self.target.last() {
                drawn.prefetch();
            }
        }
    }
}

impl Modifier for Corrector {
    /// The status, if it has changed.
    type News = Option<i64>;
    type State = AimState;

    fn run_pass(&mut self, now: Now, delta: f32) -> Option<i64> {
        let mut problems = Problems::default();
        let status = self.correct(now, delta).unwrap_or_else(|faults| {
            self.timeline.amend(now.frame, AimState::interrupt);
            if !self.is_wanted() {
                // A character that has just died may well have dropped its gun.
                return AimCorrector::STATUS_OFF;
            }
            problems = faults;
            AimCorrector::STATUS_INVALID
        });
        let posed = self.shot.is_some_and(|shot| shot.turns_bones);
        self.posing.note(posed, &self.node);
        monitors::count(|work| match self.shot {
            Some(_) => work.solved += 1,
            None => work.skipped += 1,
        });
        self.check_axis_hint(&mut problems);
        self.reporter.report(&problems, now);
        if physics_is_threaded()
            && self.shot.is_none()
            && let Some(Target::Ray(ray)) = self.target.get_mut()
        {
            ray.get().rest(now);
        }
        (std::mem::replace(&mut self.status, status) != status).then_some(status)
    }

    fn is_pose_stale(&mut self, now: Now) -> bool {
        let Some(Shot {
            chest,
            aim_point: Some(shown),
            ..
        }) = self.shot
        else {
            return false;
        };
        let (Some(rig), Some(target)) = (self.rig.get_mut(), self.target.get_mut()) else {
            return false;
        };
        let transform = rig.skeleton.transform(now).map_err(Problems::from);
        let freshness = if self.is_far {
            Freshness::Recent
        } else {
            Freshness::Now
        };
        let aiming = transform.and_then(|at| target.read(&at, &rig.character, freshness, now));
        aiming.is_ok_and(|aiming| angle_between(shown - chest, aiming.point - chest) > NOTICEABLE)
    }

    fn sketch(&mut self, now: Now) -> Option<Sketch> {
        self.debug_sketch(now)
    }

    fn problems(&mut self, now: Now) -> Problems {
        let mut problems = self.solve_settled(now).err().unwrap_or_default();
        self.check_axis_hint(&mut problems);
        problems
    }

    fn messages(&mut self) -> PackedStringArray {
        let problems = self.problems(Now::get());
        let mut messages = self.reporter.messages(&problems);
        if let Some(Target::Ray(ray)) = self.target.get() {
            messages.extend_array(&ray.get().problems());
        }
        messages
    }

    fn enter_tree(&mut self) {
        self.reset();
        self.target.expire();
        self.reporter.entered_tree();
    }

    fn tick(&mut self) {
        self.request_blocker();
    }

    fn before_step(&mut self, _now: Now) {
        // The world may have changed since the last tick, though the frame has not.
        if let Some(Target::Ray(ray)) = self.target.get() {
            ray.get().expire();
        }
    }

    fn forget_rig(&mut self) {
        self.rig.expire();
    }

    fn timeline(&mut self) -> &mut Timeline<AimState> {
        &mut self.timeline
    }

    fn restore(&mut self, state: AimState) {
        self.timeline.restart(state);
        self.shot = None;
    }

    fn rigged(&self) -> Option<&Rigged> {
        Some(&self.rig.get()?.skeleton)
    }

    fn reporter(&mut self) -> &mut Reporter {
        &mut self.reporter
    }
}

impl Corrector {
    fn correct(&mut self, now: Now, delta: f32) -> Result<i64, Problems> {
        let (wanted, was_aiming) = (self.is_wanted(), self.shot.take().is_some());
        let (state, dt) = self.timeline.begin(now.frame, delta);
        if !wanted && state.is_idle() {
            let next = state.faded_out();
            self.timeline.finish(next);
            return Ok(AimCorrector::STATUS_OFF);
        }
        let Some(transform) = self.place_if_seen(wanted, now, delta)? else {
            self.timeline.restart(AimState::default());
            return Ok(if wanted {
                AimCorrector::STATUS_SKIPPED
            } else {
                AimCorrector::STATUS_OFF
            });
        };
        let is_due = self.trace_clock.is_due(self.config.lod_interval, delta);
        let freshness = match self.is_far && was_aiming && !is_due {
            true => Freshness::Recent,
            false => Freshness::Now,
        };
        let mut scene = self.read(&transform, wanted.then_some(freshness), now)?;
        if let Some(rig) = self.rig.get()
            && let Some(shift) = RootShift::read(&rig.skeleton.node, now.frame)
        {
            scene.facing.root_yaw = shift.yaw;
        }
        self.notice_switch(&scene, now);

        let state = *self.timeline.begin(now.frame, 0.0).0;
        let (next, shot) = self.solve(scene, &state, dt, Rig::write_joints)?;
        self.timeline.finish(next);
        self.watch_axis(&shot, delta);
        self.shot = Some(shot);
        Ok(match shot.outcome.status {
            AimStatus::Ok => AimCorrector::STATUS_OK,
            AimStatus::Capped => AimCorrector::STATUS_CAPPED,
            _ => AimCorrector::STATUS_OFF,
        })
    }

    /// The skeleton's transform, unless the character can be skipped.
    fn place_if_seen(
        &mut self,
        needs_target: bool,
        now: Now,
        delta: f32,
    ) -> Result<Option<Affine3A>, Problems> {
        // A history that the game steps must not depend on who is looking.
        let may_spare = !self.timeline.is_ticked();
        let may_skip = may_spare && self.config.skip_when_unseen;
        let lod_distance = self.config.lod_distance;
        let rig = self.find(needs_target)?;
        if may_skip && rig.visibility.is_unseeable(now) {
            return Ok(None);
        }
        let transform = rig.skeleton.transform(now)?;
        if may_skip && !rig.visibility.is_seen(&transform, now, delta) {
            late::forget_readings();
            return Ok(None);
        }
        self.is_far = may_spare
            && lod_distance > 0.0
            && rig.visibility.is_beyond(lod_distance, &transform, now);
        Ok(Some(transform))
    }

    pub fn is_wanted(&self) -> bool {
        self.config.enabled && !self.config.dormant && CORRECTION_ENABLED.is_on()
    }
}
