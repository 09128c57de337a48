//! A walker's upper body: a torso without the gait, that follows the aim lazily, a sight that holds
//! its point, and guns that converge on it.
//!
//! ```
//! use boresight_core::geometry::Axes;
//! use boresight_core::glam::{Affine3A, Vec2, Vec3};
//! use boresight_core::walker::{Body, Build, WalkerSettings, WalkerState};
//!
//! let pelvis = Affine3A::from_translation(Vec3::Y * 4.0);
//! let torso = Affine3A::from_translation(Vec3::Y * 5.0);
//! let build = Build::new(Axes::MODEL, &pelvis, &torso, 0.0);
//! let body = Body { skeleton: Affine3A::IDENTITY, pelvis, torso, posture: None, root: None };
//!
//! let mut state = WalkerState::default();
//! state.sight.add_input(Vec2::new(0.5, 0.0));
//! let nothing_is_hit = |_line| None;
//! let (state, pose) = WalkerSettings::default().step(&state, &build, &body, 0.016, nothing_is_hit);
//! assert!((state.sight.angles().x - 0.5).abs() < 1e-6);
//! assert!(pose.line.direction.x > 0.0);
//! ```

mod arm;
mod follow;
mod gait;
mod guide;
mod posture;
mod range;
mod sight;
mod state;
mod upper_body;

pub use arm::{Hinge, aim_free_arm, aim_gimbal};
pub use follow::TorsoFollow;
#[doc(hidden)]
pub use guide::GuideSettings;
pub use posture::PostureSettings;
pub use range::RangeSettings;
pub use sight::{LockSettings, SightHold};
pub use state::WalkerState;
pub use upper_body::{Body, Build, WalkerPose, WalkerSettings};
