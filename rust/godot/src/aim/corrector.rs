//! The `AimCorrector` node, as scripts and the inspector see it.

use std::cell::RefMut;

use boresight_core::aim::AimSettings;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::config::Config;
use super::pass::Corrector;
use super::rig::RigConfig;
use crate::shared::bones::offer_bone_names;
use crate::shared::convert::Convert;
use crate::shared::frame::Now;
use crate::shared::live::{Setting, Slot};
use crate::shared::modifier::{self, Modifier};
use crate::shared::problems::Problems;
use crate::shared::projectile::projectile_of;
use crate::shared::rollback;
use crate::shared::watch::Watch;

/// Turns the upper body until the barrel's line passes through the point where the shot lands.
///
/// Add it to the character's [Skeleton3D], below any hand IK: turning the chest carries both arms,
/// so the grip stays on the gun. Then set [member aim_node] and [member muzzle_node].
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct AimCorrector {
    /// False eases the correction out, as for a reload. The inherited `active` cuts it at once.
    #[export]
    #[init(val = Setting::new(true))]
    enabled: Setting<bool>,
    /// An [AimRay], or any [Node3D], whose position is then the aim point.
    #[export(node_path = ("Node3D"))]
    aim_node: Setting<NodePath>,
    /// A node at the tip of the barrel, at any depth under a [BoneAttachment3D] of this skeleton.
    /// Change it to draw another gun.
    #[export(node_path = ("Node3D"))]
    muzzle_node: Setting<NodePath>,
    /// The muzzle of a gun that is part of the skeleton. Used while [member muzzle_node] is empty.
    #[export]
    muzzle_bone: Setting<GString>,
    /// The way down the barrel, in the muzzle's space.
    #[export]
    #[init(val = Setting::new(Vector3::FORWARD))]
    muzzle_axis: Setting<Vector3>,

    /// The bones that turn, lowest first. Empty: the spine up to the chest, found from the
    /// skeleton's shape.
    #[export_group(name = "Skeleton")]
    #[export]
    bones: Setting<PackedStringArray>,
    /// Each bone's share of the turn. Empty: equal shares.
    #[export]
    bone_weights: Setting<PackedFloat32Array>,
    /// The way that the model faces, in the skeleton's space. Zero: found from the model.
    #[export]
    forward_axis: Setting<Vector3>,
    /// The way that the model stands, in the skeleton's space. Zero: found from the model.
    #[export]
    up_axis: Setting<Vector3>,

    /// The cap on the whole correction.
    #[export_group(name = "Correction")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(AimSettings::default().max_angle))]
    max_angle: Setting<f32>,
    /// Past this many times [member max_angle], the gun is taken to point away on purpose, and the
    /// correction fades out. It comes back below nine tenths of that.
    #[export(range = (1.0, 8.0, 0.01, or_greater))]
    #[init(val = Setting::new(AimSettings::default().cutoff_factor))]
    cutoff_factor: Setting<f32>,
    /// The rate of every fade, and of a jump in the aim point's depth. 0 means at once.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "/s"))]
    #[init(val = Setting::new(AimSettings::default().interp_speed))]
    interp_speed: Setting<f32>,
    /// 1 holds the barrel exactly on the point in every frame. 0 eases the whole correction at
    /// [member interp_speed], so that an animated recoil shows.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(AimSettings::default().steadiness))]
    steadiness: Setting<f32>,
    /// An [AimRay]'s point that is less far ahead of the muzzle is moved out along the ray, so that
    /// the gun does not swing inward at a wall.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Setting::new(AimSettings::default().min_distance))]
    min_distance: Setting<f32>,

    /// Whether the animation follows the aim: [constant POSE_AUTHORED] or
    /// [constant POSE_PROCEDURAL].
    #[export_group(name = "Pose")]
    #[export(enum = (Authored, Procedural))]
    aim_pose: Setting<i64>,
    /// The most pitch that [constant POSE_PROCEDURAL] adds, up or down.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(AimSettings::default().max_pitch))]
    max_pitch: Setting<f32>,
    /// The most yaw that [constant POSE_PROCEDURAL] adds, to each side. Also the most of a
    /// [RootOffsetModifier]'s offset that is made up without counting against [member max_angle].
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(AimSettings::default().max_yaw))]
    max_yaw: Setting<f32>,

    /// The speed at which the shot leaves the muzzle. The barrel then points along the launch that
    /// hits the aim point, or out of range, along the longest throw. Up to [member max_pitch], that
    /// does not count against [member max_angle]. 0: hit-scan.
    #[export_group(name = "Projectile")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s"))]
    projectile_speed: Setting<f32>,
    /// The gravity that acts on the shot, in the world.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s²")]
    projectile_gravity: Setting<Vector3>,
    /// The shot's linear damping. A [RigidBody3D] has 0.1, unless you change that.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "/s"))]
    projectile_damping: Setting<f32>,
    /// The aim point's velocity in the world, which a projectile's launch leads.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s")]
    target_velocity: Setting<Vector3>,

    /// Further than this from every camera, the [AimRay] is traced only once in each
    /// [member lod_interval]. The barrel still follows the line of sight in every frame, and a
    /// script that asks the ray still gets a fresh trace. 0: off.
    #[export_group(name = "Level of detail")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    lod_distance: Setting<f32>,
    /// The time between two traces beyond [member lod_distance]. Characters spread theirs over
    /// frames.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(0.2))]
    lod_interval: Setting<f32>,

    /// Eases the correction out, and nothing is traced.
    #[export_group(name = "State")]
    #[export]
    dead: Setting<bool>,
    /// Eases the correction out, and nothing is traced.
    #[export]
    first_person: Setting<bool>,
    /// Does no work while the character is hidden, has been out of every camera's view for half a
    /// second, or there is no camera. The methods still solve when asked, so an unseen bot or a
    /// server shoots true.
    #[export]
    #[init(val = Setting::new(true))]
    skip_when_unseen: Setting<bool>,
    /// Draws the barrel's line in red, the way from the muzzle to the aim point in green, and a
    /// label with the turn that is needed.
    #[export]
    debug_draw: Setting<bool>,

    pub(super) worker: Slot<Corrector>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for AimCorrector {
    #[func(gd_self)]
    fn process_modification_with_delta(mut this: Gd<Self>, delta: f64) {
        if let Some(Some(status)) = modifier::run_pass::<Corrector>(&mut this, delta) {
            this.signals().status_changed().emit(status);
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        modifier::on_notification::<Corrector>(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "muzzle_bone" || property.property_name == "bones" {
            offer_bone_names(&self.base(), property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_problems()
    }
}

#[godot_api]
impl AimCorrector {
    /// The animation already follows the aim's pitch and yaw, and this node corrects what is left.
    #[constant]
    pub(super) const POSE_AUTHORED: i64 = 0;
    /// The animation only faces forward. This node first adds the aim's pitch and yaw, and
    /// [member max_angle] applies to the rest.
    #[constant]
    pub(super) const POSE_PROCEDURAL: i64 = 1;

    /// The turn that is needed lies within [member max_angle].
    #[constant]
    pub(super) const STATUS_OK: i64 = 0;
    /// More than [member max_angle] is needed, so the barrel falls short.
    #[constant]
    pub(super) const STATUS_CAPPED: i64 = 1;
    /// Switched off, past the cut-off, or aimed at something nearer than the muzzle.
    #[constant]
    pub(super) const STATUS_OFF: i64 = 2;
    /// No camera sees the character. See [member skip_when_unseen].
    #[constant]
    pub(super) const STATUS_SKIPPED: i64 = 3;
    /// The set-up is wrong, and the pose passes through. See [method get_setup_problems].
    #[constant]
    pub(super) const STATUS_INVALID: i64 = 4;

    /// Emitted during the skeleton's update, when [method get_status] has changed.
    #[signal]
    fn status_changed(status: i64);

    /// One of the `STATUS_` constants, as of the skeleton's last update.
    #[func]
    fn get_status(&self) -> i64 {
        if self.base().get_skeleton().is_none() {
            Self::STATUS_INVALID
        } else if self.base().is_active() {
            self.corrector().status
        } else {
            Self::STATUS_OFF
        }
    }

    /// The turn that would put the barrel on the aim point, in radians, whatever the cap allows.
    #[func]
    fn get_needed_angle(&self) -> f32 {
        (self.corrector().measure(Now::get())).map_or(0.0, |shot| shot.outcome.needed_angle)
    }

    /// The angle by which the corrected barrel misses the aim point, or a projectile's launch, in
    /// radians.
    #[func]
    fn get_miss_angle(&self) -> f32 {
        let mut corrector = self.corrector();
        (corrector.measure(Now::get())).map_or(0.0, |shot| shot.miss(&corrector.config.settings))
    }

    /// The turn that this node gives the gun, in the skeleton's space.
    #[func]
    fn get_correction(&self) -> Quaternion {
        (self.corrector().current_shot(Now::get()))
            .map_or(Quaternion::IDENTITY, |s| s.rotation().convert())
    }

    /// The muzzle's transform in the world, after the correction. It is where the gun was last
    /// drawn, or for a character that is skipped, where it would settle.
    #[func]
    fn get_muzzle_transform(&self) -> Transform3D {
        self.corrector().muzzle_in_world(Now::get()).convert()
    }

    /// What a shot from the muzzle would hit before the aim point, as
    /// [method PhysicsDirectSpaceState3D.intersect_ray] reports it. Empty if the way is clear.
    /// Something that the barrel pokes through counts too. A projectile is followed along its arc.
    ///
    /// It hits what the [AimRay] hits, or bodies on layer 1 if there is none. With physics on its
    /// own thread, a call between physics ticks gets the last tick's answer.
    #[func]
    fn get_muzzle_blocker(&self) -> VarDictionary {
        self.corrector().blocker(Now::get())
    }

    /// What is wrong with the set-up, with the fix for each. Empty when all is well.
    #[func]
    fn get_setup_problems(&self) -> PackedStringArray {
        self.corrector().messages()
    }

    /// Drops all history, for a respawn or a teleport. The next frame shows the settled result.
    #[func]
    fn reset(&self) {
        self.corrector().reset();
    }

    /// Runs the history on by one tick of `delta` seconds at once, for rollback. It updates the
    /// whole skeleton, so bone attachments move too. Step a character's nodes in the order in which
    /// they run, from `_physics_process` or `_process`.
    ///
    /// For as long as steps keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f64) {
        rollback::step::<Corrector>(&this, delta);
    }

    /// All history, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        self.corrector().save_state()
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&self, bytes: PackedByteArray) -> bool {
        self.corrector().load_state(&bytes)
    }
}

impl AimCorrector {
    fn corrector(&self) -> RefMut<'_, Corrector> {
        self.worker.get(self)
    }

    pub(super) fn config(&self, watch: &Watch) -> Config {
        let aim_pose = self.aim_pose.read(watch);
        let mut settings = AimSettings::default();
        settings.max_angle = self.max_angle.read(watch);
        settings.cutoff_factor = self.cutoff_factor.read(watch);
        settings.interp_speed = self.interp_speed.read(watch);
        settings.steadiness = self.steadiness.read(watch);
        settings.min_distance = self.min_distance.read(watch);
        settings.procedural = aim_pose == Self::POSE_PROCEDURAL;
        settings.max_pitch = self.max_pitch.read(watch);
        settings.max_yaw = self.max_yaw.read(watch);
        settings.target_velocity = self.target_velocity.read(watch).convert();
        let mut problems = Problems::default();
        settings.projectile = projectile_of(
            self.projectile_speed.read(watch),
            self.projectile_gravity.read(watch),
            self.projectile_damping.read(watch),
            &mut problems,
        );
        Config {
            settings,
            problems,
            lod_distance: self.lod_distance.read(watch),
            lod_interval: self.lod_interval.read(watch),
            aim_pose,
            enabled: self.enabled.read(watch),
            dormant: self.dead.read(watch) | self.first_person.read(watch),
            skip_when_unseen: self.skip_when_unseen.read(watch) && !is_editor_hint(),
            debug_draw: self.debug_draw.read(watch),
            muzzle_axis: self.muzzle_axis.read(watch),
            aim_node: self.aim_node.read(watch),
            rig: RigConfig {
                muzzle_node: self.muzzle_node.read(watch),
                muzzle_bone: self.muzzle_bone.read(watch),
                bones: self.bones.read(watch),
                bone_weights: self.bone_weights.read(watch),
                forward_axis: self.forward_axis.read(watch),
                up_axis: self.up_axis.read(watch),
            },
        }
    }
}
