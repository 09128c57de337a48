//! What all the nodes need.

pub mod axes;
pub mod bones;
pub mod caster;
pub mod convert;
pub mod debug_view;
mod directory;
pub mod drawn;
pub mod flag;
pub mod frame;
pub mod late;
pub mod lifecycle;
pub mod link;
pub mod live;
pub mod modifier;
pub mod muzzle;
pub mod prefetch;
mod preview;
pub mod problems;
pub mod projectile;
pub mod rollback;
pub mod root_motion;
pub mod saved_state;
pub mod sounder;
pub mod stagger;
pub mod tracer;
pub mod visibility;
pub mod watch;
