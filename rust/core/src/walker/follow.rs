//! The heavy torso's lazy pursuit of the aim.

use std::f32::consts::PI;

/// Angles are yaws from the legs' facing. Every number must be finite and not negative.
#[derive(Clone, Copy, Debug)]
pub struct TorsoFollow {
    /// How far the aim may be from the torso, to each side. Default 35°.
    pub arm_window: f32,
    /// Turn rate for each radian of error beyond the dead band. Default 3/s.
    pub gain: f32,
    /// The top turn rate, unless the aim drags it. Default 80°/s.
    pub max_speed: f32,
    /// An error that is left to the arms. Default 3°.
    pub dead_band: f32,
    /// To each side of the legs. Default 180°, which is a free ring.
    pub yaw_limit: f32,
}

impl Default for TorsoFollow {
    fn default() -> Self {
        Self {
            arm_window: 35_f32.to_radians(),
            gain: 3.0,
            max_speed: 80_f32.to_radians(),
            dead_band: 3_f32.to_radians(),
            yaw_limit: PI,
        }
    }
}

impl TorsoFollow {
    /// How far the aim can turn from the legs. `None` on a free ring.
    pub fn aim_limit(&self) -> Option<f32> {
        (self.yaw_limit < PI - 1e-4).then(|| self.yaw_limit + self.window())
    }

    /// The torso's yaw after `dt` seconds in which the aim moved evenly from `aim_from` to
    /// `aim_to`. None of the angles is wrapped. Exact for any `dt`, so the frame rate doesn't show.
    pub fn step(&self, torso: f32, aim_from: f32, aim_to: f32, dt: f32) -> f32 {
        let window = self.window();
        let error = if dt > 1e-9 {
            let aim_speed = f64::from(aim_to - aim_from) / f64::from(dt);
            let start = (aim_from - torso).clamp(-window, window);
            self.error_after(start.into(), aim_speed, dt.into()) as f32
        } else {
            aim_to - torso
        };
        self.confine(aim_to - error.clamp(-window, window))
    }

    /// The nearest yaw that the torso can take.
    pub fn confine(&self, torso: f32) -> f32 {
        match self.aim_limit() {
            Some(_) => torso.clamp(-self.yaw_limit, self.yaw_limit),
            None => torso,
        }
    }

    fn window(&self) -> f32 {
        self.arm_window.min(PI)
    }

    /// The error changes at the aim's speed less the torso's, and so only ever moves one way. It
    /// passes through at most five stretches, in each of which the torso's speed is either constant
    /// or proportional.
    fn error_after(&self, error: f64, aim_speed: f64, mut time: f64) -> f64 {
        let [gain, top, dead] = [self.gain, self.max_speed, self.dead_band].map(f64::from);
        let rate = |error: f64, aim_speed: f64| {
            aim_speed - (gain * (error.abs() - dead)).clamp(0.0, top) * error.signum()
        };
        // Mirror it all, so that the error grows.
        let side = rate(error, aim_speed).signum();
        let (mut error, aim_speed) = (error * side, aim_speed * side);
        let full = dead + top / gain.max(1e-30);
        for (end, proportional) in [
            (-full, false),
            (-dead, true),
            (dead, false),
            (full, true),
            (f64::MAX, false),
        ] {
            let speed = rate(error, aim_speed);
            if error >= end || speed <= 0.0 {
                continue;
            }
            let gain = if proportional { gain.max(1e-30) } else { 1e-30 };
            let travel = -speed * (-gain * time).exp_m1() / gain;
            if error + travel <= end {
                return (error + travel) * side;
            }
            time += (-gain * (end - error) / speed).ln_1p() / gain;
            time = time.max(0.0);
            error = end;
        }
        error * side
    }
}
