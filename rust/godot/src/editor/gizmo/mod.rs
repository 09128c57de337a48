//! Gizmos for what is selected.
//!
//! They are drawn over the viewport. Godot's own gizmos belong to a `Node3D`, and an attack state,
//! its parameters and a `StickAimAssist` are not that.

mod aim;
mod attack;
mod canvas;
mod handle;
mod lock_on;
mod overlay;
mod shot;
mod stick;
mod turret;
mod view;
mod walker;

use std::f32::consts::TAU;

use boresight_core::geometry::{Ray, scale_of};
use glam::{Quat, Vec3};
use godot::classes::{EditorInterface, Skeleton3D};
use godot::prelude::*;

use super::scene;
use crate::debug::lines::DebugLines;
use crate::scene::convert::Convert;
use crate::skeleton::bones::rest_bones;
use handle::Handle;
pub use overlay::Overlay;

/// Lines and handles, in the world.
#[derive(Default, PartialEq)]
struct Gizmo {
    lines: DebugLines,
    handles: Vec<Handle>,
}

impl Gizmo {
    fn of_selection() -> Self {
        let mut gizmo = Self::default();
        let inspector = EditorInterface::singleton().get_inspector();
        if let Some(resource) = inspector.and_then(|inspector| inspector.get_edited_object())
            && resource.is_class("AimAssistParameters")
            && let Some(root) = scene::root()
        {
            attack::draw_attack(&mut gizmo, &resource, &root);
            return gizmo;
        }
        for node in scene::selection() {
            if node.is_inside_tree() {
                gizmo.draw(node);
            }
        }
        gizmo
    }

    /// Nothing is drawn for a node whose set-up is too faulty.
    fn draw(&mut self, node: Gd<Node>) -> Option<()> {
        match node.get_class().to_string().as_str() {
            "AimCorrector" => aim::draw_corrector(self, node),
            "AimRay" => aim::draw_ray(self, node),
            "WalkerTorsoStabilizer" => walker::draw(self, node),
            "TurretAimDrive" => turret::draw(self, node),
            "StickAimAssist" => stick::draw(self, node),
            "LockOnAimAssist" => lock_on::draw(self, node),
            "AttackAimAssist" => attack::draw_assist(self, node),
            _ => attack::draw_attack(
                self,
                &node.get("aim_assist_parameters").try_to().ok()?,
                &node,
            ),
        }
    }

    /// The outline of what is within `angle` of `axis`, out to `length`.
    fn cone(&mut self, axis: Ray, length: f32, angle: f32, color: Color) {
        const SEGMENTS: u8 = 48;
        let side = Quat::from_axis_angle(across(axis.direction), angle) * axis.direction * length;
        let rim = (0..=SEGMENTS).map(|step| {
            let turn = TAU * f32::from(step) / f32::from(SEGMENTS);
            axis.origin + Quat::from_axis_angle(axis.direction, turn) * side
        });
        self.lines.path(rim.clone(), color);
        for point in rim.step_by(usize::from(SEGMENTS / 4)).skip(1) {
            self.lines.line(axis.origin, point, color.with_alpha(0.5));
        }
    }
}

/// The level axis about which `direction` pitches up.
fn across(direction: Vec3) -> Vec3 {
    direction.cross(Vec3::Y).normalize_or(Vec3::X)
}

fn amount(object: &Object, property: &str) -> f32 {
    object.get(property).try_to().unwrap_or_default()
}

/// How large a character is, in metres, so that its gizmo fits it.
fn size_of(skeleton: &Skeleton3D) -> f32 {
    let (low, high) = (rest_bones(skeleton).iter())
        .fold((Vec3::ZERO, Vec3::ZERO), |(low, high), bone| {
            (low.min(bone.position), high.max(bone.position))
        });
    (high - low).max_element() * scale_of(&skeleton.get_global_basis().convert())
}
