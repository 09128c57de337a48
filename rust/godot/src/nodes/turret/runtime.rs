//! What a `TurretAimDrive` does in a frame.

use std::convert::Infallible;

use boresight_core::Timeline;
use boresight_core::motion::Elapsed;
use boresight_core::turret::{PitchFloor, TurretCommand, TurretInput, TurretState};
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::Skeleton3D;
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::config::Config;
use super::floor::pitch_floor;
use super::node::TurretAimDrive;
use super::part::Part;
use super::queries::Traces;
use super::rig::{Reading, Rig};
use crate::debug::monitors;
use crate::nodes::target::{OptionalTarget, Target};
use crate::runtime::link::Transient;
use crate::runtime::methods::setup_problems;
use crate::runtime::problems::{Problems, check_delta, not_finite};
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::uninterpolated::Uninterpolated;
use crate::runtime::{Context, Run, Runtime};
use crate::scene::convert::Convert;
use crate::scene::frame::TickCounter;
use crate::scene::node_ref::NodeRef;
use crate::scene::selection::is_being_edited;
use crate::scene::tree::node_by_id;
use crate::scene::watch::{Cached, DirtyHandle};
use crate::skeleton::late;

pub type Cx<'a> = Context<'a, TurretAimDrive>;

#[derive(Default)]
pub struct TurretRuntime {
    pub config: Config,
    pub rig: Transient<Rig>,
    /// They outlast the rig, since only they know how the turret was placed.
    parts: Vec<Part>,
    floor: Cached<Option<PitchFloor>>,
    pub target: OptionalTarget,
    /// The node that last led the aim.
    source: Option<InstanceId>,
    pub timeline: Timeline<TurretState>,
    ticks: TickCounter,
    /// The hull and the target that the last step was for.
    pub seen: Option<(Affine3A, Option<Vec3>)>,
    /// The transforms that wait to be given to the parts.
    moves: [Option<(NodeRef<Node3D>, Affine3A)>; 2],
    uninterpolated: [Uninterpolated; 2],
    /// What `on_target_changed` last said.
    announced: bool,
    /// Set while the parts are moved and signals emitted, so that a call from there can't go round for ever.
    is_publishing: DirtyHandle,
    pub traces: Traces,
}

impl Runtime for TurretRuntime {
    type Node = TurretAimDrive;
    type State = TurretState;

    const PROCESSES: bool = true;

    fn configure(&mut self, node: &TurretAimDrive, changed: &DirtyHandle) {
        let old = std::mem::replace(&mut self.config, node.config(changed));
        if old.rig != self.config.rig {
            self.rig = Transient::default();
        }
        if old.curve != self.config.curve {
            self.floor.expire();
        }
        if old.aim_node != self.config.aim_node {
            self.target.forget();
            if self.config.aim_node.is_some() {
                self.set_order(None);
            }
        }
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let mut problems = Problems::default();
        self.read(cx, &mut problems);
        problems
    }

    fn linked_problems(&mut self) -> PackedStringArray {
        let ray = self.target.get().and_then(Target::ray);
        ray.map(setup_problems).unwrap_or_default()
    }

    fn save(&self) -> TurretState {
        *self.timeline.lasting_state()
    }

    fn restore(&mut self, state: TurretState, _cx: &mut Cx) {
        self.timeline.restart(state);
        (self.source, self.seen) = (None, None);
    }

    fn enter_tree(&mut self, cx: &mut Cx) {
        // An aim that was given before the node was added still counts.
        let order = self.timeline.state().command;
        self.reset(cx);
        self.set_order(order);
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.timeline.shift_origin(offset);
    }

    fn before_save(&mut self, _cx: &mut Cx) {
        self.parts.clear();
    }

    fn leave_tree(&mut self, cx: &mut Cx) {
        if is_editor_hint() {
            self.parts.clear();
        }
        self.rig.cached.clear();
        self.floor.clear();
        self.target.forget();
        (self.moves, self.traces) = Default::default();
        self.uninterpolated
            .iter_mut()
            .for_each(|it| it.set(None, cx));
    }

    fn needs_tick(&mut self, _cx: &mut Cx) -> bool {
        self.traces.is_due()
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        self.trace(cx);
    }

