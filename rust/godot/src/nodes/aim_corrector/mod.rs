//! `AimCorrector` points a gun at the place where its shot lands.

#[macro_use]
mod properties;

mod advice;
mod armament;
mod binding;
mod detail;
mod limbs;
mod node;
mod queries;
mod rig;
mod runtime;
mod shot;
mod subject;
mod walls;

pub use properties::AimCorrector;
