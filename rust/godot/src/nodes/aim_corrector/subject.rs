//! Which gun is aimed at what, and noticing a change.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use boresight_core::aim::AimState;
use godot::init::is_editor_hint;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;

use super::node::AimCorrector;
use super::runtime::{CorrectorRuntime, Cx};
use super::solve::Scene;
use crate::scene::frame::Now;

/// What has lately been pointed at what. When that changes, the correction eases over.
///
/// Each is a hash, in the place of its [`AimState::switches`]. So a state that is loaded finds the
/// one that it was about, whatever the properties are by then.
#[derive(Default)]
pub struct Subjects([Option<NonZeroU32>; 8]);

impl Subjects {
    fn of(&mut self, state: &AimState) -> &mut Option<NonZeroU32> {
        &mut self.0[usize::from(state.switches()) % self.0.len()]
    }
}

/// A muzzle and its axis.
pub type GunIdentity = ((i32, Option<InstanceId>), Vector3);

impl CorrectorRuntime {
    pub fn gun_identity(&self) -> Option<GunIdentity> {
        self.gun().map(|gun| (gun.muzzle.identity(), gun.axis))
    }

    pub fn notice_switch(&mut self, scene: &Scene, now: Now) {
        let (Some((muzzle, axis)), Some(aiming)) = (self.gun_identity(), &scene.aiming) else {
            return;
        };
        let gun = (muzzle, axis.to_array().map(f32::to_bits));
        let way = (
            self.config.aim_pose,
            self.config.settings.projectile.is_some(),
        );
        let subject = NonZeroU32::new(FxBuildHasher.hash_one((gun, aiming.source, way)) as u32);

        let last = *self.subjects.of(self.timeline.begin(now.frame, 0.0).0);
        if last.is_some() && last != subject {
            self.timeline.amend(now.frame, AimState::switch);
        }
        if last != subject {
            self.advisor.expire();
            *self.subjects.of(self.timeline.begin(now.frame, 0.0).0) = subject;
        }
    }

    /// Has `weapon_changed` emitted, if the muzzle is not the one that it was last emitted for.
    pub fn announce_weapon(&mut self, cx: &mut Cx) {
        let muzzle = self.gun().and_then(|gun| gun.muzzle.identity().1);
        if std::mem::replace(&mut self.announced, muzzle) != muzzle && !is_editor_hint() {
            cx.later(|node| {
                let muzzle = AimCorrector::aimed_muzzle(node);
                if node.is_instance_valid() {
                    node.signals().weapon_changed().emit(muzzle.as_ref());
                }
            });
        }
    }
}
