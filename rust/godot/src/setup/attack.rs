//! "Set up attack assist".

use boresight_core::geometry::is_invertible;
use boresight_core::rig::Words;
use glam::Vec3;
use godot::classes::{Camera3D, CharacterBody3D, RigidBody3D, Skeleton3D, SpringArm3D};
use godot::prelude::*;

use super::character::camera_under;
use super::turning::turned_by_script;
use super::{Character, Edit, Refusal, tidy};
use crate::physics::shapes::center_of;
use crate::scene::convert::Convert;
use crate::scene::tree::{ancestors, body_of, is, is_within, linked, subtree};

const ATTACK: &str = "AttackAimAssist";
const LOCK: &str = "LockOnAimAssist";

/// The properties by which both nodes tell a target.
const TARGET_RULES: [&str; 5] = [
    "collision_mask",
    "collide_with_areas",
    "collide_with_bodies",
    "obstacle_mask",
    "target_group",
];

/// A character that can attack. A body needs no rigged model for that.
pub struct Fighter {
    root: Gd<Node3D>,
    rig: Option<Character>,
}

/// The node that turns, and the way that it faces in its own space.
struct Facing {
    node: Gd<Node3D>,
    forward: Vec3,
}

/// Returns the attack assist of the character that `node` is part of.
pub fn set_up(node: &Gd<Node>, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    let fighter = Fighter::around(node)?;
    let old_attack = fighter.own(ATTACK);
    let old_lock = (old_attack.as_ref())
        .and_then(|attack| linked(attack, "lock_on_node"))
        .filter(|lock| lock.is_class(LOCK))
        .or_else(|| fighter.own(LOCK));

    let attack = match &old_attack {
        Some(attack) => attack.clone(),
        None => add_attack(&fighter, edit)?,
    };
    let lock = match &old_lock {
        Some(lock) => lock.clone(),
        None => add_lock(&fighter, &attack, edit),
    };
    if linked(&attack, "lock_on_node").as_ref() != Some(&lock) {
        edit.link(&attack, "lock_on_node", &lock);
        edit.note("Attacks go for the locked target, by lock_on_node.");
    }
    match (old_attack, old_lock) {
        (None, None) => edit.note(
            "Targets: areas on layer 1, and each enemy counts once. On both nodes, set \
             collision_mask to your enemies' layer. If they have no hurtbox, turn \
             collide_with_bodies on.",
        ),
        (Some(_), None) => copy_rules(&attack, &lock, edit),
        (None, Some(_)) => copy_rules(&lock, &attack, edit),
        (Some(_), Some(_)) => {}
    }
    Ok(attack)
}

fn add_attack(fighter: &Fighter, edit: &mut Edit) -> Result<Gd<Node3D>, Refusal> {
    let (node, reason) = fighter.what_turns();
    let (world_forward, clue) = fighter.forward();
    let basis = node.get_global_basis().convert();
    let forward = tidy((basis.inverse() * world_forward).normalize_or_zero());
    let up = fighter.root.get_global_basis().col_b().convert();
    if world_forward.angle_between(up).sin() < 0.5 {
        return Err(format!(
            "The model of \"{}\" faces up or down. Stand it upright, and click again.",
            fighter.root.get_name()
        ));
    }

    let attack = edit.create(&fighter.root, ATTACK);
    edit.set(&attack, "targets_are_actors", true);
    edit.set(&attack, "forward_axis", forward.convert());
    edit.note(format!("Added \"{}\".", attack.get_name()));
    let (name, fix) = match node == fighter.root {
        true => ("the body", "If only its model turns, set facing_node."),
        false => (
            "the model",
            "If the whole body turns, clear facing_node, and mend forward_axis.",
        ),
    };
    if node != fighter.root {
        edit.link(&attack, "facing_node", &node);
    }
    edit.note(format!(
        "What turns: {name}, \"{}\", {reason}. {fix}",
        node.get_name()
    ));
    edit.note(format!(
        "It faces {}, {clue}. That is forward_axis.",
        axis_name(forward)
    ));
    Ok(attack)
}

fn add_lock(fighter: &Fighter, attack: &Gd<Node3D>, edit: &mut Edit) -> Gd<Node3D> {
    let lock = edit.create(&fighter.root, LOCK);
    let name = lock.get_name();
    if let Some(camera) = camera_under(&fighter.root) {
        edit.link(&lock, "camera_node", &camera.clone().upcast());
        let camera = camera.get_name();
        edit.note(format!(
            "Added \"{name}\". It looks through the camera \"{camera}\"."
        ));
        return lock;
    }
    // With no camera_node, it would look along the body's -Z.
    let Facing { node, forward } = fighter.facing_of(attack);
    if node != fighter.root || !forward.abs_diff_eq(Vec3::NEG_Z, 1e-3) {
        let root = fighter.root.get_global_transform().convert();
        let center = center_of(&fighter.root, &root);
        let ahead = center + (node.get_global_basis().convert() * forward).normalize();
        let mut view = edit.create(&node, "Marker3D");
        view.set_name("LockOnView");
        (view.look_at_from_position_ex(center.convert(), ahead.convert()))
            .up(root.matrix3.y_axis.normalize().to_vec3().convert())
            .done();
        edit.link(&lock, "camera_node", &view);
    }
    edit.note(format!(
        "Added \"{name}\". The character has no camera, so it looks the way that the character \
         faces. For a player, set camera_node."
    ));
    lock
}

