//! The character that attacks: what turns, and which way it faces.

use boresight_core::geometry::is_invertible;
use boresight_core::rig::Words;
use glam::Vec3;
use godot::classes::{
    Camera3D, CharacterBody3D, MeshInstance3D, RigidBody3D, Skeleton3D, SpringArm3D,
};
use godot::prelude::*;

use super::turning::turned_by_script;
use crate::scene::tree::{ancestors, body_of, is, subtree};
use crate::setup::Refusal;
use crate::setup::character::{Character, camera_under};
use crate::setup::place::{holds, in_world, lineage};

/// A character that can attack. A body needs no rigged model for that.
pub struct Fighter {
    pub root: Gd<Node3D>,
    rig: Option<Character>,
}

impl Fighter {
    pub fn around(selected: &Gd<Node>) -> Result<Self, Refusal> {
        let moves = |node: &Gd<Node>| is::<CharacterBody3D>(node) || is::<RigidBody3D>(node);
        let (root, rig) = match (Character::around(selected), lineage(selected).find(moves)) {
            (Ok(rig), _) => (rig.root.clone(), Some(rig)),
            (_, Some(body)) if subtree::<Skeleton3D>(&body).next().is_none() => (body.cast(), None),
            (_, None) if subtree::<Skeleton3D>(selected).next().is_none() => {
                return Err(format!(
                    "\"{}\" is no character. Select a CharacterBody3D, a RigidBody3D or a rigged model.",
                    selected.get_name()
                ));
            }
            (Err(refusal), _) => return Err(refusal),
        };
        let fighter = Self { root, rig };
        let is_flat = |node: &Gd<Node3D>| !is_invertible(&in_world(node));
        if let Some(flat) = fighter.carriers().into_iter().rfind(is_flat) {
            let name = flat.get_name();
            return Err(format!("\"{name}\", or a node above it, has a zero scale."));
        }
        Ok(fighter)
    }

    /// Its first `T`. One under another body, such as a rider, is not its own.
    pub fn own<T: Inherits<Node>>(&self) -> Option<Gd<T>> {
        let is_riders = |node: &Node| body_of(node).is_some_and(|it| self.root.is_ancestor_of(&it));
        subtree::<T>(&self.root).find(|node| !is_riders(node.upcast_ref()))
    }

    /// The nodes whose turn would turn what is seen of the character, from the innermost to the root.
    pub fn carriers(&self) -> Vec<Gd<Node3D>> {
        let seen = match &self.rig {
            Some(rig) => Some(rig.skeleton.clone().upcast::<Node>()),
            None => subtree::<Node>(&self.root).find(is::<MeshInstance3D>),
        };
        lineage(seen.as_deref().unwrap_or(&self.root))
            .take_while(|node| holds(&self.root, node))
            .flat_map(Gd::try_cast)
            .collect()
    }

    /// The node that turns when the character does, and how that is known.
    pub fn what_turns(&self) -> (Gd<Node3D>, String) {
        let carriers = self.carriers();
        if let Some((node, script)) = turned_by_script(&self.root, &carriers) {
            return (node, format!("as {script} turns it"));
        }
        let model = carriers.iter().rev().nth(1);
        if let Some((model, camera)) = model.zip(camera_under(&self.root))
            && !model.is_ancestor_of(&camera)
            && self.would_swing(&camera)
        {
            let reason = "at a guess, since the camera's arm would swing with the body";
            return (model.clone(), reason.into());
        }
        let reason = "at a guess, since no script was seen to turn it or its model";
        (self.root.clone(), reason.into())
    }

    /// Whether `camera` orbits on an arm that turns when the body does.
    fn would_swing(&self, camera: &Gd<Camera3D>) -> bool {
        let mounts: Vec<_> = ancestors(camera)
            .take_while(|it| self.root.is_ancestor_of(it))
            .collect();
        let is_detached = |node: &Gd<Node>| {
            (node.clone().try_cast::<Node3D>()).map_or(true, |it| it.is_set_as_top_level())
        };
        mounts.iter().any(is::<SpringArm3D>) && !mounts.iter().any(is_detached)
    }

    /// The way that the character faces in the world, and how that is known.
    pub fn forward(&self) -> (Vec3, &'static str) {
        let Some(rig) = &self.rig else {
            let forward = in_world(&self.root).matrix3 * Vec3::NEG_Z;
            return (forward, "at a guess, since it has no skeleton");
        };
        let (forward, clue) = match forward_by_sides(rig) {
            Some(forward) => (forward, "by its left and right bones"),
            None => (rig.axes.forward(), "as its model does if that faces +Z"),
        };
        (rig.in_world().transform_vector3(forward), clue)
    }
}

/// The level axis of the model that has the bones named left on its left, in the skeleton's space.
fn forward_by_sides(rig: &Character) -> Option<Vec3> {
    let middle_of = |side: &[&str]| {
        let bones =
            (0..rig.bones.len()).filter(|&it| Words::of(&rig.bone_name(it).to_string()).has(side));
        let places: Vec<_> = bones.map(|bone| rig.bones[bone].position).collect();
        places.iter().sum::<Vec3>() / places.len() as f32
    };
    let left = middle_of(&["left", "l"]) - middle_of(&["right", "r"]);
    let forward = left.try_normalize()?.cross(rig.axes.up());
    let (ahead, aside) = (rig.axes.forward(), rig.axes.forward().cross(rig.axes.up()));
    [ahead, -ahead, aside, -aside]
        .into_iter()
        .find(|axis| axis.dot(forward) > 0.8)
}
