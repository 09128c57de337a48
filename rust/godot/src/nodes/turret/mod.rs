//! `TurretAimDrive` aims a gun that is built of plain nodes.

mod config;
mod floor;
mod node;
#[cfg(feature = "editor")]
mod outline;
mod part;
mod queries;
mod rig;
mod route;
mod runtime;

#[cfg(feature = "editor")]
pub use node::TurretAimDrive;
#[cfg(feature = "editor")]
pub use outline::Outline;
