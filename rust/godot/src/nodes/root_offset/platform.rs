//! Telling a platform's motion from the body's own.

use boresight_core::geometry::{is_invertible, rotation_of};
use boresight_core::root_offset::{Carried, FloorRide, FloorStep};
use glam::{Affine3A, Vec3};
use godot::classes::{Area3D, CharacterBody3D, RigidBody3D, Skeleton3D, StaticBody3D};
use godot::prelude::*;

use crate::physics::floor::{Deck, platform_velocity};
use crate::scene::frame::{Now, tick};
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;
use crate::scene::reads::Reads;
use crate::scene::tree::{ancestors, is};

pub struct Platform {
    /// What the character is a child of. Its space is the one in which the body's motion counts.
    carrier: Option<InterpolatedNode>,
    body: Option<NodeRef<CharacterBody3D>>,
    ride: FloorRide,
    pub deck: Deck,
}

impl Platform {
    pub fn under(skeleton: &Gd<Skeleton3D>) -> Self {
        let is_character = |node: &Gd<Node>| {
            is::<CharacterBody3D>(node) || is::<RigidBody3D>(node) || is::<Area3D>(node)
        };
        let body = ancestors(skeleton).find(is_character);
        let spatial = |node: &Gd<Node>| node.clone().try_cast::<Node3D>().ok();
        // With no body of its own, a character has at least a node above its model.
        let ground = || ancestors(skeleton).skip(2).find(is::<StaticBody3D>);
        let carrier = match &body {
            Some(body) => spatial(body).and_then(|body| body.get_parent_node_3d()),
            None => ground().as_ref().and_then(spatial),
        };
        Self {
            carrier: carrier.map(InterpolatedNode::new),
            body: body.and_then(|body| body.try_cast().ok()).map(NodeRef::new),
            ride: FloorRide::default(),
            deck: Deck::default(),
        }
    }

    /// The carrier's place and rotation in the world, without its scale.
    pub fn space(&mut self, reads: &mut Reads) -> Affine3A {
        match self.carrier.as_mut().map(|carrier| reads.drawn(carrier)) {
            Some(Ok(it)) if it != Affine3A::IDENTITY && is_invertible(&it) => {
                Affine3A::from_rotation_translation(rotation_of(&it.matrix3), it.translation.into())
            }
            _ => Affine3A::IDENTITY,
        }
    }

    /// What a shift of the world has done to the body in `space`, unless that went along with it.
    pub fn take_shift(&mut self, space: &Affine3A) -> Option<Vec3> {
        let origin = space.translation.into();
        let before = std::mem::replace(&mut self.deck, Deck::at(origin));
        Some(space.matrix3.transpose() * before.shift(origin).err()?)
    }

    /// What the floor has done to the body, as [`FloorRide::step`] tells it, but in `space`. `up` is
    /// in that too.
    pub fn carried(
        &mut self,
        space: &Affine3A,
        up: Vec3,
        dt: f32,
        has_moved: bool,
        is_even: bool,
        now: Now,
    ) -> (Vec3, Carried) {
        let Some(Ok(body)) = self.body.as_ref().map(NodeRef::get) else {
            return Default::default();
        };
        let (velocity, spin) = platform_velocity(body);
        let to_space = space.matrix3.transpose();
        let step = FloorStep {
            frame: now.frame,
            dt,
            velocity,
            yaw_rate: (to_space * spin).dot(up),
            has_moved,
            is_even,
        };
        let clock = || (tick(), body.get_physics_process_delta_time() as f32);
        let (shift, mut besides) = self.ride.step(&step, clock);
        besides.shift = to_space * besides.shift;
        (to_space * shift, besides)
    }
}
