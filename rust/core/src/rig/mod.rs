//! What can be told from a skeleton's shape and names.

mod names;
mod spine;

pub use names::closest_name;
pub use spine::{RestBone, find_spine};
