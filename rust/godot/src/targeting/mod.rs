//! Finding the colliders in a volume that count as targets.

mod overlap;
mod rules;
mod shapes;

pub use overlap::overlapping;
pub use rules::{Rejection, TargetRules, is_in_sight};
pub use shapes::{Part, is_ground, parts_of};
