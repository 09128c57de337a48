//! Turning a chain of bones until a barrel's line passes through a point.
//!
//! ```
//! use boresight_core::aim::{Aim, AimSettings, AimState, Chain, Joint};
//! use boresight_core::geometry::{Axes, Ray};
//! use boresight_core::glam::{Mat3A, Vec3};
//!
//! let chest = Joint::new(Vec3::new(0.0, 1.3, 0.0), Mat3A::IDENTITY, 1.0).unwrap();
//! let barrel = Ray { origin: Vec3::new(-0.2, 1.4, 0.7), direction: Vec3::Z };
//! let target = Vec3::new(1.0, 1.5, 5.0);
//!
//! let mut joints = [chest];
//! let mut chain = Chain::new(&mut joints, barrel);
//! let aim = Some(Aim::Point(target));
//! AimSettings::default().step(&AimState::default(), &mut chain, Axes::MODEL.into(), aim, 1.0 / 60.0);
//! assert!(chain.barrel().miss(target) < 1e-5);
//! ```

mod axis_hint;
mod ballistics;
mod chain;
mod corrector;
mod depth;
mod posture;
mod smoothing;
mod sounding;

pub use axis_hint::AxisHint;
pub use ballistics::Ballistics;
pub use chain::{Chain, Joint, swing_onto};
pub use corrector::{Aim, AimOutcome, AimSettings, AimState, AimStatus, Facing};
pub use depth::{Sight, Trace};
pub use smoothing::AimSmoothing;
pub use sounding::{SightState, Sounding};
