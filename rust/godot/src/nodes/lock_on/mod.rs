//! Lock-on: `LockOnAimAssist`.

#[macro_use]
mod properties;

mod calls;
mod choice;
mod held;
mod node;
mod rig;
mod runtime;

pub use properties::LockOnAimAssist;
