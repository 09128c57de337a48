//! The gizmos of an attack's parameters, and of `AttackAimAssist`.

use std::f32::consts::PI;

use boresight_core::geometry::Stance;
use godot::prelude::*;

use super::drawing::Gizmo;
use super::handle::{Arc, Track};
use crate::editor::scene;
use crate::nodes::attack::debug_lines::draw_shape;
use crate::nodes::attack::{AimAssistParameters, AttackAimAssist};
use crate::runtime::Run;
use crate::runtime::class::Class;
use crate::scene::tree::{body_of, subtree};
use crate::setup::place::{holds, lineage};
use crate::setup::property::property;

/// The centre and the facing that attacks are measured from.
pub fn draw_assist(gizmo: &mut Gizmo, assist: Gd<AttackAimAssist>) -> Option<()> {
    let Stance { center, axes } = stance_of(assist)?;
    let (forward, up, lines) = (axes.forward(), axes.up(), &mut gizmo.lines);
    lines.cross(center, 0.15, Color::CYAN);
    lines.line(center, center + forward, Color::CYAN);
    lines.fan(center + forward, forward * -0.2, up, 0.4, Color::CYAN);
    let hint = "Select an attack state to see its shape and reach";
    lines.label(center, hint.into(), Color::CYAN);
    Some(())
}

/// The shape in cyan, the cone in blue, the reach in red and the lunge in yellow. They are drawn on
/// the character of the `AttackAimAssist` that is nearest to `state` in the tree.
pub fn draw_attack(gizmo: &mut Gizmo, attack: Gd<AimAssistParameters>, state: &Node) -> Option<()> {
    let root = scene::root()?;
    let mut in_scene = lineage(state).take_while(|node| holds(&root, node));
    let stance = stance_of(in_scene.find_map(|node| subtree(&node).next())?)?;
    let (center, forward, up) = (stance.center, stance.axes.forward(), stance.axes.up());

    let cone = property!(attack.max_angle);
    let reach = property!(attack.reach);
    let lunge = property!(attack.max_lunge);
    let (angle, near, far) = (cone.value, reach.value, reach.value + lunge.value);
    let extent = draw_shape(
        &mut gizmo.lines,
        &attack.bind().properties(None, &mut Default::default()),
        &stance,
    );
    let arc = Arc::new(center, forward * extent.max(far + 0.5), up);
    gizmo.fan(cone, arc, Color::DODGER_BLUE);
    (gizmo.lines).fan(center, forward * far, up, angle, Color::YELLOW);
    (gizmo.lines).fan(center, forward * near, up, angle, Color::TOMATO);

    // The reach's handle is off to the side, since with no lunge the two would cover each other.
    let aside = Track::line(center, stance.axes.turned(-angle.min(PI / 2.0)).forward());
    gizmo.handle(reach, aside, (0.0, 50.0), Color::TOMATO);
    let ahead = Track::line(center + forward * near, forward);
    gizmo.handle(lunge, ahead, (0.0, 50.0), Color::YELLOW);
    Some(())
}

fn stance_of(assist: Gd<AttackAimAssist>) -> Option<Stance> {
    let character = body_of(&assist).or(assist.get_parent())?.try_cast().ok();
    assist.run(|attack, cx| attack.stance_of(character, cx))
}
