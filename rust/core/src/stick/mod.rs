//! Aim assist for a gamepad's stick: the look slows over a target, and partly follows it.
//!
//! ```
//! use boresight_core::geometry::Ray;
//! use boresight_core::glam::{Affine3A, Vec2, Vec3};
//! use boresight_core::stick::{StickAssist, StickInput, StickState, View};
//! use boresight_core::targeting::{PlacedShape, Solid, Target};
//!
//! let sight = Ray { origin: Vec3::ZERO, direction: Vec3::NEG_Z };
//! let view = View { sight, eyes: sight.origin, up: Vec3::Y, zoom: 1.0 };
//! let place = sight.at(10.0);
//! let transform = Affine3A::from_translation(place);
//! let ball = PlacedShape { solid: Solid::Sphere { radius: 0.5 }, transform };
//! let target = Target { id: "ball", place, shapes: vec![ball] };
//! let input = StickInput { look: Vec2::new(0.01, 0.0), movement: Vec2::ZERO };
//!
//! let assist = StickAssist::default();
//! let (state, turn) = assist.step(&StickState::default(), &view, input, [&target], 1.0 / 60.0);
//! assert_eq!((state.target(), turn), (Some(&"ball"), input.look / 2.0));
//! ```

mod assist;
mod state;
mod view;

pub use assist::{StickAssist, StickInput};
pub use state::StickState;
pub use view::View;
