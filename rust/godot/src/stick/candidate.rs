//! One collider near the line of sight.

use std::convert::Infallible;

use boresight_core::geometry::{Axes, Stance};
use boresight_core::stick::{Glimpse, Target, View};
use glam::Vec3;
use godot::classes::{Area3D, CollisionObject3D};
use godot::prelude::*;

use crate::shared::drawn::Drawn;
use crate::shared::frame::Now;
use crate::shared::link::is;
use crate::shared::watch::{Cached, Watch};
use crate::targeting::{Rejection, TargetRules, is_ground, read_quarries};

/// It is kept from frame to frame, so that reading it again allocates nothing.
pub struct Candidate {
    pub collider: Gd<CollisionObject3D>,
    pub target: Target<InstanceId>,
    /// `None` if it is out of the assist's reach.
    pub glimpse: Option<Glimpse>,
    pub rejection: Option<Rejection>,
    /// Whether the latest query found it.
    pub is_near: bool,
    /// Whether the latest rays found something in the way.
    pub is_hidden: bool,
    drawn: Cached<Drawn>,
}

impl Candidate {
    pub fn new(collider: Gd<CollisionObject3D>) -> Self {
        Self {
            target: Target {
                id: collider.instance_id(),
                place: Vec3::ZERO,
                shapes: Vec::new(),
            },
            collider,
            glimpse: None,
            rejection: None,
            is_near: true,
            is_hidden: false,
            drawn: Cached::default(),
        }
    }

    /// Reads its shapes, where they will be drawn. It must be in the tree.
    pub fn read(&mut self, now: Now) {
        let find = |watch: &mut Watch| {
            watch.node(&self.collider);
            Ok::<_, Infallible>(Drawn::new(self.collider.clone()))
        };
        let Ok(drawn) = self.drawn.get_or_find(find);
        let world = drawn.transform(now);
        self.target.place = world.translation.into();
        read_quarries(&self.collider, &world, &mut self.target.shapes);
    }

    /// All the rules but the line of sight and the game's filter.
    pub fn judge(
        &self,
        glimpse: &Glimpse,
        view: &View,
        rules: &TargetRules,
    ) -> Result<(), Rejection> {
        let quarry = &self.target.shapes[glimpse.shape];
        let axes = Axes::new(view.up.any_orthogonal_vector(), view.up).unwrap_or(Axes::MODEL);
        let stance = Stance {
            center: view.eyes,
            axes,
        };
        let bearing = stance.bearing(&quarry.solid, &quarry.transform, true);
        let admitted = rules.admit(&self.collider);
        let is_marked = rules.is_selective() && admitted.is_ok();
        if !is_marked && bearing.is_some_and(|it| is_ground(&self.collider, &stance, &it)) {
            Err(Rejection::Scenery)
        } else if let Some(reason) = rules.hidden_by(&self.collider) {
            Err(reason)
        } else if bearing.is_some_and(|it| it.distance == 0.0) && is::<Area3D>(&self.node()) {
            Err(Rejection::Surrounds)
        } else {
            admitted
        }
    }

    /// Whether it is within reach, and no rule so far has turned it down.
    pub fn is_eligible(&self) -> bool {
        self.glimpse.is_some() && self.rejection.is_none()
    }

    pub fn node(&self) -> Gd<Node> {
        self.collider.clone().upcast()
    }
}
