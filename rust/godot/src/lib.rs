//! Boresight's Godot nodes. Each reads the scene, steps `boresight_core`, writes the pose and
//! emits its signals. What they have in common lives in [`shared`].

mod aim;
mod attack;
#[cfg(feature = "editor")]
mod editor;
mod monitors;
mod root_offset;
mod shared;
mod singleton;
mod stick;
mod targeting;
mod walker;

use godot::init::{InitStage, is_editor_hint};
use godot::prelude::*;

struct Extension;

// SAFETY: nodes are used only on the thread that owns them, and only while they are alive.
#[gdextension(entry_symbol = boresight_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            singleton::load_settings();
        } else if stage == InitStage::MainLoop && !is_editor_hint() {
            monitors::register();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::MainLoop {
            monitors::unregister();
        }
        if matches!(stage, InitStage::MainLoop | InitStage::Scene) {
            shared::caster::shut_down();
            shared::drawn::shut_down();
            shared::late::shut_down();
        }
    }
}
