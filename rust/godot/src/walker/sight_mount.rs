//! Putting `sight_node` at the eye.

use boresight_core::geometry::{is_invertible, to_local};
use glam::{Affine3A, Mat3A, Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;

use crate::shared::convert::Convert;
use crate::shared::drawn::Drawn;
use crate::shared::flag::alarms;
use crate::shared::frame::Now;
use crate::shared::late;
use crate::shared::link::{Link, body_of, is_within};
use crate::shared::muzzle::Muzzle;
use crate::shared::problems::Problem;
use crate::shared::watch::Watch;

const SIGHT_NODE: Link = Link {
    property: "sight_node",
    wanted: "the gunner's Camera3D or another Node3D, or clear it",
};

pub struct SightMount {
    pub node: Gd<Node3D>,
    parent: Parent,
    /// The `top_level` node that it hangs from, or is.
    loose_end: Option<Gd<Node3D>>,
    /// Whether it is under the walker's body, and so goes wherever that is moved.
    pub rides_along: bool,
    /// The node's own mode, while it is switched off.
    interpolation: Option<PhysicsInterpolationMode>,
}

/// The sight is placed by its local transform, against where its parent will be drawn.
enum Parent {
    World,
    Node(Drawn),
    /// A cockpit on an attachment, which has not moved yet.
    OnBone(Muzzle),
}

impl SightMount {
    pub fn find(
        host: &Node,
        path: &NodePath,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, Problem> {
        let node: Gd<Node3D> = SIGHT_NODE.find(host, path, watch)?;
        if is_within(&host.get_node_as("."), &node.clone().upcast()) {
            return Err(Problem::new(
                "sight_node is part of what it would move: this node, or one above it. \
                 Set it to a camera or marker of its own.",
            ));
        }
        let parent = node.get_parent_node_3d().map_or(Parent::World, |parent| {
            Muzzle::at_node(parent.clone(), skeleton, watch)
                .map_or_else(|_| Parent::Node(Drawn::new(parent)), Parent::OnBone)
        });
        let body = body_of(skeleton).unwrap_or_else(|| skeleton.clone().upcast());
        let carriers =
            || std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d());
        Ok(Self {
            rides_along: carriers().any(|node| node.instance_id() == body.instance_id()),
            loose_end: carriers().find(|node| node.is_set_as_top_level()),
            node,
            parent,
            interpolation: None,
        })
    }

    /// Whether `top_level` has been switched, which no signal tells.
    pub fn is_outdated(&self) -> bool {
        let end = self.loose_end.as_ref();
        let is_put_back = end.is_some_and(|end| !end.is_set_as_top_level());
        let is_cut_loose = end != Some(&self.node) && self.node.is_set_as_top_level();
        is_put_back
            || is_cut_loose
            || matches!(&self.parent, Parent::OnBone(cockpit) if cockpit.is_cut_loose())
    }

    /// Call it once the pose is written. `transform` is the skeleton's.
    pub fn placement(
        &mut self,
        eye: Vec3,
        view: Quat,
        skeleton: &Skeleton3D,
        transform: &Affine3A,
        now: Now,
    ) -> Option<Placement> {
        if self.interpolation.is_none() {
            // It is placed for each frame. Interpolating it as well would make it lag.
            self.interpolation = Some(self.node.get_physics_interpolation_mode());
            self.node
                .set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
        let parent = match &mut self.parent {
            Parent::World => Affine3A::IDENTITY,
            // Its parent moves with the skeleton, whose late moves are looked for anyway.
            Parent::Node(drawn) if self.rides_along => late::unwatched(|| drawn.transform(now)),
            Parent::Node(drawn) => drawn.transform(now),
            Parent::OnBone(mount) => *transform * mount.transform(skeleton),
        };
        is_invertible(&parent).then(|| Placement {
            node: self.node.clone(),
            local: Affine3A {
                matrix3: parent.matrix3.inverse() * Mat3A::from_quat(view),
                translation: to_local(&parent, eye).into(),
            },
            alarms: alarms(),
        })
    }
}

/// Where the sight is to go. Moving it can run its script, which may call the stabilizer, so that
/// is done once the pass is over.
pub struct Placement {
    node: Gd<Node3D>,
    local: Affine3A,
    /// While this count stands, the node is still there.
    alarms: u64,
}

impl Placement {
    pub fn apply(mut self) {
        if self.alarms == alarms() || self.node.is_instance_valid() {
            self.node.set_transform(self.local.convert());
            late::flush_if_redoing(&self.node);
        }
    }
}

impl Drop for SightMount {
    fn drop(&mut self) {
        if let Some(mode) = self.interpolation.filter(|_| self.node.is_instance_valid()) {
            self.node.set_physics_interpolation_mode(mode);
        }
    }
}
