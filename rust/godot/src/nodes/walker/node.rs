//! The `WalkerTorsoStabilizer` node, as scripts and the inspector see it.

use boresight_core::geometry::wrap_angle;
use boresight_core::walker::{
    PostureSettings, RangeSettings, SightLockSettings, TorsoFollow, WalkerSettings,
};
use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::config::{Config, check};
use super::limb::Arms;
use super::rig::RigConfig;
use super::runtime::WalkerRuntime;
use crate::physics::segment::Filter;
use crate::runtime::link::optional;
use crate::runtime::methods::node_methods;
use crate::runtime::{Run, Setting, Slot};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;
use crate::skeleton::bones::offer_bone_names;
use crate::skeleton::{modifier, step};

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
    pub pelvis_bone: Setting<GString>,
    /// The bone to hold steady and turn. It must be under [member pelvis_bone].
    #[export]
    pub torso_bone: Setting<GString>,
    /// The guns, any number. A fault in one leaves the others working.
    #[export]
    pub arms: Setting<Arms>,
    /// Where yaw 0 looks, in the skeleton's space. Zero: found from the model.
    #[export]
    pub forward_axis: Setting<Vector3>,
    /// What yaw turns about, in the skeleton's space. Zero: found from the model.
    #[export]
    pub up_axis: Setting<Vector3>,
    /// Draws the sight in green, the barrels in red, the arm window in orange and the locked point
    /// in cyan.
    #[export]
    pub debug_draw: Setting<bool>,

    /// A node that your leg rig puts where the pelvis would be without its gait. It may stand
    /// upright, or have the pelvis bone's axes. Empty: the posture is found by filtering.
    #[export_group(name = "Posture")]
    #[export(node_path = ("Node3D"))]
    pub posture_node: Setting<NodePath>,
    /// The time in which the filter makes up half of a step. The default leaves 7% of a bob at
    /// 0.8 Hz.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(PostureSettings::default().half_life))]
    pub posture_half_life: Setting<f32>,
    /// The length of the walk cycle, if you know it. Averaging over one cycle removes the gait
    /// entirely. 0: use the filter.
    #[export(range = (0.0, 5.0, 0.001, or_greater, suffix = "s"))]
    pub gait_period: Setting<f32>,
    /// The torso never strays further than this from its seat on the pelvis, and meets the limit
    /// smoothly. Make it a quarter more than the gait's widest swing from its middle.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Setting::new(PostureSettings::default().max_waist_gap))]
    pub max_waist_gap: Setting<f32>,
    /// 1 takes out all of the gait, and 0 rides the pelvis as animated.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(PostureSettings::default().stabilization))]
    pub stabilization: Setting<f32>,

    /// How far the aim may be from the torso, to each side. Beyond it the torso is dragged along,
    /// whatever its top speed.
    #[export_group(name = "Turning")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TorsoFollow::default().arm_window))]
    pub arm_window: Setting<f32>,
    /// The torso's speed for each degree that it is behind the aim, beyond the dead band.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "/s"))]
    #[init(val = Setting::new(TorsoFollow::default().gain))]
    pub torso_gain: Setting<f32>,
    /// The torso's top speed, in radians a second.
    #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = Setting::new(TorsoFollow::default().max_speed))]
    pub torso_max_speed: Setting<f32>,
    /// An aim this near to the torso's facing is left to the arms.
    #[export(range = (0.0, 45.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TorsoFollow::default().dead_band))]
    pub torso_dead_band: Setting<f32>,
    /// How far the torso can turn from the legs, to each side. 180° is a free ring. With less, it
    /// never goes the forbidden way round.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TorsoFollow::default().yaw_limit))]
    pub torso_yaw_limit: Setting<f32>,
    /// The lowest that the sight can look.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(SightLockSettings::default().min_pitch))]
    pub min_pitch: Setting<f32>,
    /// The highest that the sight can look.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(SightLockSettings::default().max_pitch))]
    pub max_pitch: Setting<f32>,

    /// The gunner's eye, from the torso bone's origin: left, up and forward. It turns with the
    /// torso.
    #[export_group(name = "Sight")]
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    #[init(val = Setting::new(Vector3::UP))]
    pub eye_offset: Setting<Vector3>,
    /// A camera or other node to put at the eye, with its -Z along the sight. Its own physics
    /// interpolation is switched off meanwhile.
    #[export(node_path = ("Node3D"))]
    pub sight_node: Setting<NodePath>,
    /// When input stops, the sight stays on the point under the crosshair, however the walker
    /// moves. False: it turns with the legs.
    #[export]
    #[init(val = Setting::new(true))]
    pub aim_lock_enabled: Setting<bool>,
    /// Input has stopped once none has come for this long: a mouse does not report in every frame.
    /// Until then, the sight holds its direction in the world.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(SightLockSettings::default().delay))]
    pub lock_delay: Setting<f32>,
    /// Slower input than this, in radians a second, counts as none. It is for a stick that drifts.
    #[export(range = (0.0, 10.0, 0.01, or_greater, radians_as_degrees, suffix = "°/s"))]
    pub input_dead_zone: Setting<f32>,

    /// For a bot: an [AimRay], a [LockOnAimAssist] or any [Node3D], which the sight follows. Arms with
    /// a projectile lead it. When it goes, the sight eases to rest.
    #[export_group(name = "Bots and online")]
    #[export(node_path = ("Node3D"))]
    pub aim_node: Setting<NodePath>,
    /// How fast the sight swings for [member aim_node] and [method aim_at], in radians a second. The
    /// player's input is never limited. 0: no limit.
    #[export(range = (0.0, 720.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    pub max_aim_speed: Setting<f32>,
    /// Smooths [method set_aim_angles] that arrives in steps. Make it about the time between two.
    #[export(range = (0.0, 0.5, 0.005, or_greater, suffix = "s"))]
    pub smoothing_half_life: Setting<f32>,

    /// The physics layers that the sight's ray hits. It never hits the walker's own bodies.
    #[export_group(name = "Convergence")]
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub collision_mask: Setting<i64>,
    /// The time between two measurements of the range. Walkers spread theirs over frames.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(RangeSettings::default().interval))]
    pub range_interval: Setting<f32>,
    /// The smoothing of the range. It works on the logarithm, so 20 to 40 m feels like 500 to
    /// 1000 m.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(RangeSettings::default().half_life))]
    pub range_half_life: Setting<f32>,
    /// The guns never converge nearer than this.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(RangeSettings::default().min))]
    pub min_range: Setting<f32>,
    /// The length of the ray, and where the guns converge when it hits nothing.
    #[export(range = (0.0, 5000.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = Setting::new(RangeSettings::default().max))]
    pub max_range: Setting<f32>,
    /// Keeps the convergence distance, for leading a target against the sky.
    #[export]
    pub range_hold: Setting<bool>,

    runtime: Slot<WalkerRuntime>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for WalkerTorsoStabilizer {
    #[func(gd_self)]
    pub fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        if let Some(Some(placement)) = modifier::run_pass::<WalkerRuntime>(&this, delta) {
            placement.apply();
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        modifier::notify(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "pelvis_bone" || property.property_name == "torso_bone" {
            offer_bone_names(&self.base(), property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl WalkerTorsoStabilizer {
    /// Turns the sight by exactly this much, in radians: `yaw` to the left and `pitch` up.
    #[func(gd_self)]
    pub fn add_aim_input(this: Gd<Self>, yaw: f32, pitch: f32) {
        let turn = Vec2::new(yaw, pitch);
        this.run(|walker, cx| {
            walker.command("add_aim_input", turn.is_finite(), cx, |sight| {
                sight.add_input(turn)
            })
        });
    }

    /// Sets the sight's angles from the legs, as another peer's [method get_aim_yaw] and
    /// [method get_aim_pitch] gave them.
    #[func(gd_self)]
    pub fn set_aim_angles(this: Gd<Self>, yaw: f32, pitch: f32) {
        let angles = Vec2::new(yaw, pitch);
        this.run(|walker, cx| {
            walker.command("set_aim_angles", angles.is_finite(), cx, |sight| {
                sight.set_angles(angles)
            })
        });
    }

    /// Turns the sight to a point in the world, and locks it. The guns converge on it, unless
    /// the sight hits something nearer.
    #[func(gd_self)]
    pub fn aim_at(this: Gd<Self>, point: Vector3) {
        this.run(|walker, cx| {
            walker.command("aim_at", point.is_finite(), cx, |sight| {
                sight.aim_at(point.convert())
            })
        });
    }

    /// Turns the sight level and straight ahead of the legs.
    #[func(gd_self)]
    pub fn recenter(this: Gd<Self>) {
        Self::set_aim_angles(this, 0.0, 0.0);
    }

    /// The sight's yaw from the legs, positive to the left, between -π and π.
    #[func(gd_self)]
    pub fn get_aim_yaw(this: Gd<Self>) -> f32 {
        this.run(|walker, _| wrap_angle(walker.state().sight.angles().x))
    }

    /// The sight's pitch from the legs, positive up.
    #[func(gd_self)]
    pub fn get_aim_pitch(this: Gd<Self>) -> f32 {
        this.run(|walker, _| walker.state().sight.angles().y)
    }

    /// The torso's yaw from the legs, positive to the left.
    #[func(gd_self)]
    pub fn get_torso_yaw(this: Gd<Self>) -> f32 {
        this.run(|walker, _| walker.state().torso_yaw())
    }

    /// The eye in the world, with its -Z along the sight.
    #[func(gd_self)]
    pub fn get_sight_transform(this: Gd<Self>) -> Transform3D {
        this.run(WalkerRuntime::sight_in_world).convert()
    }

    /// The point under the crosshair, in the world. It is the true hit, whatever the guns converge
    /// on.
    #[func(gd_self)]
    pub fn get_aim_point(this: Gd<Self>) -> Vector3 {
        this.run(WalkerRuntime::current_pose)
            .map_or(Vector3::ZERO, |pose| pose.aim_point.convert())
    }

    /// Whether the sight is holding a point in the world.
    #[func(gd_self)]
    pub fn is_aim_locked(this: Gd<Self>) -> bool {
        this.run(|walker, _| walker.state().sight.locked_point().is_some())
    }

    /// How far from the eye the guns converge.
    #[func(gd_self)]
    pub fn get_convergence_distance(this: Gd<Self>) -> f32 {
        this.run(WalkerRuntime::current_pose)
            .map_or(0.0, |pose| pose.distance)
    }

    /// The muzzle in the world, once aimed. `arm` is an index into [member arms].
    #[func(gd_self)]
    pub fn get_muzzle_transform(this: Gd<Self>, arm: i64) -> Transform3D {
        this.run(|walker, cx| walker.muzzle_in_world(arm, cx))
            .convert()
    }

    /// Where the torso faces, at the sight's pitch and the convergence distance, for a second
    /// reticle.
    #[func(gd_self)]
    pub fn get_torso_aim_point(this: Gd<Self>) -> Vector3 {
        let point = this.run(|walker, cx| {
            let pose = walker.current_pose(cx)?;
            Some(
                walker
                    .line_at(&pose, walker.state().torso_yaw())
                    .at(pose.distance),
            )
        });
        point.unwrap_or_default().convert()
    }

    /// Runs the history on by one tick of `delta` seconds at once, for rollback. It updates the
    /// whole skeleton, so bone attachments move too. Step a character's nodes in the order in which
    /// they run, from `_physics_process` or `_process`.
    ///
    /// For as long as steps keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        step::step::<WalkerRuntime>(&this, delta);
    }
}

node_methods!(WalkerTorsoStabilizer, WalkerRuntime,
    /// The sight looks straight ahead again, unless you then aim it.
);

impl WalkerTorsoStabilizer {
    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        let mut settings = WalkerSettings::default();
        let WalkerSettings {
            posture,
            follow,
            lock,
            slew,
            range,
            eye_offset,
            ..
        } = &mut settings;
        posture.half_life = self.posture_half_life.read(changed);
        posture.gait_period = self.gait_period.read(changed);
        posture.max_waist_gap = self.max_waist_gap.read(changed);
        posture.stabilization = self.stabilization.read(changed);
        follow.arm_window = self.arm_window.read(changed);
        follow.gain = self.torso_gain.read(changed);
        follow.max_speed = self.torso_max_speed.read(changed);
        follow.dead_band = self.torso_dead_band.read(changed);
        follow.yaw_limit = self.torso_yaw_limit.read(changed);
        lock.enabled = self.aim_lock_enabled.read(changed);
        lock.delay = self.lock_delay.read(changed);
        lock.dead_zone = self.input_dead_zone.read(changed);
        lock.min_pitch = self.min_pitch.read(changed);
        lock.max_pitch = self.max_pitch.read(changed);
        slew.max_speed = self.max_aim_speed.read(changed);
        slew.half_life = self.smoothing_half_life.read(changed);
        range.interval = self.range_interval.read(changed);
        range.half_life = self.range_half_life.read(changed);
        range.min = self.min_range.read(changed);
        range.max = self.max_range.read(changed);
        range.hold = self.range_hold.read(changed);
        *eye_offset = self.eye_offset.read(changed).convert();
        Config {
            problems: check(&settings),
            settings,
            filter: Filter {
                mask: self.collision_mask.read(changed) as u32,
                areas: false,
            },
            aim_node: optional(self.aim_node.read(changed)),
            debug_draw: self.debug_draw.read(changed),
            arms: self.arms.read(changed),
            rig: RigConfig {
                pelvis_bone: self.pelvis_bone.read(changed),
                torso_bone: self.torso_bone.read(changed),
                forward_axis: self.forward_axis.read(changed),
                up_axis: self.up_axis.read(changed),
                posture_node: optional(self.posture_node.read(changed)),
                sight_node: optional(self.sight_node.read(changed)),
            },
        }
    }
}
