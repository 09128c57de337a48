//! What a `TurretAimDrive` answers when it is asked.

use boresight_core::geometry::Ray;
use boresight_core::launch::Projectile;
use boresight_core::turret::TurretInput;
use glam::{Affine3A, Vec2, Vec3};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::runtime::{Cx, TurretRuntime};
use crate::debug::lines::DebugLines;
use crate::physics::blocker::{AimedAt, Blocker, ShotPath};
use crate::physics::projectile::Flight;
use crate::physics::space::Space;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;

/// A shot that hits nothing is followed for this many seconds.
const LONGEST_FLIGHT: f32 = 20.0;
/// Hit-scan is followed as a shot that gets 2 km in that time.
const HIT_SCAN: Projectile = Projectile {
    speed: 100.0,
    gravity: Vec3::ZERO,
    damping: 0.0,
};

/// The turret at the moment of a question.
pub struct CurrentAim {
    pub miss: f32,
    input: TurretInput,
    angles: Vec2,
    /// In the world.
    muzzle: Affine3A,
}

impl TurretRuntime {
    /// Brings the parts up to date with a hull and a target that have moved since the last frame, so
    /// that a shot from the real muzzle goes where the answer says. It leaves no trace in the history.
    pub fn current_aim(&mut self, cx: &mut Cx) -> Option<CurrentAim> {
        let (reading, input) = self.read(cx, &mut Problems::default())?;
        let (settings, state) = (&cx.props.settings, self.timeline.state());
        let (angles, miss) = if !cx.props.enabled {
            let angles = self.standing_angles(&reading, cx);
            (angles, settings.miss_at(state, &input, angles))
        } else {
            // Under interpolation, the last frame was drawn up to a tick behind the one before this.
            let horizon =
                cx.node.get_process_delta_time() + 2.0 * cx.node.get_physics_process_delta_time();
            let has_moved_on =
                !self.timeline.is_ticked() && self.seen != Some((input.hull, input.target));
            settings.extrapolate(
                state,
                &input,
                horizon as f32 * f32::from(has_moved_on && cx.node.can_process()),
            )
        };
        if !is_editor_hint() {
            self.write(&reading, angles, cx);
        }
        Some(CurrentAim {
            miss,
            input,
            angles,
            muzzle: input.hull * input.mount.pose(angles) * reading.muzzle,
        })
    }

    pub fn angles(&mut self, cx: &mut Cx) -> Vec2 {
        let angles = self.timeline.state().angles();
        angles
            .or_else(|| Some(self.current_aim(cx)?.angles))
            .unwrap_or_default()
    }

    pub fn can_reach(&mut self, point: Vec3, cx: &mut Cx) -> Option<bool> {
        let point = cx.checked(Some(point).filter(|it| it.is_finite()).ok_or(Problem::new(
            "can_reach() was given a NaN or an infinity. Pass a point in the world.",
        )))?;
        let (_, input) = self.read(cx, &mut Problems::default())?;
        Some(
            cx.props
                .settings
                .can_reach(self.timeline.state(), &input, point),
        )
    }

    pub fn muzzle_in_world(&mut self, cx: &mut Cx) -> Affine3A {
        let muzzle = self.current_aim(cx).map(|it| it.muzzle);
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
        let aim = self.current_aim(cx)?;
        let (projectile, barrel) = self.launch(cx, &aim);
        let speed = cx
            .props
            .settings
            .projectile
            .map_or(1.0, |_| projectile.speed);
        Some(barrel.direction * speed)
    }

    pub fn barrel_point(&mut self, cx: &mut Cx) -> Vec3 {
        let Some(aim) = self.current_aim(cx) else {
            return self.muzzle_in_world(cx).translation.into();
        };
        if let Some(space) = self.space_for_script(cx) {
            self.trace_impact(cx, &aim, &space);
        }
        let flight = self.flight(cx, &aim, LONGEST_FLIGHT);
        let point = flight.at(self.traces.impact.unwrap_or(LONGEST_FLIGHT));
        if point.is_finite() {
            point
        } else {
            aim.muzzle.translation.into()
        }
    }

    pub fn blocker(&mut self, cx: &mut Cx) -> VarDictionary {
        let Some(aim) = self.current_aim(cx) else {
            return VarDictionary::new();
        };
        if let Some(space) = self.space_for_script(cx) {
            self.traces.blocker = self.trace_blocker(cx, &aim, &space);
        }
        Blocker::report(self.traces.blocker.as_ref())
    }

