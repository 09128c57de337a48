//! The `AimCorrector` node, as scripts and the inspector see it. Its frame is in `pass`, and the
//! answers to its methods are worked out in `queries`.

use boresight_core::Timeline;
use boresight_core::aim::{AimSettings, AimState, AxisHint};
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::pass::{Gun, Shot, Subject};
use super::queries::Blocking;
use super::rig::Rig;
use super::target::Target;
use crate::shared::bones::offer_bone_names;
use crate::shared::convert::Convert;
use crate::shared::debug_view::BoresightDebugView;
use crate::shared::frame::Now;
use crate::shared::problems::Reporter;
use crate::shared::saved_state;
use crate::shared::tracer::physics_is_threaded;
use crate::shared::watch::Cached;

/// Turns the upper body until the barrel's line passes through the point where the shot lands.
///
/// Add it to the character's [Skeleton3D], below any hand IK: turning the chest carries both arms,
/// so the grip stays on the gun. Then set [member aim_node] and [member muzzle_node].
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct AimCorrector {
    /// False eases the correction out, as for a reload. The inherited `active` cuts it at once.
    #[export]
    #[init(val = true)]
    pub(super) enabled: bool,
    /// An [AimRay], or any [Node3D], whose position is then the aim point.
    #[export(node_path = ("Node3D"))]
    #[var(set)]
    pub(super) aim_node: NodePath,
    /// A node at the tip of the barrel, at any depth under a [BoneAttachment3D] of this skeleton.
    /// Change it to draw another gun.
    #[export(node_path = ("Node3D"))]
    #[var(set)]
    pub(super) muzzle_node: NodePath,
    /// The muzzle of a gun that is part of the skeleton. Used while [member muzzle_node] is empty.
    #[export]
    #[var(set)]
    pub(super) muzzle_bone: GString,
    /// The way down the barrel, in the muzzle's space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::FORWARD)]
    pub(super) muzzle_axis: Vector3,

    /// The bones that turn, lowest first. Empty: the spine up to the chest, found from the
    /// skeleton's shape.
    #[export_group(name = "Skeleton")]
    #[export]
    #[var(set)]
    pub(super) bones: PackedStringArray,
    /// Each bone's share of the turn. Empty: equal shares.
    #[export]
    #[var(set)]
    pub(super) bone_weights: PackedFloat32Array,
    /// The way that the model faces, in the skeleton's space. Zero: found from the model.
    #[export]
    #[var(set)]
    pub(super) forward_axis: Vector3,
    /// The way that the model stands, in the skeleton's space. Zero: found from the model.
    #[export]
    #[var(set)]
    pub(super) up_axis: Vector3,

    /// The cap on the whole correction.
    #[export_group(name = "Correction")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = AimSettings::default().max_angle)]
    pub(super) max_angle: f32,
    /// Past this many times [member max_angle], the gun is taken to point away on purpose, and the
    /// correction fades out. It comes back below nine tenths of that.
    #[export(range = (1.0, 8.0, 0.01, or_greater))]
    #[init(val = AimSettings::default().cutoff_factor)]
    pub(super) cutoff_factor: f32,
    /// The rate of every fade, and of a jump in the aim point's depth. 0 means at once.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "/s"))]
    #[init(val = AimSettings::default().interp_speed)]
    pub(super) interp_speed: f32,
    /// 1 holds the barrel exactly on the point in every frame. 0 eases the whole correction at
    /// [member interp_speed], so that an animated recoil shows.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = AimSettings::default().steadiness)]
    pub(super) steadiness: f32,
    /// An [AimRay]'s point that is less far ahead of the muzzle is moved out along the ray, so that
    /// the gun does not swing inward at a wall.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = AimSettings::default().min_distance)]
    pub(super) min_distance: f32,

    /// Whether the animation follows the aim: [constant POSE_AUTHORED] or
    /// [constant POSE_PROCEDURAL].
    #[export_group(name = "Pose")]
    #[export(enum = (Authored, Procedural))]
    pub(super) aim_pose: i64,
    /// The most pitch that [constant POSE_PROCEDURAL] adds, up or down.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = AimSettings::default().max_pitch)]
    pub(super) max_pitch: f32,
    /// The most yaw that [constant POSE_PROCEDURAL] adds, to each side.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = AimSettings::default().max_yaw)]
    pub(super) max_yaw: f32,

    /// Eases the correction out, and nothing is traced.
    #[export_group(name = "State")]
    #[export]
    pub(super) dead: bool,
    /// Eases the correction out, and nothing is traced.
    #[export]
    pub(super) first_person: bool,
    /// Does no work while the character is hidden, has been out of every camera's view for half a
    /// second, or there is no camera. The methods still solve when asked, so an unseen bot or a
    /// server shoots true.
    #[export]
    #[init(val = true)]
    pub(super) skip_when_unseen: bool,
    /// Draws the barrel's line in red, the way from the muzzle to the aim point in green, and a
    /// label with the turn that is needed.
    #[export]
    pub(super) debug_draw: bool,

    pub(super) rig: Cached<Rig>,
    pub(super) target: Cached<Target>,
    pub(super) timeline: Timeline<AimState>,
    /// What the last pass solved, if it did.
    pub(super) shot: Option<Shot>,
    /// Whether the last pass turned any bone.
    pub(super) posed: bool,
    pub(super) subject: Option<Subject>,
    pub(super) axis_hint: AxisHint,
    /// The gun that `axis_hint` is about.
    pub(super) watched_gun: Option<Gun>,
    pub(super) blocking: Blocking,
    pub(super) reporter: Reporter,
    #[init(val = Self::STATUS_OFF)]
    status: i64,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for AimCorrector {
    #[func(gd_self)]
    fn process_modification_with_delta(mut this: Gd<Self>, delta: f64) {
        if is_editor_hint() {
            return;
        }
        let (change, sketch) = {
            let mut node = this.bind_mut();
            let now = Now::get();
            let status = node.run_pass(now, delta as f32);
            let changed = std::mem::replace(&mut node.status, status) != status;
            (changed.then_some(status), node.sketch(status, now))
        };
        // The node is unbound by now, so a handler may call back into it.
        if let Some(sketch) = sketch {
            BoresightDebugView::show(&mut this, &sketch, BoresightDebugView::UNTIL_RENEWED);
        }
        if let Some(status) = change {
            this.signals().status_changed().emit(status);
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.reset();
                self.target.expire();
                self.reporter.entered_tree();
                let traces_in_ticks = physics_is_threaded() && !is_editor_hint();
                self.base_mut().set_process_internal(true);
                self.base_mut()
                    .set_physics_process_internal(traces_in_ticks);
            }
            Node3DNotification::INTERNAL_PROCESS => self.report_setup(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.request_blocker(),
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => {
                if let Some(rig) = self.rig.get() {
                    rig.skeleton.reset_interpolation();
                }
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "muzzle_bone" || property.property_name == "bones" {
            offer_bone_names(&self.base(), property);
        }
    }

    #[func(gd_self)]
    fn get_configuration_warnings(mut this: Gd<Self>) -> PackedStringArray {
        this.bind_mut().get_setup_problems()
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
            self.status
        } else {
            Self::STATUS_OFF
        }
    }

    /// The turn that would put the barrel on the aim point, in radians, whatever the cap allows.
    #[func]
    fn get_needed_angle(&mut self) -> f32 {
        (self.measure(Now::get())).map_or(0.0, |shot| shot.outcome.needed_angle)
    }

    /// The angle by which the corrected barrel misses the aim point, in radians.
    #[func]
    fn get_miss_angle(&mut self) -> f32 {
        self.measure(Now::get()).map_or(0.0, |shot| shot.miss())
    }

    /// The turn that this node gives the gun, in the skeleton's space.
    #[func]
    fn get_correction(&mut self) -> Quaternion {
        (self.current_shot(Now::get())).map_or(Quaternion::IDENTITY, |s| s.rotation().convert())
    }

    /// The muzzle's transform in the world, after the correction.
    #[func]
    fn get_muzzle_transform(&mut self) -> Transform3D {
        self.muzzle_in_world(Now::get()).convert()
    }

    /// What a shot from the muzzle would hit before the aim point, as
    /// [method PhysicsDirectSpaceState3D.intersect_ray] reports it. Empty if the way is clear.
    /// Something that the barrel pokes through counts too.
    ///
    /// It hits what the [AimRay] hits, or bodies on layer 1 if there is none. With physics on its
    /// own thread, a call between physics ticks gets the last tick's answer.
    #[func]
    fn get_muzzle_blocker(&mut self) -> VarDictionary {
        self.blocker(Now::get())
    }

    /// What is wrong with the set-up, with the fix for each. Empty when all is well.
    #[func]
    fn get_setup_problems(&mut self) -> PackedStringArray {
        let mut messages = self.problems(Now::get()).messages(&self.to_gd().upcast());
        if let Some(Target::Ray(ray)) = self.target.get_mut() {
            messages.extend_array(&ray.bind_mut().get_setup_problems());
        }
        messages
    }

    /// Drops all history, for a respawn or a teleport. The next frame shows the settled result.
    #[func]
    fn reset(&mut self) {
        self.timeline.restart(AimState::default());
        self.shot = None;
    }

    /// All history, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        saved_state::save(self.timeline.state())
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> bool {
        saved_state::load(&bytes, &self.to_gd().upcast(), &mut self.reporter)
            .map(|state| self.resume_from(state))
            .is_some()
    }

    #[func]
    fn set_aim_node(&mut self, path: NodePath) {
        if self.aim_node != path {
            self.aim_node = path;
            self.target.expire();
        }
    }

    #[func]
    fn set_muzzle_node(&mut self, path: NodePath) {
        self.set_rig(|node| &mut node.muzzle_node, path);
    }

    #[func]
    fn set_muzzle_bone(&mut self, name: GString) {
        self.set_rig(|node| &mut node.muzzle_bone, name);
    }

    #[func]
    fn set_muzzle_axis(&mut self, axis: Vector3) {
        self.set_rig(|node| &mut node.muzzle_axis, axis);
    }

    #[func]
    fn set_bones(&mut self, names: PackedStringArray) {
        self.set_rig(|node| &mut node.bones, names);
    }

    #[func]
    fn set_bone_weights(&mut self, weights: PackedFloat32Array) {
        self.set_rig(|node| &mut node.bone_weights, weights);
    }

    #[func]
    fn set_forward_axis(&mut self, axis: Vector3) {
        self.set_rig(|node| &mut node.forward_axis, axis);
    }

    #[func]
    fn set_up_axis(&mut self, axis: Vector3) {
        self.set_rig(|node| &mut node.up_axis, axis);
    }
}

impl AimCorrector {
    /// Sets a property that the rig depends on. A script may set the same value in every frame.
    fn set_rig<T: PartialEq>(&mut self, property: fn(&mut Self) -> &mut T, value: T) {
        if *property(self) != value {
            *property(self) = value;
            self.rig.expire();
        }
    }

    fn resume_from(&mut self, state: AimState) {
        self.timeline.restart(state);
        self.subject = self.present_subject();
        self.shot = None;
    }

    /// Covers the two cases in which no pass reports: the editor, and a node with no skeleton.
    fn report_setup(&mut self) {
        let now = Now::get();
        if is_editor_hint() || self.base().get_skeleton().is_none() {
            let problems = self.problems(now);
            Reporter::report(self, |node| &mut node.reporter, &problems, now);
        }
        if self.reporter.is_listening(now) && !is_editor_hint() {
            self.base_mut().set_process_internal(false);
        }
    }
}
