//! One target that a search has found, or that a game has chosen: a collider, or an actor.

use boresight_core::geometry::Stance;
use boresight_core::targeting::{PlacedShape, Solid, Target};
use glam::{Affine3A, Vec3};
use godot::classes::{Area3D, CollisionObject3D, StaticBody3D};
use godot::prelude::*;
use smallvec::SmallVec;

use super::actor::anchor_of;
use super::rules::{Rejection, TargetRules};
use super::shapes::for_each_shape;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::{body_of, is, is_within, subtree};

/// A constructor of [`InterpolatedNode`], which says how closely a node is followed.
pub type Follow = fn(Gd<Node3D>) -> InterpolatedNode;

/// It is kept from search to search, so that reading it again allocates nothing.
pub struct Candidate {
    node: NodeRef<Node3D>,
    hurtboxes: SmallVec<[Hurtbox; 1]>,
    /// What moves with an actor as a whole. `None` for a lone collider.
    anchor: Option<InterpolatedNode>,
    /// For a target that the game has chosen: the rules that it did not meet even then.
    waiver: Option<Waiver>,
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

struct Hurtbox {
    collider: NodeRef<CollisionObject3D>,
    drawn: InterpolatedNode,
    /// False while it is out of the search's volume, or is switched off.
    counts: bool,
}

#[derive(Clone, Copy)]
struct Waiver {
    /// It had no hurtbox that a search would find.
    query: bool,
    /// It was not in the group, or lacked the hurtbox path.
    marks: bool,
    /// It had no shape, so its origin stands in for one.
    shapes: bool,
}

/// The part of a candidate that an assist would go for.
#[derive(Clone, Copy)]
pub struct Focus {
    /// An index into the candidate's shapes.
    pub shape: usize,
    /// The first points to look for, in a test of sight.
    pub landmarks: [Vec3; 2],
    pub is_within_angle: bool,
}

impl Candidate {
    /// A collider or an actor, with no hurtboxes yet.
    pub(super) fn new(node: Gd<Node3D>) -> Self {
        Self {
            target: Target {
                id: node.instance_id(),
                place: Vec3::ZERO,
                shapes: Vec::new(),
            },
            node: NodeRef::new(node),
            hurtboxes: SmallVec::new(),
            anchor: None,
            waiver: None,
            shape_ids: SmallVec::new(),
            focus: None,
            admission: None,
            verdict: None,
            is_hidden: false,
            was_filtered: false,
        }
    }

    /// One collider alone.
    pub fn lone(collider: Gd<CollisionObject3D>, follow: Follow) -> Self {
        let mut candidate = Self::new(collider.clone().upcast());
        candidate.include(collider, follow);
        candidate
    }

    /// `node` with all its hurtboxes. If it has none, its own shapes stand in, or any collider's
    /// under it, or else its origin.
    pub fn whole(node: Gd<Node3D>, rules: &TargetRules, follow: Follow) -> Self {
        let colliders: Vec<Gd<CollisionObject3D>> = subtree(&node).collect();
        let hurtboxes: Vec<_> = colliders
            .iter()
            .filter(|it| rules.matches_query(it).is_ok())
            .cloned()
            .collect();
        let mut waiver = Waiver {
            query: hurtboxes.is_empty(),
            marks: rules.admit(&node).is_err(),
            shapes: false,
        };
        let parts = match node.clone().try_cast() {
            _ if !waiver.query => hurtboxes,
            Ok(own) => vec![own],
            Err(_) => colliders,
        };
        let mut candidate = Self::new(node);
        parts
            .into_iter()
            .for_each(|part| candidate.include(part, follow));
        waiver.shapes =
            candidate.read(Now::get().in_physics()).is_err() || candidate.target.shapes.is_empty();
        if let (true, Ok(node)) = (waiver.shapes, candidate.node.get()) {
            candidate.anchor = Some(follow(node.clone()));
        }
        candidate.waiver = Some(waiver);
        candidate
    }

