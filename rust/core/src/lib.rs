//! The maths of Boresight, with no engine, clock or I/O.
//!
//! Each feature is settings, state and a step: `settings.step(&state, input, dt)` returns the
//! next state and changes nothing, so a step can be redone, and a state can be [saved](snapshot).
//!
//! Units are metres, seconds and radians. Yaw is positive to the left, and pitch is positive up.
//!
//! An item that is hidden from this documentation serves only the Godot nodes, and may change.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod aim;
pub mod attack;
mod ease;
pub mod geometry;
mod gimbal;
pub mod launch;
#[doc(hidden)]
pub mod lock;
#[doc(hidden)]
pub mod motion;
pub mod rig;
pub mod root_offset;
pub mod snapshot;
pub mod stick;
mod timeline;
#[doc(hidden)]
pub mod turret;
pub mod walker;

pub use glam;
pub use timeline::Timeline;
