//! Attack aim assist: `AttackAimAssist` and each attack's `AimAssistParameters`.

mod attacker;
pub mod debug_lines;
mod engagement;
mod floor;
mod footing;
pub mod node;
pub mod parameters;
mod request;
mod runtime;
mod search;

#[cfg(feature = "editor")]
pub use node::AttackAimAssist;
#[cfg(feature = "editor")]
pub use parameters::AimAssistParameters;
