//! `AimRay` finds where a character's shot lands.

mod node;
mod runtime;
mod view;

pub use node::AimRay;
