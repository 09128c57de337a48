//! The rays that a turret's queries cast, and their last answers.

use crate::physics::blocker::Blocker;
use crate::physics::ray_caster::RayCaster;
use crate::scene::frame::tick;

/// With threaded physics, a turret that has never been asked between ticks traces once in this many.
const UNASKED_INTERVAL: u64 = 8;

#[derive(Default)]
pub struct Traces {
    /// It never hits the vehicle.
    pub outward: RayCaster,
    /// It hits all but the turret.
    pub inward: RayCaster,
    /// After how many seconds the shot lands.
    pub impact: Option<f32>,
    pub blocker: Option<Blocker>,
    pub asked_between_ticks: bool,
}

impl Traces {
    /// Whether this tick must prepare the answers for those who ask after it.
    pub fn is_due(&self) -> bool {
        self.asked_between_ticks || self.impact.is_none() || tick().is_multiple_of(UNASKED_INTERVAL)
    }
}
