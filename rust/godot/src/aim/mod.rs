//! Aim correction: `AimRay` finds where the shot lands, and `AimCorrector` points the gun there.

mod blocker;
mod config;
mod corrector;
mod detail;
mod pass;
mod queries;
mod ray;
mod rig;
mod sighter;
mod solve;
mod subject;
mod target;
mod view;

pub use ray::AimRay;
pub use sighter::Sighter;
