//! What `AimCorrector` answers when it is asked between passes.

use boresight_core::aim::AimState;
use boresight_core::geometry::Ray;
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::node::AimCorrector;
use super::runtime::{CorrectorRuntime, Cx};
use super::solve::{Scene, Shot};
use crate::debug::lines::DebugLines;
use crate::nodes::target::Target;
use crate::physics::blocker::{Blocker, Mark, ShotPath};

use crate::physics::cached_ray::Freshness;
use crate::physics::projectile::{Flight, draw_shot};
use crate::physics::segment::Filter;
use crate::physics::space::Space;
use crate::runtime::Run;
use crate::runtime::problems::Problems;
use crate::scene::convert::Convert;
use crate::skeleton::modifier::is_running;
use crate::skeleton::muzzle::Muzzle;

/// What `get_muzzle_blocker()` keeps.
#[derive(Default)]
pub struct Blocking {
    latest: Option<Blocker>,
    asked_between_ticks: bool,
}

impl CorrectorRuntime {
    /// The correction as it stands: the last pass's, or if that was skipped, a settled one.
    pub fn current_shot(&mut self, cx: &mut Cx) -> Option<Shot> {
        if !is_running(cx.node) {
            return None;
        }
        let still_holds =
            self.rig.holds() && self.armament.cached.holds() && self.target.cached.holds();
        match self.shot {
            Some(shot) if still_holds || !self.is_wanted() => Some(shot),
            last if self.is_wanted() => self.solve_settled(cx).ok().or(last),
            _ => None,
        }
    }

    /// As [`Self::current_shot`], but with an aim point even while the correction is off.
    pub fn measure(&mut self, cx: &mut Cx) -> Option<Shot> {
        let current = self.current_shot(cx);
        if self.config.dormant || current.is_some_and(|s| s.aim_point.is_some()) {
            return current;
        }
        Some(Shot {
            motion: current.map_or(Affine3A::IDENTITY, |shot| shot.motion),
            ..self.solve_settled(cx).ok()?
        })
    }

    fn solve_settled(&mut self, cx: &mut Cx) -> Result<Shot, Problems> {
        self.settle(cx).map(|(_, shot)| shot)
    }

    /// Solves for the scene as it is now, with no history.
    pub fn settle(&mut self, cx: &mut Cx) -> Result<(Scene, Shot), Problems> {
        let (_, transform) = self.prepare(true, cx)?;
        let scene = self.read(&transform, Some(Freshness::Now), cx)?;
        let (_, shot) = self.solve(&scene, &AimState::default(), 0.0, cx)?;
        Ok((scene, shot))
    }

    /// Whether a shot from the gun as it stands would pass within `tolerance` of where the aim is now.
    pub fn is_on_target(&mut self, tolerance: f32, cx: &mut Cx) -> Option<bool> {
        let mut shot = self.measure(cx)?;
        let (rig, skeleton) = self.prepare(true, cx).ok()?;
        let character = rig.skeleton.character;
        self.gun()?;
        let aiming =
            self.target
                .cached
                .get_mut()?
                .read(&skeleton, character, Freshness::Now, cx.now);
        shot.aim_point = Some(aiming.ok()?.point);
        let settings = &self.config.settings;
        Some(shot.miss(settings) <= tolerance && shot.can_hit(settings))
    }

    /// Falls back on the uncorrected muzzle, and failing that on this node.
    pub fn muzzle_in_world(&mut self, cx: &mut Cx) -> Affine3A {
        if !cx.node.is_inside_tree() {
            return Affine3A::IDENTITY;
        }
        let corrected = self.current_shot(cx).zip(self.skeleton_transform(cx));
        corrected
            .map(|(shot, skeleton)| skeleton * shot.motion * shot.muzzle.transform)
            .or_else(|| self.uncorrected_muzzle(cx))
            .or_else(|| Some(cx.node.get_global_transform().convert()))
            .filter(|transform| transform.is_finite())
            .unwrap_or_default()
    }

