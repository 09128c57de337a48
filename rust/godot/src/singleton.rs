//! The switches that apply to every node.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;

pub static CORRECTION_ENABLED: Switch = Switch::new("boresight/correction_enabled", true);
pub static DEBUG_DRAW: Switch = Switch::new("boresight/debug_draw", false);

/// Switches that apply to every Boresight node.
///
/// They work in an exported game too, so that a tester can see whether an effect comes from the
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
