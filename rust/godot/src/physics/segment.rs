//! Casting one ray, with objects that all characters share.
//!
//! Two thirds of the cost of `intersect_ray` is the dictionary that it returns. A `RayCast3D` makes
//! none, so one is kept as an internal child of the root, and serves the root's world.

use std::cell::RefCell;

use glam::Vec3;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{PhysicsRayQueryParameters3D, RayCast3D, World3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use crate::debug::monitors;
use crate::scene::convert::Convert;
use crate::scene::frame::scene_tree;
use crate::scene::node_ref::{Gone, NodeRef};

/// What a ray can hit.
#[derive(Clone, Copy, PartialEq)]
pub struct Filter {
    pub mask: u32,
    pub areas: bool,
}

impl Filter {
    pub fn bodies(mask: u32) -> Self {
        Self { mask, areas: false }
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::bodies(1)
    }
}

/// A ray to cast.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Vec3,
    /// From its start to its end.
    pub way: Vec3,
    pub filter: Filter,
}

/// What a ray hit.
pub struct Hit {
    pub position: Vec3,
    pub normal: Vec3,
    pub collider: Option<InstanceId>,
    pub rid: Rid,
    pub segment: Segment,
}

impl Segment {
    pub(super) fn cast(self, world: &Gd<World3D>, excluded: &[Rid]) -> Option<Hit> {
        if !is_editor_hint()
            && let Ok(hit) = NODE.with_borrow_mut(|node| {
                node.take_if(|node| node.ray.get().is_err());
                let node = node.get_or_insert_with(SharedNode::new);
                node.cast(self, world, excluded)
            })
        {
            return hit;
        }
        let report = self.report(world, excluded);
        let vector = |key: &str| Some(report.get(key)?.try_to::<Vector3>().ok()?.convert());
        Some(Hit {
            position: vector("position")?,
            normal: vector("normal")?,
            collider: InstanceId::try_from_i64(report.get("collider_id")?.try_to().ok()?),
            rid: report.get("rid")?.try_to().ok()?,
            segment: self,
        })
    }

    /// The result as `intersect_ray` gives it.
    pub(super) fn report(self, world: &Gd<World3D>, excluded: &[Rid]) -> VarDictionary {
        let Some(mut space) = world.get_direct_space_state() else {
            return VarDictionary::new();
        };
        QUERY.with_borrow_mut(|query| {
            let query = query.get_or_insert_with(PhysicsRayQueryParameters3D::new_gd);
            query.set_from(self.from.convert());
            query.set_to((self.from + self.way).convert());
            query.set_collision_mask(self.filter.mask);
            query.set_collide_with_areas(self.filter.areas);
            query.set_exclude(&excluded.iter().copied().collect());
            monitors::count(|work| work.traces += 1);
            space.intersect_ray(&*query)
        })
    }
}

thread_local! {
    static QUERY: RefCell<Option<Gd<PhysicsRayQueryParameters3D>>> = const { RefCell::new(None) };
    static NODE: RefCell<Option<SharedNode>> = const { RefCell::new(None) };
}

/// The node, and what it has been set to.
struct SharedNode {
    ray: NodeRef<RayCast3D>,
    filter: Filter,
    has_exceptions: bool,
}

impl SharedNode {
    /// It joins the tree later, since the root may be busy adding a scene.
    fn new() -> Self {
        let mut ray = RayCast3D::new_alloc();
        ray.set_name("BoresightRay");
        ray.set_enabled(false);
        ray.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        if let Some(mut root) = scene_tree().and_then(|tree| tree.get_root()) {
            root.call_deferred("add_child", vslice![ray, false, InternalMode::FRONT]);
        }
        Self {
            ray: NodeRef::new(ray),
            filter: Filter::default(),
            has_exceptions: false,
        }
    }

    /// Fails unless the node is in `world`.
    fn cast(
        &mut self,
        segment: Segment,
        world: &Gd<World3D>,
        excluded: &[Rid],
    ) -> Result<Option<Hit>, Gone> {
        let ray: &mut RayCast3D = self.ray.get_mut()?;
        let its_world = ray.is_inside_tree().then(|| ray.get_world_3d()).flatten();
        if its_world.map(|it| it.instance_id_unchecked()) != Some(world.instance_id_unchecked()) {
            return Err(Gone);
        }
        if std::mem::replace(&mut self.filter, segment.filter) != segment.filter {
            ray.set_collision_mask(segment.filter.mask);
            ray.set_collide_with_areas(segment.filter.areas);
        }
        if std::mem::replace(&mut self.has_exceptions, !excluded.is_empty()) {
            ray.clear_exceptions();
        }
        for &rid in excluded {
            ray.add_exception_rid(rid);
        }
        ray.set_position(segment.from.convert());
        ray.set_target_position(segment.way.convert());
        monitors::count(|work| work.traces += 1);
        ray.force_raycast_update();
        Ok(ray.is_colliding().then(|| Hit {
            position: ray.get_collision_point().convert(),
            normal: ray.get_collision_normal().convert(),
            collider: ray.get_collider().map(|hit| hit.instance_id_unchecked()),
            rid: ray.get_collider_rid(),
            segment,
        }))
    }
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    QUERY.take();
    if let Some(Ok(ray)) = NODE.take().as_ref().map(|node| node.ray.get()) {
        ray.clone().free();
    }
}
