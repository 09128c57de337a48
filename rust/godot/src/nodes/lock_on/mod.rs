//! Lock-on: `LockOnAimAssist`.

mod choice;
mod held;
mod node;
mod runtime;
mod survey;
mod watcher;

pub use node::LockOnAimAssist;
