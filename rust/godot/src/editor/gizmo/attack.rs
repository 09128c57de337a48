//! The gizmos of an attack's parameters, and of `AttackAimAssist`.

use std::f32::consts::PI;

use boresight_core::geometry::{Ray, Stance};
use godot::prelude::*;

use super::handle::{Handle, Track};
use super::{Gizmo, amount};
use crate::editor::scene;
use crate::nodes::attack::debug_lines::draw_shape;
use crate::nodes::attack::node::AttackAimAssist;
use crate::nodes::attack::parameters::AimAssistParameters;
use crate::runtime::Run;
use crate::scene::tree::find_class;
use crate::scene::tree::{ancestors, body_of, is_within};

const CONE: Color = Color::DODGER_BLUE;

/// The centre and the facing that attacks are measured from.
pub fn draw_assist(gizmo: &mut Gizmo, assist: Gd<Node>) -> Option<()> {
    let Stance { center, axes } = stance_of(assist)?;
    let (forward, up) = (axes.forward(), axes.up());
    gizmo.lines.cross(center, 0.15, Color::CYAN);
    gizmo.lines.line(center, center + forward, Color::CYAN);
    gizmo
        .lines
        .fan(center + forward, forward * -0.2, up, 0.4, Color::CYAN);
    let hint = "Select an attack state to see its shape and reach";
    gizmo.lines.label(center, hint.into(), Color::CYAN);
    Some(())
}

/// The shape in cyan, the cone in blue, the reach in red and the lunge in yellow. They are drawn on
/// the character of the `AttackAimAssist` that is nearest to `state` in the tree.
pub fn draw_attack(gizmo: &mut Gizmo, parameters: &Gd<Object>, state: &Gd<Node>) -> Option<()> {
    let resource = parameters.clone().try_cast::<AimAssistParameters>().ok()?;
    let root = scene::root()?;
    let assist = ([state.clone()].into_iter().chain(ancestors(state)))
        .take_while(|node| is_within(node, &root))
        .find_map(|node| find_class(&node, "AttackAimAssist"))?;
    let stance = stance_of(assist.upcast())?;
    let (center, forward, up) = (stance.center, stance.axes.forward(), stance.axes.up());

    let [angle, reach, lunge] =
        ["max_angle", "reach", "max_lunge"].map(|name| amount(parameters, name));
    let extent = draw_shape(&mut gizmo.lines, &resource.bind(), &stance);
    let arm = forward * extent.max(reach + lunge + 0.5);
    gizmo.lines.fan(center, arm, up, angle, CONE);
    gizmo
        .lines
        .fan(center, forward * (reach + lunge), up, angle, Color::YELLOW);
    gizmo
        .lines
        .fan(center, forward * reach, up, angle, Color::TOMATO);

    let ahead = |distance: f32| {
        Track::Line(Ray {
            origin: center + forward * distance,
            direction: forward,
        })
    };
    // Off to the side, since with no lunge the two would cover each other.
    let aside = Track::Line(Ray {
        origin: center,
        direction: stance.axes.turned(-angle.min(PI / 2.0)).forward(),
    });
    let arc = Track::Arc {
        apex: center,
        arm,
        axis: up,
    };
    gizmo.handles.extend([
        Handle::new(parameters, "max_angle", arc, (0.0, 180.0), CONE),
        Handle::new(parameters, "reach", aside, (0.0, 50.0), Color::TOMATO),
        Handle::new(
            parameters,
            "max_lunge",
            ahead(reach),
            (0.0, 50.0),
            Color::YELLOW,
        ),
    ]);
    Some(())
}

fn stance_of(assist: Gd<Node>) -> Option<Stance> {
    let character = body_of(&assist).or(assist.get_parent())?.try_cast().ok();
    assist
        .cast::<AttackAimAssist>()
        .run(|attack, cx| attack.stance_of(character, cx))
}
