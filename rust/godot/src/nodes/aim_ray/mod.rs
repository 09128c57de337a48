//! `AimRay` finds where a character's shot lands.

#[macro_use]
mod properties;

mod node;
mod runtime;
mod view;

pub use properties::AimRay;
