//! The `WalkerTorsoStabilizer` node, as scripts and the inspector see it.

use std::cell::RefMut;

use boresight_core::geometry::wrap_angle;
use boresight_core::walker::{
    LockSettings, PostureSettings, RangeSettings, TorsoFollow, WalkerSettings,
};
use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::config::{Config, check};
use super::limb::Arms;
use super::pass::Stabilizer;
use super::rig::RigConfig;
use crate::shared::bones::offer_bone_names;
use crate::shared::convert::Convert;
use crate::shared::link::optional;
use crate::shared::live::{Setting, Slot};
use crate::shared::modifier::{self, Modifier};
use crate::shared::rollback;
use crate::shared::tracer::Filter;
use crate::shared::watch::Watch;

/// A walker's whole upper body: a steady torso, fast arms, converging guns and a sight that holds.
///
/// Add it to the walker's [Skeleton3D], right after the leg rig. Set [member pelvis_bone],
/// [member torso_bone] and [member arms], and feed the mouse to [method add_aim_input].
///
/// The methods that aim take effect in the skeleton's next update, and the others tell of its last.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct WalkerTorsoStabilizer {
    /// The bone that carries the legs, and bounces with them.
    #[export]
    pelvis_bone: Setting<GString>,
    /// The bone to hold steady and turn. It must be under [member pelvis_bone].
    #[export]
    torso_bone: Setting<GString>,
    /// The guns, any number. A fault in one leaves the others working.
    #[export]
    arms: Setting<Arms>,
    /// Where yaw 0 looks, in the skeleton's space. Zero: found from the model.
    #[export]
    forward_axis: Setting<Vector3>,
    /// What yaw turns about, in the skeleton's space. Zero: found from the model.
    #[export]
    up_axis: Setting<Vector3>,
    /// Draws the sight in green, the barrels in red, the arm window in orange and the locked point
    /// in cyan.
    #[export]
    debug_draw: Setting<bool>,

    /// A node that your leg rig puts where the pelvis would be without its gait. It may stand
    /// upright, or have the pelvis bone's axes. Empty: the posture is found by filtering.
    #[export_group(name = "Posture")]
    #[export(node_path = ("Node3D"))]
    posture_node: Setting<NodePath>,
    /// The time in which the filter makes up half of a step. The default leaves 7% of a bob at
    /// 0.8 Hz.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(PostureSettings::default().half_life))]
    posture_half_life: Setting<f32>,
    /// The length of the walk cycle, if you know it. Averaging over one cycle removes the gait
    /// entirely. 0: use the filter.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
    gait_period: Setting<f32>,
    /// The torso never strays further than this from its seat on the pelvis, and meets the limit
    /// smoothly. Make it a quarter more than the gait's widest swing from its middle.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Setting::new(PostureSettings::default().max_waist_gap))]
    max_waist_gap: Setting<f32>,
    /// 1 takes out all of the gait, and 0 rides the pelvis as animated.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(PostureSettings::default().stabilization))]
    stabilization: Setting<f32>,

    /// How far the aim may be from the torso, to each side. Beyond it the torso is dragged along,
    /// whatever its top speed.
    #[export_group(name = "Turning")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TorsoFollow::default().arm_window))]
    arm_window: Setting<f32>,
    /// The torso's speed for each degree that it is behind the aim, beyond the dead band.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "/s"))]
    #[init(val = Setting::new(TorsoFollow::default().gain))]
    torso_gain: Setting<f32>,
    /// The torso's top speed, in radians a second.
    #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = Setting::new(TorsoFollow::default().max_speed))]
    torso_max_speed: Setting<f32>,
    /// An aim this near to the torso's facing is left to the arms.
    #[export(range = (0.0, 45.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TorsoFollow::default().dead_band))]
    torso_dead_band: Setting<f32>,
    /// How far the torso can turn from the legs, to each side. 180° is a free ring. With less, it
    /// never goes the forbidden way round.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TorsoFollow::default().yaw_limit))]
    torso_yaw_limit: Setting<f32>,
    /// The lowest that the sight can look.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(LockSettings::default().min_pitch))]
    min_pitch: Setting<f32>,
    /// The highest that the sight can look.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(LockSettings::default().max_pitch))]
    max_pitch: Setting<f32>,

    /// The gunner's eye, from the torso bone's origin: left, up and forward. It turns with the
    /// torso.
    #[export_group(name = "Sight")]
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    #[init(val = Setting::new(Vector3::UP))]
    eye_offset: Setting<Vector3>,
    /// A camera or other node to put at the eye, with its -Z along the sight. Its own physics
    /// interpolation is switched off meanwhile.
    #[export(node_path = ("Node3D"))]
    sight_node: Setting<NodePath>,
    /// When input stops, the sight stays on the point under the crosshair, however the walker
    /// moves. False: it turns with the legs.
    #[export]
    #[init(val = Setting::new(true))]
    aim_lock_enabled: Setting<bool>,
    /// Input has stopped once none has come for this long: a mouse does not report in every frame.
    /// Until then, the sight holds its direction in the world.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(LockSettings::default().delay))]
    lock_delay: Setting<f32>,
    /// Slower input than this, in radians a second, counts as none. It is for a stick that drifts.
    #[export(range = (0.0, 10.0, 0.01, or_greater, radians_as_degrees, suffix = "°/s"))]
    input_dead_zone: Setting<f32>,

    /// The physics layers that the sight's ray hits. It never hits the walker's own bodies.
    #[export_group(name = "Convergence")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    collision_mask: Setting<i64>,
    /// The time between two measurements of the range. Walkers spread theirs over frames.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(RangeSettings::default().interval))]
    range_interval: Setting<f32>,
    /// The smoothing of the range. It works on the logarithm, so 20 to 40 m feels like 500 to
    /// 1000 m.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(RangeSettings::default().half_life))]
    range_half_life: Setting<f32>,
    /// The guns never converge nearer than this.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(RangeSettings::default().min))]
    min_range: Setting<f32>,
    /// The length of the ray, and where the guns converge when it hits nothing.
    #[export(range = (0.0, 5000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(RangeSettings::default().max))]
    max_range: Setting<f32>,
    /// Keeps the convergence distance, for leading a target against the sky.
    #[export]
    range_hold: Setting<bool>,

    pub(super) worker: Slot<Stabilizer>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for WalkerTorsoStabilizer {
    #[func(gd_self)]
    fn process_modification_with_delta(mut this: Gd<Self>, delta: f64) {
        if let Some(Some(placement)) = modifier::run_pass::<Stabilizer>(&mut this, delta) {
            placement.apply();
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        modifier::on_notification::<Stabilizer>(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "pelvis_bone" || property.property_name == "torso_bone" {
            offer_bone_names(&self.base(), property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_problems()
    }
}

#[godot_api]
impl WalkerTorsoStabilizer {
    /// Turns the sight by exactly this much, in radians: `yaw` to the left and `pitch` up.
    #[func]
    fn add_aim_input(&self, yaw: f32, pitch: f32) {
        let turn = Vec2::new(yaw, pitch);
        (self.stabilizer()).command("add_aim_input", turn.is_finite(), |sight| {
            sight.add_input(turn)
        });
    }

    /// Sets the sight's angles from the legs, as another peer's [method get_aim_yaw] and
    /// [method get_aim_pitch] gave them.
    #[func]
    fn set_aim_angles(&self, yaw: f32, pitch: f32) {
        let angles = Vec2::new(yaw, pitch);
        (self.stabilizer()).command("set_aim_angles", angles.is_finite(), |sight| {
            sight.set_angles(angles)
        });
    }

    /// Turns the sight to a point in the world, and locks it. The guns converge on it, unless
    /// the sight hits something nearer.
    #[func]
    fn aim_at(&self, point: Vector3) {
        (self.stabilizer()).command("aim_at", point.is_finite(), |sight| {
            sight.aim_at(point.convert())
        });
    }

    /// Turns the sight level and straight ahead of the legs.
    #[func]
    fn recenter(&self) {
        self.set_aim_angles(0.0, 0.0);
    }

    /// The sight's yaw from the legs, positive to the left, between -π and π.
    #[func]
    fn get_aim_yaw(&self) -> f32 {
        wrap_angle(self.stabilizer().state().sight.angles().x)
    }

    /// The sight's pitch from the legs, positive up.
    #[func]
    fn get_aim_pitch(&self) -> f32 {
        self.stabilizer().state().sight.angles().y
    }

    /// The torso's yaw from the legs, positive to the left.
    #[func]
    fn get_torso_yaw(&self) -> f32 {
        self.stabilizer().state().torso_yaw()
    }

    /// The eye in the world, with its -Z along the sight.
    #[func]
    fn get_sight_transform(&self) -> Transform3D {
        self.stabilizer().sight_in_world().convert()
    }

    /// The point under the crosshair, in the world. It is the true hit, whatever the guns converge
    /// on.
    #[func]
    fn get_aim_point(&self) -> Vector3 {
        (self.stabilizer().current_pose()).map_or(Vector3::ZERO, |pose| pose.aim_point.convert())
    }

    /// Whether the sight is holding a point in the world.
    #[func]
    fn is_aim_locked(&self) -> bool {
        self.stabilizer().state().sight.locked_point().is_some()
    }

    /// How far from the eye the guns converge.
    #[func]
    fn get_convergence_distance(&self) -> f32 {
        self.stabilizer()
            .current_pose()
            .map_or(0.0, |pose| pose.distance)
    }

    /// The muzzle in the world, once aimed. `arm` is an index into [member arms].
    #[func]
    fn get_muzzle_transform(&self, arm: i64) -> Transform3D {
        self.stabilizer().muzzle_in_world(arm).convert()
    }

    /// Where the torso faces, at the sight's pitch and the convergence distance, for a second
    /// reticle.
    #[func]
    fn get_torso_aim_point(&self) -> Vector3 {
        let mut stabilizer = self.stabilizer();
        stabilizer.current_pose().map_or(Vector3::ZERO, |pose| {
            let line = stabilizer.line_at(&pose, stabilizer.state().torso_yaw());
            line.at(pose.distance).convert()
        })
    }

    /// What is wrong with the set-up, with the fix for each. Empty when all is well.
    #[func]
    fn get_setup_problems(&self) -> PackedStringArray {
        self.stabilizer().messages()
    }

    /// Drops all history, for a respawn or a teleport. The sight looks straight ahead again, unless
    /// you then aim it.
    #[func]
    fn reset(&self) {
        self.stabilizer().reset();
    }

    /// Runs the history on by one tick of `delta` seconds at once, for rollback. It updates the
    /// whole skeleton, so bone attachments move too. Step a character's nodes in the order in which
    /// they run, from `_physics_process` or `_process`.
    ///
    /// For as long as steps keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f64) {
        rollback::step::<Stabilizer>(&this, delta);
    }

    /// All history, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        self.stabilizer().save_state()
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&self, bytes: PackedByteArray) -> bool {
        self.stabilizer().load_state(&bytes)
    }
}

impl WalkerTorsoStabilizer {
    fn stabilizer(&self) -> RefMut<'_, Stabilizer> {
        self.worker.get(self)
    }

    pub(super) fn config(&self, watch: &Watch) -> Config {
        let mut settings = WalkerSettings::default();
        let WalkerSettings {
            posture,
            follow,
            lock,
            range,
            eye_offset,
            ..
        } = &mut settings;
        posture.half_life = self.posture_half_life.read(watch);
        posture.gait_period = self.gait_period.read(watch);
        posture.max_waist_gap = self.max_waist_gap.read(watch);
        posture.stabilization = self.stabilization.read(watch);
        follow.arm_window = self.arm_window.read(watch);
        follow.gain = self.torso_gain.read(watch);
        follow.max_speed = self.torso_max_speed.read(watch);
        follow.dead_band = self.torso_dead_band.read(watch);
        follow.yaw_limit = self.torso_yaw_limit.read(watch);
        lock.enabled = self.aim_lock_enabled.read(watch);
        lock.delay = self.lock_delay.read(watch);
        lock.dead_zone = self.input_dead_zone.read(watch);
        lock.min_pitch = self.min_pitch.read(watch);
        lock.max_pitch = self.max_pitch.read(watch);
        range.interval = self.range_interval.read(watch);
        range.half_life = self.range_half_life.read(watch);
        range.min = self.min_range.read(watch);
        range.max = self.max_range.read(watch);
        range.hold = self.range_hold.read(watch);
        *eye_offset = self.eye_offset.read(watch).convert();
        Config {
            problems: check(&settings),
            settings,
            filter: Filter {
                mask: self.collision_mask.read(watch) as u32,
                areas: false,
            },
            debug_draw: self.debug_draw.read(watch),
            arms: self.arms.read(watch),
            rig: RigConfig {
                pelvis_bone: self.pelvis_bone.read(watch),
                torso_bone: self.torso_bone.read(watch),
                forward_axis: self.forward_axis.read(watch),
                up_axis: self.up_axis.read(watch),
                posture_node: optional(self.posture_node.read(watch)),
                sight_node: optional(self.sight_node.read(watch)),
            },
        }
    }
}
