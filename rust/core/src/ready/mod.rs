//! Telling whether a pose holds its gun to aim.
//!
//! It goes by the pose, and never by which clip is playing. So it is the same for an
//! `AnimationPlayer`, for any blend of a tree, and for a pose that code makes.
//!
//! ```
//! use boresight_core::geometry::Axes;
//! use boresight_core::glam::{Quat, Vec2, Vec3};
//! use boresight_core::ready::{AimingPoses, ArmPose, HeldPose, Verdict};
//!
//! let held = |reach, barrel| HeldPose {
//!     arm: ArmPose { chest: Quat::IDENTITY, hand: Quat::IDENTITY, reach, other_hand: Vec3::ZERO },
//!     barrel,
//!     axes: Axes::MODEL,
//!     aim: Vec2::ZERO,
//! };
//! let no_clips = AimingPoses::default();
//! assert_eq!(no_clips.judge(&held(Vec3::Z, Vec3::Z), 0.0), Verdict::Plausible);
//! assert_eq!(no_clips.judge(&held(Vec3::NEG_Y, Vec3::NEG_Y), 0.0), Verdict::AtEase);
//! ```

mod arm_pose;
mod clip_name;
mod labels;
mod poses;
mod readiness;

pub use arm_pose::{ArmPose, HeldPose};
pub use clip_name::names_clip;
pub use labels::{ClipLabel, ClipSamples, label_clips};
pub use poses::{AimingPoses, Verdict};
pub use readiness::Readiness;
