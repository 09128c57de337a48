//! What `AimCorrector` does in a frame.

use boresight_core::Timeline;
use boresight_core::aim::{AimSettings, AimState, AimStatus, AxisHint};
use boresight_core::geometry::angle_between;
use godot::prelude::*;

use super::corrector::AimCorrector;
use super::queries::Blocking;
use super::rig::{Rig, RigConfig};
use super::solve::{Scene, Shot};
use super::subject::{Gun, Subject};
use super::target::Target;
use crate::shared::bones::{Posing, Rigged};
use crate::shared::debug_view::Sketch;
use crate::shared::frame::Now;
use crate::shared::late::NOTICEABLE;
use crate::shared::live::{Slot, Worker};
use crate::shared::modifier::Modifier;
use crate::shared::problems::{Problems, Reporter};
use crate::shared::tracer::physics_is_threaded;
use crate::shared::watch::{Cached, Watch};
use crate::singleton::CORRECTION_ENABLED;

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub settings: AimSettings,
    pub aim_pose: i64,
    pub enabled: bool,
    /// Dead, or in first person.
    pub dormant: bool,
    pub skip_when_unseen: bool,
    pub debug_draw: bool,
    pub muzzle_axis: Vector3,
    pub aim_node: NodePath,
    pub rig: RigConfig,
}

pub struct Corrector {
    pub node: Gd<AimCorrector>,
    pub config: Config,
    /// What is wrong with the numbers in `config`.
    pub config_problems: Problems,
    pub rig: Cached<Rig>,
    pub target: Cached<Target>,
    pub timeline: Timeline<AimState>,
    pub status: i64,
    /// What the last pass solved, if it did.
    pub shot: Option<Shot>,
    posing: Posing,
    pub subject: Option<Subject>,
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
            config_problems: Problems::default(),
            rig: Cached::default(),
            target: Cached::default(),
            timeline: Timeline::default(),
            status: AimCorrector::STATUS_OFF,
            shot: None,
            posing: Posing::default(),
            subject: None,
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
        self.config_problems = self.check_settings();
        if old.rig != self.config.rig {
            self.rig.expire();
        }
        if old.aim_node != self.config.aim_node {
            self.target.expire();
        }
    }
}

impl Modifier for Corrector {
    /// The status, if it has changed.
    type News = Option<i64>;

    fn run_pass(&mut self, now: Now, delta: f32) -> Option<i64> {
        self.shot = None;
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
        let aiming = transform.and_then(|transform| target.read(&transform, &rig.character, now));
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
        self.rig.expire();
        self.target.expire();
        self.reporter.entered_tree();
    }

    fn tick(&mut self) {
        self.request_blocker();
    }

    fn rigged(&self) -> Option<&Rigged> {
        Some(&self.rig.get()?.skeleton)
    }

    fn reporter(&mut self) -> &mut Reporter {
        &mut self.reporter
    }
}

impl Corrector {
    pub fn reset(&mut self) {
        self.timeline.restart(AimState::default());
        self.shot = None;
    }

    pub fn restore(&mut self, state: AimState) {
        self.timeline.restart(state);
        self.shot = None;
        self.subject = self.present_subject();
    }

    fn correct(&mut self, now: Now, delta: f32) -> Result<i64, Problems> {
        let wanted = self.is_wanted();
        let (state, dt) = self.timeline.begin(now.frame, delta);
        if !wanted && state.is_idle() {
            self.timeline.finish(AimState::faded_out());
            return Ok(AimCorrector::STATUS_OFF);
        }

        let may_skip = self.config.skip_when_unseen;
        let (rig, transform) = self.prepare(wanted, now)?;
        if may_skip && !rig.visibility.is_seen(&transform, now, delta) {
            self.timeline.restart(AimState::default());
            return Ok(if wanted {
                AimCorrector::STATUS_SKIPPED
            } else {
                AimCorrector::STATUS_OFF
            });
        }
        let root_yaw = (rig.skeleton.root_board.read(now.frame)).map_or(0.0, |shift| shift.yaw);
        let scene = Scene {
            root_yaw,
            ..self.read(&transform, wanted, now)?
        };
        self.notice_switch(&scene, now);

        let (state, _) = self.timeline.begin(now.frame, 0.0);
        let (next, shot) = self.solve(&scene, &state, dt, Rig::write_joints)?;
        self.timeline.finish(next);
        self.watch_axis(&shot, delta);
        self.shot = Some(shot);
        Ok(match shot.outcome.status {
            AimStatus::Ok => AimCorrector::STATUS_OK,
            AimStatus::Capped => AimCorrector::STATUS_CAPPED,
            _ => AimCorrector::STATUS_OFF,
        })
    }

    pub fn is_wanted(&self) -> bool {
        self.config.enabled && !self.config.dormant && CORRECTION_ENABLED.is_on()
    }
}
