//! Where a gun may point.

use std::f32::consts::{PI, TAU};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec2;

use crate::geometry::wrap_angle;

/// The ring is divided into this many sectors, each with a lowest pitch.
const SECTORS: i32 = 720;
const SECTOR: f32 = TAU / SECTORS as f32;
/// A gun waits this far short of a sector that it may not enter.
const CLEARANCE: f32 = 1e-4;

/// The limits of both angles. `least` must be no more than `most`.
#[derive(Clone, Debug, Default)]
pub struct TurretLimits {
    /// The least yaw (x) and pitch (y).
    pub least: Vec2,
    /// The greatest yaw (x) and pitch (y).
    pub most: Vec2,
    /// Lifts the gun over parts of the hull.
    pub floor: Option<PitchFloor>,
}

/// A lowest pitch that depends on the yaw.
#[derive(Clone, Debug)]
pub struct PitchFloor(Arc<[f32]>);

impl PitchFloor {
    /// Samples `pitch_at`, which takes a yaw. Each of the `peaks` is a yaw and a pitch that may lie
    /// between two samples.
    pub fn new(pitch_at: impl Fn(f32) -> f32, peaks: impl IntoIterator<Item = Vec2>) -> Self {
        let edges: Vec<_> = (0..=SECTORS)
            .map(|edge| pitch_at(edge as f32 * SECTOR))
            .collect();
        let mut sectors: Vec<_> = edges.windows(2).map(|ends| ends[0].max(ends[1])).collect();
        for peak in peaks {
            let sector = &mut sectors[sector_of(peak.x).rem_euclid(SECTORS) as usize];
            *sector = sector.max(peak.y);
        }
        Self(sectors.into())
    }
}

fn sector_of(yaw: f32) -> i32 {
    (yaw / SECTOR).floor() as i32
}

impl TurretLimits {
    /// Whether the ring has no stops.
    pub fn is_free(&self) -> bool {
        self.most.x - self.least.x > TAU - 1e-4
    }

    /// The yaw that looks the same way as `yaw`, for a ring that was at `from`. It may lie beyond a
    /// stop. Behind the stops, the side that the ring is on is favoured, so that a target which
    /// wavers there does not swing it to and fro.
    pub fn unwrapped(&self, yaw: f32, from: f32) -> f32 {
        let nearest_to = |middle: f32| yaw + ((middle - yaw) / TAU).round() * TAU;
        if self.is_free() {
            return nearest_to(from);
        }
        let (middle, half) = (
            self.least.x.midpoint(self.most.x),
            (self.most.x - self.least.x) / 2.0,
        );
        let side = ((from - middle) / half.max(1e-6)).clamp(-1.0, 1.0);
        nearest_to(middle + side * (PI - half) / 2.0)
    }

    /// The nearest that a ring which is at `from` can get to `angles`.
    pub fn confine(&self, angles: Vec2, from: f32) -> Vec2 {
        let stops = self.yaw_stops();
        let yaw = self
            .unwrapped(angles.x, from)
            .clamp(*stops.start(), *stops.end());
        Vec2::new(yaw, angles.y.clamp(self.floor_over(&[yaw]), self.most.y))
    }

    /// `yaw`, kept between -π and π on a free ring.
    pub(super) fn wrapped(&self, yaw: f32) -> f32 {
        if self.is_free() { wrap_angle(yaw) } else { yaw }
    }

    /// The lowest pitch that is allowed all the way between these `yaws`.
    pub fn floor_over(&self, yaws: &[f32]) -> f32 {
        if self.floor.is_none() {
            return self.least.y;
        }
        let sectors = yaws.iter().map(|&yaw| sector_of(yaw));
        let (first, last) = (
            sectors.clone().min().unwrap_or(0),
            sectors.max().unwrap_or(0),
        );
        let sectors = (first..=last).take(SECTORS as usize);
        sectors.fold(self.least.y, |floor, sector| {
            floor.max(self.floor_in(sector))
        })
    }

    /// How far the ring can turn from `yaw`, with the gun at `pitch`.
    pub(super) fn yaw_stops_at(&self, yaw: f32, pitch: f32) -> RangeInclusive<f32> {
        let (mut least, mut most) = self.yaw_stops().into_inner();
        if self.floor.is_some() {
            let first_too_high = |way: i32| {
                let mut sectors = (1..=SECTORS).map(|count| sector_of(yaw) + count * way);
                sectors.find(|&sector| self.floor_in(sector) > pitch + 1e-6)
            };
            if let Some(sector) = first_too_high(-1) {
                least = least.max((sector + 1) as f32 * SECTOR + CLEARANCE);
            }
            if let Some(sector) = first_too_high(1) {
                most = most.min(sector as f32 * SECTOR - CLEARANCE);
            }
        }
        least..=most
    }

    fn yaw_stops(&self) -> RangeInclusive<f32> {
        match self.is_free() {
            true => f32::MIN..=f32::MAX,
            false => self.least.x..=self.most.x,
        }
    }

    fn floor_in(&self, sector: i32) -> f32 {
        let floor = self
            .floor
            .as_ref()
            .map(|it| it.0[sector.rem_euclid(SECTORS) as usize]);
        floor.unwrap_or(self.least.y).min(self.most.y)
    }
}
