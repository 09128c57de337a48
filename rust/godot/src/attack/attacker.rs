//! The character that attacks.

use boresight_core::geometry::{Axes, Stance, is_invertible};
use glam::Vec3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use crate::shared::axes::model_forward;
use crate::shared::convert::Convert;
use crate::shared::link::body_of;
use crate::shared::problems::Problem;
use crate::targeting::{Part, is_present, parts_of};

/// The assist's properties that describe the character.
#[derive(Default)]
pub struct Anatomy {
    pub center_node: Option<Gd<Node3D>>,
    pub facing_node: Option<Gd<Node3D>>,
    pub forward_axis: Option<Vec3>,
}

/// The game can free its nodes at any time, so [`Self::stance`] comes before any other use.
pub struct Attacker {
    pub character: Gd<Node3D>,
    center_node: Option<Gd<Node3D>>,
    facing_node: Gd<Node3D>,
    /// In the space of `facing_node`.
    forward: Vec3,
}

impl Attacker {
    pub fn new(character: Option<Gd<Node3D>>, anatomy: Anatomy) -> Result<Self, Problem> {
        let character = character.filter(is_present).ok_or(Problem::new(
            "The character is null, or is not in the tree. Pass the body that attacks.",
        ))?;
        let is_own_node = anatomy.facing_node.is_some();
        let facing_node = anatomy.facing_node.unwrap_or_else(|| character.clone());
        let found = || model_forward(&facing_node, is_own_node).unwrap_or(Vec3::NEG_Z);
        Ok(Self {
            forward: anatomy.forward_axis.unwrap_or_else(found),
            character,
            center_node: anatomy.center_node,
            facing_node,
        })
    }

    pub fn stance(&self) -> Result<Stance, Problem> {
        let mut nodes = [&self.character, &self.facing_node]
            .into_iter()
            .chain(&self.center_node);
        if !nodes.all(is_present) {
            return Err(Problem::new("The character left the tree during the call."));
        }
        let body = self.character.get_global_transform().convert();
        let center = match (&self.center_node, self.first_part()) {
            (Some(node), _) => node.get_global_position().convert(),
            (None, Some(Part { quarry, .. })) => {
                quarry.transform.transform_point3(quarry.solid.middle())
            }
            (None, None) => body.translation.into(),
        };
        let facing = self.facing_node.get_global_transform().convert();
        let axes = Axes::new(facing.matrix3 * self.forward, body.matrix3.y_axis.into());
        let is_sound = is_invertible(&body) && is_invertible(&facing) && center.is_finite();
        let axes = axes.filter(|_| is_sound);
        axes.map(|axes| Stance { center, axes }).ok_or(Problem::new(
            "The character or its facing_node has a zero scale or a NaN in its transform, or \
             forward_axis points straight up. Mend the transform, or set a level forward_axis.",
        ))
    }

    /// Its first collision shape.
    pub fn first_part(&self) -> Option<Part> {
        let body = self
            .character
            .clone()
            .try_cast::<CollisionObject3D>()
            .ok()?;
        parts_of(&body).into_iter().next()
    }

    /// The node under which every collider is the character's own.
    pub fn root(&self) -> Gd<Node> {
        let is_body = self
            .character
            .clone()
            .try_cast::<CollisionObject3D>()
            .is_ok();
        (body_of(&self.character).filter(|_| !is_body))
            .unwrap_or_else(|| self.character.clone().upcast())
    }

    /// Makes `share` of the turn that faces `point`.
    pub fn turn(&mut self, stance: &Stance, point: Vec3, share: f32) {
        let angle = stance.turn_to(point) * share;
        if angle != 0.0 {
            self.facing_node
                .global_rotate(stance.axes.up().convert(), angle);
        }
    }
}
