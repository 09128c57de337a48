//! The correction over time: its cap, its cut-off and its fades.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{Mat3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::ballistics::Ballistics;
use super::chain::Chain;
use super::depth::{DepthEase, Sight};
use super::posture::posture_for;
use crate::ease::{Crossfade, Decay};
use crate::geometry::{Axes, rotation_by, wrap_angle};
use crate::launch::Projectile;
use crate::snapshot::Snapshot;

/// Once cut off, the correction comes back below this share of the cut-off, so it cannot flicker.
const COMEBACK: f32 = 0.9;

/// What to aim at, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Aim {
    /// A place, followed exactly.
    Point(Vec3),
    /// Where a line of sight ends. A jump in its depth is eased.
    Sight(Sight),
}

/// Which way the pose faces, in the skeleton's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Facing {
    /// Of the model.
    pub axes: Axes,
    /// How far a root offset has turned the whole pose from those. Making up for it does not count
    /// against the cap.
    pub root_yaw: f32,
    /// From the skeleton's space to the world, in which a projectile flies.
    pub to_world: Mat3A,
}

impl From<Axes> for Facing {
    fn from(axes: Axes) -> Self {
        Self {
            axes,
            root_yaw: 0.0,
            to_world: Mat3A::IDENTITY,
        }
    }
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AimStatus {
    /// The turn that is needed lies within the cap.
    Ok,
    /// It lies beyond the cap, and as much as that allows is made.
    Capped,
    /// There is no aim, or the gun points away on purpose, or the aim is nearer than the muzzle.
    #[default]
    Off,
}

/// What a step found.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AimOutcome {
    /// See [`AimStatus`].
    pub status: AimStatus,
    /// The turn that would put the barrel on the aim, beyond a procedural pose's pitch and yaw.
    pub needed_angle: f32,
}

/// How to correct. Every number must be finite and not negative.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AimSettings {
    /// The cap on the correction. Default 25°.
    pub max_angle: f32,
    /// Past this many times the cap, the correction fades out. Default 2.
    pub cutoff_factor: f32,
    /// The rate of every fade, in 1/s. 0 means at once. Default 10.
    pub interp_speed: f32,
    /// 1 holds the barrel on the aim, and 0 eases the whole correction. Default 1.
    pub steadiness: f32,
    /// How far ahead of the muzzle a [`Sight`] is aimed at, at the least. Default 0.5 m.
    pub min_distance: f32,
    /// Whether the pose only faces forward, and needs the aim's pitch and yaw. Default false.
    pub procedural: bool,
    /// The limit of a procedural pose's pitch. Default 80°.
    pub max_pitch: f32,
    /// The limit of a procedural pose's yaw, and of making up a root offset. Default 70°.
    pub max_yaw: f32,
    /// Points the barrel along the launch that hits the aim. Up to `max_pitch`, the turn from the
    /// aim to that launch does not count against the cap. Default `None`: hit-scan.
    pub projectile: Option<Projectile>,
    /// The aim point's velocity in the world, for a projectile to lead. Default zero.
    pub target_velocity: Vec3,
}

impl Default for AimSettings {
    fn default() -> Self {
        Self {
            max_angle: 25_f32.to_radians(),
            cutoff_factor: 2.0,
            interp_speed: 10.0,
            steadiness: 1.0,
            min_distance: 0.5,
            procedural: false,
            max_pitch: 80_f32.to_radians(),
            max_yaw: 70_f32.to_radians(),
            projectile: None,
            target_velocity: Vec3::ZERO,
        }
    }
}

/// All history. Turns are in the skeleton's space, so they do not swing when the body turns.
///
/// The default has none, and the step from it shows the settled result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AimState {
    started: bool,
    /// The next step's aim or barrel does not continue the last one's.
    switched: bool,
    /// How often that has happened. It wraps round.
    switches: u8,
    aiming: bool,
    /// Aiming, and not cut off.
    engaged: bool,
    depth: DepthEase,
    /// A procedural pose's yaw (x) and pitch (y).
    posture: Crossfade,
    /// The turn from the aim to a projectile's launch.
    lift: Crossfade,
    /// The yaw that an authored pose took for a root offset.
    made_up: f32,
    /// The capped turn that the last step asked for.
    goal: Vec3,
    /// How far an eased copy of `goal` is from it.
    lag: Vec3,
    correction: Crossfade,
}

