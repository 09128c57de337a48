//! What a corrector aims at.

use boresight_core::aim::{Aim, Sight};
use boresight_core::geometry::{Ray, to_local};
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use crate::nodes::aim_ray::AimRay;
use crate::physics::cached_ray::Freshness;
use crate::physics::ray_caster::RayCaster;
use crate::physics::segment::Filter;
use crate::runtime::Run;
use crate::runtime::link::Link;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;
use crate::scene::watch::Watch;

const AIM_NODE: Link = Link {
    property: "aim_node",
    wanted: "an AimRay, or any Node3D to aim at",
};

pub enum Target {
    Ray(NodeRef<AimRay>),
    Node(InterpolatedNode),
}

/// The aim in one frame, in the skeleton's space.
pub struct Aiming {
    pub aim: Aim,
    /// The true aim point, which the corrector may still be easing towards.
    pub point: Vec3,
    /// The node that leads the aim: the target, the ray, or its camera.
    pub source: InstanceId,
}

impl Target {
    pub fn find(host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Self, Problem> {
        let node: Gd<Node3D> = AIM_NODE.find(host, path, watch)?;
        Ok(match node.try_cast() {
            Ok(ray) => Self::Ray(NodeRef::new(ray)),
            Err(node) => Self::Node(InterpolatedNode::with_listener(node)),
        })
    }

    pub fn ray(&self) -> Option<&Gd<AimRay>> {
        match self {
            Self::Ray(ray) => ray.get().ok(),
            Self::Node(_) => None,
        }
    }

    /// Calls `cast` with the `AimRay`'s caster and filter, or failing that, with the corrector's `own`.
    pub fn with_caster<T>(
        &self,
        own: &mut RayCaster,
        cast: impl FnOnce(&mut RayCaster, Filter) -> Option<T>,
    ) -> Option<T> {
        match self.ray() {
            Some(ray) => ray.run(|ray, _| {
                let (caster, filter) = ray.caster();
                cast(caster, filter)
            }),
            None => cast(own, Filter::default()),
        }
    }

    /// `skeleton` is the skeleton's transform. An `AimRay` tells of its own problems, so the error
    /// may be empty.
    pub fn read(
        &mut self,
        skeleton: &Affine3A,
        character: InstanceId,
        freshness: Freshness,
        now: Now,
    ) -> Result<Aiming, Problems> {
        match self {
            Self::Node(drawn) => {
                let point = to_local(skeleton, drawn.transform(now)?.translation.into());
                if !point.length_squared().is_finite() {
                    let text =
                        "The position of aim_node is not finite. Mend the script that moves it.";
                    return Err(Problem::new(text).into());
                }
                Ok(Aiming {
                    aim: Aim::Point(point),
                    point,
                    source: drawn.node.id(),
                })
            }
            Self::Ray(node) => {
                let (sample, camera) = (node.get()?)
                    .run(|ray, cx| {
                        Some((
                            ray.read_for(character, freshness, cx)?,
                            ray.camera().map(Gd::instance_id),
                        ))
                    })
                    .ok_or_else(Problems::default)?;
                let direction = skeleton.matrix3.inverse() * sample.line.direction;
                let metre = direction.length();
                let line = Ray {
                    origin: to_local(skeleton, sample.line.origin),
                    direction: direction / metre,
                };
                Ok(Aiming {
                    aim: Aim::Sight(Sight {
                        line,
                        metre,
                        depth: sample.depth,
                        trace: sample.trace,
                    }),
                    point: line.at(sample.depth * metre),
                    source: camera.unwrap_or(node.id()),
                })
            }
        }
    }
}