    /// Counts `collider` as one of its hurtboxes.
    pub(super) fn include(&mut self, collider: Gd<CollisionObject3D>, follow: Follow) {
        let id = collider.instance_id();
        if let Some(known) = self.hurtboxes.iter_mut().find(|it| it.collider.id() == id) {
            known.counts = true;
            return;
        }
        if let (Ok(actor), None, true) = (self.node.get(), &self.anchor, id != self.target.id) {
            self.anchor = Some(follow(anchor_of(actor, &collider)));
        }
        let drawn = follow(collider.clone().upcast());
        self.hurtboxes.push(Hurtbox {
            collider: NodeRef::new(collider),
            drawn,
            counts: true,
        });
    }

    /// Counts no hurtbox until it is [included](Self::include) again.
    pub(super) fn exclude_all(&mut self) {
        self.waiver = None;
        self.hurtboxes
            .retain(|hurtbox| std::mem::take(&mut hurtbox.counts));
    }

    /// The collider or the actor, unless it has left the tree or is about to be freed.
    pub fn node(&self) -> Result<&Gd<Node3D>, Gone> {
        let node = self.node.in_tree()?;
        (!node.is_queued_for_deletion()).then_some(node).ok_or(Gone)
    }

    /// Whether it is more than one collider, or was chosen as a whole.
    pub fn is_whole(&self) -> bool {
        self.anchor.is_some() || self.waiver.is_some()
    }

    /// Reads its shapes, and forgets how it was judged. If `now` is interpolating, they are read
    /// where they will be drawn.
    pub fn read(&mut self, now: Now) -> Result<(), Gone> {
        (self.focus, self.admission, self.verdict) = (None, None, None);
        self.node.in_tree()?;
        let (shapes, ids) = (&mut self.target.shapes, &mut self.shape_ids);
        ids.clear();
        for hurtbox in self.hurtboxes.iter_mut().filter(|it| it.counts) {
            let (Ok(world), Ok(collider)) = (hurtbox.drawn.transform(now), hurtbox.collider.get())
            else {
                continue;
            };
            self.target.place = world.translation.into();
            for_each_shape(collider, &world, |id, _, solid, transform| {
                overwrite(shapes, ids.len(), solid, transform);
                ids.push(id);
            });
        }
        if let Some(Ok(world)) = self.anchor.as_mut().map(|it| it.transform(now)) {
            self.target.place = world.translation.into();
        }
        if ids.is_empty() && self.waiver.is_some_and(|it| it.shapes) {
            overwrite(
                shapes,
                0,
                &Solid::Sphere { radius: 0.0 },
                Affine3A::from_translation(self.target.place),
            );
            ids.push(0);
        }
        shapes.truncate(ids.len());
        Ok(())
    }

    /// Reads a target that is being held. Fails if it has stopped being one, the game's filter aside.
    pub fn reread(&mut self, rules: &TargetRules, now: Now) -> Result<(), Gone> {
        let node = self.node()?.clone().upcast();
        let (waives_query, waives_marks) = self
            .waiver
            .map_or((false, false), |it| (it.query, it.marks));
        for hurtbox in &mut self.hurtboxes {
            hurtbox.counts = hurtbox.collider.in_tree().is_ok_and(|it| {
                !it.is_queued_for_deletion()
                    && is_within(&it.clone().upcast(), &node)
                    && (waives_query || rules.matches_query(it).is_ok())
            });
        }
        self.read(now)?;
        let holds = !self.target.shapes.is_empty() && (waives_marks || rules.admit(&node).is_ok());
        holds.then_some(()).ok_or(Gone)
    }

    /// Leaves out an actor's shapes that hold `point`, such as the zone in which it notices a
    /// player, unless it has no others.
    pub fn drop_zones(&mut self, point: Vec3) {
        let shapes = &mut self.target.shapes;
        if self.anchor.is_some()
            && shapes.len() > 1
            && !shapes.iter().all(|it| surrounds(it, point))
        {
            shapes.retain(|it| !surrounds(it, point));
        }
    }

