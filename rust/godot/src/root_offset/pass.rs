//! What `RootOffsetModifier` does in a frame.

use boresight_core::Timeline;
use boresight_core::geometry::{Axes, Stance, to_local, wrap_angle};
use boresight_core::root_offset::{RootOffsetSettings, RootOffsetState};
use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;

use super::node::RootOffsetModifier;
use super::rig::{Rig, RigConfig};
use crate::monitors;
use crate::shared::bones::{Posing, Rigged};
use crate::shared::debug_view::Sketch;
use crate::shared::frame::{Now, tick};
use crate::shared::late::NOTICEABLE;
use crate::shared::live::{Slot, Worker};
use crate::shared::modifier::{Modifier, current_rig};
use crate::shared::prefetch::prefetch_modifier;
use crate::shared::problems::{Problems, Reporter};
use crate::shared::root_motion::RootShift;
use crate::shared::watch::{Cached, Watch};
use crate::singleton::{CORRECTION_ENABLED, DEBUG_DRAW};

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub settings: RootOffsetSettings,
    /// What is wrong with them.
    pub problems: Problems,
    pub debug_draw: bool,
    pub rig: RigConfig,
}

pub struct Offsetter {
    node: Gd<RootOffsetModifier>,
    config: Config,
    rig: Cached<Rig>,
    pub timeline: Timeline<RootOffsetState>,
    /// What the last pass showed. Between a game's own steps, that is ahead of the timeline.
    shown: RootOffsetState,
    /// The frame and the physics tick of the last pass.
    ran_in: (u64, u64),
    /// The skeleton's axes in the world, as of the last pass.
    body: Option<Stance>,
    posing: Posing,
    pub reporter: Reporter,
}

/// A step's result, and the scene that it is for.
struct Stepped {
    state: RootOffsetState,
    skeleton: Affine3A,
    body: Stance,
}

impl Worker for Offsetter {
    type Node = RootOffsetModifier;

    fn new(node: Gd<RootOffsetModifier>) -> Self {
        Self {
            reporter: Reporter::new(node.clone().upcast()),
            node,
            config: Config::default(),
            rig: Cached::default(),
            timeline: Timeline::default(),
            shown: RootOffsetState::default(),
            ran_in: (0, 0),
            body: None,
            posing: Posing::default(),
        }
    }

    fn slot(node: &RootOffsetModifier) -> &Slot<Self> {
        &node.worker
    }

    fn configure(&mut self, node: &RootOffsetModifier, watch: &Watch) {
        let old = std::mem::replace(&mut self.config, node.config(watch));
        if old.rig != self.config.rig {
            self.rig.expire();
        }
    }

    fn prefetch(&self) {
        prefetch_modifier(&self.node);
        if let Some(rig) = self.rig.last() {
            rig.skeleton.prefetch();
        }
    }
}

impl Modifier for Offsetter {
    type News = ();
    type State = RootOffsetState;

    /// A model that trails the editor's own gizmo would only be in the way.
    const PREVIEWS: bool = false;

    fn run_pass(&mut self, now: Now, delta: f32) {
        // After a time with no passes, as when `active` was off, the model has shown no offset.
        let (frame, last_tick) = std::mem::replace(&mut self.ran_in, (now.frame, tick()));
        let skipped = now.frame > frame + 1 && self.ran_in.1 > last_tick + 1;
        if skipped
            && !self.timeline.is_ticked()
            && f64::from(delta) < self.node.get_process_delta_time() * 1.5
        {
            self.reset();
        }
        self.timeline.begin(now.frame, delta);
        let mut problems = Problems::default();
        let shift = problems.note(self.step(now).and_then(|stepped| self.write(&stepped)));
        if shift.is_none() {
            self.shown = RootOffsetState::default();
            self.timeline.amend(now.frame, |state| *state = self.shown);
        } else {
            monitors::count(|work| work.solved += 1);
        }
        if let Some(rig) = self.rig.get() {
            RootShift::post(shift.flatten(), &rig.skeleton.node, now.frame);
        }
        self.posing.note(shift.flatten().is_some(), &self.node);
        self.reporter.report(&problems, now);
    }

    fn is_pose_stale(&mut self, now: Now) -> bool {
        let shown = self.shown;
        // A shift counts as the angle that it makes from a metre away.
        self.step(now).is_ok_and(|Stepped { state, .. }| {
            wrap_angle(state.yaw() - shown.yaw())
                .abs()
                .max(state.shift().distance(shown.shift()))
                > NOTICEABLE
        })
    }

