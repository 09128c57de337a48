//! Physics queries: one ray pipeline and one target search, on any physics set-up.

pub mod actor;
pub mod blocker;
pub mod cached_ray;
pub mod candidate;
mod overlap;
pub mod projectile;
pub mod ray_caster;
pub mod rules;
pub mod scanner;
pub mod segment;
pub mod shapes;
pub mod space;
pub mod stagger;
pub mod volume;
