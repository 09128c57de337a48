//! Who holds the lock: where ranges are measured from, and the view.

use boresight_core::geometry::{Axes, Stance, is_invertible};
use boresight_core::targeting::Screen;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;
use godot::prelude::*;

use super::runtime::Config;
use crate::physics::scanner::{Search, SeeThrough};
use crate::physics::shapes::center_of;
use crate::physics::space::Space;
use crate::runtime::link::Link;
use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{is_within, own_root};
use crate::scene::watch::Watch;

const ORIGIN_NODE: Link = Link {
    property: "origin_node",
    wanted: "the character or the tower that locks on",
};
const CAMERA_NODE: Link = Link {
    property: "camera_node",
    wanted: "the player's camera, or clear it",
};

pub struct Watcher {
    origin: NodeRef<Node3D>,
    camera: NodeRef<Node3D>,
    /// Nothing at or under this node is a target or an obstacle.
    character: NodeRef<Node>,
    /// Whether the view is from the origin's centre, for want of a camera.
    has_camera: bool,
}

impl Watcher {
    pub fn find(host: &Gd<Node>, config: &Config, watch: &mut Watch) -> Result<Self, Problem> {
        let parent = NodePath::from("..");
        let origin: Gd<Node3D> =
            ORIGIN_NODE.find(host, config.origin_node.as_ref().unwrap_or(&parent), watch)?;
        if is_within(&origin.clone().upcast(), host) {
            return Err(Problem::new(
                "origin_node is this node or one under it, which moves to the target. Set it to the character.",
            ));
        }
        let camera = (config.camera_node.as_ref())
            .map(|path| CAMERA_NODE.find(host, path, watch))
            .transpose()?;
        Ok(Self {
            has_camera: camera.is_some(),
            camera: NodeRef::new(camera.unwrap_or_else(|| origin.clone())),
            character: NodeRef::new(own_root(&origin)),
            origin: NodeRef::new(origin),
        })
    }

    /// `None` while the origin has no sound transform, as when it is scaled to nothing.
    pub fn search(&self, config: &Config, now: Now) -> Option<Search> {
        let origin = self.origin.in_tree().ok()?;
        let world = Some(origin.get_global_transform().convert()).filter(is_invertible)?;
        let center = Some(center_of(origin, &world)).filter(|it| it.is_finite())?;
        Some(Search {
            rules: config.rules.clone(),
            space: Space::of(origin, now),
            character: NodeRef::new(self.character.get().ok()?.clone()),
            stance: Stance {
                center,
                axes: Axes::new(Vec3::NEG_Z, Vec3::Y)?.transformed(&world.matrix3),
            },
            viewpoint: Some(center),
            sees_through: SeeThrough::Characters,
            follow: InterpolatedNode::unfollowed,
            explains: false,
        })
    }

    /// The view, for an origin whose centre is `center`.
    pub fn screen(&self, center: Vec3) -> Option<Screen> {
        let node = self.camera.in_tree().ok()?;
        let mut world = Some(node.get_global_transform().convert()).filter(is_invertible)?;
        if !self.has_camera {
            world.translation = center.into();
        }
        let camera = node.clone().try_cast::<Camera3D>();
        Some(Screen::new(
            &world,
            camera.is_ok_and(|it| it.get_projection() == ProjectionType::ORTHOGONAL),
        ))
    }
}