    /// The node under which every collider is part of it: an actor, or a lone hurtbox's body.
    pub fn owner(&self) -> Option<Gd<Node>> {
        let node = self.node().ok()?.clone().upcast();
        let is_part =
            is::<Area3D>(&node) || !is::<CollisionObject3D>(&node) && self.hurtboxes.is_empty();
        Some(is_part.then(|| body_of(&node)).flatten().unwrap_or(node))
    }

    /// The points at which it may show past an obstacle, as seen from `eye`: those of its focus,
    /// and then the top and the sides of its shapes.
    pub(super) fn landmark(&self, index: usize, eye: Vec3, up: Vec3) -> Option<Vec3> {
        /// Bounds the rays for a target that is hidden.
        const MOST_SHAPES: usize = 8;
        /// How much of it must show, in metres.
        const INSET: f32 = 0.05;
        let Some(index) = index.checked_sub(2) else {
            return Some(self.focus?.landmarks[index]);
        };
        let shape = self
            .target
            .shapes
            .get(index / 3)
            .filter(|_| index / 3 < MOST_SHAPES)?;
        let middle = shape.middle();
        let across = (middle - eye).cross(up).normalize_or_zero();
        let far_out = middle + [up, across, -across][index % 3] * 100.0;
        Some(
            shape
                .solid
                .nearest(&shape.transform, far_out)?
                .move_towards(middle, INSET),
        )
    }

    /// All the rules but the line of sight and the game's filter, for a `character` at `stance`.
    pub(super) fn admit(
        &self,
        rules: &TargetRules,
        stance: &Stance,
        character: &NodeRef<Node>,
    ) -> Result<(), Rejection> {
        let (Some(focus), Ok(node), Ok(character)) = (self.focus, self.node(), character.get())
        else {
            return Err(Rejection::Ignored);
        };
        let node = node.clone().upcast();
        if is_within(&node, character) {
            return Err(Rejection::Ignored);
        } else if self.waiver.is_some() {
            return Ok(());
        }
        let admitted = rules.admit(&node);
        let shape = &self.target.shapes[focus.shape];
        // The ground is a static body straight below, on a slope of up to 45°.
        let is_ground = shape
            .solid
            .nearest(&shape.transform, stance.center)
            .is_some_and(|point| {
                let (way, aside) = (
                    point - stance.center,
                    stance.level(point - stance.center).length(),
                );
                aside < 1.0 && -way.dot(stance.axes.up()) > aside && is::<StaticBody3D>(&node)
            });
        if is_ground && !(rules.is_selective() && admitted.is_ok()) {
            return Err(Rejection::Ignored);
        }
        let mut hurtboxes = self.hurtboxes.iter().filter(|it| it.counts);
        let first = hurtboxes
            .find_map(|it| it.collider.get().ok())
            .ok_or(Rejection::Ignored)?;
        rules.matches_query(first).and(admitted)?;
        if self
            .target
            .shapes
            .iter()
            .any(|it| surrounds(it, stance.center))
            && is::<Area3D>(&first.clone().upcast())
        {
            return Err(Rejection::Surrounds);
        }
        focus
            .is_within_angle
            .then_some(())
            .ok_or(Rejection::OutsideAngle)
    }
}

fn surrounds(shape: &PlacedShape, point: Vec3) -> bool {
    shape.solid.nearest(&shape.transform, point) == Some(point)
}

/// Puts a shape at `index`, which may be the end. A hull's memory is used again.
fn overwrite(shapes: &mut Vec<PlacedShape>, index: usize, solid: &Solid, transform: Affine3A) {
    let Some(old) = shapes.get_mut(index) else {
        return shapes.push(PlacedShape {
            solid: solid.clone(),
            transform,
        });
    };
    old.transform = transform;
    match (&mut old.solid, solid) {
        (Solid::Hull(old), Solid::Hull(new)) => old.clone_from(new),
        (old, new) => *old = new.clone(),
    }
}
