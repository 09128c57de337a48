//! `AimCorrector` points a gun at the place where its shot lands.

mod advice;
mod armament;
mod config;
mod detail;
mod limbs;
mod node;
mod queries;
mod rig;
mod runtime;
mod solve;
mod subject;
mod walls;

pub use node::AimCorrector;
