//! `RootOffsetModifier`: a model that stays behind when its body snaps.

#[macro_use]
mod properties;

mod node;
mod platform;
mod rig;
mod runtime;
