//! What `AimCorrector` answers when it is asked between passes.

use boresight_core::aim::AimState;
use boresight_core::geometry::Ray;
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::blocker::{Blocker, Mark, ShotPath};
use super::corrector::AimCorrector;
use super::pass::Corrector;
use super::solve::Shot;
use super::target::Target;
use crate::shared::convert::Convert;
use crate::shared::debug_view::Sketch;
use crate::shared::frame::{EndOfTick, Now};
use crate::shared::problems::Problems;
use crate::shared::projectile::Flight;
use crate::shared::sounder::Freshness;
use crate::shared::tracer::{Filter, Tracer, can_query};
use crate::shared::watch::{Cached, Watch};
use crate::singleton::DEBUG_DRAW;

/// What `get_muzzle_blocker()` keeps.
#[derive(Default)]
pub struct Blocking {
    /// For an aim node that is not an `AimRay`, and so has none.
    tracer: Option<Box<Cached<Tracer>>>,
    latest: Option<Blocker>,
    asked_between_ticks: bool,
    end_of_tick: EndOfTick,
}

impl Corrector {
    /// The correction as it stands: the last pass's, or if that was skipped, a settled one.
    pub fn current_shot(&mut self, now: Now) -> Option<Shot> {
        if !self.node.is_active() {
            return None;
        }
        let still_holds = self.rig.get().is_some() && self.target.get().is_some();
        match self.shot {
            Some(shot) if still_holds || !self.is_wanted() => Some(shot),
            _ if self.is_wanted() => self.solve_settled(now).ok(),
            _ => None,
        }
    }

    /// As [`Self::current_shot`], but with an aim point even while the correction is off.
    pub fn measure(&mut self, now: Now) -> Option<Shot> {
        let current = self.current_shot(now);
        if self.config.dormant || current.is_some_and(|s| s.aim_point.is_some()) {
            return current;
        }
        Some(Shot {
            motion: current.map_or(Affine3A::IDENTITY, |shot| shot.motion),
            ..self.solve_settled(now).ok()?
        })
    }

    pub fn solve_settled(&mut self, now: Now) -> Result<Shot, Problems> {
        let (_, transform) = self.prepare(true, now)?;
        let scene = self.read(&transform, Some(Freshness::Now), now)?;
        let (_, shot) = self.solve(scene, &AimState::default(), 0.0, |_, _| {})?;
        Ok(shot)
    }

    /// Falls back on the uncorrected muzzle, and failing that on this node.
    pub fn muzzle_in_world(&mut self, now: Now) -> Affine3A {
        if !self.node.is_inside_tree() {
            return Affine3A::IDENTITY;
        }
        let corrected = self.current_shot(now).zip(self.skeleton_transform(now));
        corrected
            .map(|(shot, skeleton)| skeleton * shot.motion * shot.muzzle.transform)
            .or_else(|| self.uncorrected_muzzle(now))
            .or_else(|| Some(self.node.get_global_transform().convert()))
            .filter(|transform| transform.is_finite())
            .unwrap_or_default()
    }

    fn uncorrected_muzzle(&mut self, now: Now) -> Option<Affine3A> {
        if !self.config.rig.muzzle_node.is_empty() {
            let mut node = self
                .node
                .try_get_node_as::<Node3D>(&self.config.rig.muzzle_node)?;
            return (node.is_inside_tree())
                .then(|| node.get_global_transform_interpolated().convert());
        }
        let (rig, skeleton) = self.prepare(false, now).ok()?;
        let bone = rig.skeleton.node.get_bone_global_pose(rig.muzzle.bone);
        Some(skeleton * bone.convert())
    }

    fn skeleton_transform(&mut self, now: Now) -> Option<Affine3A> {
        self.rig.get_mut()?.skeleton.transform(now).ok()
    }

    pub fn blocker(&mut self, now: Now) -> VarDictionary {
        if can_query(now) {
            self.blocking.latest = self.trace_blocker(now);
        } else {
            self.blocking.asked_between_ticks = true;
        }
        let exists = |hit: &&Blocker| hit.collider.is_none_or(InstanceId::lookup_validity);
        let hit = self.blocking.latest.as_ref().filter(exists);
        hit.map_or_else(VarDictionary::new, |hit| hit.report.duplicate_shallow())
    }

    /// With threaded physics, has this tick prepare the answer for those who ask after it.
    pub fn request_blocker(&mut self) {
        self.blocking.latest = None;
        if self.shot.is_some() && !self.is_far || self.blocking.asked_between_ticks {
            self.blocking
                .end_of_tick
                .request(&self.node, |this: &mut Self| {
                    this.blocking.latest = this.trace_blocker(Now::get());
                });
        }
    }

    fn trace_blocker(&mut self, now: Now) -> Option<Blocker> {
        let shot = self.measure(now)?;
        let (rig, skeleton) = self.prepare(true, now).ok()?;
        let (skeleton_node, character) = (rig.skeleton.node.clone(), rig.character.clone());
        let mut path = ShotPath {
            barrel: shot.barrel().transformed(&skeleton),
            chest: skeleton.transform_point3(shot.chest),
            aim_point: skeleton.transform_point3(shot.aim_point?),
            flight: None,
        };
        path.flight = self.flight(&path.barrel, path.aim_point);
        match self.target.get_mut()? {
            Target::Ray(ray) => {
                let mut ray = ray.get();
                let reading = ray.read_for(&character, Freshness::Now, now)?;
                path.aim_point = reading.point();
                let (tracer, filter) = ray.tracer()?;
                path.blocker(tracer, filter, &Mark::Surface(reading.collider))
            }
            Target::Node(drawn) => {
                path.aim_point = drawn.transform(now).translation.into();
                let find = |watch: &mut Watch| {
                    watch.node(&skeleton_node);
                    Ok::<_, ()>(Tracer::new(&skeleton_node, Some(character)))
                };
                let tracer = self
                    .blocking
                    .tracer
                    .get_or_insert_default()
                    .get_or_find(find)
                    .ok()?;
                let mark = Mark::Node(drawn.node.clone().upcast());
                path.blocker(tracer, Filter::default(), &mark)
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
    pub fn debug_sketch(&mut self, now: Now) -> Option<Sketch> {
        let word = match self.status {
            _ if !(self.config.debug_draw || DEBUG_DRAW.is_on()) => return None,
            AimCorrector::STATUS_OK => "ok",
            AimCorrector::STATUS_CAPPED => "capped",
            AimCorrector::STATUS_OFF => "off",
            _ => return None,
        };
        let mut sketch = Sketch::default();
        let shot = self.measure(now)?;
        let skeleton = self.skeleton_transform(now)?;
        let barrel = shot.barrel().transformed(&skeleton);
        let point = skeleton.transform_point3(shot.aim_point?);
        let distance = barrel.origin.distance(point);
        match self.flight(&barrel, point) {
            Some(flight) => sketch.path(flight.points(), Color::RED),
            None => sketch.line(barrel.origin, barrel.at(distance), Color::RED),
        }
        sketch.line(barrel.origin, point, Color::GREEN);
        sketch.cross(point, distance * 0.01, Color::GREEN);
        let needed = shot.outcome.needed_angle.to_degrees();
        sketch.label(barrel.origin, format!("{needed:.1}° {word}"), Color::WHITE);
        Some(sketch)
    }
}
