//! The debug drawing of a lock's searches.

use godot::prelude::*;

use crate::debug::lines::DebugLines;
use crate::targeting::search::{SHOWN_FOR, Search};

/// How each candidate of the last search was judged.
#[derive(Default)]
pub struct ShownSearch {
    lines: DebugLines,
    seconds_left: f64,
}

impl ShownSearch {
    pub fn of(search: &Search) -> Self {
        let mut lines = DebugLines::default();
        for (_, bearing, verdict) in search.verdicts() {
            let (text, color) = match verdict {
                Ok(()) => ("candidate", Color::YELLOW),
                Err(reason) => (reason.label(), Color::TOMATO),
            };
            let above = bearing.point + search.query.stance.axes.up() * 0.8;
            lines.cross(bearing.point, 0.15, color);
            lines.label(above, text.into(), color);
        }
        Self {
            lines,
            seconds_left: SHOWN_FOR,
        }
    }

    /// What shows in a frame that comes `dt` seconds after the last.
    pub fn lines_after(&mut self, dt: f32) -> DebugLines {
        self.seconds_left -= f64::from(dt);
        if self.seconds_left < 0.0 {
            *self = Self::default();
        }
        self.lines.clone()
    }
}
