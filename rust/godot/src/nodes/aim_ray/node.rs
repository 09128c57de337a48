//! The methods and signals of `AimRay`, as scripts see them.

use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::properties::*;
use super::runtime::AimRayRuntime;
use crate::runtime::{Run, node_methods};
use crate::scene::convert::Convert;

#[godot_api]
impl AimRay {
    /// The character's camera that is current: [member camera_node], or another under its body, such
    /// as a scope's. While none is, this node's -Z if the game has turned this node, or else
    /// [member camera_node] if the game has turned that. One character scene then serves the player,
    /// remote players and bots.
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
        this.run(AimRayRuntime::answer).point().convert()
    }

    /// Where the ray starts, in the world.
    #[func(gd_self)]
    pub fn get_aim_origin(this: Gd<Self>) -> Vector3 {
        this.run(AimRayRuntime::answer).line.origin.convert()
    }

    /// The way that the ray goes, in the world, with unit length.
    #[func(gd_self)]
    pub fn get_aim_direction(this: Gd<Self>) -> Vector3 {
        this.run(AimRayRuntime::answer).line.direction.convert()
    }

    /// Whether the ray hits anything within [member max_range].
    #[func(gd_self)]
    pub fn is_colliding(this: Gd<Self>) -> bool {
        this.run(AimRayRuntime::answer).normal.is_some()
    }

    /// What the ray hits, or null.
    #[func(gd_self)]
    pub fn get_collider(this: Gd<Self>) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(this.run(AimRayRuntime::answer).collider?).ok()
    }

    /// The normal of the surface that the ray hits, or zero.
    #[func(gd_self)]
    pub fn get_collision_normal(this: Gd<Self>) -> Vector3 {
        this.run(AimRayRuntime::answer)
            .normal
            .unwrap_or_default()
            .convert()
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
        this.run(AimRayRuntime::answer);
    }

    /// Runs [member smoothing_half_life]'s smoothing on by one tick of `delta` seconds at once, for
    /// rollback. Call it before the corrector's [method AimCorrector.step].
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        this.run(|ray, cx| ray.step(delta, cx));
    }
}

node_methods!(AimRay: INode3D(Node3DNotification), AimRayRuntime);
