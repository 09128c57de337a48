//! One-click set-up, for the editor and for scripts. It knows the nodes as a script would, by their
//! properties and methods. What is guessed from shapes and names is in `boresight_core::rig`.

pub mod aim;
#[cfg(feature = "editor")]
pub mod attack;
mod character;
mod clips;
mod edit;
#[cfg(feature = "editor")]
mod gait;
mod gun;
mod muzzle;
mod trial;
#[cfg(feature = "editor")]
mod turning;
#[cfg(feature = "editor")]
pub mod turret;
#[cfg(feature = "editor")]
mod turret_parts;
#[cfg(feature = "editor")]
pub mod walker;

use glam::Vec3;

pub use character::Character;
#[cfg(feature = "editor")]
pub use edit::Change;
pub use edit::Edit;

/// Why a set-up can't be carried out, and what to do about it.
pub type Refusal = String;

/// Without the noise of floats, which the inspector would show.
fn tidy(vector: Vec3) -> Vec3 {
    (vector * 1e4).round() / 1e4 + Vec3::ZERO
}
