//! Aim assist for a gamepad: `StickAimAssist`.

mod adjust;
mod assist;
mod candidate;
mod guide;
mod lookout;
mod sketch;
mod viewer;
