//! The `AimCorrector` node, as scripts and the inspector see it.

use boresight_core::aim::{AimPose, AimSettings};
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::init::is_editor_hint;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::armament::{GunConfig, muzzle_node};
use super::config::Config;
use super::rig::RigConfig;
use super::runtime::CorrectorRuntime;
use crate::physics::projectile::projectile_of;
use crate::runtime::link::optional;
use crate::runtime::methods::node_methods;
use crate::runtime::problems::{Problems, check_tolerance};
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;
use crate::skeleton::bones::offer_bone_names;
use crate::skeleton::{modifier, step};

/// Turns the upper body until the barrel's line passes through the point where the shot lands.
///
/// Select the character and pick "Set up aim correction" from the Boresight menu, or call
/// [method Boresight.set_up_aim]. By hand: add it to the character's [Skeleton3D], below any IK and
/// above a ragdoll, and set [member aim_node], [member weapon_node] and [member aim_pose].
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct AimCorrector {
    /// False eases the whole pose out, as for a holstered gun. The inherited `active` cuts it at once.
    #[export]
    #[init(val = Setting::new(true))]
    pub enabled: Setting<bool>,
    /// An [AimRay], or any [Node3D], whose position is then the aim point.
    #[export(node_path = ("Node3D"))]
    pub aim_node: Setting<NodePath>,
    /// A node that guns come and go under, such as the hand's [BoneAttachment3D]. The muzzle and the
    /// grip are found in whichever gun is visible: by the groups `muzzle` and `grip`, by names such as
    /// `Muzzle` and `LeftGrip`, or from its mesh. Used while [member muzzle_node] is empty.
    #[export(node_path = ("Node3D"))]
    pub weapon_node: Setting<NodePath>,
    /// A node at the tip of the barrel, at any depth under a [BoneAttachment3D] of this skeleton.
    /// Change it to draw another gun.
    #[export(node_path = ("Node3D"))]
    #[var(get = get_muzzle_path)]
    pub muzzle_node: Setting<NodePath>,
    /// The muzzle of a gun that is part of the skeleton. Used while [member muzzle_node] and
    /// [member weapon_node] are empty.
    #[export]
    pub muzzle_bone: Setting<GString>,
    /// The way down the barrel, in the muzzle's space. Under [member weapon_node], a marker that
    /// plainly has another axis along its gun is aimed by that.
    #[export]
    #[init(val = Setting::new(Vector3::FORWARD))]
    pub muzzle_axis: Setting<Vector3>,
    /// A node on the gun, where the other hand's wrist goes. Empty: the gun's own marker if
    /// [member weapon_node] finds one. Otherwise a hand that the clip has on the gun keeps its place.
    #[export(node_path = ("Node3D"))]
    pub grip_node: Setting<NodePath>,

    /// The bones that turn, lowest first. Empty: the spine up to the chest, found from the
    /// skeleton's shape.
    #[export_group(name = "Skeleton")]
    #[export]
    pub bones: Setting<PackedStringArray>,
    /// Each bone's share of the turn. Empty: equal shares.
    #[export]
    pub bone_weights: Setting<PackedFloat32Array>,
    /// The way that the model faces, in the skeleton's space. Zero: found from the model.
    #[export]
    pub forward_axis: Setting<Vector3>,
    /// The way that the model stands, in the skeleton's space. Zero: found from the model.
    #[export]
    pub up_axis: Setting<Vector3>,

    /// The cap on the whole correction.
    #[export_group(name = "Correction")]
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(AimSettings::default().max_angle))]
    pub max_angle: Setting<f32>,
    /// Past this many times [member max_angle], the gun is taken to point away on purpose, and the
    /// correction fades out. It comes back below nine tenths of that.
    #[export(range = (1.0, 8.0, 0.01, or_greater))]
    #[init(val = Setting::new(AimSettings::default().cutoff_factor))]
    pub cutoff_factor: Setting<f32>,
    /// The rate of every fade, and of a jump in the aim point's depth. 0 means at once.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "/s"))]
    #[init(val = Setting::new(AimSettings::default().interp_speed))]
    pub interp_speed: Setting<f32>,
    /// 1 holds the barrel exactly on the point in every frame. 0 eases the whole correction at
    /// [member interp_speed], so that an animated recoil shows.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(AimSettings::default().steadiness))]
    pub steadiness: Setting<f32>,
    /// An [AimRay]'s point that is less far ahead of the muzzle is moved out along the ray, so that
    /// the gun does not swing inward at a wall.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Setting::new(AimSettings::default().min_distance))]
    pub min_distance: Setting<f32>,
    /// At 0 the body still follows the aim, but the barrel is left as animated: for a reload or a
    /// sprint. A change is eased.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(1.0))]
    pub barrel_weight: Setting<f32>,
    /// How fast the aim may swing to a new point, for bots. A slower target is followed with no lag.
    /// 0: no limit.
    #[export(range = (0.0, 720.0, 1.0, or_greater, radians_as_degrees, suffix = "/s"))]
    pub max_turn_speed: Setting<f32>,

    /// Whether the animation follows the aim: [constant POSE_AUTHORED], [constant POSE_PROCEDURAL],
    /// or [constant POSE_AUTO], which suits any.
    #[export_group(name = "Pose")]
    #[export(enum = (Authored, Procedural, Auto))]
    pub aim_pose: Setting<i64>,
    /// The most pitch that is added to the pose, up or down.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(AimSettings::default().max_pitch))]
    pub max_pitch: Setting<f32>,
    /// The most yaw that is added to the pose, to each side. Also the most of a
    /// [RootOffsetModifier]'s offset that is made up without counting against [member max_angle].
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(AimSettings::default().max_yaw))]
    pub max_yaw: Setting<f32>,
    /// The share of the added pitch that is made at the shoulders, and not in the spine. The gun's
    /// arm takes it, and so does the other while it holds the gun. 0.4 looks animated.
    #[export(range = (0.0, 1.0, 0.01))]
    pub arm_share: Setting<f32>,
    /// How much of what the spine did not turn the neck and the head make up. At 1 the head turns as
    /// far as the aim.
    #[export(range = (0.0, 1.0, 0.01))]
    pub head_follow: Setting<f32>,
    /// 0 has the other hand let go of the gun, for a reload. A change is eased.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = Setting::new(1.0))]
    pub grip_weight: Setting<f32>,
    /// Draws the gun in and lowers it, where its barrel would enter something that the [AimRay] hits.
    #[export]
    pub avoid_walls: Setting<bool>,

    /// The speed at which the shot leaves the muzzle. The barrel then points along the launch that
    /// hits the aim point, or out of range, along the longest throw. Up to [member max_pitch], that
    /// does not count against [member max_angle]. 0: hit-scan.
    #[export_group(name = "Projectile")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s"))]
    pub projectile_speed: Setting<f32>,
    /// The gravity that acts on the shot, in the world.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s²")]
    pub projectile_gravity: Setting<Vector3>,
    /// The shot's linear damping. A [RigidBody3D] has 0.1, unless you change that.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "/s"))]
    pub projectile_damping: Setting<f32>,
    /// The aim point's velocity in the world, which a projectile's launch leads.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m/s")]
    pub target_velocity: Setting<Vector3>,

    /// Further than this from every camera, the [AimRay] is traced only once in each
    /// [member lod_interval]. The barrel still follows the line of sight in every frame, and a
    /// script that asks the ray still gets a fresh trace. 0: off.
    #[export_group(name = "Level of detail")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    pub lod_distance: Setting<f32>,
    /// The time between two traces beyond [member lod_distance]. Characters spread theirs over
    /// frames.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(0.2))]
    pub lod_interval: Setting<f32>,

    /// Eases the correction out, and nothing is traced.
    #[export_group(name = "State")]
    #[export]
    pub dead: Setting<bool>,
    /// Eases the correction out, and nothing is traced.
    #[export]
    pub first_person: Setting<bool>,
    /// Does no work while the character is hidden, has been out of every camera's view for half a
    /// second, or there is no camera. The methods still solve when asked, so an unseen bot or a
    /// server shoots true.
    #[export]
    #[init(val = Setting::new(true))]
    pub skip_when_unseen: Setting<bool>,
    /// Draws the barrel's line in red, the way from the muzzle to the aim point in green, and a
    /// label with the turn that is needed.
    #[export]
    pub debug_draw: Setting<bool>,

    runtime: Slot<CorrectorRuntime>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for AimCorrector {
    #[func(gd_self)]
    pub fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        if let Some(Some(status)) = modifier::run_pass::<CorrectorRuntime>(&this, delta)
            && this.is_instance_valid()
        {
            this.signals().status_changed().emit(status);
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        modifier::notify(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "muzzle_bone" || property.property_name == "bones" {
            offer_bone_names(&self.base(), property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl AimCorrector {
    /// The animation already follows the aim's pitch and yaw, and this node corrects what is left.
    #[constant]
    pub const POSE_AUTHORED: i64 = 0;
    /// The animation only faces forward. This node first adds the aim's pitch and yaw, and
    /// [member max_angle] applies to the rest.
    #[constant]
    pub const POSE_PROCEDURAL: i64 = 1;
    /// This node adds whatever share of the aim's pitch and yaw the animation lacks: all, none or a
    /// part. [member max_angle] applies to the rest.
    #[constant]
    pub const POSE_AUTO: i64 = 2;

    /// The turn that is needed lies within [member max_angle].
    #[constant]
    pub const STATUS_OK: i64 = 0;
    /// More than [member max_angle] is needed, so the barrel falls short.
    #[constant]
    pub const STATUS_CAPPED: i64 = 1;
    /// Switched off, unarmed, past the cut-off, or aimed at something nearer than the muzzle.
    #[constant]
    pub const STATUS_OFF: i64 = 2;
    /// No camera sees the character. See [member skip_when_unseen].
    #[constant]
    pub const STATUS_SKIPPED: i64 = 3;
    /// The set-up is wrong, or the gun or the aim node has gone. See [method get_setup_problems].
    #[constant]
    pub const STATUS_INVALID: i64 = 4;

    /// Emitted during the skeleton's update, when [method get_status] has changed.
    #[signal]
    fn status_changed(status: i64);

    /// Emitted during the skeleton's update, when another gun is aimed. `muzzle` is null for none.
    #[signal]
    pub(super) fn weapon_changed(muzzle: Option<Gd<Node3D>>);

    /// Whether the barrel is within `tolerance` radians of the aim point, or of the launch that hits
    /// it. False for a target that a projectile can't reach.
    #[func(gd_self)]
    pub fn is_on_target(this: Gd<Self>, tolerance: f32) -> bool {
        let answer = this.run(|corrector, cx| {
            corrector.is_on_target(cx.checked(check_tolerance(tolerance))?, cx)
        });
        answer.unwrap_or(false)
    }

    /// With [member weapon_node] set, the muzzle of the gun that is aimed, or null. A gun that has no
    /// marker is given one. Without it, this is the getter of [member muzzle_node], and gives that path.
    #[func(gd_self)]
    pub fn get_muzzle_node(this: Gd<Self>) -> Variant {
        match this.run(|corrector, _| corrector.config.gun.weapon_node.is_some()) {
            true => Self::aimed_muzzle(&this).to_variant(),
            false => this.bind().get_muzzle_path().to_variant(),
        }
    }

    #[func]
    fn get_muzzle_path(&self) -> NodePath {
        Var::var_get(&self.muzzle_node)
    }

    /// How far [member avoid_walls] has drawn the gun in, from 0 to 1. A game may forbid firing then.
    #[func(gd_self)]
    pub fn get_wall_avoidance(this: Gd<Self>) -> f32 {
        this.run(|corrector, _| corrector.timeline.state().wall_avoidance())
    }

    /// One of the `STATUS_` constants, as of the skeleton's last update.
    #[func(gd_self)]
    pub fn get_status(this: Gd<Self>) -> i64 {
        let status = this.try_run(|corrector, cx| {
            if this.get_skeleton().is_none() || lifecycle::bypass(cx.host()).is_some() {
                Self::STATUS_INVALID
            } else {
                (corrector.status.filter(|_| this.is_active())).unwrap_or(Self::STATUS_OFF)
            }
        });
        status.unwrap_or(Self::STATUS_INVALID)
    }

    /// The turn that would put the barrel on the aim point, in radians, whatever the cap allows.
    #[func(gd_self)]
    pub fn get_needed_angle(this: Gd<Self>) -> f32 {
        this.run(CorrectorRuntime::measure)
            .map_or(0.0, |shot| shot.outcome.needed_angle)
    }

    /// The angle by which the corrected barrel misses the aim point, or a projectile's launch, in
    /// radians.
    #[func(gd_self)]
    pub fn get_miss_angle(this: Gd<Self>) -> f32 {
        this.run(|corrector, cx| {
            (corrector.measure(cx)).map_or(0.0, |shot| shot.miss(&corrector.config.settings))
        })
    }

    /// The turn that this node gives the gun, in the skeleton's space.
    #[func(gd_self)]
    pub fn get_correction(this: Gd<Self>) -> Quaternion {
        this.run(CorrectorRuntime::current_shot)
            .map_or(Quaternion::IDENTITY, |s| s.rotation().convert())
    }

    /// The muzzle's transform in the world, after the correction. It is where the gun was last
    /// drawn, or for a character that is skipped, where it would settle.
    #[func(gd_self)]
    pub fn get_muzzle_transform(this: Gd<Self>) -> Transform3D {
        this.run(CorrectorRuntime::muzzle_in_world).convert()
    }

    /// What a shot from the muzzle would hit before the aim point, as
    /// [method PhysicsDirectSpaceState3D.intersect_ray] reports it. Empty if the way is clear.
    /// Something that the barrel pokes through counts too. A projectile is followed along its arc.
    ///
    /// It hits what the [AimRay] hits, or bodies on layer 1 if there is none. With physics on its
    /// own thread, a call between physics ticks gets the last tick's answer.
    #[func(gd_self)]
    pub fn get_muzzle_blocker(this: Gd<Self>) -> VarDictionary {
        this.run(CorrectorRuntime::blocker)
    }

    /// Runs the history on by one tick of `delta` seconds at once, for rollback. It updates the
    /// whole skeleton, so bone attachments move too. Step a character's nodes in the order in which
    /// they run, from `_physics_process` or `_process`.
    ///
    /// For as long as steps keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        step::step::<CorrectorRuntime>(&this, delta);
    }
}

node_methods!(AimCorrector, CorrectorRuntime,
    /// The next frame shows the settled result.
);

impl AimCorrector {
    pub(super) fn aimed_muzzle(this: &Gd<Self>) -> Option<Gd<Node3D>> {
        muzzle_node(this.run(|corrector, cx| {
            corrector.find_gun(cx).ok()?;
            corrector.gun()?.marker()
        })?)
    }

    /// The way down the barrel of the gun that is aimed, in its muzzle's space.
    #[cfg(feature = "editor")]
    pub fn barrel_axis(this: &Gd<Self>) -> Option<Vector3> {
        this.try_run(|corrector, _| {
            corrector
                .gun()
                .map_or(corrector.config.gun.muzzle_axis, |gun| gun.axis)
        })
    }

    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        let aim_pose = self.aim_pose.read(changed);
        let mut problems = Problems::default();
        let settings = AimSettings {
            max_angle: self.max_angle.read(changed),
            cutoff_factor: self.cutoff_factor.read(changed),
            interp_speed: self.interp_speed.read(changed),
            steadiness: self.steadiness.read(changed),
            min_distance: self.min_distance.read(changed),
            pose: match aim_pose {
                Self::POSE_PROCEDURAL => AimPose::Procedural,
                Self::POSE_AUTO => AimPose::Auto,
                _ => AimPose::Authored,
            },
            arm_share: self.arm_share.read(changed),
            head_follow: self.head_follow.read(changed),
            barrel_weight: self.barrel_weight.read(changed),
            grip_weight: self.grip_weight.read(changed),
            max_turn_speed: self.max_turn_speed.read(changed),
            max_pitch: self.max_pitch.read(changed),
            max_yaw: self.max_yaw.read(changed),
            target_velocity: self.target_velocity.read(changed).convert(),
            projectile: projectile_of(
                self.projectile_speed.read(changed),
                self.projectile_gravity.read(changed),
                self.projectile_damping.read(changed),
                &mut problems,
            ),
        };
        Config {
            settings,
            problems,
            advice: Problems::default(),
            avoid_walls: self.avoid_walls.read(changed),
            lod_distance: self.lod_distance.read(changed),
            lod_interval: self.lod_interval.read(changed),
            aim_pose,
            enabled: self.enabled.read(changed),
            dormant: self.dead.read(changed) | self.first_person.read(changed),
            skip_when_unseen: self.skip_when_unseen.read(changed) && !is_editor_hint(),
            debug_draw: self.debug_draw.read(changed),
            grip_node: optional(self.grip_node.read(changed)),
            aim_node: self.aim_node.read(changed),
            gun: GunConfig {
                muzzle_node: self.muzzle_node.read(changed),
                muzzle_bone: self.muzzle_bone.read(changed),
                muzzle_axis: self.muzzle_axis.read(changed),
                weapon_node: optional(self.weapon_node.read(changed)),
            },
            rig: RigConfig {
                bones: self.bones.read(changed),
                bone_weights: self.bone_weights.read(changed),
                forward_axis: self.forward_axis.read(changed),
                up_axis: self.up_axis.read(changed),
            },
        }
    }
}
