//! Telling a kick or a flinch from the gait, so that the first shows and the second is steadied.
//!
//! A kick is a sudden turn of the barrel that the upper body makes: it shows both against the model
//! and against the hips. While it lasts, the solve aims the barrel as it would be without it.

use glam::{Mat3A, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::ease::Decay;
use crate::geometry::{Axes, falloff, wrap_angle};

/// A kick begins at a speed between these, in radians a second. The more the gait sways, the higher.
const SLOWEST: f32 = 40_f32.to_radians();
const SURE: f32 = 110_f32.to_radians();
/// A kick is this many times as fast as the gait's mean, which is learnt at this rate, in 1/s.
const OVER_GAIT: f32 = 4.0;
const GAIT_RATE: f32 = 4.0;
/// A clip may follow the aim, and a little later. That is forgotten at this rate, in 1/s.
const AIM_RATE: f32 = 7.0;
/// For how many seconds a kick may stand at its peak. Only a recoil, which rises, stands for long.
const RECOIL_PEAK: f32 = 0.2;
const OTHER_PEAK: f32 = 0.06;
/// A barrel that comes back faster than this is recovering, and has ended its kick once it stops.
const RECOVERY: f32 = 15_f32.to_radians();
const RECOVERED: f32 = 0.02;
/// An animation that runs in ticks stands still for up to this many seconds.
const LONGEST_TICK: f32 = 1.0 / 30.0;

/// One frame of the incoming pose.
pub(super) struct KickInput {
    /// Unit length.
    pub barrel: Vec3,
    /// The basis of what carries the spine.
    pub hips: Mat3A,
    pub axes: Axes,
    /// The yaw (x) and pitch (y) of the aim, and the share of each that the pose follows.
    pub aim: Vec2,
    pub followed: Vec2,
    /// False while the arms are on their way to the aiming pose.
    pub may_begin: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Kick {
    last: Option<Seen>,
    /// For how long the barrel has not moved.
    still_for: f32,
    /// The yaw and the pitch.
    channels: [Channel; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Seen {
    angles: Vec2,
    on_hips: Vec3,
    aim: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Channel {
    /// How much of the barrel's angle is kick.
    offset: f32,
    /// The seconds until the offset is taken for the pose's own.
    hold: f32,
    /// Whether the barrel has been calm since the last kick.
    is_armed: bool,
    gait_speed: f32,
    aim_speed: f32,
}

/// What one angle has done in a step.
struct Move {
    turn: f32,
    /// In radians a second: of the turn, of the part that the upper body has made, and of the aim.
    speed: f32,
    own_speed: f32,
    aim_speed: f32,
    is_recoil: bool,
}

impl Kick {
    /// `dt` seconds later. What is left of a kick fades at `rate`.
    pub fn step(&self, input: &KickInput, rate: f32, dt: f32) -> Self {
        let seen = Seen {
            angles: input.axes.angles_of(input.barrel),
            on_hips: input.hips.inverse() * input.barrel,
            aim: input.aim,
        };
        let mut next = Self {
            last: Some(seen).filter(|it| it.on_hips.length() < 1e18),
            ..*self
        };
        let Some(last) = self.last.filter(|_| dt > 0.0) else {
            return next;
        };
        let span = dt.max((self.still_for + dt).min(LONGEST_TICK));
        next.still_for = span.min(LONGEST_TICK) * f32::from(seen.on_hips == last.on_hips);
        let carried = input.axes.angles_of(input.hips * last.on_hips);
        let [turn, own, aimed] = [
            seen.angles - last.angles,
            seen.angles - carried,
            seen.aim - last.aim,
        ]
        .map(|it| it.map(wrap_angle));
        // The yaw of a steep barrel says little.
        let weights = [falloff(seen.angles.y.abs(), 0.8, 1.2), 1.0];
        for (axis, channel) in next.channels.iter_mut().enumerate() {
            let agrees = f32::from(turn[axis] * own[axis] > 0.0) * weights[axis];
            let moved = Move {
                turn: (turn[axis] - aimed[axis] * input.followed[axis]) * weights[axis],
                speed: turn[axis].abs() / span,
                own_speed: turn[axis].abs().min(own[axis].abs()) * agrees / span,
                aim_speed: aimed[axis].abs() / dt,
                is_recoil: axis == 1 && turn[axis] > 0.0,
            };
            channel.is_armed &= input.may_begin;
            channel.step(&moved, rate, dt);
        }
        next
    }

    /// The way that the barrel would point without the kick, if there is one.
    pub fn calm_barrel(&self, axes: Axes) -> Option<Vec3> {
        let offset = Vec2::from(self.channels.map(|it| it.offset));
        let angles = self.last.filter(|_| offset != Vec2::ZERO)?.angles;
        Some(axes.rotation(angles - offset) * axes.forward())
    }

    pub fn is_sound(&self) -> bool {
        let is_seen = |it: Seen| {
            it.angles.length() < 9.0 && it.aim.length() < 9.0 && it.on_hips.length() < 1e18
        };
        let is_sound = |it: &Channel| {
            it.offset.abs() <= 1.0
                && (0.0..=RECOIL_PEAK).contains(&it.hold)
                && (0.0..=SURE).contains(&it.gait_speed)
                && (0.0..=1e3).contains(&it.aim_speed)
        };
        self.last.is_none_or(is_seen)
            && (0.0..=LONGEST_TICK).contains(&self.still_for)
            && self.channels.iter().all(is_sound)
    }
}

impl Channel {
    fn step(&mut self, moved: &Move, rate: f32, dt: f32) {
        self.aim_speed = moved
            .aim_speed
            .max(self.aim_speed * (1.0 - AIM_RATE * dt))
            .min(1e3);
        let threshold = (self.gait_speed * OVER_GAIT).clamp(SLOWEST, SURE) + self.aim_speed * 1.5;
        let (is_sudden, offset) = (moved.own_speed > threshold, self.offset + moved.turn);
        let (grows, crosses) = (moved.turn * self.offset >= 0.0, offset * self.offset < 0.0);
        self.hold = (self.hold - dt).max(0.0);
        // A gun may dip before it kicks. Any other that passes its rest has only overshot.
        if is_sudden && self.is_armed && (grows || crosses && moved.is_recoil) {
            self.offset = offset.clamp(-1.0, 1.0);
            self.hold = if moved.is_recoil {
                RECOIL_PEAK
            } else {
                OTHER_PEAK
            };
        } else if crosses {
            (self.offset, self.hold, self.is_armed) = (0.0, 0.0, false);
        } else if !grows || self.hold > 0.0 {
            self.offset = offset.clamp(-1.0, 1.0);
            if !grows && moved.speed > RECOVERY {
                self.hold = RECOVERED;
            }
        }
        self.is_armed |= moved.own_speed < threshold / 2.0;
        if self.hold == 0.0 {
            self.release(moved.own_speed, rate, dt);
        }
    }

    fn release(&mut self, speed: f32, rate: f32, dt: f32) {
        let learnt = (GAIT_RATE * dt).min(1.0);
        self.gait_speed += (speed.min(SURE / OVER_GAIT * 1.2) - self.gait_speed) * learnt;
        if self.offset != 0.0 {
            // A degree or two can go at once, and the barrel is then exact before the next kick.
            let haste = 1.0 + 3.0 * falloff(self.offset.abs(), 0.04, 0.15);
            self.offset = Decay::at_rate(rate * haste, dt).towards(self.offset, 0.0);
        }
    }
}
