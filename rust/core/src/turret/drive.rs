//! One step of a whole turret.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::arcs::Arcs;
use super::gunner::{Gunner, Solution};
use super::motor::{Goal, Motor, Shaft};
use super::mount::Mount;
use super::state::{Motion, Order, TurretState};
use crate::ease::{Decay, Spring};
use crate::geometry::{to_local, wrap_angle};
use crate::launch::{Arc, Projectile};
use crate::motion::Elapsed;

/// With no stabilizer, the gunner makes up half of what the hull does to the gun in this time.
const REACTION: f32 = 0.25;
/// A goal that moves by less than this stays, so that rounding does not keep the motors busy.
const STILL: f32 = 2e-6;
/// A barrel that is this near to a goal has got there.
const ARRIVED: f32 = 0.1_f32.to_radians();
/// No target is further off, in metres. The square of its distance then fits in a float.
const FURTHEST: f32 = 1e9;

/// How a turret behaves. Every number must be finite.
#[derive(Clone, Debug)]
pub struct TurretSettings {
    /// The ring's and the gun's.
    pub motors: [Motor; 2],
    pub arcs: Arcs,
    pub stabilized: bool,
    /// `None` for hit-scan.
    pub projectile: Option<Projectile>,
    pub arc: Arc,
    pub leads: bool,
    pub inherits_velocity: bool,
    /// For [`Order::Angles`].
    pub smoothing_half_life: f32,
}

impl Default for TurretSettings {
    fn default() -> Self {
        let degrees = |yaw: f32, pitch: f32| Vec2::new(yaw, pitch).map(f32::to_radians);
        Self {
            motors: degrees(60.0, 30.0).to_array().map(|speed| Motor {
                speed,
                acceleration: 0.0,
            }),
            arcs: Arcs {
                least: degrees(-180.0, -10.0),
                most: degrees(180.0, 60.0),
                floor: None,
            },
            stabilized: true,
            projectile: None,
            arc: Arc::Low,
            leads: true,
            inherits_velocity: false,
            smoothing_half_life: 0.0,
        }
    }
}

/// A turret and its target at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub mount: Mount,
    /// From the hull's space to the world. It must be invertible.
    pub hull: Affine3A,
    /// In the world.
    pub target: Option<Vec3>,
    /// Whether the target is a thing, and not just where a line of sight ends. Only that can be led.
    pub can_lead: bool,
}

impl TurretSettings {
    /// The miss within which a state [is on target](TurretState::is_on_target).
    pub const ON_TARGET: f32 = 0.5_f32.to_radians();

    /// The state that comes `elapsed` after `last`.
    pub fn step(&self, last: &TurretState, scene: &Scene, elapsed: Elapsed) -> TurretState {
        let mut state = *last;
        self.watch(&mut state, scene, elapsed);
        let solution = self.solve(&state, scene);
        let goal = self.goal(&state, scene, solution.as_ref());
        let shafts = match last.shafts {
            Some(shafts) => self.run_motors(shafts, goal, &mut state.motion, scene, elapsed),
            None => goal.to_array().map(Shaft::at),
        };
        let [ring, gun] = shafts;
        let angles = Vec2::new(ring.angle, gun.angle);
        state.is_holding = angles.distance(goal) < ARRIVED;
        state.shafts = Some([
            Shaft {
                angle: self.arcs.wrapped(ring.angle),
                ..ring
            },
            gun,
        ]);
        state.is_on_target = self.miss(&state, scene, solution.as_ref(), angles) <= Self::ON_TARGET;
        state
    }

    /// The angles and the miss for one who asks between steps, when the scene has moved on by up to
    /// `horizon` seconds. Motors that hold their goal have run on with it.
    pub fn glance(&self, state: &TurretState, scene: &Scene, horizon: f32) -> (Vec2, f32) {
        let solution = self.solve(state, scene);
        let goal = self.goal(state, scene, solution.as_ref());
        let mut angles = goal;
        if let Some(shafts) = state.shafts {
            for (axis, shaft) in shafts
                .iter()
                .enumerate()
                .filter(|(axis, _)| !self.motors[*axis].is_instant())
            {
                let run = shaft.velocity * horizon * f32::from(state.is_holding);
                angles[axis] =
                    goal[axis].clamp(shaft.angle + run.min(0.0), shaft.angle + run.max(0.0));
            }
            if scene.mount.elevates() && angles.y < self.arcs.floor_over(&[angles.x]) {
                angles = Vec2::from(shafts.map(|shaft| shaft.angle));
            }
        }
        (angles, self.miss(state, scene, solution.as_ref(), angles))
    }

