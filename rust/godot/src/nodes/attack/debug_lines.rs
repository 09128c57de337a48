//! The debug drawing of a search.

use boresight_core::geometry::Stance;
use boresight_core::targeting::Bearing;
use glam::Vec3;
use godot::prelude::*;

use super::parameters::Attack;
use super::request::{Claim, Favorites};
use crate::debug::lines::DebugLines;
use crate::scene::convert::Convert;
use crate::targeting::rules::Rejection;
use crate::targeting::search::Search;

/// In a crowd, more labels than this would hide each other.
const MOST_LABELS: usize = 24;

/// `order` has the indices of the targets, best first.
pub fn lines_of(
    attack: &Attack,
    search: &Search,
    order: &[usize],
    favorites: &Favorites,
) -> DebugLines {
    let stance = &search.query.stance;
    let mut lines = DebugLines::default();
    let middle = stance.axes.forward() * draw_shape(&mut lines, attack, stance);
    lines.fan(
        stance.center,
        middle,
        stance.axes.up(),
        attack.max_angle,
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

    let targets = order.iter().map(|&index| &search.candidates()[index]);
    let claim = targets.clone().next().map(|it| favorites.claim_of(it));
    let targets: Vec<_> = targets.filter_map(|it| Some(it.focus?.bearing)).collect();
    for (rank, bearing) in targets.iter().enumerate() {
        let is_further = bearing.distance > targets[0].distance;
        let verdict = match (rank, claim) {
            (0, Some(Claim::Locked)) => "TARGET (locked)",
            (0, Some(Claim::Kept)) => "TARGET (kept)",
            (0, _) => "TARGET",
            (_, Some(Claim::Locked)) => "another is locked on",
            (_, Some(Claim::Kept)) => "the combo keeps its target",
            _ if is_further && bearing.angle > targets[0].angle => "further, less aligned",
            _ if is_further => "further",
            _ => "less aligned",
        };
        let text = format!(
            "{verdict}\n{:.1} m, {:.0}°",
            bearing.distance,
            bearing.angle.to_degrees()
        );
        mark(
            bearing,
            text,
            if rank == 0 {
                Color::GREEN
            } else {
                Color::YELLOW
            },
        );
    }
    let is_searched = |verdict| {
        !matches!(
            verdict,
            Err(Rejection::OffMask | Rejection::AreasOff | Rejection::BodiesOff)
        )
    };
    for (_, bearing, verdict) in search.verdicts() {
        let Err(reason) = verdict else { continue };
        // A target's own body, beside its hurtbox, would write over that one's label.
        let hides = |(_, other, verdict): (_, Bearing, _)| {
            is_searched(verdict) && other.point.distance(bearing.point) < 0.5
        };
        if is_searched(verdict) {
            mark(&bearing, reason.label().into(), Color::TOMATO);
        } else if !search.verdicts().any(hides) {
            mark(&bearing, reason.label().into(), Color::LIGHT_GRAY);
        }
    }
    lines
}

/// Draws the shape in cyan. Returns how far the shape reaches from the character's centre.
pub fn draw_shape(lines: &mut DebugLines, attack: &Attack, stance: &Stance) -> f32 {
    let Some((shape, offset)) = attack.volume() else {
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
