//! Where in the engine's loop a call is made.

use std::cell::Cell;
use std::sync::OnceLock;

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

/// The present moment of the main loop.
#[derive(Clone, Copy, PartialEq)]
pub struct Now {
    /// The frame that is being prepared. Its physics ticks have the same number.
    pub frame: u64,
    /// Whether this is inside a physics tick.
    pub in_tick: bool,
    /// Whether nodes are about to be drawn somewhere between two ticks.
    pub interpolating: bool,
}

impl Now {
    pub fn get() -> Self {
        thread_local! {
            static INTERPOLATION: Cell<Option<(u64, bool)>> = const { Cell::new(None) };
        }
        let engine: &Engine = &Engine::singleton();
        let (frame, in_tick) = (engine.get_process_frames(), engine.is_in_physics_frame());
        let interpolation = match INTERPOLATION.get() {
            Some((read_in, enabled)) if read_in == frame => enabled,
            _ => scene_tree().is_some_and(|tree| tree.is_physics_interpolation_enabled()),
        };
        INTERPOLATION.set(Some((frame, interpolation)));
        Self {
            frame,
            in_tick,
            interpolating: interpolation && !in_tick,
        }
    }
}

/// The number of the physics tick that is running, or ran last.
pub fn tick() -> u64 {
    Engine::singleton().get_physics_frames()
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// Whether physics runs on its own thread. It can then be queried only in a physics tick.
pub fn physics_is_threaded() -> bool {
    static THREADED: OnceLock<bool> = OnceLock::new();
    *THREADED.get_or_init(|| {
        let setting = "physics/3d/run_on_separate_thread";
        (ProjectSettings::singleton().get_setting_with_override(setting)).booleanize()
    })
}
