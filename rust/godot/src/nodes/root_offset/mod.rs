//! `RootOffsetModifier`: a model that stays behind when its body snaps.

mod node;

mod platform;
mod rig;
mod runtime;
