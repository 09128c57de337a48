//! The debug drawing of a search.

use boresight_core::geometry::Stance;
use boresight_core::targeting::Bearing;
use glam::Vec3;
use godot::prelude::*;

use super::parameters::AimAssistParameters;
use super::search::{Claim, Findings};
use crate::debug::lines::DebugLines;
use crate::physics::rules::Rejection;
use crate::scene::convert::Convert;

/// How long a search is shown, in seconds.
pub const SHOWN_FOR: f64 = 1.5;
/// In a crowd, more labels than this would hide each other.
const MOST_LABELS: usize = 24;

pub fn lines_of(
    parameters: &AimAssistParameters,
    stance: &Stance,
    findings: &Findings,
) -> DebugLines {
    let mut lines = DebugLines::default();
    let middle = stance.axes.forward() * draw_shape(&mut lines, parameters, stance);
    lines.fan(
        stance.center,
        middle,
        stance.axes.up(),
        parameters.max_angle,
        Color::BLUE,
    );
    let center = stance.center;
    let mut labels = 0;
    let mut mark = |bearing: &Bearing, text: String, color: Color| {
        lines.cross(bearing.point, 0.15, color);
        lines.line(center, bearing.nearest, color);
        labels += 1;
        if labels <= MOST_LABELS {
            lines.label(bearing.point + stance.axes.up() * 0.8, text, color);
        }
    };

    for (rank, found) in findings.targets.iter().enumerate() {
        let (bearing, winner) = (found.bearing, findings.targets[0].bearing);
        let verdict = match rank {
            0 if findings.claim == Claim::Locked => "TARGET (locked)",
            0 if findings.claim == Claim::Kept => "TARGET (kept)",
            0 => "TARGET",
            _ if findings.claim == Claim::Locked => "another is locked on",
            _ if findings.claim == Claim::Kept => "the combo keeps its target",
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
            &bearing,
            text,
            if rank == 0 {
                Color::GREEN
            } else {
                Color::YELLOW
            },
        );
    }
    for (bearing, reason) in &findings.rejected {
        // A target's own body, beside its hurtbox, would write over that one's label.
        let shares_place = |other: &Bearing| other.point.distance(bearing.point) < 0.5;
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
            .targets
            .iter()
            .map(|found| &found.bearing)
            .chain(searched.map(|(bearing, _)| bearing));
        if !unsearched(reason) {
            mark(bearing, reason.label().into(), Color::TOMATO);
        } else if !searched.any(shares_place) {
            mark(bearing, reason.label().into(), Color::LIGHT_GRAY);
        }
    }
    lines
}

/// Draws the shape in cyan. Returns how far the shape reaches from the character's centre.
pub fn draw_shape(
    lines: &mut DebugLines,
    parameters: &AimAssistParameters,
    stance: &Stance,
) -> f32 {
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
        lines.line(from, to, Color::CYAN);
        extent = extent.max(stance.level(from - stance.center).length());
    }
    extent
}
