//! `AimCorrector` points a gun at the place where its shot lands.

mod blocker;
mod config;
mod detail;
mod node;
mod queries;
mod rig;
mod runtime;
mod solve;
mod subject;
mod target;
