//! What `AimCorrector` does in a frame.

use boresight_core::Timeline;
use boresight_core::aim::{AimOutcome, AimSettings, AimState, AimStatus, AxisHint, Chain, Facing};
use boresight_core::geometry::{Ray, angle_between};
use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;

use super::corrector::AimCorrector;
use super::queries::Blocking;
use super::rig::{Rig, RigConfig};
use super::target::{Aiming, Target};
use crate::shared::bones::{Posing, Rigged};
use crate::shared::convert::Convert;
use crate::shared::debug_view::Sketch;
use crate::shared::frame::Now;
use crate::shared::late::NOTICEABLE;
use crate::shared::live::{Slot, Worker};
use crate::shared::modifier::Modifier;
use crate::shared::muzzle::{MuzzlePose, check_muzzle_axis};
use crate::shared::problems::{Problem, Problems, Reporter};
use crate::shared::tracer::physics_is_threaded;
use crate::shared::watch::{Cached, Watch};
use crate::singleton::CORRECTION_ENABLED;

/// What one solve found, in the skeleton's space.
#[derive(Clone, Copy)]
pub struct Shot {
    /// Before the correction.
    pub muzzle: MuzzlePose,
    /// What the correction does to the gun.
    pub motion: Affine3A,
    pub turns_bones: bool,
    /// Where the top bone turns.
    pub chest: Vec3,
    pub aim_point: Option<Vec3>,
    pub outcome: AimOutcome,
}

impl Shot {
    pub fn barrel(&self) -> Ray {
        self.muzzle.barrel.transformed(&self.motion)
    }

    pub fn miss(&self) -> f32 {
        self.aim_point
            .map_or(0.0, |point| self.barrel().miss(point))
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_mat3a(&self.motion.matrix3).normalize()
    }
}

/// What is being pointed at what. When it changes, the correction eases over.
#[derive(Clone, Copy, PartialEq)]
struct Subject {
    gun: Gun,
    aim: (InstanceId, bool),
    aim_pose: i64,
}

/// A muzzle and its axis.
type Gun = ((i32, Option<InstanceId>), Vector3);

