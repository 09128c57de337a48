//! What a developer can see of the nodes at work: debug lines, and the debugger's monitors.

pub mod calls;
mod heap;
pub mod lines;
pub mod monitors;
pub mod view;
