//! What can be told from the shapes and names of a skeleton and its gun.

mod arms;
mod barrel;
mod names;
mod props;
mod spine;

pub use arms::{Arm, find_arms};
pub use barrel::find_barrel;
pub use names::closest_name;
pub use props::Prop;
pub use spine::{RestBone, find_spine};
