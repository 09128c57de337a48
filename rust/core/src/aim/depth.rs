//! Telling a jump in the aim point's depth from a steady change, and easing only the jump.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ease::Decay;
use crate::geometry::{Ray, ShiftOrigin};
use crate::targeting::{Dwell, Trace};

/// A line of sight, and how far it reaches.
#[derive(Clone, Copy, Debug)]
pub struct Sight {
    /// In the skeleton's space.
    pub line: Ray,
    /// The length along `line` of one metre in the world.
    pub metre: f32,
    /// To the aim point, in metres.
    pub depth: f32,
    /// What measured `depth`. `None` if it is only a guess, which is then not eased away from.
    pub trace: Option<Trace>,
}

/// How fast a surface may come or go and still count as steady, in m/s, and in depths a second.
const SURFACE_SPEED: f32 = 15.0;
const RELATIVE_SURFACE_SPEED: f32 = 3.0;
/// Bodies move in physics ticks, however short the frame.
const USUAL_TICK: f32 = 1.0 / 60.0;
/// Keeps the inverse of a depth finite.
const NEAREST: f32 = 1e-3;
const FURTHEST: f32 = 1e6;

/// A jump away counts only after this many seconds, for as long as the line of sight stays within
/// `EDGE` of where it last met the nearer thing. A crosshair that wavers on an edge keeps that depth.
const EDGE_DWELL: f32 = 0.35;
const EDGE: f32 = 0.5_f32.to_radians();

/// The eased depth. It works on the inverse of the depth, because the gun's angle follows that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct DepthEase {
    last: Option<(Trace, f32)>,
    /// What is left of earlier jumps, in 1/m.
    lag: f32,
}

impl DepthEase {
    /// The next state, and the depth to aim at, which is at least `min_depth`. It moves `wait` on.
    pub fn step(
        &self,
        sight: &Sight,
        min_depth: f32,
        wait: &mut Option<Dwell>,
        decay: Decay,
        dt: f32,
    ) -> (Self, f32) {
        let min_depth = min_depth.clamp(NEAREST, FURTHEST);
        let mut depth = sight.depth.clamp(min_depth, FURTHEST);
        let (mut lag, mut trace, waited) = (self.lag, sight.trace, wait.take());
        if let Some((last, last_depth)) = self.last {
            let now = trace.unwrap_or(last);
            let change = depth.recip() - last_depth.recip();
            let jumped = change.abs() > steady_change(&last, &now, depth.max(last_depth), dt);
            let lasted = waited.map(|it| it.after(dt)).unwrap_or_default();
            if jumped && decay.kept > 0.0 && !lasted.has_lasted(dwell(&last, &now, change)) {
                (*wait, trace, depth) = (Some(lasted), Some(last), last_depth.max(min_depth));
            } else if jumped || waited.is_some() {
                lag -= change;
            }
        }
        let eased = (depth.recip() + lag * decay.kept).clamp(FURTHEST.recip(), min_depth.recip());
        let next = Self {
            last: (trace.or(self.last.map(|(trace, _)| trace))).map(|trace| (trace, depth)),
            lag: eased - depth.recip(),
        };
        (next, eased.recip())
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        if let Some((trace, _)) = &mut self.last {
            trace.ray.shift_origin(offset);
        }
    }

    pub fn is_sound(&self) -> bool {
        self.lag.abs() <= NEAREST.recip() * 2.0
            && self.last.is_none_or(|(trace, depth)| {
                trace.ray.is_sound()
                    && (0.0..=f32::MAX).contains(&trace.clearance)
                    && (NEAREST..=FURTHEST).contains(&depth)
            })
    }
}

/// How long a jump of `change` in the inverse depth has to last.
fn dwell(from: &Trace, to: &Trace, change: f32) -> f32 {
    let is_on_edge = Vec3::distance(from.ray.direction, to.ray.direction) < EDGE
        && from.ray.origin.distance(to.ray.origin) < EDGE * from.clearance.max(1.0);
    if change < 0.0 && is_on_edge {
        EDGE_DWELL
    } else {
        Dwell::PASSING
    }
}

/// The most that the inverse depth can change between two traces of one unbroken surface.
///
/// On a plane, it changes by the ray's turn over the plane's clearance, and likewise with the
/// ray's travel. The surface's own motion comes on top.
fn steady_change(from: &Trace, to: &Trace, depth: f32, dt: f32) -> f32 {
    let turn = from.ray.direction.distance(to.ray.direction);
    let travel = from.ray.origin.distance(to.ray.origin);
    // The rim of a post is seen edge on, and has next to no clearance. It counts for a metre,
    // unless both traces agree on less.
    let (least, most) = (
        from.clearance.min(to.clearance),
        from.clearance.max(to.clearance),
    );
    let clearance = most.min(1.0).max(least).max(NEAREST);
    let surface_speed = SURFACE_SPEED.max(RELATIVE_SURFACE_SPEED * depth);
    let surface_travel = surface_speed * dt.max(USUAL_TICK);
    1.1 * (turn + travel / depth) / clearance + surface_travel / (depth * depth)
}
