//! One target that a search has found, or that a game has chosen: a collider, or an actor.

use std::sync::Arc;

use boresight_core::targeting::{Focus, PlacedShape, Target};
use glam::Vec3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;
use smallvec::SmallVec;

use super::collider::Collider;
use super::query::{Follow, Query};
use super::rules::{Rejection, TargetRules};
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::reads::Reads;
use crate::scene::tree::{body_of, is_within, subtree};

/// It is kept from search to search, so that reading it again allocates nothing.
pub struct Candidate {
    node: NodeRef<Node3D>,
    /// The node under which every collider is part of it: an actor, or a lone hurtbox's body.
    pub owner: InstanceId,
    is_static: bool,
    hurtboxes: SmallVec<[Hurtbox; 1]>,
    /// What moves with an actor as a whole. `None` for a lone collider.
    anchor: Option<InterpolatedNode>,
    /// For a target that the game has chosen: the rules that it did not meet even then.
    allowance: Option<Allowance>,
    /// Its shapes, in the world.
    pub target: Target<InstanceId>,
    /// For each shape, the id that finds it again in its collider.
    pub shape_ids: SmallVec<[u32; 2]>,
    /// What an assist would go for. `None` if it is out of the assist's reach.
    pub focus: Option<Focus>,
    /// What the rules, the line of sight and the game's filter say, once they have been asked.
    pub verdict: Option<Result<(), Rejection>>,
    /// Whether the latest rays found something in the way.
    pub is_hidden: bool,
    /// Whether the game's filter refused it, the last time that it was asked.
    pub was_filtered: bool,
}

struct Hurtbox {
    collider: Arc<Collider>,
    drawn: InterpolatedNode,
    /// False while it is out of the search's volume, or is switched off.
    counts: bool,
}

#[derive(Clone, Copy, Default)]
struct Allowance {
    /// It had no hurtbox that a search would find.
    lacks_hurtbox: bool,
    /// It was not in the group, or lacked the hurtbox path.
    is_unmarked: bool,
    /// Its origin stands in for a shape.
    lacks_shape: bool,
}

impl Candidate {
    /// A collider or an actor, with no hurtboxes yet.
    pub(super) fn new(node: Gd<Node3D>) -> Self {
        let id = node.instance_id_unchecked();
        Self {
            node: NodeRef::new(node),
            owner: id,
            is_static: false,
            hurtboxes: SmallVec::new(),
            anchor: None,
            allowance: None,
            target: Target::new(id),
            shape_ids: SmallVec::new(),
            focus: None,
            verdict: None,
            is_hidden: false,
            was_filtered: false,
        }
    }

    /// One collider alone. `None` if `node` is none.
    pub fn lone(node: Gd<Node3D>, follow: Follow) -> Option<Self> {
        let collider = Collider::of(node.instance_id())?;
        let mut candidate = Self::new(node);
        candidate.include(collider, follow);
        Some(candidate)
    }

    /// `node` with all its hurtboxes. If it has none, its own shapes stand in, or any collider's
    /// under it, or else its origin.
    pub fn whole(node: Gd<Node3D>, rules: &TargetRules, follow: Follow) -> Self {
        let colliders = subtree::<CollisionObject3D>(&node)
            .filter_map(|it| Collider::of(it.instance_id_unchecked()));
        let (hurtboxes, mut others): (Vec<_>, Vec<_>) =
            colliders.partition(|it| rules.matches_query(it).is_ok());
        let (id, lacks_hurtbox) = (node.instance_id_unchecked(), hurtboxes.is_empty());
        if others.first().is_some_and(|it| it.node.id() == id) {
            others.truncate(1);
        }
        let mut candidate = Self::new(node.clone());
        for collider in if lacks_hurtbox { others } else { hurtboxes } {
            candidate.include(collider, follow);
        }
        if candidate.hurtboxes.is_empty() {
            candidate.owner = body_of(&node).map_or(id, |it| it.instance_id());
        }
        candidate.read_shapes(&mut Reads::at(Now::default()));
        let lacks_shape = candidate.target.shapes.is_empty();
        candidate.allowance = Some(Allowance {
            lacks_hurtbox,
            is_unmarked: rules.admit(&node).is_err(),
            lacks_shape,
        });
        if lacks_shape {
            candidate.anchor = Some(follow(node));
        }
        candidate
    }

    /// Counts `collider`, which is at or under it, as one of its hurtboxes.
    pub(super) fn include(&mut self, collider: Arc<Collider>, follow: Follow) -> Option<()> {
        let is_same = |it: &&mut Hurtbox| Arc::ptr_eq(&it.collider, &collider);
        if let Some(known) = self.hurtboxes.iter_mut().find(is_same) {
            known.counts = true;
            return Some(());
        }
        let depth = collider.depth_of_node(self.target.id)?;
        (self.owner, self.is_static) = (collider.owner_of(depth), collider.is_static_at(depth));
        if depth > 0 && self.anchor.is_none() {
            let anchor = collider.node_at(collider.anchor(depth)).ok()?;
            self.anchor = Some(follow(anchor.clone()));
        }
        let drawn = follow(collider.node_at(0).ok()?.clone());
        self.hurtboxes.push(Hurtbox {
            collider,
            drawn,
            counts: true,
        });
        Some(())
    }

