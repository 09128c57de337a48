//! The editor tools: one-click set-up, an inspector button, and gizmos.
//!
//! The user may delete a node or reload its scene between any two frames. So what lasts beyond one
//! call names a node by its instance id, never by a `Gd`.

mod commands;
mod dialog;
mod gizmo;
mod history;
mod menu;
mod plugin;
mod root_travel;
mod scene;