    /// By how much a gun that is held at `angles` misses.
    pub fn miss_at(&self, state: &TurretState, scene: &Scene, angles: Vec2) -> f32 {
        self.miss(state, scene, self.solve(state, scene).as_ref(), angles)
    }

    /// Whether a still `point` in the world is within the limits and the range. A gun that can't
    /// elevate is judged by its yaw alone.
    pub fn can_reach(&self, state: &TurretState, scene: &Scene, point: Vec3) -> bool {
        let gunner = Gunner {
            target_velocity: Vec3::ZERO,
            ..self.gunner(state, scene)
        };
        let solution = gunner.solve(point.clamp_length_max(FURTHEST));
        let allowed = self.arcs.confine(solution.angles, 0.0);
        match scene.mount.elevates() {
            true => solution.miss(scene, allowed) < ARRIVED,
            false => {
                solution.is_in_range && wrap_angle(allowed.x - solution.angles.x).abs() < ARRIVED
            }
        }
    }

    /// What a launch depends on, as far as `state` knows.
    pub fn gunner<'a>(&'a self, state: &TurretState, scene: &'a Scene) -> Gunner<'a> {
        Gunner {
            settings: self,
            scene,
            target_velocity: state.motion.target.velocity(),
            muzzle_velocity: state.motion.muzzle.velocity(),
            from: state.angles().unwrap_or(scene.mount.placed()),
        }
    }

