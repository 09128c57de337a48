//! Telling a moving floor's part in a body's motion.

use glam::Vec3;

use super::Carried;

/// One step of a body that stands on a floor. Vectors are in the world.
#[derive(Clone, Copy, Debug)]
pub struct FloorStep {
    /// The frame that the step is in. A step may be done again in the same frame.
    pub frame: u64,
    /// Its length, in seconds.
    pub dt: f32,
    /// The floor's velocity, which must be finite.
    pub velocity: Vec3,
    /// The floor's turn about the body's up, to the left, in radians a second.
    pub yaw_rate: f32,
    /// Whether the body has moved in this step.
    pub has_moved: bool,
    /// Whether the body is seen to move in every step, and not only in those with a physics tick.
    pub is_even: bool,
}

/// What is remembered of a moving floor.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloorRide {
    /// While the floor moves: the frame of the last step, and the sample of the frame before and of that.
    samples: Option<(u64, Sample, Sample)>,
    /// Whether the body has been seen to move in a frame that had no tick.
    moves_in_frames: bool,
}

/// The floor's velocity, as of a physics tick.
#[derive(Clone, Copy, Debug)]
struct Sample {
    tick: u64,
    velocity: Vec3,
}

impl FloorRide {
    /// What the floor has done to the body, in the world: the shift at its former velocity, and the
    /// most that it can have done besides. Its velocity may have changed at any time in the step, and
    /// it turns a body only if the game has it so.
    ///
    /// `clock` gives the latest physics tick's number and length. A still floor does not need it.
    pub fn step(
        &mut self,
        step: &FloorStep,
        clock: impl FnOnce() -> (u64, f32),
    ) -> (Vec3, Carried) {
        let &FloorStep { dt, velocity, .. } = step;
        let before = match self.samples.take() {
            Some((frame, before, _)) if frame == step.frame => Some(before),
            earlier => earlier.map(|(_, _, latest)| latest),
        };
        let was_still = before.is_none_or(|it| it.velocity == Vec3::ZERO);
        if was_still && velocity == Vec3::ZERO && step.yaw_rate == 0.0 {
            return Default::default();
        }
        // Bodies move in whole ticks, however short the frame.
        let (tick, length) = clock();
        let length = length.max(1e-6);
        let most_ticks = (dt / length - 1e-3).ceil().max(1.0);
        let before = before.unwrap_or(Sample {
            tick: tick.saturating_sub(most_ticks as u64),
            velocity: Vec3::ZERO,
        });
        self.samples = Some((step.frame, before, Sample { tick, velocity }));
        let ticks = tick.saturating_sub(before.tick) as f32;
        self.moves_in_frames |= step.has_moved && ticks == 0.0 && !step.is_even;
        let span = match step.is_even || self.moves_in_frames {
            _ if !step.has_moved => 0.0,
            true => dt,
            false => ticks.min(most_ticks + 1.0) * length,
        };
        let besides = Carried {
            yaw: step.yaw_rate * most_ticks * length * 1.01,
            shift: (velocity - before.velocity) * span,
        };
        (before.velocity * span, besides)
    }
}
