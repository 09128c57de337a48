//! The `RootOffsetModifier` node, as scripts and the inspector see it.

use std::cell::RefMut;

use boresight_core::root_offset::{Channel, Mode, RootOffsetSettings};
use godot::classes::notify::Node3DNotification;
use godot::classes::{ISkeletonModifier3D, SkeletonModifier3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::pass::{Config, Offsetter};
use super::rig::RigConfig;
use crate::shared::bones::offer_bone_names;
use crate::shared::convert::Convert;
use crate::shared::frame::Now;
use crate::shared::live::{Setting, Slot};
use crate::shared::modifier::{self, Modifier};
use crate::shared::problems::{Problem, Problems};
use crate::shared::rollback;
use crate::shared::watch::Watch;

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

    pub(super) worker: Slot<Offsetter>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for RootOffsetModifier {
    #[func(gd_self)]
    fn process_modification_with_delta(mut this: Gd<Self>, delta: f64) {
        modifier::run_pass::<Offsetter>(&mut this, delta);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        modifier::on_notification::<Offsetter>(self, what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "root_bone" {
            offer_bone_names(&self.base(), property);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_problems()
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
    #[func]
    fn get_rotation_offset(&self) -> f32 {
        if self.base().is_active() {
            self.offsetter().timeline.state().yaw()
        } else {
            0.0
        }
    }

    /// From the body's place to the model's, in the world.
    #[func]
    fn get_translation_offset(&self) -> Vector3 {
        if self.base().is_active() {
            let offsetter = self.offsetter();
            (offsetter.translation_of(offsetter.timeline.state())).convert()
        } else {
            Vector3::ZERO
        }
    }

    /// For a turn-in-place clip to hand back what it has turned. The offset shrinks by the size of
    /// `angle`, whatever its sign, and never past zero.
    #[func]
    fn consume_rotation(&self, angle: f32) {
        let mut offsetter = self.offsetter();
        if angle.is_finite() {
            (offsetter.timeline).amend(Now::get().frame, |state| state.consume(angle));
        } else {
            offsetter.reporter.report_call(Problem::new(
                "consume_rotation() was given a NaN or an infinity, and did nothing. Pass a finite angle.",
            ));
        }
    }

    /// What is wrong with the set-up, with the fix for each. Empty when all is well.
    #[func]
    fn get_setup_problems(&self) -> PackedStringArray {
        self.offsetter().messages()
    }

    /// Drops all history, for a respawn or a short teleport. The next frame shows no offset.
    #[func]
    fn reset(&self) {
        self.offsetter().reset();
    }

    /// Runs the history on by one tick of `delta` seconds at once, for rollback. It updates the
    /// whole skeleton, so bone attachments move too. Step a character's nodes in the order in which
    /// they run, from `_physics_process` or `_process`.
    ///
    /// For as long as steps keep coming, frames only show the result, and add nothing to it.
    #[func(gd_self)]
    fn step(this: Gd<Self>, delta: f64) {
        rollback::step::<Offsetter>(&this, delta);
    }

    /// All history, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        self.offsetter().save_state()
    }

    /// Goes back to what [method save_state] returned. Anything else is refused: it returns false,
    /// and nothing changes.
    #[func]
    fn load_state(&self, bytes: PackedByteArray) -> bool {
        self.offsetter().load_state(&bytes)
    }
}

impl RootOffsetModifier {
    fn offsetter(&self) -> RefMut<'_, Offsetter> {
        self.worker.get(self)
    }

    pub(super) fn config(&self, watch: &Watch) -> Config {
        let mut problems = Problems::default();
        let mut channel =
            |name: &str, mode: &Setting<i64>, half_life: &Setting<f32>, limit: &Setting<f32>| {
                let mode = mode.read(watch);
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
                    half_life: half_life.read(watch),
                    limit: limit.read(watch),
                }
            };
        let mut settings = RootOffsetSettings::default();
        settings.rotation = channel(
            "rotation_mode",
            &self.rotation_mode,
            &self.rotation_half_life,
            &self.max_rotation_error,
        );
        settings.translation = channel(
            "translation_mode",
            &self.translation_mode,
            &self.translation_half_life,
            &self.max_translation_error,
        );
        settings.teleport_distance = self.teleport_distance.read(watch);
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
            debug_draw: self.debug_draw.read(watch),
            rig: RigConfig {
                root_bone: self.root_bone.read(watch),
                up_axis: self.up_axis.read(watch),
            },
        }
    }
}
