//! The `RootOffsetModifier` node, as scripts and the inspector see it.

use boresight_core::root_offset::{Channel, Mode, RootOffsetSettings};
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::rig::RigConfig;
use super::runtime::{Config, RootOffsetRuntime};
use crate::runtime::methods::node_methods;
use crate::runtime::problems::{Problem, Problems};
use crate::runtime::{Run, Setting, Slot};
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;
use crate::skeleton::bones::offer_bone_names;
use crate::skeleton::{modifier, step};

/// Lets a body snap to a new facing while its model turns smoothly after it.
///
/// Make it the first modifier of the character's [Skeleton3D]. It never moves the body, and the
/// model never flicks, whoever moves the body and whenever in the frame.
#[derive(GodotClass)]
#[class(init, tool, base = SkeletonModifier3D)]
pub struct RootOffsetModifier {
    /// The bone to offset. Empty: every bone without a parent.
    #[export]
    root_bone: Setting<GString>,
    /// The way that the model stands, in the skeleton's space. Zero: found from the model.
    #[export]
    up_axis: Setting<Vector3>,
    /// A longer move than this in one frame clears the offset.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Setting::new(RootOffsetSettings::default().teleport_distance))]
    teleport_distance: Setting<f32>,
    /// Draws the body's facing as a cyan arrow, and the root's as a magenta one.
    #[export]
    debug_draw: Setting<bool>,

    /// What the model does when the body turns about its up axis: one of the `MODE_` constants.
    #[export_group(name = "Rotation")]
    #[export(enum = (Interpolate, Accumulate, Hold, Release))]
    #[init(val = Setting::new(Self::MODE_INTERPOLATE))]
    rotation_mode: Setting<i64>,
    /// The time in which the model makes up half of a turn.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(RootOffsetSettings::default().rotation.half_life))]
    rotation_half_life: Setting<f32>,
    /// The model is never turned further than this from the body.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = Setting::new(RootOffsetSettings::default().rotation.limit))]
    max_rotation_error: Setting<f32>,

    /// What the model does when the body moves: one of the `MODE_` constants.
    #[export_group(name = "Translation")]
    #[export(enum = (Interpolate, Accumulate, Hold, Release))]
    #[init(val = Setting::new(Self::MODE_RELEASE))]
    translation_mode: Setting<i64>,
    /// The time in which the model makes up half of a move.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Setting::new(RootOffsetSettings::default().translation.half_life))]
    translation_half_life: Setting<f32>,
    /// The model is never further than this from the body.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Setting::new(RootOffsetSettings::default().translation.limit))]
    max_translation_error: Setting<f32>,