impl AimState {
    /// Says that the gun or the aim has been swapped, so that the next step eases over to it.
    pub fn switch(&mut self) {
        self.switched = true;
        self.switches = self.switches.wrapping_add(1);
        self.depth = DepthEase::default();
    }

    /// Counts the calls of [`Self::switch`], so that a caller can tell which gun a state is about.
    pub fn switches(&self) -> u8 {
        self.switches
    }

    /// Says that the pose was shown uncorrected, so that the correction eases back in.
    pub fn interrupt(&mut self) {
        *self = Self {
            started: self.started,
            ..self.faded_out()
        };
    }

    /// The state once the correction has faded out.
    pub fn faded_out(&self) -> Self {
        Self {
            started: true,
            switches: self.switches,
            ..Self::default()
        }
    }

    /// Whether nothing is shown or left to fade, so that a step with no aim would turn no bone.
    pub fn is_idle(&self) -> bool {
        self.posture.is_zero() && self.lift.is_zero() && self.correction.is_zero()
    }
}

impl Snapshot for AimState {
    const TAG: [u8; 4] = *b"BSac";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        const ANY_TURN: f32 = 100.0;
        self.depth.is_sound()
            && self.posture.is_within(ANY_TURN)
            && self.lift.is_within(ANY_TURN)
            && self.correction.is_within(ANY_TURN)
            && self.made_up.abs() <= ANY_TURN
            && self.goal.length() <= ANY_TURN
            && self.lag.length() <= ANY_TURN
    }
}

impl AimSettings {
    /// Turns `chain` for a frame that comes `dt` seconds after `state`. With no `aim`, the
    /// correction fades out.
    pub fn step(
        &self,
        state: &AimState,
        chain: &mut Chain,
        facing: Facing,
        aim: Option<Aim>,
        dt: f32,
    ) -> (AimState, AimOutcome) {
        let rate = if state.started {
            self.interp_speed
        } else {
            0.0
        };
        let decay = Decay::at_rate(rate, dt);
        let mut next = state.faded_out();
        next.aiming = aim.is_some();

        let axes = facing.axes.turned(facing.root_yaw);
        let switched = state.switched || state.aiming != next.aiming;
        // What was being made up is let go gradually. A body that snaps back would otherwise take
        // it away at once, and the gun would jump to the cap.
        let lingering = Some(state.made_up * decay.kept).filter(|yaw| yaw.abs() > 1e-5);
        let bounds = [0.0, -facing.root_yaw, lingering.unwrap_or(0.0)];
        let allowance =
            bounds.into_iter().fold(0.0, f32::min)..=bounds.into_iter().fold(0.0, f32::max);
        let posture = aim.map_or(Vec2::ZERO, |aim| self.posture(aim, chain, axes, allowance));
        next.made_up = if self.procedural { 0.0 } else { posture.x };
        next.posture = state.posture.step(posture.extend(0.0), switched, decay);
        if !next.posture.is_zero() {
            chain.bend(|share| axes.rotation(next.posture.shown.truncate() * share));
        }

        let target = aim.map(|aim| match aim {
            Aim::Point(point) => point,
            Aim::Sight(sight) => {
                let muzzle_depth = sight.line.depth_of(chain.barrel().origin) / sight.metre;
                let min_depth = muzzle_depth.max(0.0) + self.min_distance;
                let depth;
                (next.depth, depth) = state.depth.step(&sight, min_depth, decay, dt);
                sight.line.at(depth * sight.metre)
            }
        });
        let ballistics = self.ballistics(facing.to_world);
        let lift = (ballistics.zip(target)).map_or(Vec3::ZERO, |(ballistics, target)| {
            let lift = ballistics.lift(chain.barrel().origin, target);
            lift.clamp_length_max(self.max_pitch)
        });
        next.lift = state.lift.step(lift, switched, decay);
        if !next.lift.is_zero() {
            chain.bend(|share| {
                rotation_by(next.lift.shown * share)
                    * axes.rotation(next.posture.shown.truncate() * share)
            });
        }
        let target = target.map(|target| mark(chain, ballistics, target, next.lift.shown - lift));

        let needed = target.and_then(|target| chain.plan(target));
        let outcome = AimOutcome {
            status: self.status(needed, state),
            needed_angle: (needed.map(Vec3::length))
                .or_else(|| target.map(|target| chain.barrel().miss(target)))
                .filter(|angle| angle.is_finite())
                .unwrap_or(0.0),
        };
        let gain = match outcome.status {
            AimStatus::Ok => 1.0,
            AimStatus::Capped => self.max_angle / outcome.needed_angle,
            AimStatus::Off => 0.0,
        };
        next.engaged = outcome.status != AimStatus::Off;
        next.goal = needed.unwrap_or_default() * gain;

        self.ease(state, &mut next, outcome.needed_angle, decay);
        chain.turn(gain, next.correction.shown - next.goal);
        (next, outcome)
    }