/// The scene as one solve needs it. The joints are in the rig.
pub struct Scene {
    muzzle: MuzzlePose,
    aiming: Option<Aiming>,
    root_yaw: f32,
}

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
    pub rig: Cached<Rig>,
    pub target: Cached<Target>,
    pub timeline: Timeline<AimState>,
    pub status: i64,
    /// What the last pass solved, if it did.
    pub shot: Option<Shot>,
    posing: Posing,
    subject: Option<Subject>,
    axis_hint: AxisHint,
    /// The gun that `axis_hint` is about.
    watched_gun: Option<Gun>,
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

    /// Checks the settings and finds the nodes. Returns the rig, and its skeleton's transform.
    pub fn prepare(
        &mut self,
        needs_target: bool,
        now: Now,
    ) -> Result<(&mut Rig, Affine3A), Problems> {
        let mut problems = self.check_settings();
        if self.rig.get().is_none_or(|rig| rig.skeleton.is_outdated()) {
            self.rig.expire();
            if !self.node.is_inside_tree() {
                return Err(problems);
            }
        }
        let (host, config) = (&self.node, &self.config);
        let rig = problems.note(self.rig.get_or_find(|watch| {
            watch.node(host);
            Rig::find(host, &config.rig, watch)
        }));
        if needs_target {
            let find = |watch: &mut _| Target::find(host, &config.aim_node, watch);
            problems.note(self.target.get_or_find(find));
        }
        let Some(rig) = rig.filter(|_| problems.is_empty()) else {
            return Err(problems);
        };
        let transform = rig.skeleton.transform(now)?;
        Ok((rig, transform))
    }

    /// Reads the pose and the aim. It follows [`Self::prepare`], which gave `transform`.
    pub fn read(
        &mut self,
        transform: &Affine3A,
        with_aim: bool,
        now: Now,
    ) -> Result<Scene, Problems> {
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        rig.read_joints()?;
        let muzzle = rig
            .muzzle
            .read(&rig.skeleton.node, self.config.muzzle_axis)?;
        let target = self.target.get_mut().filter(|_| with_aim);
        let aiming = target.map(|target| target.read(transform, &rig.character, now));
        Ok(Scene {
            muzzle,
            aiming: aiming.transpose()?,
            root_yaw: 0.0,
        })
    }

    /// Steps the core from `state`. `write` gets the rig with its joints turned.
    pub fn solve(
        &mut self,
        scene: &Scene,
        state: &AimState,
        dt: f32,
        write: impl FnOnce(&mut Rig),
    ) -> Result<(AimState, Shot), Problems> {
        let (settings, influence) = (self.config.settings, self.node.get_influence());
        let rig = self.rig.get_mut().ok_or_else(Problems::default)?;
        let mut chain = Chain::new(&mut rig.joints, scene.muzzle.barrel);
        let aim = scene.aiming.as_ref().map(|aiming| aiming.aim);
        let (next, outcome) = settings.step(
            state,
            &mut chain,
            Facing {
                axes: rig.axes,
                root_yaw: scene.root_yaw,
            },
            aim,
            dt,
        );
        let shot = Shot {
            muzzle: scene.muzzle,
            // The skeleton blends the pose by `influence` itself, and the report has to agree.
            motion: chain.motion_at(influence),
            turns_bones: !next.is_idle(),
            chest: chain.top(),
            aim_point: scene.aiming.as_ref().map(|aiming| aiming.point),
            outcome,
        };
        if !shot.motion.is_finite() {
            return Err(Problem::new(
                "The skeleton or the aim point is too large or too far out to work with. \
                 Check their scale and position.",
            )
            .into());
        }
        write(rig);
        Ok((next, shot))
    }

    fn check_settings(&self) -> Problems {
        let mut problems = Problems::default();
        let settings = &self.config.settings;
        problems.check_amounts(&[
            ("max_angle", settings.max_angle),
            ("cutoff_factor", settings.cutoff_factor),
            ("interp_speed", settings.interp_speed),
            ("steadiness", settings.steadiness),
            ("min_distance", settings.min_distance),
            ("max_pitch", settings.max_pitch),
            ("max_yaw", settings.max_yaw),
        ]);
        let poses = ["POSE_AUTHORED", "POSE_PROCEDURAL"];
        problems.check_choice("aim_pose", self.config.aim_pose, &poses);
        check_muzzle_axis(self.config.muzzle_axis, &mut problems);
        problems
    }

    fn subject_of(&self, scene: &Scene) -> Option<Subject> {
        Some(Subject {
            gun: (self.rig.get()?.muzzle.identity(), self.config.muzzle_axis),
            aim: scene.aiming.as_ref()?.identity,
            aim_pose: self.config.aim_pose,
        })
    }

    /// What a loaded state is taken to be about, so that only a later change is eased.
    fn present_subject(&mut self) -> Option<Subject> {
        let (now, wanted) = (Now::get(), self.is_wanted());
        let (_, transform) = self.prepare(wanted, now).ok()?;
        let scene = self.read(&transform, wanted, now).ok()?;
        self.subject_of(&scene)
    }

    fn notice_switch(&mut self, scene: &Scene, now: Now) {
        let Some(subject) = self.subject_of(scene) else {
            return;
        };
        let last = self.subject.replace(subject);
        if last.is_some_and(|last| last != subject) {
            self.timeline.amend(now.frame, AimState::switch);
        }
    }

    fn watch_axis(&mut self, shot: &Shot, delta: f32) {
        let (Some(subject), Some(point)) = (self.subject, shot.aim_point) else {
            return;
        };
        if self.watched_gun.replace(subject.gun) != Some(subject.gun) {
            self.axis_hint = AxisHint::default();
        }
        if !self.axis_hint.is_proven() {
            let muzzle = shot.motion * shot.muzzle.transform;
            let grip = shot.motion.transform_point3(shot.muzzle.grip);
            (self.axis_hint).watch(
                &muzzle,
                self.config.muzzle_axis.convert(),
                grip,
                point,
                delta,
            );
        }
    }

    /// Unlike the other problems, this is a guess, so the node keeps working.
    pub fn check_axis_hint(&self, problems: &mut Problems) {
        let Some(axis) = self.axis_hint.suggestion() else {
            return;
        };
        let gun = (self.rig.get()).map(|rig| (rig.muzzle.identity(), self.config.muzzle_axis));
        if gun == self.watched_gun {
            let sign = if axis.element_sum() > 0.0 { '+' } else { '-' };
            let letter = ['X', 'Y', 'Z'][axis.abs().max_position()];
            let [x, y, z] = axis.as_ivec3().to_array();
            problems.add(format!(
                "The muzzle's {sign}{letter} points at the aim, and muzzle_axis does not. \
                 If that is the barrel, set muzzle_axis to ({x}, {y}, {z})."
            ));
        }
    }
}
