//! `AimRay` finds where a character's shot lands.

#[macro_use]
mod properties;

mod node;
mod runtime;
mod turn_watch;
mod view;
mod viewpoint;

pub use properties::AimRay;