    /// Makes both traces in a physics tick, if they are due.
    pub fn trace(&mut self, cx: &mut Cx) {
        if self.traces.is_due()
            && let Some((aim, space)) = self.current_aim(cx).zip(Space::of(cx.node, cx.now))
        {
            self.trace_impact(cx, &aim, &space);
            self.traces.blocker = self.trace_blocker(cx, &aim, &space);
        }
    }

    /// The debug drawing, if one is wanted.
    pub fn draw(&mut self, cx: &mut Cx) -> Option<()> {
        let aim = cx
            .draws(cx.props.debug_draw)
            .then(|| self.current_aim(cx))??;
        let (muzzle, state) = (aim.muzzle.translation.into(), self.timeline.state());
        let mut lines = DebugLines::default();
        let mut time = 0.2;
        if let Some(point) = cx.props.settings.aim_point(state, &aim.input) {
            lines.line(muzzle, point, Color::GREEN);
            lines.cross(point, point.distance(muzzle) * 0.01, Color::GREEN);
            time = self.flight_time(cx, &aim, point);
        }
        lines.path(self.flight(cx, &aim, time).points(48), Color::RED);
        let word = if state.is_on_target() {
            "on target"
        } else {
            "off target"
        };
        let Vec2 { x: yaw, y: pitch } = aim.angles.map(f32::to_degrees);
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
    fn launch(&self, cx: &Cx, aim: &CurrentAim) -> (Projectile, Ray) {
        let (settings, input) = (&cx.props.settings, &aim.input);
        let barrel = input.mount.barrel(aim.angles).transformed(&input.hull);
        let Some(projectile) = settings.projectile else {
            return (HIT_SCAN, barrel);
        };
        let inherited = settings
            .fire_control(self.timeline.state(), input)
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

    fn flight(&self, cx: &Cx, aim: &CurrentAim, time: f32) -> Flight {
        let (projectile, barrel) = self.launch(cx, aim);
        Flight::new(projectile, barrel, time)
    }

    /// How long a shot takes to `point`, or out of range, would take in a straight line.
    fn flight_time(&self, cx: &Cx, aim: &CurrentAim, point: Vec3) -> f32 {
        let (settings, muzzle) = (&cx.props.settings, aim.muzzle.translation.into());
        let time = settings
            .fire_control(self.timeline.state(), &aim.input)
            .flight_time(muzzle, point);
        time.unwrap_or(point.distance(muzzle) / settings.projectile.unwrap_or(HIT_SCAN).speed)
    }

    fn trace_impact(&mut self, cx: &Cx, aim: &CurrentAim, space: &Space) {
        let Some(rig) = self.rig.cached.get() else {
            return;
        };
        let (flight, caster) = (
            self.flight(cx, aim, LONGEST_FLIGHT),
            &mut self.traces.outward,
        );
        caster.set_character(rig.vehicle);
        let cast = |from, to| Some(caster.cast(space, from, to, cx.props.filter)?.position);
        self.traces.impact = Some(flight.time_of_impact(cast));
    }

    /// With no point to aim at, the way is that to where the shot would land.
    fn trace_blocker(&mut self, cx: &mut Cx, aim: &CurrentAim, space: &Space) -> Option<Blocker> {
        let (state, input) = (*self.timeline.state(), &aim.input);
        let (vehicle, shooter) = self
            .rig
            .cached
            .get()
            .map(|rig| (rig.vehicle, rig.shooter()))?;
        let point = cx.props.settings.aim_point(&state, input);
        let time = match point {
            Some(point) => self.flight_time(cx, aim, point),
            None => {
                self.trace_impact(cx, aim, space);
                self.traces.impact?
            }
        };
        let flight = self.flight(cx, aim, time);
        let path = ShotPath {
            barrel: input.mount.barrel(aim.angles).transformed(&input.hull),
            chest: input.hull.transform_point3(input.mount.pivot(aim.angles.x)),
            aim_point: point.unwrap_or(flight.at(time)),
            flight: cx.props.settings.projectile.map(|_| flight),
        };
        let path_to_target = cx
            .props
            .aim_node
            .as_ref()
            .filter(|_| state.command.is_none());
        let reading = self
            .target
            .read_optional(path_to_target, vehicle, cx)
            .ok()
            .flatten();
        let aimed_at = reading.and_then(|it| self.target.cached.get()?.aimed_at(&it));
        self.traces.inward.set_character(shooter);
        path.blocker(
            &mut self.traces.inward,
            space,
            cx.props.filter,
            &aimed_at.unwrap_or(AimedAt::Place),
        )
    }
}
