//! The `AimRay` node, as scripts and the inspector see it.

use std::cell::RefMut;

use godot::classes::CollisionObject3D;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::sighter::{Config, Sighter};
use crate::shared::convert::Convert;
use crate::shared::frame::Now;
use crate::shared::link::optional;
use crate::shared::live::{Setting, Slot};
use crate::shared::tracer::Filter;
use crate::shared::watch::Watch;
use crate::shared::{lifecycle, saved_state};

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
    /// Where the ray comes from: [constant SOURCE_AUTO], [constant SOURCE_CAMERA] or
    /// [constant SOURCE_EYES].
    #[export(enum = (Auto, Camera, Eyes))]
    source: Setting<i64>,
    /// The player's camera. The ray goes through the middle of its picture, and starts level with
    /// this node, so that nothing between the camera and the character is aimed at.
    #[export(node_path = ("Camera3D"))]
    camera_node: Setting<NodePath>,
    /// With no hit, the aim point is this far out.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(100.0))]
    max_range: Setting<f32>,
    /// Smooths an aim that arrives over the network in steps, the short way round. It applies to
    /// the eyes only, never to the player's own camera. 0: off.
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "s"))]
    smoothing_half_life: Setting<f32>,
    /// The physics layers that the ray hits.
    #[export_group(name = "Collision")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    collision_mask: Setting<i64>,
    /// Whether the ray hits an [Area3D] as it does a body.
    #[export]
    collide_with_areas: Setting<bool>,

    pub(super) worker: Slot<Sighter>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AimRay {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.sighter().enter_tree();
                lifecycle::start(&mut self.base_mut());
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let now = Now::get();
                self.sighter().checked_line(now);
                if self.sighter().reporter.is_listening(now) {
                    lifecycle::setup_is_checked(&mut self.base_mut());
                }
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.sighter().tick(),
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => self.sighter().reset_interpolation(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_problems()
    }
}

#[godot_api]
impl AimRay {
    /// The camera while it is set and current, and the eyes otherwise. One character scene then
    /// serves the player, remote players and bots.
    #[constant]
    pub(super) const SOURCE_AUTO: i64 = 0;
    /// Always [member camera_node].
    #[constant]
    pub(super) const SOURCE_CAMERA: i64 = 1;
    /// Always this node's own -Z.
    #[constant]
    pub(super) const SOURCE_EYES: i64 = 2;

    /// Where the shot lands, in the world.
    #[func]
    fn get_aim_point(&self) -> Vector3 {
        self.sighter().answer().point().convert()
    }

    /// Where the ray starts, in the world.
    #[func]
    fn get_aim_origin(&self) -> Vector3 {
        self.sighter().answer().line.origin.convert()
    }

    /// The way that the ray goes, in the world, with unit length.
    #[func]
    fn get_aim_direction(&self) -> Vector3 {
        self.sighter().answer().line.direction.convert()
    }

    /// Whether the ray hits anything within [member max_range].
    #[func]
    fn is_colliding(&self) -> bool {
        self.sighter().answer().normal.is_some()
    }

    /// What the ray hits, or null.
    #[func]
    fn get_collider(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.sighter().answer().collider?).ok()
    }

    /// The normal of the surface that the ray hits, or zero.
    #[func]
    fn get_collision_normal(&self) -> Vector3 {
        self.sighter().answer().normal.unwrap_or_default().convert()
    }

    /// Lets the ray pass through `object`, such as the vehicle that the character sits in.
    #[func]
    fn add_exception(&self, object: Option<Gd<CollisionObject3D>>) {
        self.sighter().set_exception(object, true);
    }

    /// Undoes [method add_exception].
    #[func]
    fn remove_exception(&self, object: Option<Gd<CollisionObject3D>>) {
        self.sighter().set_exception(object, false);
    }

    /// Traces again now. Only needed when the world has changed within a frame and the view has
    /// not. With physics on its own thread, it takes effect only in a physics tick.
    #[func]
    fn force_update(&self) {
        self.sighter().trace_again();
    }

    /// What is wrong with the set-up, with the fix for each. Empty when all is well.
    #[func]
    fn get_setup_problems(&self) -> PackedStringArray {
        self.sighter().problems()
    }

    /// Drops all history, for a respawn or a teleport.
    #[func]
    fn reset(&self) {
        self.sighter().restore(Default::default());
    }

    /// Runs [member smoothing_half_life]'s smoothing on by one tick of `delta` seconds at once, for
    /// rollback. Call it before the corrector's [method AimCorrector.step].
    #[func]
    fn step(&self, delta: f64) {
        self.sighter().step(delta);
    }

    /// All history, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        saved_state::save(&self.sighter().state())
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&self, bytes: PackedByteArray) -> bool {
        let mut sighter = self.sighter();
        let state = saved_state::load(&bytes, &mut sighter.reporter);
        state.map(|state| sighter.restore(state)).is_some()
    }
}

impl AimRay {
    fn sighter(&self) -> RefMut<'_, Sighter> {
        self.worker.get(self)
    }

    pub(super) fn config(&self, watch: &Watch) -> Config {
        Config {
            source: self.source.read(watch),
            camera_node: optional(self.camera_node.read(watch)),
            max_range: self.max_range.read(watch),
            smoothing_half_life: self.smoothing_half_life.read(watch),
            filter: Filter {
                mask: self.collision_mask.read(watch) as u32,
                areas: self.collide_with_areas.read(watch),
            },
        }
    }
}