    fn uncorrected_muzzle(&mut self, cx: &mut Cx) -> Option<Affine3A> {
        if !self.config.gun.muzzle_node.is_empty() {
            let mut node = cx
                .node
                .try_get_node_as::<Node3D>(&self.config.gun.muzzle_node)?;
            return (node.is_inside_tree())
                .then(|| node.get_global_transform_interpolated().convert());
        }
        let (rig, skeleton) = self.prepare(false, cx).ok()?;
        let (bones, hand) = (
            rig.skeleton.node.get().ok()?.clone(),
            Muzzle::at_bone(rig.hand),
        );
        Some(
            skeleton
                * self
                    .gun()
                    .map_or(&hand, |gun| &gun.muzzle)
                    .transform(&bones)
                    .ok()?,
        )
    }

    fn skeleton_transform(&mut self, cx: &mut Cx) -> Option<Affine3A> {
        self.rig.get_mut()?.skeleton.transform(cx.now).ok()
    }

    pub fn blocker(&mut self, cx: &mut Cx) -> VarDictionary {
        if Space::is_open(cx.now) {
            self.update_blocker(cx);
        } else {
            self.blocking.asked_between_ticks = true;
        }
        Blocker::report(self.blocking.latest.as_ref())
    }

    /// Whether, with threaded physics, this tick must prepare the answer for those who ask after it.
    pub fn needs_blocker(&mut self) -> bool {
        self.blocking.latest = None;
        self.shot.is_some() && !self.is_far || self.blocking.asked_between_ticks
    }

    pub fn update_blocker(&mut self, cx: &mut Cx) {
        self.blocking.latest = self.trace_blocker(cx);
    }

    fn trace_blocker(&mut self, cx: &mut Cx) -> Option<Blocker> {
        let shot = self.measure(cx)?;
        let (rig, skeleton) = self.prepare(true, cx).ok()?;
        let (character, space) = (rig.skeleton.character, Space::of(cx.node, cx.now)?);
        let mut path = ShotPath {
            barrel: shot.barrel().transformed(&skeleton),
            chest: skeleton.transform_point3(shot.chest),
            aim_point: skeleton.transform_point3(shot.aim_point?),
            flight: None,
        };
        path.flight = self.flight(&path.barrel, path.aim_point);
        match self.target.cached.get_mut()? {
            Target::Ray(ray) => ray.get().ok()?.run(|ray, cx| {
                let sample = ray.read_for(character, Freshness::Now, cx)?;
                path.aim_point = sample.point();
                let (caster, filter) = ray.caster();
                path.blocker(caster, &space, filter, &Mark::Surface(sample.collider))
            }),
            target => {
                if let Target::Node(drawn) = target {
                    path.aim_point = drawn.transform(cx.now).ok()?.translation.into();
                }
                self.caster.set_character(character);
                path.blocker(
                    &mut self.caster,
                    &space,
                    Filter::default(),
                    &target.mark(character)?,
                )
            }
        }
    }

    /// How a projectile flies to `aim_point`, in the world. `None` for hit-scan.
    fn flight(&self, barrel: &Ray, aim_point: Vec3) -> Option<Flight> {
        let settings = &self.config.settings;
        let (projectile, velocity) = (settings.projectile?, settings.target_velocity);
        Some(Flight::towards(projectile, *barrel, aim_point, velocity))
    }

    /// The debug drawing for the last pass, if one is wanted.
    pub fn debug_lines(&mut self, cx: &mut Cx) -> Option<DebugLines> {
        let word = match self.status.unwrap_or(AimCorrector::STATUS_OFF) {
            _ if !cx.draws(self.config.debug_draw) => return None,
            AimCorrector::STATUS_OK => "ok",
            AimCorrector::STATUS_CAPPED => "capped",
            AimCorrector::STATUS_OFF => "off",
            _ => return None,
        };
        let mut lines = DebugLines::default();
        let shot = self.measure(cx)?;
        let skeleton = self.skeleton_transform(cx)?;
        let barrel = shot.barrel().transformed(&skeleton);
        let point = skeleton.transform_point3(shot.aim_point?);
        let distance = barrel.origin.distance(point);
        let settings = &self.config.settings;
        draw_shot(
            &mut lines,
            settings.projectile,
            barrel,
            point,
            settings.target_velocity,
        );
        lines.line(barrel.origin, point, Color::GREEN);
        lines.cross(point, distance * 0.01, Color::GREEN);
        let needed = shot.outcome.needed_angle.to_degrees();
        lines.label(barrel.origin, format!("{needed:.1}° {word}"), Color::WHITE);
        Some(lines)
    }
}
