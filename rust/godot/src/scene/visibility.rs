//! Whether any camera can see a character.
//!
//! `VisibleOnScreenNotifier3D` answers a frame late, which would show an uncorrected pose, and
//! never answers without a renderer. So a sphere is tested against each camera's frustum here.

use std::cell::RefCell;

use boresight_core::rig::RestBone;
use glam::{Affine3A, Vec3};
use godot::classes::{Skeleton3D, Viewport};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::convert::Convert;
use super::frame::{Now, scene_tree};

/// Seconds out of view before a character counts as unseen.
const MOMENT: f32 = 0.5;
/// Room for the mesh, the gun and the animation: a factor on the bones' size, and metres on top.
const SLACK: f32 = 1.5;
const MARGIN: f32 = 1.0;

/// Watches over one skeleton.
pub struct Visibility {
    /// The skeleton's viewport, whose world can be swapped at any time.
    viewport: Option<InstanceId>,
    /// A sphere round the bones at rest, in the skeleton's space.
    center: Vec3,
    radius: f32,
    out_of_view_for: f32,
}

impl Visibility {
    pub fn new(skeleton: &Skeleton3D, bones: &[RestBone]) -> Self {
        let positions = || bones.iter().map(|bone| bone.position);
        let low = positions().fold(Vec3::ZERO, Vec3::min);
        let high = positions().fold(Vec3::ZERO, Vec3::max);
        Self {
            viewport: skeleton.get_viewport().map(|it| it.instance_id()),
            center: low.midpoint(high),
            radius: low.distance(high) / 2.0 * SLACK,
            out_of_view_for: 0.0,
        }
    }

    /// Whether it is hidden or there is no camera, so that its place does not matter.
    pub fn is_unseeable(&self, skeleton: &Skeleton3D, now: Now) -> bool {
        !skeleton.is_visible_in_tree() || !self.any_view(now, |_| true)
    }

    /// Looks again, `dt` seconds after the last time. `transform` is the skeleton's.
    pub fn is_seen(&mut self, transform: &Affine3A, now: Now, dt: f32) -> bool {
        let center = transform.transform_point3(self.center).convert();
        let basis = transform.matrix3;
        let longest = |most: f32, axis| most.max(basis.col(axis).length_squared());
        let scale = (0..3).fold(0.0, longest).sqrt();
        let radius = self.radius * scale + MARGIN;
        let has_it = |view: &View| view.planes.iter().all(|p| p.distance_to(center) <= radius);
        self.out_of_view_for += dt;
        if self.any_view(now, has_it) {
            self.out_of_view_for = 0.0;
        }
        self.out_of_view_for <= MOMENT
    }

    /// Whether the skeleton, at `transform`, is further than `distance` from every camera.
    pub fn is_beyond(&self, distance: f32, transform: &Affine3A, now: Now) -> bool {
        let place = Vec3::from(transform.translation);
        !self.any_view(now, |view| view.place.distance(place) <= distance)
    }

    fn any_view(&self, now: Now, test: impl Fn(&View) -> bool) -> bool {
        VIEWS.with_borrow_mut(|views| {
            views.gather(now);
            let world = self.viewport.and_then(|it| views.worlds.get(&it));
            (views.views.iter()).any(|view| view.world.as_ref() == world && test(view))
        })
    }
}

struct View {
    world: Option<InstanceId>,
    place: Vec3,
    planes: [Plane; 6],
}

/// The current camera of every viewport, gathered once for all the characters.
#[derive(Default)]
struct Views {
    gathered: Option<Now>,
    views: Vec<View>,
    /// Each viewport's world.
    worlds: FxHashMap<InstanceId, InstanceId>,
}

thread_local! {
    static VIEWS: RefCell<Views> = RefCell::default();
}

/// Has the cameras read again, since they may have changed within the frame.
pub fn forget_views() {
    VIEWS.with_borrow_mut(|views| views.gathered = None);
}

impl Views {
    fn gather(&mut self, now: Now) {
        if self.gathered.replace(now) == Some(now) {
            return;
        }
        self.views.clear();
        self.worlds.clear();
        // The engine keeps every viewport in this group, and lists them nowhere else.
        let viewports = scene_tree().map(|tree| tree.get_nodes_in_group("_viewports"));
        let viewports = viewports.iter().flat_map(Array::iter_shared);
        for viewport in viewports.flat_map(Gd::try_cast::<Viewport>) {
            let world = viewport.find_world_3d().map(|world| world.instance_id());
            (self.worlds).extend(world.map(|world| (viewport.instance_id(), world)));
            self.views.extend(View::of(&viewport, world));
        }
    }
}

impl View {
    fn of(viewport: &Viewport, world: Option<InstanceId>) -> Option<Self> {
        let camera = viewport.get_camera_3d()?;
        let frustum = camera.get_frustum();
        (frustum.len() == 6).then(|| Self {
            world,
            place: camera.get_global_position().convert(),
            planes: std::array::from_fn(|side| frustum.at(side)),
        })
    }
}
