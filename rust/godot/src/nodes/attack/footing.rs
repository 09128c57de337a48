//! How far a lunge can go before a wall or a ledge.

use boresight_core::geometry::Stance;
use glam::{Affine3A, Vec3};
use godot::classes::{CollisionObject3D, PhysicsShapeQueryParameters3D, Shape3D, SphereShape3D};
use godot::prelude::*;

use super::attacker::{Attacker, BALL_RADIUS};
use crate::physics::ray_caster::RayCaster;
use crate::physics::segment::Filter;
use crate::physics::space::{Space, wait_for_shape};
use crate::scene::convert::Convert;
use crate::scene::tree::subtree;

/// In metres: the room left to a wall, and from the character's middle to a ledge.
const WALL_MARGIN: f32 = 0.05;
const LEDGE_MARGIN: f32 = 0.25;
/// The ground is felt for this often along the way, in metres. A drop of more than `LEDGE` between
/// two such places is a ledge.
const STRIDE: f32 = 0.15;
const LEDGE: f32 = 0.4;
/// A character with no ground this far below is in the air, and has no ledge to keep from.
const AIRBORNE: f32 = 0.3;
/// The character's shape is lifted by this, so that it does not scrape the ground.
const LIFT: f32 = 0.05;
/// The upward part of the normal of a slope of 45°, the steepest that counts as ground.
const WALKABLE: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// Bounds the work of one tick.
const MOST_STRIDES: u32 = 256;

pub struct Footing {
    caster: RayCaster,
    ground: Filter,
    step_height: f32,
    /// For the character's shape, against obstacles.
    sweep: Gd<PhysicsShapeQueryParameters3D>,
}

impl Footing {
    /// Nothing under `target` is in the way.
    pub fn new(
        attacker: &Attacker,
        target: Option<Gd<Node>>,
        obstacle_mask: u32,
        step_height: f32,
    ) -> Self {
        let colliders = [attacker.root(), target]
            .into_iter()
            .flatten()
            .flat_map(|root| subtree::<CollisionObject3D>(&root));
        let own: Array<Rid> = colliders.map(|collider| collider.get_rid()).collect();
        let mut sweep = PhysicsShapeQueryParameters3D::new_gd();
        sweep.set_collision_mask(obstacle_mask);
        sweep.set_exclude(&own);
        let mut caster = RayCaster::default();
        caster.set_exceptions(own.iter_shared());

        // The floor need not be an obstacle, but it is something that the character collides with.
        let body = attacker.character_as::<CollisionObject3D>();
        let mask = obstacle_mask | body.map_or(0, |body| body.get_collision_mask());
        Self {
            caster,
            ground: Filter { mask, areas: false },
            step_height,
            sweep,
        }
    }

    /// The part of `step` that is safe.
    pub fn clip(
        &mut self,
        space: &Space,
        attacker: &Attacker,
        stance: &Stance,
        step: Vec3,
    ) -> Vec3 {
        let (heading, length) = step.normalize_and_length();
        if length == 0.0 {
            return Vec3::ZERO;
        }
        let (shape, place, half_height) = body_shape(attacker, stance);
        let (up, aside) = (stance.axes.up(), stance.level(heading).length());
        // A step that leaps off the ground leaves its ledges behind.
        let (to_ledge, rise) = match heading.dot(up) < WALKABLE / 2.0 && aside > 0.0 {
            true => self.follow_ground(
                space,
                stance,
                stance.level(heading) / aside,
                length * aside,
                half_height,
            ),
            false => (f32::INFINITY, 0.0),
        };
        let length = length.min(to_ledge / aside);
        if length <= 0.0 {
            return Vec3::ZERO;
        }
        let step_height = self.step_height;
        let mut free_share = |lift: f32, rise: f32| {
            let motion = (heading + up * rise) * (length + WALL_MARGIN);
            let start = Affine3A::from_translation(up * (LIFT + lift)) * place;
            self.sweep(space, stance, &shape, &start, motion)
                .unwrap_or(1.0)
        };
        let mut share = free_share(0.0, rise);
        if share < 1.0 && step_height > 0.0 {
            share = share.max(free_share((step_height - LIFT / 2.0).max(0.0), 0.0));
        }
        heading * ((length + WALL_MARGIN) * share - WALL_MARGIN).clamp(0.0, length)
    }

