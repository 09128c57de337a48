//! The switches that apply to every node, and the launch solver.

use std::sync::atomic::{AtomicBool, Ordering};

use boresight_core::launch::{Arc, Projectile};
use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;

use crate::shared::convert::Convert;

pub static CORRECTION_ENABLED: Switch = Switch::new("boresight/correction_enabled", true);
pub static DEBUG_DRAW: Switch = Switch::new("boresight/debug_draw", false);

/// Switches that apply to every Boresight node, and a solver for projectiles.
///
/// The switches work in an exported game too, so that a tester can see whether an effect comes from the
/// correction. Their start values are the project settings under `boresight/`. The command line
/// overrides those with `-- --boresight-off` and `-- --boresight-debug`.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct Boresight {
    /// False eases every correction out.
    #[var(get, set)]
    correction_enabled: PhantomVar<bool>,
    /// Draws every node's debug lines, whatever its own `debug_draw` says.
    #[var(get, set)]
    debug_draw: PhantomVar<bool>,
    base: Base<Object>,
}

#[godot_api]
impl Boresight {
    /// How to launch a shot at `speed` from the point `from`, so that it meets a `target` that
    /// keeps its `target_velocity`. The result has the unit `direction`, and the `time` in flight.
    ///
    /// `gravity` is an acceleration, and `damping` is linear, as on a [RigidBody3D], whose default
    /// is 0.1. `high_arc` takes the lob where there is one.
    ///
    /// It is empty if the target can't be reached or is at `from`, if `speed` is not above zero, if
    /// `damping` is negative, and if any number is not finite.
    #[func]
    #[allow(
        clippy::too_many_arguments,
        reason = "GDScript has no named arguments or structs"
    )]
    fn solve_launch(
        &self,
        from: Vector3,
        target: Vector3,
        target_velocity: Vector3,
        speed: f32,
        gravity: Vector3,
        #[opt(default = false)] high_arc: bool,
        #[opt(default = 0.0)] damping: f32,
    ) -> VarDictionary {
        let projectile = Projectile {
            speed,
            gravity: gravity.convert(),
            damping,
        };
        let arc = if high_arc { Arc::High } else { Arc::Low };
        let launch = projectile.solve((target - from).convert(), target_velocity.convert(), arc);
        launch.map_or_else(VarDictionary::new, |launch| {
            vdict! { "direction" => launch.direction.convert(), "time" => launch.time }
        })
    }

    #[func]
    fn get_correction_enabled(&self) -> bool {
        CORRECTION_ENABLED.is_on()
    }

    #[func]
    fn set_correction_enabled(&self, value: bool) {
        CORRECTION_ENABLED.set(value);
    }

    #[func]
    fn get_debug_draw(&self) -> bool {
        DEBUG_DRAW.is_on()
    }

    #[func]
    fn set_debug_draw(&self, value: bool) {
        DEBUG_DRAW.set(value);
    }
}

/// Takes the switches' start values from the project settings and the command line.
pub fn load_settings() {
    CORRECTION_ENABLED.load("--boresight-off");
    DEBUG_DRAW.load("--boresight-debug");
}

/// A global flag that nodes can read without calling into the engine.
pub struct Switch {
    setting: &'static str,
    default: bool,
    value: AtomicBool,
}

impl Switch {
    const fn new(setting: &'static str, default: bool) -> Self {
        Self {
            setting,
            default,
            value: AtomicBool::new(default),
        }
    }

    pub fn is_on(&self) -> bool {
        self.value.load(Ordering::Relaxed)
    }

    fn set(&self, value: bool) {
        self.value.store(value, Ordering::Relaxed);
    }

    /// `flag`, on the command line, sets the opposite of the default.
    fn load(&self, flag: &str) {
        let mut settings = ProjectSettings::singleton();
        let default = self.default.to_variant();
        if !settings.has_setting(self.setting) {
            settings.set_setting(self.setting, &default);
        }
        settings.set_initial_value(self.setting, &default);
        settings.set_as_basic(self.setting, true);

        self.set(if Os::singleton().get_cmdline_user_args().contains(flag) {
            !self.default
        } else {
            settings
                .get_setting_with_override(self.setting)
                .booleanize()
        });
    }
}
