//! `TurretAimDrive` aims a gun that is built of plain nodes.

mod config;
mod floor;
mod node;
mod part;
mod queries;
mod rig;
mod route;
mod runtime;
