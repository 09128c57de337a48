//! The debug drawing of a search.

use boresight_core::geometry::Stance;
use glam::Vec3;
use godot::prelude::*;

use super::parameters::AimAssistParameters;
use super::search::{Findings, Found, Search};
use crate::shared::convert::Convert;
use crate::shared::debug_view::Sketch;
use crate::targeting::Rejection;

/// How long it is shown, in seconds.
pub const SHOWN_FOR: f64 = 1.5;
/// In a crowd, more labels than this would hide each other.
const MOST_LABELS: usize = 24;

pub fn sketch(search: &Search, findings: &Findings) -> Sketch {
    let mut sketch = Sketch::default();
    draw_volume(&mut sketch, search);
    let center = search.stance.center;
    let mut labels = 0;
    let mut mark = |found: &Found, text: String, color: Color| {
        sketch.cross(found.bearing.point, 0.15, color);
        sketch.line(center, found.bearing.nearest, color);
        labels += 1;
        if labels <= MOST_LABELS {
            sketch.label(
                found.bearing.point + search.stance.axes.up() * 0.8,
                text,
                color,
            );
        }
    };

    for (rank, found) in findings.candidates.iter().enumerate() {
        let (bearing, winner) = (found.bearing, findings.candidates[0].bearing);
        let verdict = match rank {
            0 if findings.kept => "TARGET (kept)",
            0 => "TARGET",
            _ if findings.kept => "the combo keeps its target",
            _ if bearing.distance > winner.distance && bearing.angle > winner.angle => {
                "further, less aligned"
            }
            _ if bearing.distance > winner.distance => "further",
            _ => "less aligned",
        };
        let text = format!(
            "{verdict}\n{:.1} m, {:.0}°",
            bearing.distance,
            bearing.angle.to_degrees()
        );
        mark(
            found,
            text,
            if rank == 0 {
                Color::GREEN
            } else {
                Color::YELLOW
            },
        );
    }
    for (found, reason) in &findings.rejected {
        // A target's own body, beside its hurtbox, would write over that one's label.
        let shares_place = |other: &Found| other.bearing.point.distance(found.bearing.point) < 0.5;
        let unsearched = |reason: &Rejection| {
            matches!(
                reason,
                Rejection::OffMask | Rejection::AreasOff | Rejection::BodiesOff
            )
        };
        let searched = findings
            .rejected
            .iter()
            .filter(|(_, reason)| !unsearched(reason));
        let mut searched = findings
            .candidates
            .iter()
            .chain(searched.map(|(found, _)| found));
        if !unsearched(reason) {
            mark(found, reason.label().into(), Color::TOMATO);
        } else if !searched.any(shares_place) {
            mark(found, reason.label().into(), Color::LIGHT_GRAY);
        }
    }
    sketch
}

/// The shape in cyan, and the fan of `max_angle` in blue.
fn draw_volume(sketch: &mut Sketch, search: &Search) {
    let (parameters, stance) = (&search.parameters, search.stance);
    let middle = stance.axes.forward() * draw_shape(sketch, parameters, &stance);
    let (up, angle) = (stance.axes.up(), parameters.max_angle);
    sketch.fan(stance.center, middle, up, angle, Color::BLUE);
}

/// Returns how far the shape reaches from the character's centre.
pub fn draw_shape(sketch: &mut Sketch, parameters: &AimAssistParameters, stance: &Stance) -> f32 {
    let Some((shape, offset)) = parameters.volume() else {
        return 0.0;
    };
    let place = stance.place(&offset);
    let mesh = shape
        .clone()
        .get_debug_mesh()
        .filter(|mesh| mesh.get_surface_count() > 0);
    let ends = mesh.and_then(|mesh| {
        mesh.surface_get_arrays(0)
            .get(0)?
            .try_to::<PackedVector3Array>()
            .ok()
    });
    let mut extent: f32 = 0.0;
    for line in ends.unwrap_or_default().as_slice().chunks_exact(2) {
        let [from, to]: [Vec3; 2] =
            [line[0], line[1]].map(|end| place.transform_point3(end.convert()));
        sketch.line(from, to, Color::CYAN);
        extent = extent.max(stance.level(from - stance.center).length());
    }
    extent
}
