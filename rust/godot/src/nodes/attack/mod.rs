//! Attack aim assist: `AttackAimAssist` and each attack's `AimAssistParameters`.

#[macro_use]
mod properties;

mod attacker;
pub mod debug_lines;
mod engagement;
mod floor;
mod footing;
mod node;
mod parameters;
mod request;
mod runtime;

#[cfg(feature = "editor")]
pub use parameters::AimAssistParameters;
#[cfg(feature = "editor")]
pub use properties::AttackAimAssist;
