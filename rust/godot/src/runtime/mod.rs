//! What every node has: properties, one lifecycle, a driver, problems and saved state.
//!
//! A node holds only its properties. Its work is done by a [`Runtime`], which is lent a checked copy
//! of them. A runtime never runs the game's code: it leaves signals, and moves that scripts can hear
//! of, to its [`Context`]. So nothing can be freed under it, and a handler may call back.

pub mod class;
mod context;
pub mod driver;
mod host;
pub mod lifecycle;
pub mod link;
pub mod methods;
pub mod notifications;
pub mod problems;
pub mod property;
mod reporter;
pub mod switches;
pub mod uninterpolated;

pub use context::Context;
pub use host::Run;
pub use lifecycle::{Pace, Runtime, RuntimeNode};
pub(crate) use methods::node_methods;
