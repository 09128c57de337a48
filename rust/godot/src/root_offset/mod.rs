//! `RootOffsetModifier`: a model that stays behind when its body snaps.

mod node;
mod pass;
mod platform;
mod rig;
