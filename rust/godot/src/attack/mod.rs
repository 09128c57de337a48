//! Attack aim assist: `AttackAimAssist` and each attack's `AimAssistParameters`.

pub mod assist;
pub mod attacker;
mod engagement;
mod footing;
pub mod parameters;
mod requests;
mod search;
pub mod sketch;
