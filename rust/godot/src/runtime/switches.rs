//! The switches that apply to every node.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;

pub static CORRECTION_ENABLED: Switch = Switch::new("boresight/correction_enabled", true);
pub static DEBUG_DRAW: Switch = Switch::new("boresight/debug_draw", false);

/// Takes the switches' start values from the project settings and the command line.
pub fn load() {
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

    pub fn set(&self, value: bool) {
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

        let is_flipped = Os::singleton().get_cmdline_user_args().contains(flag);
        let set = settings
            .get_setting_with_override(self.setting)
            .booleanize();
        self.set(if is_flipped { !self.default } else { set });
    }
}
