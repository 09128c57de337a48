//! What `AimCorrector` does in a frame.

use boresight_core::Timeline;
use boresight_core::aim::{AimState, AimStatus};
use boresight_core::geometry::angle_between;
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::advice::Advisor;
use super::armament::Armament;
use super::config::Config;
use super::detail::TraceClock;
use super::node::AimCorrector;
use super::queries::Blocking;
use super::rig::Rig;
use super::solve::Shot;
use super::subject::Subjects;
use super::walls::WallFinder;
use crate::debug::monitors;
use crate::nodes::aim_ray::AimRay;
use crate::nodes::target::Target;
use crate::physics::cached_ray::Freshness;
use crate::physics::ray_caster::RayCaster;
use crate::physics::space::Space;
use crate::runtime::link::Transient;
use crate::runtime::problems::Problems;
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Context, Run, Runtime};
use crate::scene::frame::physics_is_threaded;
use crate::scene::watch::{Cached, DirtyHandle};
use crate::skeleton::bones::Posing;
use crate::skeleton::late::NOTICEABLE;
use crate::skeleton::modifier::Modifier;
use crate::skeleton::muzzle::Muzzle;
use crate::skeleton::root_shift::RootShift;

pub type Cx<'a> = Context<'a, AimCorrector>;

#[derive(Default)]
pub struct CorrectorRuntime {
    pub config: Config,
    pub rig: Cached<Rig>,
    pub armament: Transient<Armament>,
    /// The bone that last carried the gun.
    pub hand: Option<i32>,
    pub grip: Transient<Muzzle>,
    pub target: Transient<Target>,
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
    /// The muzzle that `weapon_changed` last told of.
    pub announced: Option<InstanceId>,
    pub advisor: Advisor,
    /// For an aim node that is not an `AimRay`, and so has none.
    pub caster: RayCaster,
    pub walls: WallFinder,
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
            self.advisor.expire();
        }
        if old.gun != self.config.gun {
            self.armament.cached.expire();
        }
        if old.grip_node != self.config.grip_node {
            self.grip.cached.expire();
            self.advisor.expire();
        }
        if old.aim_node != self.config.aim_node {
            self.target.cached.expire();
        }
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        self.advisor.expire();
        let mut problems = Problems::default();
        if let Some((scene, shot)) = problems.note(self.settle(cx)) {
            self.watch(&scene, &shot, 0.0, cx);
        }
        self.advise(&mut problems);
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

    fn shift_origin(&mut self, offset: Vec3) {
        self.timeline.shift_origin(offset);
    }

    fn leave_tree(&mut self, _cx: &mut Cx) {
        self.rig.clear();
        self.armament.cached.clear();
        self.grip.cached.clear();
        self.target.cached.clear();
        (self.hand, self.advisor, self.caster) = Default::default();
        self.blocking = Blocking::default();
    }

    fn needs_tick(&mut self, _cx: &mut Cx) -> bool {
        self.needs_blocker() || self.walls.is_waiting()
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        if let Some((space, target)) = Space::of(cx.node, cx.now).zip(self.target.cached.get()) {
            self.walls.catch_up(&space, target, &mut self.caster);
        }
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
        if self.is_wanted() {
            self.advise(&mut problems);
        }
        cx.report(&problems);
        self.announce_weapon(cx);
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
                self.find(true, cx).is_ok() && matches!(self.place_if_seen(cx, 0.0), Ok(Some(_)))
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
        self.target.cached.get()?.ray()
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
        let aiming = (self.target.cached.get_mut()?).read(
            &transform,
            rig.skeleton.character,
            freshness,
            cx.now,
        );
        Some(angle_between(
            shown - shot.chest,
            aiming.ok()?.point - shot.chest,
        ))
    }

    fn correct(&mut self, cx: &Cx, delta: f32) -> Result<i64, Problems> {
        let now = cx.now;
        let was_aiming = self.shot.take().is_some();
        self.walls.begin();
        let (state, dt) = self.timeline.begin(now.frame, delta);
        let (is_idle, faded_out) = (state.is_idle(), state.faded_out());
        let resting = self.why_resting(is_idle, cx)?;
        if let Some(status) = resting.filter(|_| is_idle) {
            self.timeline.finish(faded_out);
            return Ok(status);
        }
        let Some(transform) = self.place_if_seen(cx, delta)? else {
            self.timeline.restart(AimState::default());
            return Ok(resting.unwrap_or(AimCorrector::STATUS_SKIPPED));
        };
        let is_due = self.trace_clock.is_due(self.config.lod_interval, delta);
        let freshness = match self.is_far && was_aiming && !is_due {
            true => Freshness::Recent,
            false => Freshness::Now,
        };
        let mut scene = self.read(&transform, resting.is_none().then_some(freshness), cx)?;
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
        self.watch(&scene, &shot, delta, cx);
        self.shot = Some(shot);
        Ok(resting.unwrap_or(match shot.outcome.status {
            AimStatus::Ok => AimCorrector::STATUS_OK,
            AimStatus::Capped => AimCorrector::STATUS_CAPPED,
            AimStatus::Off => AimCorrector::STATUS_OFF,
        }))
    }

    /// Finds the nodes. If there is nothing to aim, or to aim at, it returns the status that says so.
    fn why_resting(&mut self, is_idle: bool, cx: &Cx) -> Result<Option<i64>, Problems> {
        let wanted = self.is_wanted();
        if !wanted && is_idle {
            // A game may still want to hear of a new gun.
            if self.config.gun.weapon_node.is_some() {
                self.find_gun(cx)?;
            }
            return Ok(Some(AimCorrector::STATUS_OFF));
        }
        match self.find(wanted, cx).err() {
            Some(problems) if !problems.are_quiet() => Err(problems),
            Some(_) if wanted => Ok(Some(AimCorrector::STATUS_INVALID)),
            _ => {
                let is_idle =
                    self.gun().is_none() || self.target.cached.get().is_some_and(Target::is_empty);
                Ok((!wanted || is_idle).then_some(AimCorrector::STATUS_OFF))
            }
        }
    }

    /// The skeleton's transform, unless the character can be skipped.
    fn place_if_seen(&mut self, cx: &Cx, delta: f32) -> Result<Option<Affine3A>, Problems> {
        // A history that the game steps must not depend on who is looking.
        let may_spare = !self.timeline.is_ticked();
        // Nor may a bot be quicker on the draw for being unseen.
        let is_limited = self.config.settings.max_turn_speed > 0.0;
        let may_skip = may_spare && self.config.skip_when_unseen && !is_limited;
        let lod_distance = self.config.lod_distance;
        let (now, rig) = (cx.now, self.rig.get_mut().ok_or_else(Problems::default)?);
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