fn copy_rules(old: &Gd<Node3D>, new: &Gd<Node3D>, edit: &mut Edit) {
    for property in TARGET_RULES {
        edit.set(new, property, old.get(property));
    }
    edit.note(format!(
        "\"{}\" keeps its settings, and \"{}\" has the same targets.",
        old.get_name(),
        new.get_name()
    ));
}

impl Fighter {
    pub fn around(selected: &Gd<Node>) -> Result<Self, Refusal> {
        let moves = |node: &Gd<Node>| is::<CharacterBody3D>(node) || is::<RigidBody3D>(node);
        let body = [selected.clone()]
            .into_iter()
            .chain(ancestors(selected))
            .find(moves);
        let fighter = match (Character::around(selected), body) {
            (Ok(rig), _) => Self {
                root: rig.root.clone(),
                rig: Some(rig),
            },
            (_, Some(body)) if subtree::<Skeleton3D>(&body).next().is_none() => Self {
                root: body.cast(),
                rig: None,
            },
            (_, None) if subtree::<Skeleton3D>(selected).next().is_none() => {
                return Err(format!(
                    "\"{}\" is no character. Select a CharacterBody3D, a RigidBody3D or a rigged model.",
                    selected.get_name()
                ));
            }
            (Err(refusal), _) => return Err(refusal),
        };
        let is_flat = |node: &Gd<Node3D>| !is_invertible(&node.get_global_transform().convert());
        if let Some(flat) = fighter.carriers().into_iter().rfind(is_flat) {
            let name = flat.get_name();
            return Err(format!("\"{name}\", or a node above it, has a zero scale."));
        }
        Ok(fighter)
    }

    /// Its first node of `class`. One under another body, such as a rider, is not its own.
    fn own(&self, class: &str) -> Option<Gd<Node3D>> {
        let is_riders =
            |node: &Gd<Node3D>| body_of(node).is_some_and(|it| self.root.is_ancestor_of(&it));
        subtree::<Node3D>(&self.root).find(|node| node.is_class(class) && !is_riders(node))
    }

    /// The nodes whose turn would turn what is seen of the character, from the innermost to the root.
    fn carriers(&self) -> Vec<Gd<Node3D>> {
        let seen = match &self.rig {
            Some(rig) => Some(rig.skeleton.clone().upcast::<Node>()),
            None => subtree::<Node>(&self.root).find(|node| node.is_class("MeshInstance3D")),
        };
        let root = self.root.clone().upcast();
        let seen = seen.unwrap_or_else(|| self.root.clone().upcast());
        ([seen.clone()].into_iter().chain(ancestors(&seen)))
            .take_while(|node| is_within(node, &root))
            .flat_map(Gd::try_cast)
            .collect()
    }

    /// The node that turns when the character does, and how that is known.
    fn what_turns(&self) -> (Gd<Node3D>, String) {
        let carriers = self.carriers();
        if let Some((node, script)) = turned_by_script(&self.root, &carriers) {
            return (node, format!("as {script} turns it"));
        }
        let model = carriers.iter().rev().nth(1);
        match model.zip(camera_under(&self.root)) {
            Some((model, camera))
                if !model.is_ancestor_of(&camera) && self.would_swing(&camera) =>
            {
                (
                    model.clone(),
                    "at a guess, since the camera's arm would swing with the body".into(),
                )
            }
            _ => (
                self.root.clone(),
                "at a guess, since no script was seen to turn it or its model".into(),
            ),
        }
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
    fn forward(&self) -> (Vec3, &'static str) {
        let Some(rig) = &self.rig else {
            let forward = self.root.get_global_basis().convert() * Vec3::NEG_Z;
            return (forward, "at a guess, since it has no skeleton");
        };
        let (forward, clue) = match forward_by_sides(rig) {
            Some(forward) => (forward, "by its left and right bones"),
            None => (rig.axes.forward(), "as its model does if that faces +Z"),
        };
        (rig.in_world().transform_vector3(forward), clue)
    }

    /// What `attack` takes for the facing.
    fn facing_of(&self, attack: &Gd<Node3D>) -> Facing {
        let node = linked(attack, "facing_node").unwrap_or(self.root.clone());
        let given: Vector3 = attack.get("forward_axis").to();
        let found = || (node.get_global_basis().convert().inverse() * self.forward().0).normalize();
        Facing {
            forward: given.convert().try_normalize().unwrap_or_else(found),
            node,
        }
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

fn axis_name(axis: Vec3) -> String {
    let named = [
        ("+Z", Vec3::Z),
        ("-Z", Vec3::NEG_Z),
        ("+X", Vec3::X),
        ("-X", Vec3::NEG_X),
    ];
    let name = named.into_iter().find(|(_, it)| it.abs_diff_eq(axis, 1e-3));
    name.map_or_else(
        || format!("({:.2}, {:.2}, {:.2})", axis.x, axis.y, axis.z),
        |(name, _)| name.into(),
    )
}
