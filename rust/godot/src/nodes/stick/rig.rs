//! The player who looks.

use boresight_core::geometry::{Axes, Stance};
use boresight_core::stick::View;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;
use godot::prelude::*;

use super::properties::StickAimAssist;
use crate::nodes::aim_ray::AimRay;
use crate::physics::space::Space;
use crate::runtime::link::Link;
use crate::runtime::problems::Problem;
use crate::runtime::{Context, Run};
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::body_of;
use crate::scene::watch::Watch;
use crate::targeting::query::{Query, SeeThrough};

const AIM_NODE: Link = Link {
    property: "aim_node",
    wanted: "the player's AimRay",
};

/// The field of view, in degrees, that counts as no zoom. It is a new camera's.
const USUAL_FOV: f32 = 75.0;

/// An `AimRay` and its character, for as long as they stay where they are in the tree.
pub struct Rig {
    ray: NodeRef<AimRay>,
    eyes: InterpolatedNode,
    /// Nothing at or under this node is a target.
    character: NodeRef<Node>,
    body: Option<InterpolatedNode>,
}

impl Rig {
    pub fn bind(host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Self, Problem> {
        let ray: Gd<AimRay> = AIM_NODE.find(host, path, watch)?;
        let body = body_of(&ray);
        let character = body.clone().unwrap_or_else(|| ray.clone().upcast());
        let body = body.and_then(|body| body.try_cast::<Node3D>().ok());
        Ok(Self {
            character: NodeRef::new(character),
            body: body.map(InterpolatedNode::new),
            eyes: InterpolatedNode::new(ray.clone()),
            ray: NodeRef::new(ray),
        })
    }

    /// `None` if the `AimRay` has a problem, which it tells of itself.
    pub fn view(&mut self, now: Now) -> Option<View> {
        let (sight, zoom) = self.ray.get().ok()?.run(|ray, cx| {
            let sight = ray.line_for_reader(cx)?;
            Some((sight, ray.camera().map_or(1.0, |camera| zoom_of(camera))))
        })?;
        let up =
            (self.body.as_mut()).and_then(|body| body.transform(now).ok()?.y_axis.try_normalize());
        Some(View {
            sight,
            eyes: self.eyes.transform(now).ok()?.translation.into(),
            up: up.map_or(Vec3::Y, Vec3::from),
            zoom,
        })
    }

    pub fn query(&self, view: &View, cx: &Context<StickAimAssist>) -> Option<Query> {
        let (now, center) = (cx.now, view.eyes);
        let axes = Axes::new(view.up.any_orthogonal_vector(), view.up).unwrap_or(Axes::MODEL);
        Some(Query {
            rules: cx.props.rules.clone(),
            now,
            space: Space::of(self.ray.in_tree().ok()?, now),
            character: self.character.try_clone().ok()?,
            stance: Stance { center, axes },
            viewpoint: Some(view.sight.origin),
            // Otherwise one that crossed in front would steal the assist.
            sees_through: SeeThrough::Targets,
            follow: InterpolatedNode::new,
            filters_first: false,
            explains: cx.draws(cx.props.debug_draw),
        })
    }
}

fn zoom_of(camera: &Camera3D) -> f32 {
    if camera.get_projection() != ProjectionType::PERSPECTIVE {
        return 1.0;
    }
    let width = |fov: f32| (fov / 2.0).to_radians().tan();
    (width(USUAL_FOV) / width(camera.get_fov())).max(1.0)
}
