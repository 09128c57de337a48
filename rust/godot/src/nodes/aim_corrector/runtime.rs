//! What `AimCorrector` does in a frame.

use boresight_core::Timeline;
use boresight_core::aim::{AimState, AimStatus, AxisHint};
use boresight_core::geometry::angle_between;
use glam::Affine3A;
use godot::prelude::*;

use super::config::Config;
use super::detail::TraceClock;
use super::node::AimCorrector;
use super::queries::Blocking;
use super::rig::Rig;
use super::solve::Shot;
use super::subject::{Gun, Subjects};
use super::target::Target;
use crate::debug::monitors;
use crate::nodes::aim_ray::AimRay;
use crate::physics::cached_ray::Freshness;
use crate::runtime::problems::Problems;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Context, Run, Runtime};
use crate::scene::frame::physics_is_threaded;
use crate::scene::watch::{Cached, DirtyHandle};
use crate::skeleton::bones::Posing;
use crate::skeleton::late::NOTICEABLE;
use crate::skeleton::modifier::Modifier;
use crate::skeleton::root_shift::RootShift;

pub type Cx<'a> = Context<'a, AimCorrector>;

#[derive(Default)]
pub struct CorrectorRuntime {
    pub config: Config,
    pub rig: Cached<Rig>,
    pub target: Cached<Target>,
    pub timeline: Timeline<AimState>,
    /// `None` before the first pass.
    pub status: Option<i64>,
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
}

impl Runtime for CorrectorRuntime {
    type Node = AimCorrector;
    type State = AimState;

    const IS_MODIFIER: bool = true;

    fn configure(&mut self, node: &AimCorrector, changed: &DirtyHandle) {
        let old = std::mem::replace(&mut self.config, node.config(changed));
        self.config.check();
        if old.rig != self.config.rig {
            self.rig.expire();
        }
        if old.aim_node != self.config.aim_node {
            self.target.expire();
        }
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let mut problems = self.solve_settled(cx).err().unwrap_or_default();
        self.check_axis_hint(&mut problems);
        problems
    }

    fn linked_problems(&mut self) -> PackedStringArray {
        (self.ray().cloned())
            .map(AimRay::get_setup_problems)
            .unwrap_or_default()
    }

    fn save(&self) -> AimState {
        *self.timeline.lasting_state()
    }

    fn restore(&mut self, state: AimState, _cx: &mut Cx) {
        self.timeline.restart(state);
        self.shot = None;
    }

    fn leave_tree(&mut self, _cx: &mut Cx) {
        self.rig.clear();
        self.target.clear();
        self.blocking = Blocking::default();
    }

    fn needs_tick(&mut self, _cx: &mut Cx) -> bool {
        self.needs_blocker()
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        self.update_blocker(cx);
    }
}

impl Modifier for CorrectorRuntime {
    /// The status, if it has changed.
    type PassOutput = Option<i64>;

    fn run_pass(&mut self, cx: &mut Cx, delta: f32) -> Option<i64> {
        let mut problems = Problems::default();
        let status = self.correct(cx, delta).unwrap_or_else(|faults| {
            self.timeline.amend(cx.now.frame, AimState::interrupt);
            if !self.is_wanted() {
                // A character that has just died may well have dropped its gun.
                return AimCorrector::STATUS_OFF;
            }
            problems = faults;
            AimCorrector::STATUS_INVALID
        });
        let posed = self.shot.is_some_and(|shot| shot.turns_bones);
        self.posing.note(posed, cx.host());
        monitors::count(|work| match self.shot {
            Some(_) => work.solved += 1,
            None => work.skipped += 1,
        });
        self.check_axis_hint(&mut problems);
        cx.report(&problems);
        if physics_is_threaded()
            && self.shot.is_none()
            && let Some(ray) = self.ray()
        {
            ray.run(|ray, cx| ray.rest(cx));
        }
        let before = self
            .status
            .replace(status)
            .unwrap_or(AimCorrector::STATUS_OFF);
        (before != status).then_some(status)
    }

    fn is_pose_stale(&mut self, cx: &mut Cx) -> bool {
        match self.status {
            // A late cut, or a late `show()`, can bring a skipped character into view.
            Some(AimCorrector::STATUS_SKIPPED) => {
                matches!(self.place_if_seen(true, cx, 0.0), Ok(Some(_)))
            }
            _ => self.aim_drift(cx).is_some_and(|drift| drift > NOTICEABLE),
        }
    }

    fn draw(&mut self, cx: &mut Cx) -> Option<()> {
        self.debug_lines(cx).map(|lines| cx.draw(lines))
    }

    fn before_step(&mut self, _cx: &mut Cx) {
        // The world may have changed since the last tick, though the frame has not.
        if let Some(ray) = self.ray() {
            ray.run(|ray, _| ray.expire());
        }
    }

    fn timeline(&mut self) -> &mut Timeline<AimState> {
        &mut self.timeline
    }
}

impl CorrectorRuntime {
    fn ray(&self) -> Option<&Gd<AimRay>> {
        self.target.get()?.ray()
    }

    /// The angle by which the aim point has moved since the last pass, as the chest sees it.
    fn aim_drift(&mut self, cx: &Cx) -> Option<f32> {
        let (shot, rig) = (self.shot.as_ref()?, self.rig.get_mut()?);
        let (shown, transform) = (shot.aim_point?, rig.skeleton.transform(cx.now).ok()?);
        let freshness = if self.is_far {
            Freshness::Recent
        } else {
            Freshness::Now
        };
        let aiming =
            (self.target.get_mut()?).read(&transform, rig.skeleton.character, freshness, cx.now);
        Some(angle_between(
            shown - shot.chest,
            aiming.ok()?.point - shot.chest,
        ))
    }

    fn correct(&mut self, cx: &Cx, delta: f32) -> Result<i64, Problems> {
        let now = cx.now;
        let (wanted, was_aiming) = (self.is_wanted(), self.shot.take().is_some());
        let (state, dt) = self.timeline.begin(now.frame, delta);
        if !wanted && state.is_idle() {
            let next = state.faded_out();
            self.timeline.finish(next);
            return Ok(AimCorrector::STATUS_OFF);
        }
        let Some(transform) = self.place_if_seen(wanted, cx, delta)? else {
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
            && let Some(shift) = RootShift::read(rig.skeleton.node.id(), now.frame)
        {
            scene.facing.root_yaw = shift.yaw;
        }
        self.notice_switch(&scene, now);

        let state = *self.timeline.begin(now.frame, 0.0).0;
        let (next, shot) = self.solve(&scene, &state, dt, cx)?;
        self.rig.get_mut().map(Rig::write_joints).transpose()?;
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
        cx: &Cx,
        delta: f32,
    ) -> Result<Option<Affine3A>, Problems> {
        // A history that the game steps must not depend on who is looking.
        let may_spare = !self.timeline.is_ticked();
        let may_skip = may_spare && self.config.skip_when_unseen;
        let lod_distance = self.config.lod_distance;
        let (now, rig) = (cx.now, self.find(needs_target, cx)?);
        if may_skip && rig.visibility.is_unseeable(rig.skeleton.node.get()?, now) {
            return Ok(None);
        }
        let transform = rig.skeleton.transform(now)?;
        if may_skip && !rig.visibility.is_seen(&transform, now, delta) {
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
