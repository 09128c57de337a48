//! What counts as a target.

use glam::Vec3;
use godot::classes::{Area3D, CollisionObject3D, Shape3D};
use godot::prelude::*;

use super::overlap::Overlap;
use crate::shared::link::{body_of, is, is_within};
use crate::shared::problems::{Problem, Problems};
use crate::shared::tracer::{Filter, Tracer};

/// Why a collider is not a candidate.
#[derive(Clone, Copy, PartialEq)]
pub enum Rejection {
    OffMask,
    AreasOff,
    BodiesOff,
    Scenery,
    Surrounds,
    NoHurtbox,
    NotInGroup,
    OutsideAngle,
    Hidden,
    Filtered,
}

impl Rejection {
    /// For the debug drawing.
    pub fn label(self) -> &'static str {
        match self {
            Self::Scenery => "the ground",
            Self::OffMask => "not on collision_mask",
            Self::AreasOff => "collide_with_areas is off",
            Self::BodiesOff => "collide_with_bodies is off",
            Self::Surrounds => "character is inside it",
            Self::NoHurtbox => "no hurtbox",
            Self::NotInGroup => "not in target_group",
            Self::OutsideAngle => "outside max_angle",
            Self::Hidden => "out of sight",
            Self::Filtered => "target_filter said no",
        }
    }
}

/// The properties that say what can be a target.
#[derive(Clone)]
pub struct TargetRules {
    pub mask: u32,
    pub areas: bool,
    pub bodies: bool,
    pub obstacle_mask: u32,
    pub hurtbox_path: Option<NodePath>,
    pub group: Option<StringName>,
    pub filter: Callable,
}

impl Default for TargetRules {
    /// Nothing is a target.
    fn default() -> Self {
        Self {
            mask: 0,
            areas: false,
            bodies: false,
            obstacle_mask: 0,
            hurtbox_path: None,
            group: None,
            filter: Callable::invalid(),
        }
    }
}

impl TargetRules {
    pub fn check(&self, problems: &mut Problems) {
        if self.mask == 0 {
            problems.add("collision_mask is 0, so nothing can be a target. Tick the layers that your hurtboxes are on.");
        }
        if !(self.areas || self.bodies) {
            problems.add("collide_with_areas and collide_with_bodies are both off, so nothing can be a target. Turn one on.");
        }
        if !(self.filter.is_null() || self.filter.is_valid()) {
            problems.add("target_filter can't be called: its object may have been freed. Set it anew, or to Callable().");
        }
    }

    /// The query for what these rules allow in `shape`. To `explain` them, it finds everything.
    pub fn overlap(&self, shape: &Gd<Shape3D>, explain: bool) -> Overlap {
        match explain {
            true => Overlap::new(shape, u32::MAX, true, true),
            false => Overlap::new(shape, self.mask, self.areas, self.bodies),
        }
    }

    /// Why the physics query passes over `collider`.
    pub fn hidden_by(&self, collider: &Gd<CollisionObject3D>) -> Option<Rejection> {
        match is::<Area3D>(&collider.clone().upcast()) {
            _ if collider.get_collision_layer() & self.mask == 0 => Some(Rejection::OffMask),
            true if !self.areas => Some(Rejection::AreasOff),
            false if !self.bodies => Some(Rejection::BodiesOff),
            _ => None,
        }
    }

    /// The rules that need no geometry, and run none of the game's code.
    pub fn admit(&self, collider: &Gd<CollisionObject3D>) -> Result<(), Rejection> {
        if self
            .hurtbox_path
            .as_ref()
            .is_some_and(|path| !collider.has_node(path))
        {
            Err(Rejection::NoHurtbox)
        } else if self
            .group
            .as_ref()
            .is_some_and(|group| !collider.is_in_group(group))
        {
            Err(Rejection::NotInGroup)
        } else {
            Ok(())
        }
    }

    /// Runs the game's filter, which may free anything, so nothing may be bound meanwhile. `None`
    /// if it gave no answer.
    pub fn passes_filter(&self, collider: &Gd<CollisionObject3D>) -> Option<bool> {
        if self.filter.is_null() || !(collider.is_instance_valid() && self.filter.is_valid()) {
            return Some(self.filter.is_null());
        }
        let answer = self.filter.callv(&varray![collider]);
        (!answer.is_nil()).then(|| answer.booleanize())
    }

    /// What to tell when [`Self::passes_filter`] gets no answer.
    pub fn unanswered() -> Problem {
        Problem::new(
            "target_filter gave no answer, so the target was passed over. \
             Have it take one argument, the target, and return true or false.",
        )
    }

    /// Whether targets have to be marked as such, so that scenery is never taken for one.
    pub fn is_selective(&self) -> bool {
        self.hurtbox_path.is_some() || self.group.is_some()
    }

    pub fn obstacles(&self) -> Filter {
        Filter {
            mask: self.obstacle_mask,
            areas: false,
        }
    }
}

/// Whether nothing but `target`'s own body lies between two points.
pub fn is_in_sight(
    tracer: &mut Tracer,
    obstacles: Filter,
    from: Vec3,
    to: Vec3,
    target: &Gd<Node>,
) -> bool {
    let Some(hit) = tracer.cast(from, to, obstacles) else {
        return true;
    };
    (hit.collider
        .and_then(|id| Gd::try_from_instance_id(id).ok()))
    .is_some_and(|obstacle| belongs_to(&obstacle, target))
}

/// Whether `obstacle` is part of `target`, or of the body whose hurtbox that is.
pub fn belongs_to(obstacle: &Gd<Node>, target: &Gd<Node>) -> bool {
    is_within(obstacle, target)
        || is::<Area3D>(target) && body_of(target).is_some_and(|body| is_within(obstacle, &body))
}

pub fn is_present<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    node.is_instance_valid() && node.upcast_ref().is_inside_tree()
}

/// The node that a saved state names. `path` may be any text, since it may come from the network.
pub fn saved_node(host: &Node, path: &str) -> Option<Gd<Node>> {
    let is_path = path.starts_with('/') && !path.contains([':', '\0']) && host.is_inside_tree();
    is_path.then(|| host.get_node_or_null(path)).flatten()
}
