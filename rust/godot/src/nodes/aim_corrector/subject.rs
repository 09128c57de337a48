//! Which gun is aimed at what, and noticing a change.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use boresight_core::Timeline;
use boresight_core::aim::AimState;
use rustc_hash::FxBuildHasher;

use super::armament::{Gun, GunIdentity};
use super::properties::{AimCorrector, Cx};
use super::shot::Input;

/// What has lately been pointed at what. When that changes, the correction eases over.
#[derive(Default)]
pub struct Subjects {
    /// Each is a hash, in the place of its [`AimState::switches`]. So a state that is loaded finds the
    /// one that it was about, whatever the properties are by then.
    recent: [Option<NonZeroU32>; 8],
    /// The gun of the last pass.
    gun: Option<GunIdentity>,
}

impl Subjects {
    /// Tells `timeline` if the gun or the aim is another than its state is about. Returns whether it is new.
    #[inline]
    pub fn notice_switch(
        &mut self,
        gun: Option<&Gun>,
        input: &Input,
        timeline: &mut Timeline<AimState>,
        cx: &Cx,
    ) -> bool {
        let (Some(gun), Some(aim), settings) = (gun, &input.aim, &cx.props.settings) else {
            return false;
        };
        let subject = (
            gun.identity(),
            aim.source,
            settings.pose as u8,
            settings.projectile.is_some(),
        );
        let subject = NonZeroU32::new(FxBuildHasher.hash_one(subject) as u32);
        let place = |timeline: &mut Timeline<AimState>| {
            usize::from(timeline.begin(cx.now.frame, 0.0).0.switches()) % 8
        };

        let last = self.recent[place(timeline)];
        if last.is_some() && last != subject {
            timeline.amend(cx.now.frame, AimState::switch);
        }
        self.recent[place(timeline)] = subject;
        last != subject
    }

    /// Has `weapon_changed` emitted if the muzzle is another than in the last pass. A gun that has
    /// only been measured anew has its marker moved.
    #[inline]
    pub fn announce(&mut self, gun: Option<&Gun>, cx: &mut Cx) {
        let gun = gun.map(Gun::identity);
        let last = std::mem::replace(&mut self.gun, gun);
        if last.and_then(|it| it.muzzle) != gun.and_then(|it| it.muzzle) {
            cx.emit(|node| {
                let muzzle = AimCorrector::get_muzzle_node(node.clone());
                if node.is_instance_valid() {
                    node.signals().weapon_changed().emit(muzzle.as_ref());
                }
            });
        } else if last != gun {
            cx.later(|node| _ = AimCorrector::get_muzzle_node(node.clone()));
        }
    }
}
