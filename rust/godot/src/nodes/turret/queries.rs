//! What a `TurretAimDrive` answers when it is asked.

use boresight_core::geometry::Ray;
use boresight_core::launch::Projectile;
use boresight_core::turret::TurretInput;
use glam::{Affine3A, Vec2, Vec3};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::runtime::{Cx, TurretRuntime};
use crate::debug::lines::DebugLines;
use crate::physics::blocker::{Blocker, Mark, ShotPath};
use crate::physics::projectile::Flight;
use crate::physics::ray_caster::RayCaster;
use crate::physics::space::Space;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::scene::frame::tick;

/// A shot that hits nothing is followed for this many seconds.
const LONGEST_FLIGHT: f32 = 20.0;
/// Hit-scan is followed as a shot that gets 2 km in that time.
const HIT_SCAN: Projectile = Projectile {
    speed: 100.0,
    gravity: Vec3::ZERO,
    damping: 0.0,
};
/// With threaded physics, a turret that has never been asked between ticks traces once in this many.
const UNASKED_INTERVAL: u64 = 8;

/// The turret at the moment of a question.
pub struct Glance {
    pub miss: f32,
    scene: TurretInput,
    angles: Vec2,
    /// In the world.
    muzzle: Affine3A,
}

/// What the two queries that cast rays keep.
#[derive(Default)]
pub struct Traces {
    /// It never hits the vehicle.
    outward: RayCaster,
    /// It hits all but the turret.
    inward: RayCaster,
    /// After how many seconds the shot lands.
    impact: Option<f32>,
    blocker: Option<Blocker>,
    asked_between_ticks: bool,
}

impl Traces {
    /// Whether this tick must prepare the answers for those who ask after it.
    pub fn is_due(&self) -> bool {
        self.asked_between_ticks || self.impact.is_none() || tick().is_multiple_of(UNASKED_INTERVAL)
    }
}

impl TurretRuntime {
    /// Brings the parts up to date with a hull and a target that have moved since the last frame, so
    /// that a shot from the real muzzle goes where the answer says. It leaves no trace in the history.
    pub fn glance(&mut self, cx: &mut Cx) -> Option<Glance> {
        let (reading, scene) = self.read(cx, &mut Problems::default())?;
        let (settings, state) = (&self.config.settings, self.timeline.state());
        let (angles, miss) = if !self.config.enabled {
            let angles = state.angles().unwrap_or(scene.mount.placed());
            (angles, settings.miss_at(state, &scene, angles))
        } else {
            // Under interpolation, the last frame was drawn up to a tick behind the one before this.
            let horizon =
                cx.node.get_process_delta_time() + 2.0 * cx.node.get_physics_process_delta_time();
            let has_moved_on =
                !self.timeline.is_ticked() && self.seen != Some((scene.hull, scene.target));
            settings.extrapolate(
                state,
                &scene,
                horizon as f32 * f32::from(has_moved_on && cx.node.can_process()),
            )
        };
        if self.config.enabled && !is_editor_hint() {
            self.show(&reading, angles, cx);
        }
        Some(Glance {
            miss,
            scene,
            angles,
            muzzle: scene.hull * scene.mount.pose(angles) * reading.muzzle,
        })
    }

    pub fn angles(&mut self, cx: &mut Cx) -> Vec2 {
        let angles = self.timeline.state().angles();
        angles
            .or_else(|| Some(self.glance(cx)?.angles))
            .unwrap_or_default()
    }

    pub fn can_reach(&mut self, point: Vec3, cx: &mut Cx) -> Option<bool> {
        let point = cx.checked(Some(point).filter(|it| it.is_finite()).ok_or(Problem::new(
            "can_reach() was given a NaN or an infinity. Pass a point in the world.",
        )))?;
        let (_, scene) = self.read(cx, &mut Problems::default())?;
        Some(
            self.config
                .settings
                .can_reach(self.timeline.state(), &scene, point),
        )
    }

    pub fn muzzle_in_world(&mut self, cx: &mut Cx) -> Affine3A {
        let muzzle = self.glance(cx).map(|it| it.muzzle);
        let own = || {
            cx.is_in_tree()
                .then(|| cx.node.get_global_transform().convert())
        };
        muzzle
            .or_else(own)
            .filter(Affine3A::is_finite)
            .unwrap_or_default()
    }

    pub fn launch_velocity(&mut self, cx: &mut Cx) -> Option<Vec3> {
        let glance = self.glance(cx)?;
        let (projectile, barrel) = self.launch(&glance);
        Some(
            barrel.direction
                * self
                    .config
                    .settings
                    .projectile
                    .map_or(1.0, |_| projectile.speed),
        )
    }

    pub fn barrel_point(&mut self, cx: &mut Cx) -> Vec3 {
        let Some(glance) = self.glance(cx) else {
            return self.muzzle_in_world(cx).translation.into();
        };
        if let Some(space) = self.space_for_script(cx) {
            self.trace_impact(&glance, &space);
        }
        let flight = self.flight(&glance, LONGEST_FLIGHT);
        let point = flight.at(self.traces.impact.unwrap_or(LONGEST_FLIGHT));
        if point.is_finite() {
            point
        } else {
            glance.muzzle.translation.into()
        }
    }

