//! Noticing a procedural pose on top of one that aims already.

use glam::Vec3;

use crate::geometry::Axes;

/// An aim has to be this steep to tell anything.
const STEEP: f32 = 20_f32.to_radians();
/// Seconds to watch before speaking.
const PATIENCE: f32 = 0.5;

/// Watches the incoming pose until it has once stayed level under a steep aim. If its barrel
/// follows the aim all the while, a procedural pose adds that pitch a second time.
#[derive(Clone, Copy, Debug, Default)]
pub struct DoubleAimHint {
    level_for: f32,
    followed_for: f32,
}

impl DoubleAimHint {
    /// Whether there is no more need to watch.
    pub fn is_settled(&self) -> bool {
        self.level_for.max(self.followed_for) > PATIENCE
    }

    /// Whether the incoming pose seems to aim already.
    pub fn is_doubled(&self) -> bool {
        self.followed_for > PATIENCE
    }

    /// Watches the animated `barrel` and the `aim`, both directions, for `dt` seconds.
    pub fn watch(&mut self, barrel: Vec3, aim: Vec3, axes: Axes, dt: f32) {
        let pitch = axes.angles_of(aim).y;
        if pitch.abs() < STEEP {
            return;
        }
        let barrel_pitch = axes.angles_of(barrel).y;
        if barrel_pitch.abs() > STEEP * 0.9 && (0.5..1.3).contains(&(barrel_pitch / pitch)) {
            self.followed_for += dt;
        } else {
            (self.followed_for, self.level_for) = (0.0, self.level_for + dt);
        }
    }
}
