//! The target that is held, and the point on it.

use boresight_core::targeting::{PlacedShape, Screen};
use glam::Vec3;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use crate::physics::ray_caster::RayCaster;
use crate::scene::convert::Convert;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::Gone;
use crate::scene::reads::Reads;
use crate::scene::tree::{is_within, lineage, node_by_id, subtree};
use crate::targeting::candidate::Candidate;
use crate::targeting::collider::Collider;
use crate::targeting::lock_points::LockPoints;
use crate::targeting::query::Query;
use crate::targeting::rules::TargetRules;

/// An actor, and one of its lock points if it has any. The game may have freed either.
#[derive(Clone, Copy)]
pub struct LockTarget {
    pub actor: InstanceId,
    pub marker: Option<InstanceId>,
}

impl LockTarget {
    /// On the lock point that is nearest to the middle of the view.
    pub fn on(actor: &Gd<Node3D>, screen: Option<Screen>) -> Self {
        let angle = |marker: &Gd<Node3D>| {
            screen.map_or(0.0, |it| {
                it.angle_to(marker.get_global_position().convert())
            })
        };
        let marker = LockPoints::in_use()
            .under(actor)
            .min_by(|a, b| angle(a).total_cmp(&angle(b)));
        Self {
            actor: actor.instance_id(),
            marker: marker.map(|it| it.instance_id()),
        }
    }

    /// For the game's own choice: an actor, one of its hurtboxes or one of its lock points.
    pub fn chosen(node: &Gd<Node3D>, query: &Query, screen: Option<Screen>) -> Option<Self> {
        let searcher: Vec<_> = lineage(query.character.get().ok()?)
            .map(|it| it.instance_id())
            .collect();
        let is_marker = LockPoints::in_use().contains(node);
        let colliders = lineage(node)
            .take(if is_marker { usize::MAX } else { 1 })
            .flat_map(|it| subtree::<CollisionObject3D>(&it));
        let hurtbox = colliders
            .filter_map(|it| Collider::of(it.instance_id()))
            .find(|it| query.rules.matches_query(it).is_ok());
        let actor = hurtbox.as_ref().and_then(|it| {
            it.node_at(it.actor(&searcher, query.rules.group.as_ref()))
                .ok()
        });
        let mut target = Self::on(
            actor.filter(|actor| is_within(node, actor)).unwrap_or(node),
            screen,
        );
        if is_marker {
            target.marker = Some(node.instance_id());
        }
        Some(target)
    }
}

/// Holding costs the same however many other targets there are.
pub struct Held {
    candidate: Candidate,
    marker: Option<InterpolatedNode>,
    caster: RayCaster,
}

impl Held {
    /// `None` unless the actor is in the tree.
    pub fn new(target: LockTarget, rules: &TargetRules) -> Option<Self> {
        let find = |id| node_by_id::<Node3D>(id).filter(|it| it.is_inside_tree());
        Some(Self {
            candidate: Candidate::whole(
                find(target.actor)?,
                rules,
                InterpolatedNode::with_listener,
            ),
            marker: target
                .marker
                .and_then(find)
                .map(InterpolatedNode::with_listener),
            caster: RayCaster::default(),
        })
    }

    pub fn ids(&self) -> LockTarget {
        LockTarget {
            actor: self.candidate.target.id,
            marker: self.marker.as_ref().map(|it| it.node.id()),
        }
    }

    pub fn actor(&self) -> Result<&Gd<Node3D>, Gone> {
        self.candidate.node()
    }

    /// The lock point, unless there is none or the actor has lost it.
    pub fn marker(&self) -> Option<&Gd<Node3D>> {
        let marker = self.marker.as_ref()?.node.in_tree().ok()?;
        is_within(marker, self.actor().ok()?).then_some(marker)
    }

    /// The locked point, and the node that it is on. Fails if the actor has stopped being a target.
    pub fn read(
        &mut self,
        rules: &TargetRules,
        reads: &mut Reads,
    ) -> Result<(Vec3, InstanceId), Gone> {
        self.candidate.reread(rules, reads)?;
        let (has_marker, target) = (self.marker().is_some(), &self.candidate.target);
        let (point, id) = match self.marker.as_mut().filter(|_| has_marker) {
            Some(marker) => (
                Some(reads.drawn(marker)?.translation.into()),
                marker.node.id(),
            ),
            None => (PlacedShape::middle_of(&target.shapes), target.id),
        };
        Ok((point.filter(|it| it.length() < 1e12).ok_or(Gone)?, id))
    }

    /// The distance to it as it was last read, with the locked `point` there, and whether any of it shows.
    pub fn sight(&mut self, query: &Query, point: Vec3) -> Option<(f32, bool)> {
        self.candidate.drop_zones(query.stance.center);
        let focus = self
            .candidate
            .focus_on_nearest(query.stance.center, point)?;
        self.candidate.focus = Some(focus);
        Some((
            focus.bearing.distance,
            self.candidate
                .is_in_sight(query, &mut self.caster, |_| false),
        ))
    }
}
