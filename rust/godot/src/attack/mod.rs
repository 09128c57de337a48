//! Attack aim assist: `AttackAimAssist` and each attack's `AimAssistParameters`.

mod assist;
mod attacker;
mod engagement;
mod footing;
mod parameters;
mod requests;
mod search;
mod sketch;
