//! The `RootOffsetModifier` class, and its properties.

use boresight_core::root_offset::{Mode, RootOffsetSettings};
use godot::classes::SkeletonModifier3D;
use godot::prelude::*;

use crate::runtime::class::class;
use crate::runtime::property::{Amount, choice};

class! {
    /// Lets a body snap to a new facing while its model turns smoothly after it.
    ///
    /// Make it the first modifier of the character's [Skeleton3D]. It never moves the body, and the
    /// model never flicks, whoever moves the body and whenever in the frame.
    #[class(base = SkeletonModifier3D, parts = (settings: RootOffsetSettings))]
    pub struct RootOffsetModifier {
        /// The bone to offset. Empty: every bone without a parent.
        #[export]
        root_bone: GString = GString::new(),
        /// The way that the model stands, in the skeleton's space. Zero: found from the model.
        #[export]
        up_axis: Vector3 = Vector3::ZERO,
        /// A longer move than this in one frame clears the offset.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        teleport_distance: Amount => settings.teleport_distance,
        /// Draws the body's facing as a cyan arrow, and the root's as a magenta one.
        #[export]
        debug_draw: bool = false,

        /// What the model does when the body turns about its up axis: one of the `MODE_` constants.
        #[export_group(name = "Rotation")]
        #[export(enum = (Interpolate, Accumulate, Hold, Release))]
        rotation_mode: Mode => settings.rotation.mode,
        /// The time in which the model makes up half of a turn.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        rotation_half_life: Amount => settings.rotation.half_life,
        /// The model is never turned further than this from the body.
        #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
        max_rotation_error: Amount => settings.rotation.limit,

        /// What the model does when the body moves: one of the `MODE_` constants.
        #[export_group(name = "Translation")]
        #[export(enum = (Interpolate, Accumulate, Hold, Release))]
        translation_mode: Mode => settings.translation.mode,
        /// The time in which the model makes up half of a move.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        translation_half_life: Amount => settings.translation.half_life,
        /// The model is never further than this from the body.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
        max_translation_error: Amount => settings.translation.limit,
    }
}

choice!(Mode {
    Interpolate = MODE_INTERPOLATE,
    Accumulate = MODE_ACCUMULATE,
    Hold = MODE_HOLD,
    Release = MODE_RELEASE,
});
