//! What a corrector aims at.

use boresight_core::aim::{Aim, Sight};
use boresight_core::geometry::{Ray, to_local};
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::sighter::Sighter;
use crate::shared::drawn::Drawn;
use crate::shared::frame::Now;
use crate::shared::link::Link;
use crate::shared::live::Live;
use crate::shared::problems::{Problem, Problems};
use crate::shared::sounder::Freshness;
use crate::shared::watch::Watch;

const AIM_NODE: Link = Link {
    property: "aim_node",
    wanted: "an AimRay, or any Node3D to aim at",
};

pub enum Target {
    Ray(Live<Sighter>),
    Node(Drawn),
}

/// The aim in one frame, in the skeleton's space.
pub struct Aiming {
    pub aim: Aim,
    /// The true aim point, which the corrector may still be easing towards.
    pub point: Vec3,
    /// Tells this aim from one that it does not continue: the node, and whether a camera leads it.
    pub identity: (InstanceId, bool),
}

impl Target {
    pub fn find(host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Self, Problem> {
        let node: Gd<Node3D> = AIM_NODE.find(host, path, watch)?;
        Ok(match node.try_cast() {
            Ok(ray) => Self::Ray(Live::of(&ray)),
            Err(node) => Self::Node(Drawn::new(node)),
        })
    }

    /// `skeleton` is the skeleton's transform. An `AimRay` tells of its own problems, so the error
    /// may be empty.
    pub fn read(
        &mut self,
        skeleton: &Affine3A,
        character: &Gd<Node>,
        freshness: Freshness,
        now: Now,
    ) -> Result<Aiming, Problems> {
        match self {
            Self::Node(drawn) => {
                let point = to_local(skeleton, drawn.transform(now).translation.into());
                if !point.length_squared().is_finite() {
                    let text =
                        "The position of aim_node is not finite. Mend the script that moves it.";
                    return Err(Problem::new(text).into());
                }
                Ok(Aiming {
                    aim: Aim::Point(point),
                    point,
                    identity: (drawn.node.instance_id_unchecked(), false),
                })
            }
            Self::Ray(node) => {
                let mut ray = node.get();
                let reading = ray
                    .read_for(character, freshness, now)
                    .ok_or_else(Problems::default)?;
                let direction = skeleton.matrix3.inverse() * reading.line.direction;
                let metre = direction.length();
                let line = Ray {
                    origin: to_local(skeleton, reading.line.origin),
                    direction: direction / metre,
                };
                Ok(Aiming {
                    aim: Aim::Sight(Sight {
                        line,
                        metre,
                        depth: reading.depth,
                        trace: reading.trace,
                    }),
                    point: line.at(reading.depth * metre),
                    identity: (node.id(), ray.uses_camera()),
                })
            }
        }
    }
}
