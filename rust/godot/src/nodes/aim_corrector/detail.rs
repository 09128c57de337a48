//! Tracing less often for a character that is far from every camera.

use crate::physics::stagger::next_phase;

/// When a far character's next trace is due.
pub struct TraceClock {
    /// In intervals. Each character starts with another, so their traces fall in different frames.
    wait: f32,
}

impl Default for TraceClock {
    fn default() -> Self {
        Self { wait: next_phase() }
    }
}

impl TraceClock {
    /// Lets `dt` seconds pass, and says whether an `interval` has ended in them.
    pub fn is_due(&mut self, interval: f32, dt: f32) -> bool {
        let wait = self.wait - dt / interval;
        if wait.is_finite() {
            self.wait = wait.rem_euclid(1.0);
        }
        !(0.0..).contains(&wait)
    }
}
