//! The methods and signals of `RootOffsetModifier`, as scripts see them.

use boresight_core::root_offset::RootOffsetState;
use godot::prelude::*;

use super::properties::*;
use super::runtime::RootOffsetRuntime;
use crate::runtime::Run;
use crate::scene::convert::Convert;
use crate::skeleton::modifier::modifier_methods;

#[godot_api]
impl RootOffsetModifier {
    /// The model stays behind and catches up.
    #[constant]
    pub const MODE_INTERPOLATE: i64 = 0;
    /// The model stays put in the world, up to the limit. It is for turning in place.
    #[constant]
    pub const MODE_ACCUMULATE: i64 = 1;
    /// The model keeps the offset that it has, and moves with the body.
    #[constant]
    pub const MODE_HOLD: i64 = 2;
    /// The model moves with the body, while the offset fades.
    #[constant]
    pub const MODE_RELEASE: i64 = 3;

    /// The model's yaw from the body, positive to the left. After the body has turned left, it is
    /// negative. It is as of the skeleton's last update, so it does not yet show a snap in this frame.
    #[func(gd_self)]
    pub fn get_rotation_offset(this: Gd<Self>) -> f32 {
        this.run(|offset, cx| offset.visible_state(cx).yaw())
    }

    /// From the body's place to the model's, in the world.
    #[func(gd_self)]
    pub fn get_translation_offset(this: Gd<Self>) -> Vector3 {
        let shift = this.run(|offset, cx| offset.translation_of(&offset.visible_state(cx)));
        shift.convert()
    }

    /// For a turn-in-place clip to hand back what it has turned. The offset shrinks by the size of
    /// `angle`, whatever its sign, and never past zero.
    #[func(gd_self)]
    pub fn consume_rotation(this: Gd<Self>, angle: f32) {
        this.run(|offset, cx| offset.turn("consume_rotation", angle, cx, RootOffsetState::consume));
    }

    /// For a clip with root motion to turn the model by `angle`, positive to the left. Unlike
    /// [method consume_rotation], it can turn the model away from the body too.
    #[func(gd_self)]
    pub fn apply_root_rotation(this: Gd<Self>, angle: f32) {
        this.run(|offset, cx| offset.turn("apply_root_rotation", angle, cx, RootOffsetState::turn));
    }
}

modifier_methods!(RootOffsetModifier, RootOffsetRuntime, bones = ["root_bone"],
    /// The next frame shows no offset.
);
