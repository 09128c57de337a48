//! Aim assist for a gamepad: `StickAimAssist`.

mod debug_lines;
mod node;
mod runtime;
mod survey;
mod viewer;

#[cfg(feature = "editor")]
pub use node::StickAimAssist;
