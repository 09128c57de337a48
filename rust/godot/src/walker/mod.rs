//! A walker's upper body: `WalkerTorsoStabilizer` and its `WalkerArm`s.

mod arm;
mod config;
mod limb;
mod pass;
mod queries;
mod rig;
mod sight_mount;
mod stabilizer;
