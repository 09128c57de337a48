//! What the editor draws of a turret.

use boresight_core::turret::{Mount, TurretLimits};
use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::properties::TurretAimDrive;
use crate::runtime::Run;
use crate::runtime::problems::Problems;

pub struct Outline {
    pub mount: Mount,
    /// From the hull's space to the world.
    pub hull: Affine3A,
    pub limits: TurretLimits,
    pub target: Option<Vec3>,
}

impl Outline {
    /// `None` unless `node` is a `TurretAimDrive` that works.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let drive = node.clone().try_cast::<TurretAimDrive>().ok()?;
        drive.run(|turret, cx| {
            let (_, input) = turret.read(cx, &mut Problems::default())?;
            Some(Self {
                mount: input.mount,
                hull: input.hull,
                limits: cx.props.settings.limits.clone(),
                target: input.target,
            })
        })
    }
}
