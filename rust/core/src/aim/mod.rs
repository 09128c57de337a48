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

mod arm;
mod axis_hint;
mod ballistics;
mod body;
mod chain;
mod corrector;
mod depth;
mod double_aim;
mod grip;
mod posture;
mod smoothing;
mod sounding;
mod state;
mod step;
mod swing;
mod walls;

pub use axis_hint::AxisHint;
pub use ballistics::Ballistics;
#[doc(hidden)]
pub use body::{Body, BodySettings, Limb};
pub use chain::{Chain, Joint, swing_onto};
pub use corrector::{Aim, AimOutcome, AimSettings, AimStatus, Facing};
pub use depth::{Sight, Trace};
#[doc(hidden)]
pub use double_aim::DoubleAimHint;
pub use smoothing::AimSmoothing;
pub use sounding::{SightState, Sounding};
pub use state::AimState;
#[doc(hidden)]
pub use walls::{WALL_PROBES, Wall, WallProbe};
