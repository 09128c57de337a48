//! A gun on two motors: a ring that traverses, and a trunnion that elevates.
//!
//! The gunner's aim is at once where it should be, and the motors follow at their own speed. Once
//! there, they hold exactly, however the hull and the target move. A pair of angles is a yaw (x) and
//! a pitch (y) against the hull.

mod arcs;
mod drive;
mod gunner;
mod motor;
mod mount;
mod state;

pub use arcs::{Arcs, PitchFloor};
pub use drive::{Scene, TurretSettings};
pub use gunner::{Gunner, Solution};
pub use motor::{Goal, Motor, Shaft};
pub use mount::Mount;
pub use state::{Order, TurretState};