    pub fn blocker(&mut self, cx: &mut Cx) -> VarDictionary {
        let Some(glance) = self.glance(cx) else {
            return VarDictionary::new();
        };
        if let Some(space) = self.space_for_script(cx) {
            self.traces.blocker = self.trace_blocker(&glance, &space);
        }
        Blocker::report(self.traces.blocker.as_ref())
    }

    /// Makes both traces, in a physics tick.
    pub fn trace(&mut self, cx: &mut Cx) {
        if let Some((glance, space)) = self.glance(cx).zip(Space::of(cx.node, cx.now)) {
            self.trace_impact(&glance, &space);
            self.traces.blocker = self.trace_blocker(&glance, &space);
        }
    }

    /// The debug drawing, if one is wanted.
    pub fn draw(&mut self, cx: &mut Cx) -> Option<()> {
        let glance = cx
            .draws(self.config.debug_draw)
            .then(|| self.glance(cx))??;
        let (muzzle, state) = (glance.muzzle.translation.into(), self.timeline.state());
        let mut lines = DebugLines::default();
        let mut time = 0.2;
        if let Some(point) = self.config.settings.aim_point(state, &glance.scene) {
            lines.line(muzzle, point, Color::GREEN);
            lines.cross(point, point.distance(muzzle) * 0.01, Color::GREEN);
            time = self.flight_time(&glance, point);
        }
        lines.path(self.flight(&glance, time).points(48), Color::RED);
        let word = if state.is_on_target() {
            "on target"
        } else {
            "off target"
        };
        let Vec2 { x: yaw, y: pitch } = glance.angles.map(f32::to_degrees);
        lines.label(
            muzzle,
            format!("{yaw:.0}° {pitch:.0}° {word}"),
            Color::WHITE,
        );
        cx.draw(lines);
        Some(())
    }

    fn space_for_script(&mut self, cx: &Cx) -> Option<Space> {
        self.traces.asked_between_ticks |= !Space::is_open(cx.now);
        Space::of(cx.node, cx.now)
    }

    /// The shot and the line that it leaves along, in the world, with any velocity that it inherits.
    fn launch(&self, glance: &Glance) -> (Projectile, Ray) {
        let (settings, scene) = (&self.config.settings, &glance.scene);
        let barrel = scene.mount.barrel(glance.angles).transformed(&scene.hull);
        let Some(projectile) = settings.projectile else {
            return (HIT_SCAN, barrel);
        };
        let inherited = settings
            .fire_control(self.timeline.state(), scene)
            .muzzle_velocity;
        let (direction, speed) =
            (barrel.direction * projectile.speed + inherited).normalize_and_length();
        (
            Projectile {
                speed,
                ..projectile
            },
            Ray {
                direction,
                ..barrel
            },
        )
    }

    fn flight(&self, glance: &Glance, time: f32) -> Flight {
        let (projectile, barrel) = self.launch(glance);
        Flight::new(projectile, barrel, time)
    }

    /// How long a shot takes to `point`, or out of range, would take in a straight line.
    fn flight_time(&self, glance: &Glance, point: Vec3) -> f32 {
        let (settings, muzzle) = (&self.config.settings, glance.muzzle.translation.into());
        let time = settings
            .fire_control(self.timeline.state(), &glance.scene)
            .flight_time(muzzle, point);
        time.unwrap_or(point.distance(muzzle) / settings.projectile.unwrap_or(HIT_SCAN).speed)
    }

    fn trace_impact(&mut self, glance: &Glance, space: &Space) {
        let Some(rig) = self.rig.cached.get() else {
            return;
        };
        let (flight, caster) = (
            self.flight(glance, LONGEST_FLIGHT),
            &mut self.traces.outward,
        );
        caster.set_character(rig.vehicle);
        let cast = |from, to| Some(caster.cast(space, from, to, self.config.filter)?.position);
        self.traces.impact = Some(flight.time_of_impact(cast));
    }

    /// With no point to aim at, the way is that to where the shot would land.
    fn trace_blocker(&mut self, glance: &Glance, space: &Space) -> Option<Blocker> {
        let (state, scene) = (*self.timeline.state(), &glance.scene);
        let (vehicle, shooter) = self
            .rig
            .cached
            .get()
            .map(|rig| (rig.vehicle, rig.shooter()))?;
        let point = self.config.settings.aim_point(&state, scene);
        let time = match point {
            Some(point) => self.flight_time(glance, point),
            None => {
                self.trace_impact(glance, space);
                self.traces.impact?
            }
        };
        let flight = self.flight(glance, time);
        let path = ShotPath {
            barrel: scene.mount.barrel(glance.angles).transformed(&scene.hull),
            chest: scene
                .hull
                .transform_point3(scene.mount.pivot(glance.angles.x)),
            aim_point: point.unwrap_or(flight.at(time)),
            flight: self.config.settings.projectile.map(|_| flight),
        };
        let target = self.target.get().filter(|_| state.command.is_none());
        let mark = target
            .and_then(|it| it.mark(vehicle))
            .unwrap_or(Mark::Place);
        self.traces.inward.set_character(shooter);
        path.blocker(&mut self.traces.inward, space, self.config.filter, &mark)
    }
}
