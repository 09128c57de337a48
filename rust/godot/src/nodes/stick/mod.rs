//! Aim assist for a gamepad: `StickAimAssist`.

#[macro_use]
mod properties;

mod choice;
mod debug_lines;
mod node;
mod rig;
mod runtime;

pub use properties::StickAimAssist;
