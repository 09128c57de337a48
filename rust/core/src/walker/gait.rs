//! Two filters that take a gait out of a pose. Both take the pose to move evenly through each step,
//! and are exact for that, however long the step.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::ease::Spring;

/// A place and a rotation as seven plain numbers, so that poses can be averaged. A `Vec4` would
/// pad them to eight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pose {
    pub position: Vec3,
    rotation: [f32; 4],
}

impl Pose {
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        let rotation = rotation.into();
        Self { position, rotation }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_vec4(self.numbers().normalize_or(Vec4::W))
    }

    /// This pose, with whichever of its two quaternions is nearer to `other`'s.
    fn facing(mut self, other: Self) -> Self {
        self.rotation = (self.numbers() * self.numbers().dot(other.numbers()).signum()).into();
        self
    }

    fn numbers(&self) -> Vec4 {
        self.rotation.into()
    }

    fn is_sound(&self) -> bool {
        self.position.length() < 1e15 && self.numbers().length() < 1e15
    }
}

impl Add for Pose {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            position: self.position + other.position,
            rotation: (self.numbers() + other.numbers()).into(),
        }
    }
}

impl Sub for Pose {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f32> for Pose {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self {
            position: self.position * factor,
            rotation: (self.numbers() * factor).into(),
        }
    }
}

/// The parts that a cycle is averaged in. Any number removes the gait, and more follow a crouch
/// more smoothly.
const PARTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GaitFilter {
    input: Pose,
    pub output: Pose,
    /// The spring's velocity.
    velocity: Pose,
    /// `Some` while the gait's period is known.
    cycle: Option<CycleAverage>,
}

impl GaitFilter {
    pub fn settled(pose: Pose) -> Self {
        Self {
            input: pose,
            output: pose,
            velocity: Pose::default(),
            cycle: None,
        }
    }

    /// Averages over `period` seconds, or if that is 0, follows on a spring. Each takes over from
    /// where the other left off.
    pub fn step(&mut self, input: Pose, half_life: f32, period: f32, dt: f32) {
        if dt <= 0.0 {
            return;
        }
        let input = input.facing(self.input);
        if period > 0.0 {
            let cycle = self
                .cycle
                .get_or_insert_with(|| CycleAverage::settled(self.output));
            self.output = cycle.step(self.input, input, dt / period);
            self.velocity = Pose::default();
        } else {
            self.cycle = None;
            self.spring_to(input, Spring::FREQUENCY / half_life, dt);
        }
        self.input = input;
    }

    fn spring_to(&mut self, input: Pose, frequency: f32, dt: f32) {
        let phase = f64::from(frequency) * f64::from(dt);
        if phase > 1e4 {
            (self.output, self.velocity) = (input, Pose::default());
            return;
        }
        // The responses to a push, a step and a ramp are small differences of large terms.
        let lost = -(-phase).exp_m1();
        let decay = 1.0 - lost;
        let step = lost - phase * decay;
        let ramp = if phase > 1e-4 {
            1.0 + decay - 2.0 * lost / phase
        } else {
            0.0
        };
        let (error, change) = (self.input - self.output, input - self.input);
        self.output = self.output
            + self.velocity * (dt * decay as f32)
            + error * step as f32
            + change * ramp as f32;
        self.velocity = self.velocity * ((1.0 - phase) * decay) as f32
            + error * (frequency * (phase * decay) as f32)
            + change * (step / f64::from(dt)) as f32;
    }

    pub fn is_sound(&self) -> bool {
        [self.input, self.output, self.velocity]
            .iter()
            .all(Pose::is_sound)
            && self.cycle.is_none_or(|cycle| {
                (0.0..=1.0).contains(&cycle.filled)
                    && cycle.filling.is_sound()
                    && cycle.parts.iter().all(Pose::is_sound)
            })
    }
}

/// The mean over one cycle, in fixed memory. It blends the means of the last two whole windows.
/// Each spans exactly one cycle, so neither holds any of the gait.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct CycleAverage {
    /// The mean of each finished part, oldest first.
    parts: [Pose; PARTS + 1],
    /// The sum so far of the next part, and the share of it that has passed.
    filling: Pose,
    filled: f32,
}

impl CycleAverage {
    fn settled(pose: Pose) -> Self {
        Self {
            parts: [pose; PARTS + 1],
            filling: Pose::default(),
            filled: 0.0,
        }
    }

    fn step(&mut self, from: Pose, to: Pose, cycles: f32) -> Pose {
        let whole = cycles * PARTS as f32;
        // All but the end of a long step would drop out of the window anyway.
        let mut left = whole.min(PARTS as f32 + 2.0);
        while left > 0.0 {
            let room = 1.0 - self.filled;
            let taken = left.min(room);
            let middle = to + (from - to) * ((left - taken / 2.0) / whole);
            self.filling = self.filling + middle * taken;
            self.filled += taken;
            left -= taken;
            if taken == room {
                self.parts.rotate_left(1);
                self.parts[PARTS] = std::mem::take(&mut self.filling);
                self.filled = 0.0;
            }
        }
        let ends = self.parts[0] * (1.0 - self.filled) + self.parts[PARTS] * self.filled;
        self.parts[1..PARTS]
            .iter()
            .fold(ends, |sum, &part| sum + part)
            * (PARTS as f32).recip()
    }
}
