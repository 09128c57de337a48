//! Finding the colliders in a volume that count as targets.

mod overlap;
mod rules;
mod shapes;

pub use overlap::{Overlap, wait_for_shape};
pub use rules::{Rejection, TargetRules, belongs_to, is_in_sight, is_present, saved_node};
pub use shapes::{Part, is_ground, parts_of, read_quarries};
