//! The way from one node's space to another's, with a turret's parts as they were placed.

use glam::Affine3A;
use godot::prelude::*;

use super::part::Part;
use crate::scene::convert::Convert;
use crate::scene::node_ref::{Gone, NodeRef};
use crate::scene::tree::carriers;

/// It is made of local transforms, so it is as exact 5 km from the origin as at it.
pub struct Route {
    /// From each end up to the node that carries both.
    ends: [Box<[NodeRef<Node3D>]>; 2],
}

impl Route {
    /// `None` is the world.
    pub fn new(from: Option<&Gd<Node3D>>, to: Option<&Gd<Node3D>>) -> Self {
        let [mut up, mut down] = [from, to].map(|end| {
            end.cloned()
                .into_iter()
                .flat_map(carriers)
                .collect::<Vec<_>>()
        });
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        Self {
            ends: [up, down].map(|end| end.into_iter().map(NodeRef::new).collect()),
        }
    }

    pub fn transform(&self, parts: &[Part]) -> Result<Affine3A, Gone> {
        let product = |nodes: &[NodeRef<Node3D>]| {
            nodes.iter().try_fold(Affine3A::IDENTITY, |below, node| {
                Ok(match parts.iter().find(|part| part.id == node.id()) {
                    Some(part) => part.rest * below,
                    None => node.get()?.get_transform().convert() * below,
                })
            })
        };
        match &self.ends {
            [up, down] if down.is_empty() => product(up),
            [up, down] => Ok(product(down)?.inverse() * product(up)?),
        }
    }
}
