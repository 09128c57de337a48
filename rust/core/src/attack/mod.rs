//! Picking the target that the player meant, and closing the distance to it.
//!
//! ```
//! use boresight_core::attack::{Priority, Ranking, Solid};
//! use boresight_core::geometry::{Axes, Stance};
//! use boresight_core::glam::{Affine3A, Vec3};
//!
//! let stance = Stance { center: Vec3::ZERO, axes: Axes::MODEL };
//! let ball = Solid::Sphere { radius: 0.5 };
//! let targets = [Vec3::new(0.0, 0.0, 6.0), Vec3::new(1.0, 0.0, 2.0)]
//!     .map(|place| stance.bearing(&ball, &Affine3A::from_translation(place), true).unwrap());
//!
//! let ranking = Ranking { priority: Priority::Distance, similar_distance: 0.5, similar_angle: 0.1 };
//! assert_eq!(ranking.order(&targets), [1, 0]);
//! ```

mod bearing;
mod engagement;
mod lunge;
#[doc(hidden)]
mod plan;
#[doc(hidden)]
mod pursuit;
mod ranking;
mod solid;
mod warp;

pub use bearing::Bearing;
pub use engagement::AttackState;
pub(crate) use lunge::is_a_step;
pub use lunge::{Lunge, LungeEnd, Quarry};
#[doc(hidden)]
pub use plan::{Limits, Plan, Sighting};
#[doc(hidden)]
pub use pursuit::{Ending, Progress, Pursuit};
pub use ranking::{Priority, Ranking};
pub use solid::Solid;