    /// How the projectile flies, seen from a space that `to_world` takes to the world.
    pub fn ballistics(&self, to_world: Mat3A) -> Option<Ballistics> {
        Some(Ballistics::new(
            self.projectile?,
            self.target_velocity,
            to_world,
        ))
    }

    /// `allowance` is the yaw that an authored pose may take, to make up for a root offset.
    fn posture(&self, aim: Aim, chain: &Chain, axes: Axes, allowance: RangeInclusive<f32>) -> Vec2 {
        if !self.procedural && allowance == (0.0..=0.0) {
            return Vec2::ZERO;
        }
        let (direction, share) = match aim {
            Aim::Sight(sight) => (sight.line.direction, 1.0),
            Aim::Point(point) => {
                // A point on the pivot has no direction, so the body straightens as one comes near.
                let reach = chain.barrel().origin.distance(chain.top());
                let direction = point - chain.top();
                (direction, (direction.length() / reach).min(1.0))
            }
        };
        let limits = Vec2::new(self.max_yaw, self.max_pitch);
        let mut angles = axes.angles_of(direction.normalize_or_zero());
        if self.procedural {
            return posture_for(angles, limits) * share;
        }
        // Only as much of the offset as brings the barrel nearer: a smoothed aim, or a target that
        // stays where it is, has not turned with the body.
        angles.x = wrap_angle(angles.x - axes.angles_of(chain.barrel().direction).x);
        let yaw = posture_for(angles, limits)
            .x
            .clamp(*allowance.start(), *allowance.end());
        Vec2::new(yaw * share, 0.0)
    }

    fn status(&self, needed: Option<Vec3>, state: &AimState) -> AimStatus {
        let was_cut_off = state.aiming && !state.engaged && !state.switched;
        let comeback = if was_cut_off { COMEBACK } else { 1.0 };
        match needed.map(Vec3::length) {
            Some(angle) if angle > self.max_angle * self.cutoff_factor * comeback => AimStatus::Off,
            Some(angle) if angle > self.max_angle => AimStatus::Capped,
            Some(_) => AimStatus::Ok,
            None => AimStatus::Off,
        }
    }

    /// Fills in the correction that `next` shows on the way to its goal.
    fn ease(&self, state: &AimState, next: &mut AimState, needed_angle: f32, decay: Decay) {
        // Under a wide cap, an aim that passes behind the back changes sides.
        let changed_sides = needed_angle > FRAC_PI_2 && next.goal.dot(state.goal) < 0.0;
        let jumped = state.switched || state.engaged != next.engaged || changed_sides;
        if !jumped {
            next.lag = state.lag * decay.kept - (next.goal - state.goal) * decay.kept_of_ramp;
        }
        let steadied = next.goal + next.lag * (1.0 - self.steadiness.min(1.0));
        next.correction = state.correction.step(steadied, jumped, decay);
        next.correction.shown = next.correction.shown.clamp_length_max(self.max_angle);
    }
}

/// What the barrel is to point at. It lags as the lift does, or a change would be eased twice over.
fn mark(chain: &mut Chain, ballistics: Option<Ballistics>, target: Vec3, lag: Vec3) -> Vec3 {
    if ballistics.is_none() && lag == Vec3::ZERO {
        return target;
    }
    let muzzle = chain.barrel().origin;
    let mark = ballistics.map_or(target, |ballistics| {
        ballistics.settle(muzzle, target, |mark| chain.muzzle_for(mark))
    });
    muzzle + rotation_by(lag) * (mark - muzzle)
}