    runtime: Slot<RootOffsetRuntime>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for RootOffsetModifier {
    #[func(gd_self)]
    fn process_modification_with_delta(this: Gd<Self>, delta: f64) {
        modifier::run_pass::<RootOffsetRuntime>(&this, delta);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        modifier::notify(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "root_bone" {
            offer_bone_names(&self.base(), property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        Self::get_setup_problems(self.to_gd())
    }
}

#[godot_api]
impl RootOffsetModifier {
    /// The model stays behind and catches up.
    #[constant]
    const MODE_INTERPOLATE: i64 = 0;
    /// The model stays put in the world, up to the limit. It is for turning in place.
    #[constant]
    const MODE_ACCUMULATE: i64 = 1;
    /// The model keeps the offset that it has, and moves with the body.
    #[constant]
    const MODE_HOLD: i64 = 2;
    /// The model moves with the body, while the offset fades.
    #[constant]
    const MODE_RELEASE: i64 = 3;

    /// The model's yaw from the body, positive to the left. After the body has turned left, it is
    /// negative. It is as of the skeleton's last update, so it does not yet show a snap in this frame.
    #[func(gd_self)]
    fn get_rotation_offset(this: Gd<Self>) -> f32 {
        this.run(|offset, _| this.is_active().then(|| offset.timeline.state().yaw()))
            .unwrap_or(0.0)
    }

    /// From the body's place to the model's, in the world.
    #[func(gd_self)]
    fn get_translation_offset(this: Gd<Self>) -> Vector3 {
        let shift = this.run(|offset, _| {
            this.is_active()
                .then(|| offset.translation_of(offset.timeline.state()))
        });
        shift.unwrap_or_default().convert()
    }

    /// For a turn-in-place clip to hand back what it has turned. The offset shrinks by the size of
    /// `angle`, whatever its sign, and never past zero.
    #[func(gd_self)]
    fn consume_rotation(this: Gd<Self>, angle: f32) {
        this.run(|offset, cx| match angle.is_finite() {
            true => offset.timeline.amend(cx.now.frame, |state| state.consume(angle)),
            false => cx.report_call(Problem::new(
                "consume_rotation() was given a NaN or an infinity, and did nothing. Pass a finite angle.",
            )),
        });
    }

    /// For a clip with root motion to turn the model by `angle`, positive to the left. Unlike
    /// [method consume_rotation], it can turn the model away from the body too.
    #[func(gd_self)]
    fn apply_root_rotation(this: Gd<Self>, angle: f32) {
        this.run(|offset, cx| match angle.is_finite() {
            true => offset.timeline.amend(cx.now.frame, |state| state.turn(angle)),
            false => cx.report_call(Problem::new(
                "apply_root_rotation() was given a NaN or an infinity, and did nothing. Pass a finite angle.",
            )),
        });
    }

    /// Runs the history on by one tick of `delta` seconds at once, for rollback. It updates the
    /// whole skeleton, so bone attachments move too. Step a character's nodes in the order in which
    /// they run, from `_physics_process` or `_process`.
    ///
    /// For as long as steps keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f64) {
        step::step::<RootOffsetRuntime>(&this, delta);
    }
}

node_methods!(RootOffsetModifier, RootOffsetRuntime,
    /// The next frame shows no offset.
);

impl RootOffsetModifier {
    pub(super) fn config(&self, changed: &DirtyHandle) -> Config {
        let mut problems = Problems::default();
        let mut channel =
            |name: &str, mode: &Setting<i64>, half_life: &Setting<f32>, limit: &Setting<f32>| {
                let mode = mode.read(changed);
                problems.check_choice(
                    name,
                    mode,
                    &[
                        "MODE_INTERPOLATE",
                        "MODE_ACCUMULATE",
                        "MODE_HOLD",
                        "MODE_RELEASE",
                    ],
                );
                Channel {
                    mode: match mode {
                        Self::MODE_ACCUMULATE => Mode::Accumulate,
                        Self::MODE_HOLD => Mode::Hold,
                        Self::MODE_RELEASE => Mode::Release,
                        _ => Mode::Interpolate,
                    },
                    half_life: half_life.read(changed),
                    limit: limit.read(changed),
                }
            };
        let settings = RootOffsetSettings {
            rotation: channel(
                "rotation_mode",
                &self.rotation_mode,
                &self.rotation_half_life,
                &self.max_rotation_error,
            ),
            translation: channel(
                "translation_mode",
                &self.translation_mode,
                &self.translation_half_life,
                &self.max_translation_error,
            ),
            teleport_distance: self.teleport_distance.read(changed),
            ..RootOffsetSettings::default()
        };
        problems.check_amounts(&[
            ("rotation_half_life", settings.rotation.half_life),
            ("max_rotation_error", settings.rotation.limit),
            ("translation_half_life", settings.translation.half_life),
            ("max_translation_error", settings.translation.limit),
            ("teleport_distance", settings.teleport_distance),
        ]);
        Config {
            settings,
            problems,
            debug_draw: self.debug_draw.read(changed),
            rig: RigConfig {
                root_bone: self.root_bone.read(changed),
                up_axis: self.up_axis.read(changed),
            },
        }
    }
}
