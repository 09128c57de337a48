//! One target that a search has found, or that a game has chosen: a collider, or an actor.

use std::sync::Arc;

use boresight_core::targeting::{Bearing, PlacedShape, Solid, Target};
use glam::{Affine3A, Vec3};
use godot::classes::{CharacterBody3D, CollisionObject3D, PhysicalBone3D};
use godot::prelude::*;
use smallvec::SmallVec;

use super::collider::Collider;
use super::query::{Follow, Query, SeeThrough};
use super::rules::{Rejection, TargetRules};
use crate::physics::ray_caster::RayCaster;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::reads::Reads;
use crate::scene::tree::{body_of, is, is_within, lineage, node_by_id, subtree};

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

/// The part of a candidate that an assist would go for.
#[derive(Clone, Copy)]
pub struct Focus {
    /// An index into the candidate's shapes.
    pub shape: usize,
    /// What it is ranked by. Its two points are the first to be looked for, in a test of sight.
    pub bearing: Bearing,
    pub is_within_angle: bool,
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
            target: Target {
                id,
                place: Vec3::ZERO,
                shapes: Vec::new(),
            },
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
        let mut allowance = Allowance {
            lacks_hurtbox: hurtboxes.is_empty(),
            is_unmarked: rules.admit(&node).is_err(),
            lacks_shape: false,
        };
        let mut candidate = Self::new(node.clone());
        if others
            .first()
            .is_some_and(|it| it.node.id() == candidate.target.id)
        {
            others.truncate(1);
        }
        for collider in if allowance.lacks_hurtbox {
            others
        } else {
            hurtboxes
        } {
            candidate.include(collider, follow);
        }
        candidate.read_shapes(&mut Reads::at(Now::default()));
        allowance.lacks_shape = candidate.target.shapes.is_empty();
        if candidate.hurtboxes.is_empty() {
            candidate.owner = body_of(&node).map_or(candidate.owner, |it| it.instance_id());
        }
        if allowance.lacks_shape {
            candidate.anchor = Some(follow(node));
        }
        candidate.allowance = Some(allowance);
        candidate
    }

    /// Counts `collider`, which is at or under it, as one of its hurtboxes.
    pub(super) fn include(&mut self, collider: Arc<Collider>, follow: Follow) -> Option<()> {
        if let Some(known) =
            (self.hurtboxes.iter_mut()).find(|it| Arc::ptr_eq(&it.collider, &collider))
        {
            known.counts = true;
            return Some(());
        }
        let depth = collider.depth_of_node(self.target.id)?;
        (self.owner, self.is_static) = (collider.owner_of(depth), collider.is_static_at(depth));
        if depth > 0 && self.anchor.is_none() {
            self.anchor = Some(follow(
                collider.node_at(collider.anchor(depth)).ok()?.clone(),
            ));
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
        self.hurtboxes
            .retain(|hurtbox| std::mem::take(&mut hurtbox.counts));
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
        let allowance = self.allowance.unwrap_or_default();
        if !allowance.is_unmarked {
            rules.admit(self.node()?).map_err(|_| Gone)?;
        }
        let node = self.node.get()?;
        for hurtbox in &mut self.hurtboxes {
            hurtbox.counts = (allowance.lacks_hurtbox
                || rules.matches_query(&hurtbox.collider).is_ok())
                && (hurtbox.collider.node.get())
                    .is_ok_and(|it| !it.is_queued_for_deletion() && is_within(it, node));
        }
        self.read_shapes(reads);
        self.read_place(reads);
        (!self.target.shapes.is_empty() && (!allowance.is_unmarked || self.node().is_ok()))
            .then_some(())
            .ok_or(Gone)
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
                self.target
                    .shapes
                    .reserve_exact(usize::from(self.target.shapes.is_empty()));
                self.target.shapes.push(shape);
                self.shape_ids.push(id);
            });
        }
        if self.shape_ids.is_empty() && self.allowance.is_some_and(|it| it.lacks_shape) {
            self.read_place(reads);
            self.target.shapes.push(PlacedShape {
                solid: Solid::Sphere { radius: 0.0 },
                transform: Affine3A::from_translation(self.target.place),
            });
            self.shape_ids.push(0);
        }
    }

    /// Leaves out an actor's shapes that hold `point`, such as the zone in which it notices a
    /// player, unless it has no others.
    pub fn drop_zones(&mut self, point: Vec3) {
        let shapes = &mut self.target.shapes;
        if self.anchor.is_some() && shapes.len() > 1 && !shapes.iter().all(|it| it.contains(point))
        {
            shapes.retain(|it| !it.contains(point));
        }
    }

    /// A focus on the shape that is nearest to `center`, with this `point` to face, and no angle yet.
    pub fn focus_on_nearest(&self, center: Vec3, point: Vec3) -> Option<Focus> {
        let focus = |(shape, placed): (usize, &PlacedShape)| {
            let nearest = placed.nearest(center)?;
            let bearing = Bearing {
                distance: nearest.distance(center),
                angle: 0.0,
                point,
                nearest,
            };
            Some(Focus {
                shape,
                bearing,
                is_within_angle: true,
            })
        };
        let all = self.target.shapes.iter().enumerate().filter_map(focus);
        all.min_by(|a, b| a.bearing.distance.total_cmp(&b.bearing.distance))
    }

    /// All the rules but the line of sight and the game's filter.
    pub(super) fn admit(&self, query: &Query) -> Result<(), Rejection> {
        let (Query { rules, stance, .. }, Some(focus), Ok(node)) = (query, self.focus, self.node())
        else {
            return Err(Rejection::Ignored);
        };
        if self.allowance.is_some() {
            let is_other = query.character.get().is_ok_and(|it| !is_within(node, it));
            return is_other.then_some(()).ok_or(Rejection::Ignored);
        }
        let first = &self
            .hurtboxes
            .iter()
            .find(|it| it.counts)
            .ok_or(Rejection::Ignored)?
            .collider;
        if self.anchor.is_some() && !first.node.get().is_ok_and(|it| is_within(it, node)) {
            first.forget();
            return Err(Rejection::Ignored);
        }
        let admitted = rules.admit(node);
        // The ground is a static body straight below, on a slope of up to 45°.
        let is_below =
            |way: Vec3| stance.level(way).length() < (-way.dot(stance.axes.up())).min(1.0);
        let nearest = self
            .is_static
            .then(|| self.target.shapes[focus.shape].nearest(stance.center));
        let is_ground = nearest
            .flatten()
            .is_some_and(|point| is_below(point - stance.center));
        if is_ground && !(rules.is_selective() && admitted.is_ok()) {
            return Err(Rejection::Ignored);
        }
        rules.matches_query(first).and(admitted)?;
        if first.area.is_some()
            && self
                .target
                .shapes
                .iter()
                .any(|it| it.contains(stance.center))
        {
            return Err(Rejection::Surrounds);
        }
        focus
            .is_within_angle
            .then_some(())
            .ok_or(Rejection::OutsideAngle)
    }

    /// Whether any part of it shows. True where that is not, or can't be, tested. `is_target` says
    /// whether a node is the owner of another target.
    pub fn is_in_sight(
        &self,
        query: &Query,
        caster: &mut RayCaster,
        mut is_target: impl FnMut(InstanceId) -> bool,
    ) -> bool {
        /// Where sight passes through other targets, it passes through this many.
        const MOST_IN_FRONT: usize = 4;
        let (Some(space), Some(eye)) = (&query.space, query.viewpoint) else {
            return true;
        };
        caster.set_character(query.character.id());
        let mut shows = |point: Vec3| {
            let mut from = eye;
            for _ in 0..=MOST_IN_FRONT {
                let Some(hit) = caster.cast(space, from, point, query.rules.obstacles()) else {
                    return true;
                };
                let Some(obstacle) = hit.collider.and_then(node_by_id::<Node>) else {
                    return false;
                };
                let ids: SmallVec<[_; 16]> = lineage(&obstacle)
                    .map(|it| it.instance_id_unchecked())
                    .collect();
                let is_clear = match query.sees_through {
                    _ if ids.contains(&self.owner) => return true,
                    SeeThrough::Nothing => false,
                    SeeThrough::Targets => ids.into_iter().any(&mut is_target),
                    SeeThrough::Characters => {
                        is::<CharacterBody3D>(&obstacle) || is::<PhysicalBone3D>(&obstacle)
                    }
                };
                if !is_clear {
                    return false;
                }
                // A ray does not hit a shape that it starts inside.
                from = hit.position.move_towards(point, 0.02);
            }
            false
        };
        let Some(Focus { bearing, .. }) = self.focus else {
            return false;
        };
        let edges = self.target.edge_points(eye, query.stance.axes.up());
        [bearing.point, bearing.nearest]
            .into_iter()
            .chain(edges)
            .any(&mut shows)
    }
}
