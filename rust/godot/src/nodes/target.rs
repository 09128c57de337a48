//! What an `aim_node` names.

use boresight_core::aim::{Aim, Sight};
use boresight_core::geometry::{Ray, to_local};
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use crate::nodes::aim_ray::AimRay;
use crate::nodes::lock_on::LockOnAimAssist;
use crate::physics::blocker::Mark;
use crate::physics::cached_ray::Freshness;
use crate::physics::ray_caster::RayCaster;
use crate::physics::segment::Filter;
use crate::runtime::Run;
use crate::runtime::link::{Link, Transient};
use crate::runtime::problems::{Problem, Problems};
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;
use crate::scene::watch::Watch;

const AIM_NODE: Link = Link {
    property: "aim_node",
    wanted: "an AimRay, a LockOnAimAssist, or any Node3D to aim at",
};

pub enum Target {
    Ray(NodeRef<AimRay>),
    Lock(NodeRef<LockOnAimAssist>),
    Node(InterpolatedNode),
}

/// An `aim_node` that may be left empty, and whose node may come and go.
#[derive(Default)]
pub struct OptionalTarget(Transient<Target>);

impl OptionalTarget {
    pub fn get(&self) -> Option<&Target> {
        self.0.cached.get()
    }

    /// Call it when the path changes, and when the reader leaves the tree.
    pub fn forget(&mut self) {
        self.0.cached.clear();
    }

    /// As [`Target::point`], for the node at `path` from `host`.
    pub fn point(
        &mut self,
        host: &Node,
        path: Option<&NodePath>,
        character: InstanceId,
        now: Now,
    ) -> Result<Option<(Vec3, InstanceId)>, Problems> {
        let Some(path) = path else { return Ok(None) };
        (self
            .0
            .get_or_find(path, |watch| Target::find(host, path, watch))?)
        .point(character, now)
    }
}

/// The aim in one frame, in the skeleton's space.
pub struct Aiming {
    pub aim: Aim,
    /// The true aim point, which the reader may still be easing towards.
    pub point: Vec3,
    /// The node that leads the aim: the target, the ray, or its camera.
    pub source: InstanceId,
}

impl Target {
    pub fn find(host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Self, Problem> {
        let node: Gd<Node3D> = AIM_NODE.find(host, path, watch)?;
        Ok(match_class! { node,
            ray @ AimRay => Self::Ray(NodeRef::new(ray)),
            lock @ LockOnAimAssist => Self::Lock(NodeRef::new(lock)),
            node => Self::Node(InterpolatedNode::with_listener(node)),
        })
    }

    /// Whether it is a lock-on that holds nothing.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Lock(lock) if lock.get().is_ok_and(|it| it.run(|lock, cx| lock.point(cx.now).is_none())))
    }

    pub fn ray(&self) -> Option<&Gd<AimRay>> {
        match self {
            Self::Ray(ray) => ray.get().ok(),
            _ => None,
        }
    }

    /// Calls `cast` with the `AimRay`'s caster and filter, or failing that, with the reader's `own`.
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

    /// Whether it is a thing with a velocity, and not just where a line of sight ends.
    pub fn can_be_led(&self) -> bool {
        !matches!(self, Self::Ray(_))
    }

    /// The aim point in the world, and the node that leads it. `None` while a lock-on holds nothing,
    /// and for an `AimRay` that has a problem.
    pub fn point(
        &mut self,
        character: InstanceId,
        now: Now,
    ) -> Result<Option<(Vec3, InstanceId)>, Problems> {
        match self.read(&Affine3A::IDENTITY, character, Freshness::Now, now) {
            Ok(aiming) => Ok(Some((aiming.point, aiming.source))),
            Err(problems) => problems.into_result().map(|()| None),
        }
    }

    /// What the aim point is on.
    pub fn mark(&self, character: InstanceId) -> Option<Mark> {
        Some(match self {
            Self::Ray(ray) => {
                let sample = ray
                    .get()
                    .ok()?
                    .run(|ray, cx| ray.read_for(character, Freshness::Now, cx));
                Mark::Surface(sample?.collider)
            }
            Self::Lock(lock) => {
                Mark::Node(LockOnAimAssist::get_target(lock.get().ok()?.clone())?.upcast())
            }
            Self::Node(drawn) => Mark::Node(drawn.node.get().ok()?.clone().upcast()),
        })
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
            Self::Lock(node) => {
                let (point, source) =
                    (node.get()?.run(|lock, _| lock.point(now))).ok_or_else(Problems::default)?;
                let point = to_local(skeleton, point);
                Ok(Aiming {
                    aim: Aim::Point(point),
                    point,
                    source,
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
