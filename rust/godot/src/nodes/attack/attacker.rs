//! The character that attacks.

use boresight_core::geometry::{Axes, Stance, is_invertible};
use glam::Vec3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::runtime::Cx;
use crate::physics::shapes::{Part, parts_of};
use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::{body_of, node_by_id};
use crate::skeleton::axes::model_forward;

/// The assist's properties that describe the character.
#[derive(Default)]
pub struct Anatomy {
    pub center_node: Option<Gd<Node3D>>,
    pub facing_node: Option<Gd<Node3D>>,
    pub forward_axis: Option<Vec3>,
}

pub struct Attacker {
    pub character: NodeRef<Node3D>,
    center_node: Option<NodeRef<Node3D>>,
    facing_node: NodeRef<Node3D>,
    /// In the space of `facing_node`.
    forward: Vec3,
}

impl Attacker {
    pub fn new(character: Option<Gd<Node3D>>, anatomy: Anatomy) -> Result<Self, Problem> {
        let character = character
            .filter(|it| it.is_instance_valid() && it.is_inside_tree())
            .ok_or(Problem::new(
                "The character is null, or is not in the tree. Pass the body that attacks.",
            ))?;
        let is_own_node = anatomy.facing_node.is_some();
        let facing_node = anatomy.facing_node.unwrap_or_else(|| character.clone());
        let found = || model_forward(&facing_node, is_own_node).unwrap_or(Vec3::NEG_Z);
        Ok(Self {
            forward: anatomy.forward_axis.unwrap_or_else(found),
            character: NodeRef::new(character),
            center_node: anatomy.center_node.map(NodeRef::new),
            facing_node: NodeRef::new(facing_node),
        })
    }

    pub fn stance(&self) -> Result<Stance, Problem> {
        let read = |node: &NodeRef<Node3D>| match node.in_tree() {
            Ok(node) => Ok(node.get_global_transform().convert()),
            Err(Gone) => Err(Problem::new("The character left the tree during the call.")),
        };
        let (body, facing) = (read(&self.character)?, read(&self.facing_node)?);
        let middle = |Part { quarry, .. }| quarry.transform.transform_point3(quarry.solid.middle());
        let center = match &self.center_node {
            Some(node) => read(node)?.translation.into(),
            None => self.first_part().map_or(body.translation.into(), middle),
        };
        let axes = Axes::new(facing.matrix3 * self.forward, body.matrix3.y_axis.into());
        let is_sound = is_invertible(&body) && is_invertible(&facing) && center.is_finite();
        let axes = axes.filter(|_| is_sound);
        axes.map(|axes| Stance { center, axes }).ok_or(Problem::new(
            "The character or its facing_node has a zero scale or a NaN in its transform, or \
             forward_axis points straight up. Mend the transform, or set a level forward_axis.",
        ))
    }

    /// The character, if it is in the tree and a `T`.
    pub fn character_as<T: Inherits<Node3D>>(&self) -> Option<Gd<T>> {
        self.character.in_tree().ok()?.clone().try_cast().ok()
    }

    /// The character's first collision shape.
    pub fn first_part(&self) -> Option<Part> {
        parts_of(&self.character_as()?).into_iter().next()
    }

    /// The node under which every collider is the character's own.
    pub fn root(&self) -> Option<Gd<Node>> {
        let (character, is_body) = (
            self.character.get().ok()?,
            self.character_as::<CollisionObject3D>().is_some(),
        );
        let body = (!is_body).then(|| body_of(character)).flatten();
        Some(body.unwrap_or_else(|| character.clone().upcast()))
    }

    /// Makes `share` of the turn that faces `point`, as the call ends: a script may hear of it.
    pub fn turn(&self, stance: &Stance, point: Vec3, share: f32, cx: &mut Cx) {
        let (angle, up, id) = (
            stance.turn_to(point) * share,
            stance.axes.up(),
            self.facing_node.id(),
        );
        if angle != 0.0 {
            cx.later(move |_| {
                if let Some(mut node) = node_by_id::<Node3D>(id).filter(|it| it.is_inside_tree()) {
                    node.global_rotate(up.convert(), angle);
                }
            });
        }
    }
}
