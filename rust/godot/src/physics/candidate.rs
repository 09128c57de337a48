//! One collider that a search has found.

use boresight_core::attack::{Quarry, Solid};
use boresight_core::geometry::Stance;
use boresight_core::stick::Target;
use glam::Vec3;
use godot::classes::{Area3D, CollisionObject3D, StaticBody3D};
use godot::prelude::*;
use smallvec::SmallVec;

use super::rules::{Rejection, TargetRules};
use super::shapes::for_each_shape;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::{body_of, is, is_within};

/// It is kept from search to search, so that reading it again allocates nothing.
pub struct Candidate {
    collider: NodeRef<CollisionObject3D>,
    /// It is followed from the first search on, or a move just before a read would be missed.
    drawn: InterpolatedNode,
    /// Its shapes, in the world.
    pub target: Target<InstanceId>,
    /// The `Part::id` of each shape.
    pub shape_ids: SmallVec<[u32; 2]>,
    /// What an assist would go for. `None` if it is out of the assist's reach.
    pub focus: Option<Focus>,
    /// What the rules say, once they have been asked.
    pub(super) admission: Option<Result<(), Rejection>>,
    /// What the rules, the line of sight and the game's filter say, once they have been asked.
    pub verdict: Option<Result<(), Rejection>>,
    /// Whether the latest rays found something in the way.
    pub is_hidden: bool,
    /// Whether the game's filter refused it, the last time that it was asked.
    pub was_filtered: bool,
}

/// The part of a candidate that an assist would go for.
#[derive(Clone, Copy)]
pub struct Focus {
    /// An index into the candidate's shapes.
    pub shape: usize,
    /// The candidate is in sight if either of these points is.
    pub landmarks: [Vec3; 2],
    pub is_within_angle: bool,
}

impl Candidate {
    pub fn new(collider: Gd<CollisionObject3D>) -> Self {
        Self {
            target: Target {
                id: collider.instance_id(),
                place: Vec3::ZERO,
                shapes: Vec::new(),
            },
            drawn: InterpolatedNode::new(collider.clone()),
            collider: NodeRef::new(collider),
            shape_ids: SmallVec::new(),
            focus: None,
            admission: None,
            verdict: None,
            is_hidden: false,
            was_filtered: false,
        }
    }

    /// The collider, unless it has left the tree or is about to be freed.
    pub fn collider(&self) -> Result<&Gd<CollisionObject3D>, Gone> {
        let collider = self.collider.in_tree()?;
        (!collider.is_queued_for_deletion())
            .then_some(collider)
            .ok_or(Gone)
    }

    /// Reads its shapes, and forgets how it was judged. If `now` is interpolating, they are read
    /// where they will be drawn.
    pub fn read(&mut self, now: Now) -> Result<(), Gone> {
        (self.focus, self.admission, self.verdict) = (None, None, None);
        let collider = self.collider.in_tree()?;
        let world = self.drawn.transform(now)?;
        self.target.place = world.translation.into();
        self.shape_ids.clear();
        let shapes = &mut self.target.shapes;
        for_each_shape(collider, &world, |id, _, solid, transform| {
            match (shapes.get_mut(self.shape_ids.len()), solid) {
                // A hull's memory is used again.
                (
                    Some(Quarry {
                        solid: Solid::Hull(old),
                        transform: place,
                    }),
                    Solid::Hull(new),
                ) => {
                    old.clone_from(new);
                    *place = transform;
                }
                (Some(old), _) => (old.solid, old.transform) = (solid.clone(), transform),
                (None, _) => shapes.push(Quarry {
                    solid: solid.clone(),
                    transform,
                }),
            }
            self.shape_ids.push(id);
        });
        shapes.truncate(self.shape_ids.len());
        Ok(())
    }

    /// The node under which every collider is part of it: a hurtbox's body, or else itself.
    pub(super) fn owner(&self) -> Option<InstanceId> {
        let node = self.collider().ok()?.clone().upcast();
        let body = is::<Area3D>(&node).then(|| body_of(&node)).flatten();
        Some(body.unwrap_or(node).instance_id())
    }

    /// All the rules but the line of sight and the game's filter, for a `character` at `stance`.
    pub(super) fn admit(
        &self,
        rules: &TargetRules,
        stance: &Stance,
        character: &NodeRef<Node>,
    ) -> Result<(), Rejection> {
        let (Some(focus), Ok(collider), Ok(character)) =
            (self.focus, self.collider(), character.get())
        else {
            return Err(Rejection::Ignored);
        };
        let node = collider.clone().upcast();
        let admitted = rules.admit(collider);
        let nearest = |shape: &Quarry| shape.solid.nearest(&shape.transform, stance.center);
        // The ground is a static body straight below, on a slope of up to 45°.
        let is_ground = nearest(&self.target.shapes[focus.shape]).is_some_and(|point| {
            let (way, aside) = (
                point - stance.center,
                stance.level(point - stance.center).length(),
            );
            aside < 1.0 && -way.dot(stance.axes.up()) > aside && is::<StaticBody3D>(&node)
        });
        if is_within(&node, character) || is_ground && !(rules.is_selective() && admitted.is_ok()) {
            return Err(Rejection::Ignored);
        }
        rules.matches_query(collider).and(admitted)?;
        let surrounds = |shape| nearest(shape) == Some(stance.center);
        if self.target.shapes.iter().any(surrounds) && is::<Area3D>(&node) {
            return Err(Rejection::Surrounds);
        }
        focus
            .is_within_angle
            .then_some(())
            .ok_or(Rejection::OutsideAngle)
    }
}
