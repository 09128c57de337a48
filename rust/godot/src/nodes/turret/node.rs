//! The `TurretAimDrive` node, as scripts and the inspector see it.

use boresight_core::launch::Arc;
use boresight_core::turret::{Motor, TurretCommand, TurretLimits, TurretSettings};
use glam::Vec2;
use godot::classes::Curve;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::config::{Config, check};
use super::rig::RigConfig;
use super::runtime::TurretRuntime;
use crate::physics::projectile::projectile_of;
use crate::physics::segment::Filter;
use crate::runtime::link::optional;
use crate::runtime::methods::node_methods;
use crate::runtime::problems::check_tolerance;
use crate::runtime::{Run, Setting, Slot, lifecycle};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;

/// Aims a turret of plain nodes, with motors that have a speed, and holds it there on the move.
///
/// Put it on the hull: its +Y is the axis that the turret turns about. Set [member yaw_node],
/// [member pitch_node] and [member muzzle_node], and then [member aim_node], or call [method aim_at].
/// Yaw 0 and pitch 0 are the barrel as you placed it, laid level.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct TurretAimDrive {
    /// An [AimRay], a [LockOnAimAssist] or any [Node3D]. With none, and no call that aims, the turret
    /// goes to rest.
    #[export(node_path = ("Node3D"))]
    pub aim_node: Setting<NodePath>,
    /// False: the turret stays where it is.
    #[export]
    #[init(val = Setting::new(true))]
    pub enabled: Setting<bool>,
    /// The physics layers that [method get_barrel_point] and [method get_muzzle_blocker] hit.
    #[export(flags_3d_physics)]
    #[init(val = Setting::new(1))]
    pub collision_mask: Setting<i64>,
    /// Draws the way to the aim point in green, and the shot in red.
    #[export]
    pub debug_draw: Setting<bool>,

    /// What traverses, about its origin.
    #[export_group(name = "Parts")]
    #[export(node_path = ("Node3D"))]
    pub yaw_node: Setting<NodePath>,
    /// What elevates, about its origin. It may be under [member yaw_node], beside it, or the same
    /// node. Empty: the turret only traverses.
    #[export(node_path = ("Node3D"))]
    pub pitch_node: Setting<NodePath>,
    /// Where the gun elevates, for a model whose origin is elsewhere.
    #[export(node_path = ("Node3D"))]
    pub pitch_pivot_node: Setting<NodePath>,
    /// Where the shot leaves. It must be on the gun, and may be offset from both axes. Empty: the
    /// gun itself.
    #[export(node_path = ("Node3D"))]
    pub muzzle_node: Setting<NodePath>,
    /// The way down the barrel, in the muzzle's space.
    #[export]
    #[init(val = Setting::new(Vector3::FORWARD))]
    pub muzzle_axis: Setting<Vector3>,

    /// The ring's top speed against the hull, in radians a second. 0: no limit.
    #[export_group(name = "Motors")]
    #[export(range = (0.0, 360.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = Setting::new(TurretSettings::default().motors[0].speed))]
    pub yaw_speed: Setting<f32>,
    /// The gun's top speed, in radians a second. 0: no limit.
    #[export(range = (0.0, 360.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = Setting::new(TurretSettings::default().motors[1].speed))]
    pub pitch_speed: Setting<f32>,
    /// Of both motors, in radians a second squared. They brake in time. 0: no limit.
    #[export(range = (0.0, 1440.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s²"))]
    pub acceleration: Setting<f32>,
    /// False: the gun rides the hull's motion, and the motors bring it back.
    #[export]
    #[init(val = Setting::new(true))]
    pub stabilized: Setting<bool>,
    /// Smooths [method set_aim_angles] that arrives in steps. Make it about the time between two.
    #[export(range = (0.0, 0.5, 0.005, or_greater, suffix = "s"))]
    pub smoothing_half_life: Setting<f32>,

    /// The stop on the right. With a whole circle between the two stops, the ring is free.
    #[export_group(name = "Limits")]
    #[export(range = (-180.0, 180.0, 0.1, or_less, radians_as_degrees))]
    #[init(val = Setting::new(TurretSettings::default().limits.least.x))]
    pub min_yaw: Setting<f32>,
    /// The stop on the left.
    #[export(range = (-180.0, 180.0, 0.1, or_greater, radians_as_degrees))]
    #[init(val = Setting::new(TurretSettings::default().limits.most.x))]
    pub max_yaw: Setting<f32>,
    /// The lowest that the gun can point.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TurretSettings::default().limits.least.y))]
    pub min_pitch: Setting<f32>,
    /// The highest that the gun can point.
    #[export(range = (-90.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(TurretSettings::default().limits.most.y))]
    pub max_pitch: Setting<f32>,
    /// Raises [member min_pitch] over an engine deck or a mast: yaw across, and pitch up, in degrees.
    /// A domain of 0 to 1 stands for -180° to 180°. An axis that is too short for degrees is read as
    /// radians: a domain of up to 2π, or points that all lie within ±π/2.
    #[export]
    pub min_pitch_by_yaw: Setting<Option<Gd<Curve>>>,

    /// The shot's speed at the muzzle. The gun then allows for its drop and its flight. 0: hit-scan.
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
    /// Takes the lob, as a mortar does. That needs a high [member max_pitch].
    #[export]
    pub high_arc: Setting<bool>,
    /// Leads [member aim_node], whose velocity it measures. A teleport is no velocity.
    #[export]
    #[init(val = Setting::new(true))]
    pub lead_target: Setting<bool>,
    /// The shot leaves with the velocity that the hull gives the muzzle. Launch it with
    /// [method get_launch_velocity].
    #[export]
    pub inherit_velocity: Setting<bool>,

    runtime: Slot<TurretRuntime>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TurretAimDrive {
    fn on_notification(&mut self, what: Node3DNotification) {
        lifecycle::notify(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl TurretAimDrive {
    /// Emitted when the barrel comes within 0.5° of where it should be, and when it no longer is.
    #[signal]
    pub(super) fn on_target_changed(on_target: bool);

    /// Aims at a point in the world, which is not led. It stands until another call, or until
    /// [member aim_node] is set to another node.
    #[func(gd_self)]
    pub fn aim_at(this: Gd<Self>, point: Vector3) {
        this.run(|turret, cx| turret.command("aim_at", TurretCommand::Point(point.convert()), cx));
    }

    /// Drives to these angles from the hull, such as another peer's [method get_yaw] and
    /// [method get_pitch].
    #[func(gd_self)]
    pub fn set_aim_angles(this: Gd<Self>, yaw: f32, pitch: f32) {
        let order = TurretCommand::Angles(Vec2::new(yaw, pitch));
        this.run(|turret, cx| turret.command("set_aim_angles", order, cx));
    }

    /// Drops what was aimed at by a call. The turret goes back to [member aim_node], or to rest.
    #[func(gd_self)]
    pub fn clear_aim(this: Gd<Self>) {
        this.run(|turret, _| turret.set_order(None));
    }

    /// The turret's yaw from the hull, positive to the left, between -π and π.
    #[func(gd_self)]
    pub fn get_yaw(this: Gd<Self>) -> f32 {
        this.run(TurretRuntime::angles).x
    }

    /// The gun's pitch from the hull, positive up.
    #[func(gd_self)]
    pub fn get_pitch(this: Gd<Self>) -> f32 {
        this.run(TurretRuntime::angles).y
    }

    /// Whether the barrel is within `tolerance` radians of the aim point, or of the launch that hits
    /// it. False with no aim, and for a target that a projectile can't reach.
    #[func(gd_self)]
    pub fn is_on_target(this: Gd<Self>, tolerance: f32) -> bool {
        let answer = this.run(|turret, cx| {
            let tolerance = cx.checked(check_tolerance(tolerance))?;
            Some(turret.glance(cx)?.miss <= tolerance.min(f32::MAX))
        });
        answer.unwrap_or(false)
    }

    /// Whether a point in the world is within the limits and the projectile's range. A turret that
    /// only traverses is judged by its yaw.
    #[func(gd_self)]
    pub fn can_reach(this: Gd<Self>, point: Vector3) -> bool {
        this.run(|turret, cx| turret.can_reach(point.convert(), cx)) == Some(true)
    }

    /// The muzzle in the world. If the turret can't work, it is this node's own transform.
    #[func(gd_self)]
    pub fn get_muzzle_transform(this: Gd<Self>) -> Transform3D {
        this.run(TurretRuntime::muzzle_in_world).convert()
    }

    /// The velocity to give a shot that is fired now. For hit-scan, it is the barrel's direction.
    #[func(gd_self)]
    pub fn get_launch_velocity(this: Gd<Self>) -> Vector3 {
        this.run(TurretRuntime::launch_velocity)
            .unwrap_or_default()
            .convert()
    }

    /// Where a shot would land now, for a second reticle. It never hits the vehicle's own bodies. If it
    /// hits nothing, it is 2 km off, or for a projectile, 20 seconds into its flight.
    #[func(gd_self)]
    pub fn get_barrel_point(this: Gd<Self>) -> Vector3 {
        this.run(TurretRuntime::barrel_point).convert()
    }

    /// What is between the muzzle and the aim point, as `intersect_ray()` reports it, or nothing. That
    /// can be the vehicle's own mast, but not what rides on the turret.
    #[func(gd_self)]
    pub fn get_muzzle_blocker(this: Gd<Self>) -> VarDictionary {
        this.run(TurretRuntime::blocker)
    }

    /// Runs the motors on by one tick of `delta` seconds at once, for rollback. For as long as steps
    /// keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    pub fn step(this: Gd<Self>, delta: f64) {
        this.run(|turret, cx| turret.step(delta, cx));
    }
}

node_methods!(TurretAimDrive, TurretRuntime,
    /// What was aimed at by a call is dropped too, and the turret is at once on its next aim.
);

impl TurretAimDrive {
    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        let acceleration = self.acceleration.read(changed);
        let mut settings = TurretSettings {
            motors: [&self.yaw_speed, &self.pitch_speed].map(|speed| Motor {
                speed: speed.read(changed),
                acceleration,
            }),
            limits: TurretLimits {
                least: Vec2::new(self.min_yaw.read(changed), self.min_pitch.read(changed)),
                most: Vec2::new(self.max_yaw.read(changed), self.max_pitch.read(changed)),
                floor: None,
            },
            arc: if self.high_arc.read(changed) {
                Arc::High
            } else {
                Arc::Low
            },
            inherits_velocity: self.inherit_velocity.read(changed),
            smoothing_half_life: self.smoothing_half_life.read(changed),
            ..TurretSettings::default()
        };
        let rig = RigConfig {
            yaw_node: self.yaw_node.read(changed),
            pitch_node: optional(self.pitch_node.read(changed)),
            pitch_pivot_node: optional(self.pitch_pivot_node.read(changed)),
            muzzle_node: optional(self.muzzle_node.read(changed)),
            muzzle_axis: self.muzzle_axis.read(changed),
        };
        let mut problems = check(&mut settings, &rig);
        settings.projectile = projectile_of(
            self.projectile_speed.read(changed),
            self.projectile_gravity.read(changed),
            self.projectile_damping.read(changed),
            &mut problems,
        );
        Config {
            settings,
            problems,
            rig,
            aim_node: optional(self.aim_node.read(changed)),
            curve: self.min_pitch_by_yaw.read(changed),
            filter: Filter {
                mask: self.collision_mask.read(changed) as u32,
                areas: false,
            },
            stabilized: self.stabilized.read(changed),
            lead_target: self.lead_target.read(changed),
            enabled: self.enabled.read(changed),
            debug_draw: self.debug_draw.read(changed),
        }
    }
}