    /// How far there is ground, and by how much it rises in each metre.
    fn follow_ground(
        &mut self,
        space: &Space,
        stance: &Stance,
        heading: Vec3,
        length: f32,
        half_height: f32,
    ) -> (f32, f32) {
        let up = stance.axes.up();
        let mut feel = |from: Vec3, depth: f32| {
            let hit =
                self.caster
                    .cast(space, from, from - up * (half_height + depth), self.ground)?;
            Some(hit.position + up * half_height).filter(|_| hit.normal != Vec3::ZERO)
        };
        let Some(first) = feel(stance.center, AIRBORNE) else {
            return (f32::INFINITY, 0.0);
        };
        let (mut here, mut gone, mut rise) = (first, 0.0, 0.0);
        for _ in 0..MOST_STRIDES {
            let stride = STRIDE.min(length + LEDGE_MARGIN - gone);
            let Some(next) = (stride > 1e-4)
                .then(|| feel(here + heading * stride, LEDGE))
                .flatten()
            else {
                break;
            };
            // Something that rises more steeply than a slope is a wall, and the sweep's business.
            let is_slope = (next - here).dot(up) <= stride;
            here = if is_slope {
                next
            } else {
                here + heading * stride
            };
            if gone < length {
                rise = (here - first).dot(up) / (gone + stride);
            }
            gone += stride;
        }
        (gone - LEDGE_MARGIN + 1e-4, rise.max(0.0))
    }

    /// The share of `motion` that is free of walls.
    fn sweep(
        &mut self,
        space: &Space,
        stance: &Stance,
        shape: &Gd<Shape3D>,
        start: &Affine3A,
        motion: Vec3,
    ) -> Option<f32> {
        let mut space = space.state()?;
        wait_for_shape(shape);
        self.sweep.set_shape(shape);
        self.sweep.set_transform(start.convert());
        self.sweep.set_motion(motion.convert());
        let shares = space.cast_motion(&self.sweep);
        let (free, touching) = (shares.get(0).filter(|&free| free < 1.0)?, shares.get(1)?);

        let contact =
            Affine3A::from_translation(motion * touching + motion.normalize_or_zero() * 0.01)
                * *start;
        self.sweep.set_transform(contact.convert());
        self.sweep.set_motion(Vector3::ZERO);
        let normal = space
            .get_rest_info(&self.sweep)
            .get_or_nil("normal")
            .try_to::<Vector3>();
        let is_slope = normal.is_ok_and(|normal| normal.convert().dot(stance.axes.up()) > WALKABLE);
        (!is_slope).then_some(free)
    }
}

/// The character's shape, its place, and the height of the centre over its lowest point. One that
/// has no shape is taken for a ball, with its centre up to a metre over the ground.
fn body_shape(attacker: &Attacker, stance: &Stance) -> (Gd<Shape3D>, Affine3A, f32) {
    let up = stance.axes.up();
    let shaped = attacker.first_shape().and_then(|(shape, placed)| {
        let sole = placed.nearest(stance.center - up * 100.0)?;
        Some((
            shape,
            placed.transform,
            (stance.center - sole).dot(up).max(0.1),
        ))
    });
    shaped.unwrap_or_else(|| {
        let mut ball = SphereShape3D::new_gd();
        ball.set_radius(BALL_RADIUS);
        (
            ball.upcast(),
            Affine3A::from_translation(stance.center + up * BALL_RADIUS),
            1.0,
        )
    })
}
