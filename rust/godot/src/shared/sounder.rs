//! Measuring how far a line of sight reaches, whenever in the frame it is asked.

use boresight_core::aim::{Sounding, Trace};
use boresight_core::geometry::Ray;
use glam::Vec3;
use godot::prelude::*;

use super::frame::{Now, tick};
use super::tracer::{Filter, LONGEST, Tracer, can_query, physics_is_threaded};

/// A line of sight and where it ends, in the world.
#[derive(Clone, Copy)]
pub struct Reading {
    pub line: Ray,
    pub depth: f32,
    /// What measured the depth. `None` if it is only a guess.
    pub trace: Option<Trace>,
    pub normal: Option<Vec3>,
    pub collider: Option<InstanceId>,
}

impl Reading {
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

/// How new a reading's trace has to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Freshness {
    Now,
    /// The last one will do, unless the line of sight has since gone elsewhere.
    Recent,
}

/// Everything that a trace's result depends on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    frame: u64,
    tick: u64,
    line: Ray,
    range: f32,
    filter: Filter,
}

/// Traces once for all who ask the same question. Where physics can't be queried, it lays the
/// last distance along the new line.
#[derive(Default)]
pub struct Sounder {
    sounding: Option<Sounding>,
    collider: Option<InstanceId>,
    answered: Option<Question>,
    /// With threaded physics, the tick of the very first trace. Bodies that were added along with
    /// the character may not be there yet, so it is only a guess.
    first_tick: Option<u64>,
}

impl Sounder {
    pub fn holding(sounding: Option<Sounding>) -> Self {
        Self {
            sounding,
            ..Self::default()
        }
    }

    pub fn sounding(&self) -> Option<Sounding> {
        self.sounding
    }

    /// Has the next reading trace again, if it can.
    pub fn expire(&mut self) {
        if let Some(question) = &mut self.answered {
            question.range = f32::NAN;
        }
    }

    pub fn read(
        &mut self,
        tracer: &mut Tracer,
        line: Ray,
        range: f32,
        filter: Filter,
        freshness: Freshness,
        now: Now,
    ) -> Reading {
        let question = Question {
            frame: now.frame,
            tick: tick(),
            line,
            range: range.min(LONGEST),
            filter,
        };
        let will_do = freshness == Freshness::Recent
            && (self.sounding).is_some_and(|last| last.trace_for(line).is_some());
        if !will_do && can_query(now) && self.answered != Some(question) {
            if self.sounding.is_none() && physics_is_threaded() {
                self.first_tick = Some(question.tick);
            }
            let (sounding, collider) = tracer.sound(line, range, filter);
            (self.sounding, self.collider) = (Some(sounding), collider);
            self.answered = Some(question);
        }
        let hit = self.sounding.filter(|sounding| sounding.normal.is_some());
        let is_recent = (self.answered).is_none_or(|answered| answered.tick == question.tick)
            && self.first_tick != Some(question.tick);
        Reading {
            line,
            depth: hit.map_or(question.range, |hit| hit.depth_along(line).min(range)),
            trace: (self.sounding.filter(|_| is_recent)).and_then(|last| last.trace_for(line)),
            normal: hit.and_then(|hit| hit.normal),
            collider: self.collider,
        }
    }
}
