//! The `AimRay` node, as scripts and the inspector see it.

use godot::classes::CollisionObject3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::runtime::{AimRayRuntime, Config};
use crate::physics::cached_ray::RayReading;
use crate::physics::segment::Filter;
use crate::runtime::link::optional;
use crate::runtime::methods::node_methods;
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;

/// Finds where a character's shot lands.
///
/// Put it at the character's eyes, with its -Z along the aim that your game already keeps. Point
/// an [AimCorrector] at it, and have your own shot read the same node, so that the two can't
/// disagree. The character's own body, and every collider under that, is never hit.
///
/// It traces when asked, once for all readers. With physics on its own thread it traces in each
/// physics tick, and lays that distance along the present line of sight.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct AimRay {
    /// Where the ray comes from: one of the `SOURCE_` constants.
    #[export(enum = (Auto, Camera, Eyes, CurrentCamera, Cursor))]
    pub source: Setting<i64>,
    /// The player's camera. The ray goes through [member screen_point], and starts level with
    /// this node, so that nothing between the camera and the character is aimed at.
    #[export(node_path = ("Camera3D"))]
    pub camera_node: Setting<NodePath>,
    /// Where the crosshair is, as a share of the camera's picture from its top left.
    #[export]
    #[init(val = Setting::new(Vector2::splat(0.5)))]
    pub screen_point: Setting<Vector2>,
    /// For a view from above: the aim point is under the cursor, at this node's own height, and the
    /// ray runs level from here to there. Put this node at the height of the gun.
    #[export]
    pub aim_level: Setting<bool>,
    /// With no hit, the aim point is this far out.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(100.0))]
    pub max_range: Setting<f32>,
    /// Smooths an aim that arrives over the network in steps, the short way round. It applies to
    /// the eyes only, never to the player's own camera. 0: off.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "s"))]
    pub smoothing_half_life: Setting<f32>,
    /// The physics layers that the ray hits.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub collision_mask: Setting<i64>,
    /// Whether the ray hits an [Area3D] as it does a body.
    #[export]
    pub collide_with_areas: Setting<bool>,

    runtime: Slot<AimRayRuntime>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AimRay {
    fn on_notification(&mut self, what: Node3DNotification) {
        lifecycle::notify(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl AimRay {
    /// The camera while it is set and current, and the eyes otherwise. One character scene then
    /// serves the player, remote players and bots.
    #[constant]
    pub const SOURCE_AUTO: i64 = 0;
    /// Always [member camera_node].
    #[constant]
    pub const SOURCE_CAMERA: i64 = 1;
    /// Always this node's own -Z.
    #[constant]
    pub const SOURCE_EYES: i64 = 2;
    /// Whichever camera is current in this node's viewport, such as a scope's. For a split screen, set
    /// [member camera_node] to any camera in the player's viewport.
    #[constant]
    pub const SOURCE_CURRENT_CAMERA: i64 = 3;
    /// As [constant SOURCE_CURRENT_CAMERA], but through the mouse.
    #[constant]
    pub const SOURCE_CURSOR: i64 = 4;

    /// Where the shot lands, in the world.
    #[func(gd_self)]
    pub fn get_aim_point(this: Gd<Self>) -> Vector3 {
        Self::sample(&this).point().convert()
    }

    /// Where the ray starts, in the world.
    #[func(gd_self)]
    pub fn get_aim_origin(this: Gd<Self>) -> Vector3 {
        Self::sample(&this).line.origin.convert()
    }

    /// The way that the ray goes, in the world, with unit length.
    #[func(gd_self)]
    pub fn get_aim_direction(this: Gd<Self>) -> Vector3 {
        Self::sample(&this).line.direction.convert()
    }

    /// Whether the ray hits anything within [member max_range].
    #[func(gd_self)]
    pub fn is_colliding(this: Gd<Self>) -> bool {
        Self::sample(&this).normal.is_some()
    }

    /// What the ray hits, or null.
    #[func(gd_self)]
    pub fn get_collider(this: Gd<Self>) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(Self::sample(&this).collider?).ok()
    }

    /// The normal of the surface that the ray hits, or zero.
    #[func(gd_self)]
    pub fn get_collision_normal(this: Gd<Self>) -> Vector3 {
        Self::sample(&this).normal.unwrap_or_default().convert()
    }

    /// Lets the ray pass through `object`, such as the vehicle that the character sits in.
    #[func(gd_self)]
    pub fn add_exception(this: Gd<Self>, object: Option<Gd<CollisionObject3D>>) {
        this.run(|ray, cx| ray.set_exception(object, true, cx));
    }

    /// Undoes [method add_exception].
    #[func(gd_self)]
    pub fn remove_exception(this: Gd<Self>, object: Option<Gd<CollisionObject3D>>) {
        this.run(|ray, cx| ray.set_exception(object, false, cx));
    }

    /// Traces again now. Only needed when the world has changed within a frame and the view has
    /// not. With physics on its own thread, it takes effect only in a physics tick.
    #[func(gd_self)]
    pub fn force_update(this: Gd<Self>) {
        this.run(|ray, _| ray.expire());
        Self::sample(&this);
    }

    /// Runs [member smoothing_half_life]'s smoothing on by one tick of `delta` seconds at once, for
    /// rollback. Call it before the corrector's [method AimCorrector.step].
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        this.run(|ray, cx| ray.step(delta, cx));
    }
}

node_methods!(AimRay, AimRayRuntime);

impl AimRay {
    fn sample(this: &Gd<Self>) -> RayReading {
        this.run(AimRayRuntime::answer)
    }

    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        Config {
            source: self.source.read(changed),
            camera_node: optional(self.camera_node.read(changed)),
            screen_point: self.screen_point.read(changed).to_array().into(),
            aim_level: self.aim_level.read(changed),
            max_range: self.max_range.read(changed),
            smoothing_half_life: self.smoothing_half_life.read(changed),
            filter: Filter {
                mask: self.collision_mask.read(changed) as u32,
                areas: self.collide_with_areas.read(changed),
            },
        }
    }
}
