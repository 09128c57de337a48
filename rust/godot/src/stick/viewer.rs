//! The player who looks.

use boresight_core::stick::View;
use glam::Vec3;
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;
use godot::prelude::*;

use crate::aim::{AimRay, Sighter};
use crate::shared::drawn::Drawn;
use crate::shared::frame::Now;
use crate::shared::link::{Link, body_of};
use crate::shared::live::Live;
use crate::shared::problems::Problem;
use crate::shared::tracer::Tracer;
use crate::shared::watch::Watch;

const AIM_NODE: Link = Link {
    property: "aim_node",
    wanted: "the player's AimRay",
};

/// The field of view, in degrees, that counts as no zoom. It is a new camera's.
const USUAL_FOV: f32 = 75.0;

/// An `AimRay` and its character, for as long as they stay where they are in the tree.
pub struct Viewer {
    pub eyes: Drawn,
    /// Nothing at or under this node is a target.
    pub character: Gd<Node>,
    pub tracer: Tracer,
    sighter: Live<Sighter>,
    body: Option<Drawn>,
}

impl Viewer {
    pub fn find(host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Self, Problem> {
        let ray: Gd<AimRay> = AIM_NODE.find(host, path, watch)?;
        let body = body_of(&ray);
        let character = body.clone().unwrap_or_else(|| ray.clone().upcast());
        Ok(Self {
            tracer: Tracer::new(&ray, Some(character.clone())),
            character,
            sighter: Live::of(&ray),
            body: body
                .and_then(|body| body.try_cast::<Node3D>().ok())
                .map(Drawn::new),
            eyes: Drawn::new(ray),
        })
    }

    /// `None` if the `AimRay` has a problem, which it tells of itself.
    pub fn view(&mut self, now: Now) -> Option<View> {
        let mut sighter = self.sighter.get();
        let up = (self.body.as_mut()).and_then(|body| body.transform(now).y_axis.try_normalize());
        Some(View {
            sight: sighter.checked_line(now)?,
            eyes: self.eyes.transform(now).translation.into(),
            up: up.map_or(Vec3::Y, Vec3::from),
            zoom: sighter.camera().map_or(1.0, |camera| zoom_of(camera)),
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
