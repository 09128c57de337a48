//! Telling a platform's motion from the body's own.

use boresight_core::geometry::{is_invertible, rotation_of};
use boresight_core::root_offset::Carried;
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
    /// While the floor moves: the frame of the last pass, and the ride in the frame before and in that.
    rides: Option<(u64, Ride, Ride)>,
    /// Whether the body has been seen to move in a frame that had no tick.
    moves_in_frames: bool,
    pub deck: Deck,
}

/// The floor's velocity, as of a physics tick.
#[derive(Clone, Copy)]
struct Ride {
    tick: u64,
    velocity: Vec3,
}

impl Platform {
    pub fn under(skeleton: &Gd<Skeleton3D>) -> Self {
        let is_character = |node: &Gd<Node>| {
            is::<CharacterBody3D>(node) || is::<RigidBody3D>(node) || is::<Area3D>(node)
        };
        let body = ancestors(skeleton).find(is_character);
        let carrier = match &body {
            Some(body) => body
                .clone()
                .try_cast::<Node3D>()
                .ok()
                .and_then(|body| body.get_parent_node_3d()),
            // With no body of its own, a character has at least a node above its model.
            None => ancestors(skeleton)
                .skip(2)
                .find(is::<StaticBody3D>)
                .and_then(|node| node.try_cast().ok()),
        };
        Self {
            carrier: carrier.map(InterpolatedNode::new),
            body: body.and_then(|body| body.try_cast().ok()).map(NodeRef::new),
            rides: None,
            moves_in_frames: false,
            deck: Deck::default(),
        }
    }

    /// The carrier's place and rotation in the world, without its scale.
    pub fn space(&mut self, reads: &mut Reads) -> Affine3A {
        let transform = self
            .carrier
            .as_mut()
            .and_then(|carrier| reads.drawn(carrier).ok());
        transform
            .filter(|transform| *transform != Affine3A::IDENTITY && is_invertible(transform))
            .map_or(Affine3A::IDENTITY, |transform| {
                let rotation = rotation_of(&transform.matrix3);
                Affine3A::from_rotation_translation(rotation, transform.translation.into())
            })
    }

    /// What a shift of the world has done to the body in `space`, unless that went along with it.
    pub fn take_shift(&mut self, space: &Affine3A) -> Option<Vec3> {
        let origin = space.translation.into();
        let shift = std::mem::replace(&mut self.deck, Deck::at(origin))
            .shift(origin)
            .err()?;
        Some(space.matrix3.transpose() * shift)
    }

    /// What the floor has done to a body that `has_moved` in a step of `dt` seconds: the shift at its
    /// former velocity, and the most that it can have done besides. Its velocity may have changed at
    /// any time in the step, and it turns a body only if the game has it so.
    ///
    /// `is_even` says that the body is seen to move in every step. `up` is in `space`.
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
        let before = (self.rides.take())
            .map(|(frame, before, latest)| if frame == now.frame { before } else { latest });
        let is_still = velocity == Vec3::ZERO
            && spin == Vec3::ZERO
            && before.is_none_or(|it| it.velocity == Vec3::ZERO);
        if is_still {
            return Default::default();
        }
        // Bodies move in whole ticks, however short the frame.
        let length = (body.get_physics_process_delta_time() as f32).max(1e-6);
        let (most_ticks, tick) = ((dt / length - 1e-3).ceil().max(1.0), tick());
        let before = before.unwrap_or(Ride {
            tick: tick.saturating_sub(most_ticks as u64),
            velocity: Vec3::ZERO,
        });
        self.rides = Some((now.frame, before, Ride { tick, velocity }));
        let ticks = (tick - before.tick) as f32;
        self.moves_in_frames |= has_moved && ticks == 0.0 && !is_even;
        let span = match is_even || self.moves_in_frames {
            _ if !has_moved => 0.0,
            true => dt,
            false => ticks.min(most_ticks + 1.0) * length,
        };
        let to_space = space.matrix3.transpose();
        let besides = Carried {
            yaw: (to_space * spin).dot(up) * most_ticks * length * 1.01,
            shift: to_space * (velocity - before.velocity) * span,
        };
        (to_space * before.velocity * span, besides)
    }
}
