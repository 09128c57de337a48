//! Ignoring what only passes through a line of sight, such as a bullet.

use serde::{Deserialize, Serialize};

/// For how long a ray has been meeting something new, which does not count yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dwell(f32);

impl Dwell {
    /// No bullet stays in a line of sight for this many seconds.
    pub const PASSING: f32 = 0.045;

    /// The same, `dt` seconds later.
    pub fn after(self, dt: f32) -> Self {
        Self((self.0 + dt).min(1.0))
    }

    pub fn has_lasted(self, seconds: f32) -> bool {
        self.0 >= seconds
    }

    pub fn is_sound(self) -> bool {
        (0.0..=1.0).contains(&self.0)
    }
}
