//! Inverse kinematics: solvers that turn bones, and keep no history.
//!
//! - A [`Chain`] of [`Joint`]s shares out the turn that points a barrel.
//! - [`TwoBoneIk`] brings the end of a limb to a place.
//! - [`aim_free_arm`] and [`aim_gimbal`] point a gun on a ball joint, or on two hinges.

mod arm;
mod chain;
pub(crate) mod gimbal;
mod two_bone;

pub use arm::{Hinge, aim_free_arm, aim_gimbal};
pub(crate) use chain::motion_of;
pub use chain::{Chain, Joint};
pub use two_bone::TwoBoneIk;
pub(crate) use two_bone::{length_of, wrist_of};
