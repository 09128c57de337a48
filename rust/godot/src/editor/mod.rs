//! The editor tools: one-click set-up, an inspector button, and gizmos. They know the nodes as a
//! script would, by their properties and methods.

mod commands;
mod gizmo;
mod menu;
mod plugin;
mod root_travel;
mod scene;
