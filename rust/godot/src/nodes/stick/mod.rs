//! Aim assist for a gamepad: `StickAimAssist`.

#[macro_use]
mod properties;

mod choice;
mod debug_lines;
mod node;
mod rig;
mod runtime;

#[cfg(feature = "editor")]
pub use properties::StickAimAssist;