    fn end_process(&mut self, cx: &mut Cx) {
        if is_editor_hint() {
            return self.preview(cx);
        }
        let _timer = monitors::time();
        (self.timeline).begin(cx.now.frame, cx.node.get_process_delta_time() as f32);
        if self.update(cx).is_some() {
            // Tweens, timers and deferred calls move things after this.
            late::note_pass(cx.node.instance_id_unchecked(), update_late, cx.now);
        }
        self.draw(cx);
    }
}

impl TurretRuntime {
    /// Takes the `order` that `method` was called with, if that is finite.
    pub fn command(&mut self, method: &str, order: TurretCommand, cx: &mut Cx) {
        if order.is_finite() {
            self.set_order(Some(order));
        } else {
            cx.report_call(not_finite(method));
        }
    }

    pub fn set_order(&mut self, order: Option<TurretCommand>) {
        self.timeline.rewrite(|state| state.command = order);
    }

    /// Runs one tick of the game's own.
    pub fn step(&mut self, delta: f64, cx: &mut Cx) {
        if let Some(dt) = cx
            .checked(check_delta(delta))
            .filter(|_| cx.is_in_tree() && !is_editor_hint())
        {
            self.timeline.tick(cx.now.frame, dt);
            cx.now = cx.now.in_physics();
            self.update(cx);
        }
    }

    /// The turret and its target as they are now. A fault of the target's leaves the turret working.
    pub fn read(&mut self, cx: &Cx, problems: &mut Problems) -> Option<(Reading, TurretInput)> {
        problems.extend(&self.config.problems);
        if !cx.is_in_tree() || !problems.is_empty() {
            return None;
        }
        let config = &mut self.config;
        let find = |watch: &mut _| Rig::find(&cx.node.clone().upcast(), &config.rig, watch);
        let rig = problems.note(self.rig.get_or_find(&config.rig.yaw_node, find))?;
        let reading =
            problems.note(rig.read(&mut self.parts, config.rig.muzzle_axis.convert(), cx.now))?;

        if let Some(curve) = &config.curve {
            let Ok(floor) = self.floor.get_or_find(|watch| {
                watch.signals(curve, &["changed", "domain_changed"]);
                Ok::<_, Infallible>(pitch_floor(curve))
            });
            config.settings.limits.floor.clone_from(floor);
        }
        config.settings.stabilized = config.stabilized && CORRECTION_ENABLED.is_on();
        config.settings.leads = config.lead_target && CORRECTION_ENABLED.is_on();

        let target = (self.target).point(cx.host(), config.aim_node.as_ref(), rig.vehicle, cx.now);
        let (target, source) = problems.note(target).flatten().unzip();
        if source.is_some_and(|new| self.source.replace(new).is_some_and(|old| old != new)) {
            self.timeline.rewrite(TurretState::retarget);
        }
        let can_lead = self.target.get().is_some_and(Target::can_be_led);
        Some((
            reading,
            TurretInput {
                mount: reading.mount,
                hull: reading.hull,
                target,
                can_lead,
            },
        ))
    }

    /// Has the parts put at `angles` as this call ends.
    pub fn show(&mut self, reading: &Reading, angles: Vec2, cx: &mut Cx) {
        let Some(rig) = self
            .rig
            .cached
            .get()
            .filter(|_| !self.is_publishing.is_dirty())
        else {
            return;
        };
        for (index, uninterpolated) in self.uninterpolated.iter_mut().enumerate() {
            uninterpolated.set(rig.nodes.get(index).filter(|_| !is_editor_hint()), cx);
        }
        let parts = self
            .parts
            .iter_mut()
            .zip(&rig.nodes)
            .zip(rig.turns(reading, angles));
        for (((part, node), turn), waiting) in parts.zip(&mut self.moves) {
            if let (Some(transform), Ok(node)) = (part.show(turn), node.get()) {
                *waiting = Some((NodeRef::new(node.clone()), transform));
            }
        }
        if self.moves.iter().any(Option::is_some) {
            cx.later(publish);
        }
    }