    /// What is aimed at, in the world.
    pub fn aim_point(&self, state: &TurretState, scene: &Scene) -> Option<Vec3> {
        let point = match state.order {
            Some(Order::Point(point)) => point,
            Some(Order::Angles(_)) => return None,
            None => scene.target?,
        };
        Some(point.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST)))
    }

    fn solve(&self, state: &TurretState, scene: &Scene) -> Option<Solution> {
        let solution = self
            .gunner(state, scene)
            .solve(self.aim_point(state, scene)?);
        solution.angles.is_finite().then_some(solution)
    }

    fn is_leading(&self, state: &TurretState, scene: &Scene) -> bool {
        self.leads && self.projectile.is_some() && scene.can_lead && state.order.is_none()
    }

    /// Takes note of how the target, the hull and the order have moved.
    fn watch(&self, state: &mut TurretState, scene: &Scene, elapsed: Elapsed) {
        let (mount, angles) = (&scene.mount, state.angles());
        let point = self.aim_point(state, scene);
        let led = point.filter(|_| self.is_leading(state, scene));
        let motion = &mut state.motion;
        motion.target.note(led, elapsed);

        let last = motion.hull.replace(scene.hull).zip(angles);
        match last.filter(|_| self.inherits_velocity) {
            Some((hull, angles)) => {
                let swung = (scene.hull.matrix3 - hull.matrix3) * mount.barrel(angles).origin;
                motion.muzzle.note(
                    Vec3::from(scene.hull.translation - hull.translation) + swung,
                    elapsed,
                );
            }
            None => motion.muzzle = Default::default(),
        }

        motion.drift = match last.zip(point).filter(|_| !self.stabilized) {
            Some(((hull, angles), point)) => {
                // Only the hull's turn counts. What its travel does is the target's own motion, to a gunner.
                let unturned = Affine3A {
                    translation: scene.hull.translation,
                    ..hull
                };
                let [before, now] = [unturned, scene.hull]
                    .map(|hull| mount.angles_to(to_local(&hull, point), angles.x, 1e-2));
                let decay = Decay::by_half_life(REACTION, elapsed.frames);
                let drift =
                    motion.drift * decay.kept + (before - now).map(wrap_angle) * decay.kept_of_ramp;
                Some(drift.map(wrap_angle))
                    .filter(|it| it.length() > STILL)
                    .unwrap_or_default()
            }
            None => Vec2::ZERO,
        };

        motion.smoothing = match state.order {
            Some(Order::Angles(ordered)) => {
                let ordered = Vec2::new(
                    wrap_angle(ordered.x),
                    ordered.y.clamp(-FRAC_PI_2, FRAC_PI_2),
                );
                let from = state
                    .shafts
                    .map(|it| Spring::at(Vec2::new(it[0].angle, it[1].angle)));
                let mut spring = motion
                    .smoothing
                    .or(from)
                    .unwrap_or(Spring::at(self.arcs.confine(ordered, 0.0)));
                spring.angles.x = self.arcs.wrapped(spring.angles.x);
                let goal = self.arcs.confine(ordered, spring.angles.x);
                Some(spring.step(goal, self.smoothing_half_life, elapsed.frames))
            }
            _ => None,
        };
    }

    /// Where the motors are to go. On a free ring, that is the short way round.
    fn goal(&self, state: &TurretState, scene: &Scene, solution: Option<&Solution>) -> Vec2 {
        let motion = &state.motion;
        let wanted = match (solution, state.order) {
            (Some(solution), _) => solution.angles + motion.drift,
            (None, Some(Order::Angles(ordered))) => {
                let smoothed = motion.smoothing.filter(|_| self.smoothing_half_life > 0.0);
                smoothed.map_or(ordered.with_x(wrap_angle(ordered.x)), |spring| {
                    spring.angles
                })
            }
            (None, _) => Vec2::ZERO,
        };
        let is_still = |last: &Vec2| (wanted - *last).map(wrap_angle).abs().max_element() < STILL;
        let wanted = motion.goal.filter(is_still).unwrap_or(wanted);
        let yaw = state.shafts.map_or(0.0, |[ring, _]| ring.angle);
        // The ring may not have set off yet, so it is the last goal that says which stop it waits at.
        let from = motion
            .goal
            .filter(|_| !self.arcs.is_free())
            .map_or(yaw, |goal| goal.x);
        let goal = self.arcs.confine(wanted, from);
        if scene.mount.elevates() {
            goal
        } else {
            goal.with_y(scene.mount.placed().y)
        }
    }

    fn run_motors(
        &self,
        [ring, gun]: [Shaft; 2],
        goal: Vec2,
        motion: &mut Motion,
        scene: &Scene,
        elapsed: Elapsed,
    ) -> [Shaft; 2] {
        let (rate, dt) = motion.measure_goal(goal, elapsed);
        let [traverse, elevation] = self.motors;
        let yaw = Goal {
            angle: goal.x,
            rate: rate.x,
        };
        if !scene.mount.elevates() {
            let ring = traverse.step(ring, yaw, self.arcs.yaw_stops_at(ring.angle, f32::MAX), dt);
            return [ring, Shaft::at(goal.y)];
        }
        // The gun rises for all that lies on the ring's way, and the ring waits for the gun.
        let braked = traverse.stopping_angle(ring);
        let pitch = match self.arcs.floor_over(&[ring.angle, braked, goal.x]) {
            floor if floor > goal.y => Goal {
                angle: floor,
                rate: 0.0,
            },
            _ => Goal {
                angle: goal.y,
                rate: rate.y,
            },
        };
        let stops = self.arcs.floor_over(&[ring.angle, braked])..=self.arcs.most.y;
        let gun = elevation.step(gun, pitch, stops, dt);
        let lowest = gun.angle.min(elevation.stopping_angle(gun));
        [
            traverse.step(ring, yaw, self.arcs.yaw_stops_at(ring.angle, lowest), dt),
            gun,
        ]
    }

    /// By how much a gun at `angles` misses. With nothing to hit, or no way yet to know, it is infinite.
    fn miss(
        &self,
        state: &TurretState,
        scene: &Scene,
        solution: Option<&Solution>,
        angles: Vec2,
    ) -> f32 {
        let is_guessing = self.is_leading(state, scene) && !state.motion.target.knows_velocity();
        match (solution, state.order) {
            (Some(solution), _) if !is_guessing => solution.miss(scene, angles),
            (None, Some(Order::Angles(ordered))) => {
                let off = (ordered - angles).map(wrap_angle);
                if scene.mount.elevates() {
                    off.length()
                } else {
                    off.x.abs()
                }
            }
            _ => f32::INFINITY,
        }
    }
}

impl Motion {
    /// Takes note of the `goal`. Returns how fast it moves, and for how long the motors run.
    ///
    /// A goal that moves in physics ticks is followed in ticks. No motor could keep up with its fits
    /// and starts from frame to frame.
    fn measure_goal(&mut self, goal: Vec2, elapsed: Elapsed) -> (Vec2, f32) {
        let moved = goal - self.goal.replace(goal).unwrap_or(goal);
        self.goal_meter
            .note(moved.map(wrap_angle).extend(0.0), elapsed);
        let dt = if self.goal_meter.moves_in_ticks() {
            elapsed.ticks
        } else {
            elapsed.frames
        };
        let (last, now) = (self.goal_rate, self.goal_meter.velocity().xy());
        if dt > 0.0 {
            self.goal_rate = now;
        }
        // Only what two steps agree on is a rate. The rest is a jump, and would be overshot.
        (now.clamp(last.min(Vec2::ZERO), last.max(Vec2::ZERO)), dt)
    }
}
