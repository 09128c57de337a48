//! The `AttackAimAssist` class, and its properties.

use glam::Vec3;
use godot::prelude::*;

use crate::runtime::class::class;
use crate::runtime::property::{Amount, Layers};
use crate::targeting::rules::TargetRules;

class! {
    /// Makes an attack land: picks the target that the player meant, faces it, and reaches it.
    ///
    /// One node serves all the attack states of a state machine. Call
    /// [method try_retarget_character] when a state is entered, move by [method get_lunge_velocity]
    /// while [method is_lunging] or by [method warp_root_motion], and [method cancel] when the state is left.
    #[class(base = Node3D, parts = (rules: TargetRules))]
    pub struct AttackAimAssist {
        /// Shows each search for a moment: the shape, the target in green, and why each other collider
        /// lost.
        #[export]
        debug_draw: bool = false,

        /// The physics layers that targets are on.
        #[export_group(name = "Targets")]
        #[export(flags_3d_physics)]
        collision_mask: Layers => rules.mask,
        /// Whether an [Area3D] can be a target. One that the character's centre is inside never is.
        #[export]
        collide_with_areas: bool => rules.areas,
        /// Whether a body can be a target. The ground and the level's meshes never are.
        #[export]
        collide_with_bodies: bool => rules.bodies,
        /// Counts all the hurtboxes of one enemy once. The target is then their nearest body, or else
        /// the nearest node in [member target_group], or else the root of their scene. That is what the
        /// rules below are asked about, and what is returned.
        #[export]
        targets_are_actors: bool => rules.actors,
        /// The physics layers of bodies that block sight and lunges. The character and the target's
        /// own body don't.
        #[export(flags_3d_physics)]
        obstacle_mask: Layers => rules.obstacle_mask,
        /// If set, a target must have a node at this path from it.
        #[export]
        hurtbox_path: Option<NodePath> => rules.hurtbox_path,
        /// If set, a target must be in this group.
        #[export]
        target_group: Option<StringName> => rules.group,
        /// If set, it is called with a target that passes the other rules, and returns whether to
        /// keep it. The best target is asked about first. It is for teams and the dead.
        #[var]
        target_filter: Option<Callable> => rules.filter,
        /// A [LockOnAimAssist]. While its target is in an attack's shape, that wins, whatever the angle.
        #[export(node_path = ("LockOnAimAssist"))]
        lock_on_node: Option<NodePath> = None,

        /// The character's centre. Empty: the middle of its first collision shape, or else its origin.
        #[export_group(name = "Character")]
        #[export(node_path = ("Node3D"))]
        center_node: Option<NodePath> = None,
        /// What to turn, where the body itself never rotates. Empty: the character.
        #[export(node_path = ("Node3D"))]
        facing_node: Option<NodePath> = None,
        /// The way that the turned node faces, in its own space. Zero: -Z, or +Z for an imported model.
        #[export]
        forward_axis: Vec3 = Vec3::ZERO,
        /// A kerb up to this high does not stop a lunge. It is for a body that steps up by itself.
        #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
        step_height: Amount = 0.0,
    }
}
