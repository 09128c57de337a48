//! The classes that games use. In each folder, `node.rs` is what scripts and the inspector see, and
//! `runtime.rs` is the work behind it.

pub mod aim_corrector;
pub mod aim_ray;
pub mod attack;
pub mod lock_on;
pub mod root_offset;
pub mod stick;
mod target;
pub mod turret;
pub mod walker;
