//! The target that is held, and the point on it.

use boresight_core::targeting::{PlacedShape, Screen};
use glam::Vec3;
use godot::prelude::*;

use crate::physics::candidate::{Candidate, Focus};
use crate::physics::rules::TargetRules;
use crate::physics::scanner::{Search, TargetScanner};
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::{is_within, subtree};

/// An actor, and one of its lock points if it has any.
pub struct Mark {
    pub actor: NodeRef<Node3D>,
    pub marker: Option<NodeRef<Node3D>>,
}

impl Mark {
    /// On the lock point that is nearest to the middle of the view.
    pub fn on(actor: Gd<Node3D>, screen: Option<Screen>) -> Self {
        let angle = |marker: &Gd<Node3D>| {
            screen.map_or(0.0, |it| {
                it.angle_to(marker.get_global_position().convert())
            })
        };
        let marker = lock_points(&actor).min_by(|a, b| angle(a).total_cmp(&angle(b)));
        Self {
            actor: NodeRef::new(actor),
            marker: marker.map(NodeRef::new),
        }
    }
}

/// The nodes at or under `actor` that can be locked on to.
pub fn lock_points(actor: &Node) -> impl Iterator<Item = Gd<Node3D>> + use<> {
    subtree::<Node3D>(actor).filter(|node| is_lock_point(node) && !node.is_queued_for_deletion())
}

/// Whether `node` is in the group `lock_point`, however that has been spelt.
pub fn is_lock_point(node: &Node) -> bool {
    node.get_groups().iter_shared().any(|group| {
        let letters: String = group
            .to_string()
            .to_lowercase()
            .matches(char::is_alphabetic)
            .collect();
        matches!(&*letters, "lockpoint" | "lockpoints")
    })
}

pub struct Held {
    /// It has the one candidate, so that holding costs the same however many others there are.
    scanner: TargetScanner,
    marker: Option<InterpolatedNode>,
}

impl Held {
    pub fn new(mark: &Mark, search: &Search) -> Result<Self, Gone> {
        let (mut scanner, actor) = (TargetScanner::default(), mark.actor.in_tree()?.clone());
        scanner.consider(
            search,
            Candidate::whole(actor, &search.rules, InterpolatedNode::with_listener),
        );
        let marker = mark.marker.as_ref().and_then(|it| it.in_tree().ok());
        Ok(Self {
            scanner,
            marker: marker.cloned().map(InterpolatedNode::with_listener),
        })
    }

    pub fn actor(&self) -> Result<&Gd<Node3D>, Gone> {
        self.scanner.candidates[0].node()
    }

    /// The lock point, unless there is none or the actor has lost it.
    pub fn marker(&self) -> Option<&Gd<Node3D>> {
        let marker = self.marker.as_ref()?.node.in_tree().ok()?;
        is_within(
            &marker.clone().upcast(),
            &self.actor().ok()?.clone().upcast(),
        )
        .then_some(marker)
    }

    /// The locked point, and the node that it is on. Fails if the actor has stopped being a target.
    pub fn read(&mut self, rules: &TargetRules, now: Now) -> Result<(Vec3, InstanceId), Gone> {
        self.scanner.candidates[0].reread(rules, now)?;
        let has_marker = self.marker().is_some();
        let target = &self.scanner.candidates[0].target;
        let (point, id) = match self.marker.as_mut().filter(|_| has_marker) {
            Some(marker) => (
                Some(marker.transform(now)?.translation.into()),
                marker.node.id(),
            ),
            None => (PlacedShape::middle_of(&target.shapes), target.id),
        };
        Ok((point.filter(|it| it.length() < 1e12).ok_or(Gone)?, id))
    }

    /// The distance to it as it was last read, and whether any of it shows.
    pub fn sight(&mut self, search: &Search, point: Vec3) -> Option<(f32, bool)> {
        let candidate = &mut self.scanner.candidates[0];
        candidate.drop_zones(search.stance.center);
        let (shape, nearest) = nearest_of(candidate, search.stance.center)?;
        candidate.focus = Some(Focus {
            shape,
            landmarks: [point, nearest],
            is_within_angle: true,
        });
        Some((
            nearest.distance(search.stance.center),
            self.scanner.is_in_sight(search, 0),
        ))
    }
}

/// The shape of `candidate` that is nearest to `center`, and its nearest point.
pub fn nearest_of(candidate: &Candidate, center: Vec3) -> Option<(usize, Vec3)> {
    let shapes = candidate.target.shapes.iter().enumerate();
    let points =
        shapes.filter_map(|(index, it)| Some((index, it.solid.nearest(&it.transform, center)?)));
    points.min_by(|a, b| {
        a.1.distance_squared(center)
            .total_cmp(&b.1.distance_squared(center))
    })
}
