//! Lock-on: `LockOnAimAssist`.

#[macro_use]
mod properties;

mod choice;
mod debug_lines;
mod held;
mod node;
mod rig;
mod runtime;

pub use properties::LockOnAimAssist;
