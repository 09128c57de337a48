//! What counts as a target.

use godot::classes::{Area3D, CollisionObject3D};
use godot::prelude::*;

use super::segment::Filter;
use crate::runtime::problems::{Problem, Problems};

/// Why a collider is not a candidate.
#[derive(Clone, Copy, PartialEq)]
pub enum Rejection {
    OffMask,
    AreasOff,
    BodiesOff,
    NotMonitorable,
    /// The ground, a part of the character, or out of reach. The debug lines leave it out.
    Ignored,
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
            Self::Ignored => "",
            Self::OffMask => "not on collision_mask",
            Self::AreasOff => "collide_with_areas is off",
            Self::BodiesOff => "collide_with_bodies is off",
            Self::NotMonitorable => "not monitorable",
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
    /// Whether all the hurtboxes of one enemy count once.
    pub actors: bool,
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
            actors: false,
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

    /// Fails unless `collider` is of a kind that can be a target, or part of one.
    pub fn matches_query(&self, collider: &Gd<CollisionObject3D>) -> Result<(), Rejection> {
        if collider.get_collision_layer() & self.mask == 0 {
            return Err(Rejection::OffMask);
        }
        match collider.clone().try_cast::<Area3D>() {
            Ok(_) if !self.areas => Err(Rejection::AreasOff),
            Ok(area) if !area.is_monitorable() => Err(Rejection::NotMonitorable),
            Err(_) if !self.bodies => Err(Rejection::BodiesOff),
            _ => Ok(()),
        }
    }

    /// The rules that need no geometry, and run none of the game's code.
    pub fn admit(&self, target: &Node) -> Result<(), Rejection> {
        if self
            .hurtbox_path
            .as_ref()
            .is_some_and(|path| !target.has_node(path))
        {
            Err(Rejection::NoHurtbox)
        } else if self
            .group
            .as_ref()
            .is_some_and(|group| !target.is_in_group(group))
        {
            Err(Rejection::NotInGroup)
        } else {
            Ok(())
        }
    }

    /// Runs the game's filter, which may free anything, so nothing may be borrowed meanwhile. `None`
    /// if it gave no answer.
    pub fn passes_filter(&self, target: &Gd<Node3D>) -> Option<bool> {
        if self.filter.is_null() || !self.filter.is_valid() {
            return Some(self.filter.is_null());
        }
        let answer = self.filter.callv(&varray![target]);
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
