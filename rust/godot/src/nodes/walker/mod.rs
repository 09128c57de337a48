//! A walker's upper body: `WalkerTorsoStabilizer` and its `WalkerArm`s.

#[macro_use]
mod properties;

mod arm;
mod limb;
mod node;
mod queries;
mod rig;
mod runtime;
mod sight_mount;

#[cfg(feature = "editor")]
pub use arm::WalkerArm;
#[cfg(feature = "editor")]
pub use properties::WalkerTorsoStabilizer;