    /// Counts no hurtbox until it is [included](Self::include) again.
    pub(super) fn exclude_all(&mut self) {
        self.allowance = None;
        self.hurtboxes.retain(|it| std::mem::take(&mut it.counts));
    }

    pub(super) fn has_hurtbox(&self) -> bool {
        self.hurtboxes.iter().any(|it| it.counts)
    }

    /// The collider or the actor, unless it has left the tree or is about to be freed.
    pub fn node(&self) -> Result<&Gd<Node3D>, Gone> {
        match self.node.placed()?.is_queued_for_deletion() {
            true => Err(Gone),
            false => self.node.get(),
        }
    }

    /// Whether it is more than one collider, or was chosen as a whole.
    pub fn is_whole(&self) -> bool {
        self.anchor.is_some() || self.allowance.is_some()
    }

    /// Reads a candidate of a search, and forgets how it was judged. One with a single hurtbox is
    /// held to the rules only if it is [asked about](Self::admit).
    #[inline]
    pub(super) fn read(&mut self, query: &Query, reads: &mut Reads) {
        (self.focus, self.verdict) = (None, None);
        if self.hurtboxes.len() > 1 && self.allowance.is_none() {
            for hurtbox in self.hurtboxes.iter_mut().filter(|it| it.counts) {
                hurtbox.counts = query.rules.matches_query(&hurtbox.collider).is_ok();
            }
        }
        self.read_shapes(reads);
        self.drop_zones(query.stance.center);
    }

    /// Reads a target that is being held. Fails if it has stopped being one, the game's filter aside.
    pub fn reread(&mut self, rules: &TargetRules, reads: &mut Reads) -> Result<(), Gone> {
        let (allowance, node) = (self.allowance.unwrap_or_default(), self.node()?);
        if !allowance.is_unmarked && rules.admit(node).is_err() {
            return Err(Gone);
        }
        let node = self.node.get()?;
        let is_part =
            |it: &Gd<CollisionObject3D>| !it.is_queued_for_deletion() && is_within(it, node);
        for hurtbox in &mut self.hurtboxes {
            let collider = &hurtbox.collider;
            let is_hurtbox = allowance.lacks_hurtbox || rules.matches_query(collider).is_ok();
            hurtbox.counts = is_hurtbox && collider.node.get().is_ok_and(is_part);
        }
        self.read_shapes(reads);
        self.read_place(reads);
        (!self.target.shapes.is_empty()).then_some(()).ok_or(Gone)
    }

    /// Reads where an actor is as a whole. Until then, its place is that of one of its hurtboxes.
    pub fn read_place(&mut self, reads: &mut Reads) {
        if let Some(Ok(world)) = self.anchor.as_mut().map(|it| reads.drawn(it)) {
            self.target.place = world.translation.into();
        }
    }

    #[inline]
    fn read_shapes(&mut self, reads: &mut Reads) {
        self.target.shapes.clear();
        self.shape_ids.clear();
        for hurtbox in self.hurtboxes.iter_mut().filter(|it| it.counts) {
            let Ok(world) = reads.drawn(&mut hurtbox.drawn) else {
                continue;
            };
            self.target.place = world.translation.into();
            hurtbox.collider.for_each_shape(&world, |id, _, shape| {
                let shapes = &mut self.target.shapes;
                shapes.reserve_exact(usize::from(shapes.is_empty()));
                shapes.push(shape);
                self.shape_ids.push(id);
            });
        }
        if self.shape_ids.is_empty() && self.allowance.is_some_and(|it| it.lacks_shape) {
            self.read_place(reads);
            let origin = PlacedShape::point(self.target.place);
            self.target.shapes.push(origin);
            self.shape_ids.push(0);
        }
    }

    /// Leaves out an actor's shapes that hold `point`, such as the zone in which it notices a
    /// player, unless it has no others.
    pub fn drop_zones(&mut self, point: Vec3) {
        let shapes = &mut self.target.shapes;
        let is_zone = |shape: &PlacedShape| shape.contains(point);
        if self.anchor.is_some() && shapes.len() > 1 && !shapes.iter().all(is_zone) {
            shapes.retain(|it| !is_zone(it));
        }
    }

    /// All the rules but the line of sight and the game's filter.
    pub(super) fn admit(&self, query: &Query) -> Result<(), Rejection> {
        let (rules, stance, shapes) = (&query.rules, &query.stance, &self.target.shapes);
        let (focus, node) = self.focus.zip(self.node().ok()).ok_or(Rejection::Ignored)?;
        if self.allowance.is_some() {
            let is_other = query.character.get().is_ok_and(|it| !is_within(node, it));
            return Rejection::Ignored.unless(is_other);
        }
        let first = self.hurtboxes.iter().find(|it| it.counts);
        let first = &first.ok_or(Rejection::Ignored)?.collider;
        if self.anchor.is_some() && !first.node.get().is_ok_and(|it| is_within(it, node)) {
            first.forget();
            return Err(Rejection::Ignored);
        }
        let admitted = rules.admit(node);
        let is_ground = self.is_static && stance.stands_over(&shapes[focus.shape]);
        if is_ground && !(rules.is_selective() && admitted.is_ok()) {
            return Err(Rejection::Ignored);
        }
        rules.matches_query(first).and(admitted)?;
        if first.area.is_some() && shapes.iter().any(|it| it.contains(stance.center)) {
            return Err(Rejection::Surrounds);
        }
        Rejection::OutsideAngle.unless(focus.is_within_angle)
    }
}
