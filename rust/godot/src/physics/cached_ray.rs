//! Measuring how far a line of sight reaches, whenever in the frame it is asked.

use boresight_core::geometry::{Ray, ShiftOrigin};
use boresight_core::targeting::{RaySample, Trace};
use glam::Vec3;
use godot::prelude::*;

use super::ray_caster::{LONGEST, RayCaster};
use super::segment::Filter;
use super::space::Space;
use crate::scene::frame::{Now, physics_is_threaded, tick};

/// A line of sight and where it ends, in the world.
#[derive(Clone, Copy)]
pub struct RayReading {
    pub line: Ray,
    pub depth: f32,
    /// What measured the depth. `None` if it is only a guess.
    pub trace: Option<Trace>,
    pub normal: Option<Vec3>,
    pub collider: Option<InstanceId>,
}

impl Default for RayReading {
    fn default() -> Self {
        Self::empty(Ray {
            origin: Vec3::ZERO,
            direction: Vec3::NEG_Z,
        })
    }
}

impl RayReading {
    /// A line that reaches nowhere.
    pub fn empty(line: Ray) -> Self {
        Self {
            line,
            depth: 0.0,
            trace: None,
            normal: None,
            collider: None,
        }
    }

    pub fn point(&self) -> Vec3 {
        self.line.at(self.depth)
    }
}

/// How new a sample's trace has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Freshness {
    Now,
    /// The last one will do, unless the line of sight has since gone elsewhere.
    Recent,
}

impl Freshness {
    pub fn now_if(is_due: bool) -> Self {
        if is_due { Self::Now } else { Self::Recent }
    }
}

/// Everything that a trace's result depends on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    /// A tick and the frame after it differ, since bodies join the world between them.
    now: Now,
    tick: u64,
    line: Ray,
    range: f32,
    filter: Filter,
}

/// Traces once for all who ask the same question. Where physics can't be queried, it lays the
/// last distance along the new line.
#[derive(Default)]
pub struct CachedRay {
    pub caster: RayCaster,
    sample: Option<RaySample>,
    collider: Option<InstanceId>,
    answered: Option<Question>,
    /// With threaded physics, the tick of the very first trace. Bodies that were added along with
    /// the character may not be there yet, so it is only a guess.
    first_tick: Option<u64>,
}

impl CachedRay {
    /// The latest trace, for a saved state.
    pub fn last(&self) -> Option<RaySample> {
        self.sample
    }

    /// Replaces the latest trace.
    pub fn restore(&mut self, last: Option<RaySample>) {
        (self.sample, self.collider, self.answered, self.first_tick) = (last, None, None, None);
    }

    /// Moves the latest trace along with the world.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.sample.shift_origin(offset);
    }

    /// Has the next sample trace again, if it can.
    pub fn expire(&mut self) {
        if let Some(question) = &mut self.answered {
            question.range = f32::NAN;
        }
    }

    /// Where `line` ends in the world of `node`, which must be in the tree.
    pub fn read(
        &mut self,
        node: &Node3D,
        line: Ray,
        range: f32,
        filter: Filter,
        freshness: Freshness,
        now: Now,
    ) -> RayReading {
        let question = Question {
            now,
            tick: tick(),
            line,
            range: range.min(LONGEST),
            filter,
        };
        let will_do = freshness == Freshness::Recent
            && (self.sample).is_some_and(|last| last.trace_for(line).is_some());
        if !will_do
            && self.answered != Some(question)
            && let Some(space) = Space::of(node, now)
        {
            if self.sample.is_none() && physics_is_threaded() {
                self.first_tick = Some(question.tick);
            }
            let (sample, collider) = self.caster.measure(&space, line, range, filter);
            (self.sample, self.collider) = (Some(sample), collider);
            self.answered = Some(question);
        }
        let hit = self.sample.filter(|sample| sample.normal.is_some());
        let is_recent = (self.answered).is_none_or(|answered| answered.tick == question.tick)
            && self.first_tick != Some(question.tick);
        RayReading {
            line,
            depth: hit.map_or(question.range, |hit| hit.depth_along(line).min(range)),
            trace: (self.sample.filter(|_| is_recent)).and_then(|last| last.trace_for(line)),
            normal: hit.and_then(|hit| hit.normal),
            collider: self.collider,
        }
    }
}