    /// Steps from the last frame's state to the scene as it is now. It may be done again in a frame.
    fn update(&mut self, cx: &mut Cx) -> Option<()> {
        let mut problems = Problems::default();
        let read = self.read(cx, &mut problems);
        cx.report(&problems);
        self.seen = read.map(|(_, scene)| (scene.hull, scene.target));
        let is_ticked = self.timeline.is_ticked();
        let (last, dt) = self.timeline.begin(cx.now.frame, 0.0);
        let next = match &read {
            Some((_, scene)) if self.config.enabled => {
                monitors::count(|work| work.solved += 1);
                let elapsed = match is_ticked {
                    true => Elapsed::even(dt),
                    false => self.ticks.elapsed(dt, cx.host(), cx.now),
                };
                self.config.settings.step(last, scene, elapsed)
            }
            Some((reading, _)) => last.halted(Some(reading.mount.placed())),
            None => last.halted(None),
        };
        self.timeline.finish(next);
        let shown = read
            .as_ref()
            .zip(next.angles())
            .filter(|_| self.config.enabled);
        if let Some(((reading, _), angles)) = shown {
            self.show(reading, angles, cx);
        }
        if self.announced != self.timeline.state().is_on_target() && !self.is_publishing.is_dirty()
        {
            cx.later(announce);
        }
        shown.map(|_| ())
    }

    /// Whether the hull, the target or a part has been moved since the last step.
    fn is_stale(&mut self, cx: &Cx) -> Option<bool> {
        let (seen, rig) = (self.seen?, self.rig.cached.get_mut()?);
        let path = self.config.aim_node.as_ref();
        let target = self
            .target
            .point(cx.host(), path, rig.vehicle, cx.now)
            .ok()?;
        let is_touched = |(part, node): (&Part, &NodeRef<Node3D>)| {
            node.get().is_ok_and(|it| !part.is_untouched(it))
        };
        Some(
            (rig.hull(cx.now).ok()?, target.map(|(point, _)| point)) != seen
                || self.parts.iter().zip(&rig.nodes).any(is_touched),
        )
    }

    /// Shows the settled aim in the editor. With none, or while a part may be edited or copied, the
    /// turret is left as it was placed.
    fn preview(&mut self, cx: &mut Cx) {
        let read = self.read(cx, &mut Problems::default());
        let is_free = |rig: &Rig| {
            !rig.nodes
                .iter()
                .any(|node| node.get().is_ok_and(is_being_edited))
        };
        let is_shown = self.config.enabled && self.rig.cached.get().is_some_and(is_free);
        match read.filter(|(_, scene)| is_shown && scene.target.is_some()) {
            Some((reading, scene)) => {
                let (angles, _) =
                    self.config
                        .settings
                        .extrapolate(&TurretState::default(), &scene, 0.0);
                self.show(&reading, angles, cx);
            }
            None => self.parts.clear(),
        }
    }
}

/// Moves the parts. A script may hear of that, and free anything.
fn publish(node: &mut Gd<TurretAimDrive>) {
    let (moves, is_publishing) = node.run(|turret, _| {
        (
            std::mem::take(&mut turret.moves),
            turret.is_publishing.clone(),
        )
    });
    is_publishing.mark();
    for (mut part, transform) in moves.into_iter().flatten() {
        if let Ok(node) = part.get_mut() {
            node.set_transform(transform.convert());
            late::flush_if_redoing(&part);
        }
    }
    is_publishing.clean();
}

fn announce(node: &mut Gd<TurretAimDrive>) {
    let (is_on_target, is_publishing) = node.run(|turret, _| {
        turret.announced = turret.timeline.state().is_on_target();
        (turret.announced, turret.is_publishing.clone())
    });
    is_publishing.mark();
    node.signals().on_target_changed().emit(is_on_target);
    is_publishing.clean();
}

/// At the very end of the frame. There is no skeleton to pose again.
fn update_late(id: InstanceId) -> Option<Gd<Skeleton3D>> {
    node_by_id::<TurretAimDrive>(id)?.run(|turret, cx| {
        if cx.is_in_tree() && turret.is_stale(cx) == Some(true) {
            turret.update(cx);
        }
    });
    None
}