    fn sketch(&mut self, _now: Now) -> Option<Sketch> {
        let body = self
            .body
            .filter(|_| self.config.debug_draw || DEBUG_DRAW.is_on())?;
        let (yaw, up) = (self.shown.yaw(), body.axes.up());
        let mut sketch = Sketch::default();
        let mut arrow = |from: Vec3, yaw: f32, color| {
            let way = |angle: f32| Quat::from_axis_angle(up, yaw + angle) * body.axes.forward();
            let (from, tip) = (from + up * 0.05, from + up * 0.05 + way(0.0));
            sketch.path(
                [
                    from,
                    tip,
                    tip - way(0.4) * 0.25,
                    tip - way(-0.4) * 0.25,
                    tip,
                ],
                color,
            );
            tip
        };
        let body_tip = arrow(body.center, 0.0, Color::CYAN);
        let root_tip = arrow(
            body.center + self.translation_of(&self.shown),
            yaw,
            Color::MAGENTA,
        );
        sketch.label(body_tip, "body".into(), Color::CYAN);
        if yaw.abs() > 0.3 {
            sketch.label(
                root_tip,
                format!("root {:.0}°", yaw.to_degrees()),
                Color::MAGENTA,
            );
        }
        Some(sketch)
    }

    fn problems(&mut self, now: Now) -> Problems {
        self.step(now).err().unwrap_or_default()
    }

    fn enter_tree(&mut self) {
        self.reset();
        self.reporter.entered_tree();
    }

    fn resume(&mut self) {
        self.ran_in = (Now::get().frame, tick());
    }

    fn forget_rig(&mut self) {
        self.rig.expire();
    }

    fn timeline(&mut self) -> &mut Timeline<RootOffsetState> {
        &mut self.timeline
    }

    fn restore(&mut self, state: RootOffsetState) {
        self.timeline.restart(state);
        self.shown = state;
        self.resume();
    }

    fn rigged(&self) -> Option<&Rigged> {
        Some(&self.rig.get()?.skeleton)
    }

    fn reporter(&mut self) -> &mut Reporter {
        &mut self.reporter
    }
}

impl Offsetter {
    /// The root's place from the body's, in the world.
    pub fn translation_of(&self, state: &RootOffsetState) -> Vec3 {
        if state.shift() == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let axes = self.body.map_or(Axes::MODEL, |body| body.axes);
        axes.orientation() * state.shift()
    }

    /// This frame's step, for where the body is just now. It leaves the history as it is.
    fn step(&mut self, now: Now) -> Result<Stepped, Problems> {
        let mut problems = self.config.problems.clone();
        let find = |watch: &mut _| Rig::find(&self.node, &self.config.rig, watch);
        let rig = problems.note(current_rig(
            &mut self.rig,
            &self.node,
            |rig| rig.skeleton.is_outdated(),
            find,
        ));
        let Some(rig) = rig.filter(|_| problems.is_empty()) else {
            return Err(problems);
        };
        let skeleton = rig.skeleton.transform(now)?;
        let body = Stance {
            center: skeleton.translation.into(),
            axes: rig.axes.transformed(&skeleton.matrix3),
        };
        let space = rig.platform.space(now);
        let in_space = match space == Affine3A::IDENTITY {
            true => body,
            false => Stance {
                center: to_local(&space, body.center),
                axes: body.axes.transformed(&space.matrix3.transpose()),
            },
        };

        let (state, dt) = self.timeline.begin(now.frame, 0.0);
        let carried = rig.platform.carried(&space, in_space.axes.up(), dt);
        self.config.settings.enabled = CORRECTION_ENABLED.is_on();
        let state = self.config.settings.step(state, &in_space, carried, dt);
        Ok(Stepped {
            state,
            skeleton,
            body,
        })
    }

    /// Returns what the modifiers after this one will see, if there is any offset.
    fn write(
        &mut self,
        Stepped {
            state,
            skeleton,
            body,
        }: &Stepped,
    ) -> Result<Option<RootShift>, Problems> {
        self.timeline.finish(*state);
        (self.shown, self.body) = (*state, Some(*body));
        let shift = self.translation_of(state);
        let Some(rig) = self
            .rig
            .get_mut()
            .filter(|_| state.yaw() != 0.0 || shift != Vec3::ZERO)
        else {
            return Ok(None);
        };
        // Under a mirror, the world's left is the skeleton's right.
        let yaw = state.yaw() * skeleton.matrix3.determinant().signum();
        let shift = skeleton.matrix3.inverse() * shift;
        let at = |share: f32| {
            let rotation = Quat::from_axis_angle(rig.axes.up(), yaw * share);
            RootShift {
                yaw: yaw * share,
                motion: Affine3A::from_rotation_translation(rotation, shift * share),
            }
        };
        let (whole, influence) = (at(1.0), self.node.get_influence());
        let blended = if influence < 1.0 {
            at(influence.max(0.0))
        } else {
            whole
        };
        rig.write(&whole.motion, rig.axes.up() * yaw)?;
        Ok(Some(blended))
    }
}
