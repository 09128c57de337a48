//! What the three skeleton modifiers have in common.

use boresight_core::Timeline;
use boresight_core::snapshot::Snapshot;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::init::is_editor_hint;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::bones::Rigged;
use super::debug_view::{BoresightDebugView, Sketch};
use super::frame::Now;
use super::live::{Live, Worker};
use super::problems::{Problems, Reporter};
use super::watch::{Cached, Watch};
use super::{directory, late, lifecycle, preview, rollback, saved_state};
use crate::monitors;

/// The worker of a skeleton modifier.
pub trait Modifier: Worker<Node: Inherits<SkeletonModifier3D>> + Sized {
    /// What a pass has to tell the node, for its signals.
    type News;

    /// All its history.
    type State: Snapshot + Clone + Default;

    /// Whether it poses the skeleton in the editor too.
    const PREVIEWS: bool = true;

    /// Reads the scene, steps the core and writes the pose.
    fn run_pass(&mut self, now: Now, delta: f32) -> Self::News;

    /// Whether the last pass's pose is [noticeably](late::NOTICEABLE) wrong for where things are now.
    fn is_pose_stale(&mut self, now: Now) -> bool;

    /// The debug drawing for the last pass, if one is wanted.
    fn sketch(&mut self, now: Now) -> Option<Sketch>;

    /// All that is wrong with the set-up. It changes no pose.
    fn problems(&mut self, now: Now) -> Problems;

    fn enter_tree(&mut self);

    fn forget_rig(&mut self);

    /// Called in each physics tick, if physics has its own thread.
    fn tick(&mut self) {}

    /// Called when the game calls `step()`.
    fn before_step(&mut self, _now: Now) {}

    /// Called when a pause ends.
    fn resume(&mut self) {}

    fn timeline(&mut self) -> &mut Timeline<Self::State>;

    /// Replaces all history.
    fn restore(&mut self, state: Self::State);

    fn rigged(&self) -> Option<&Rigged>;

    fn reporter(&mut self) -> &mut Reporter;

    /// For `get_setup_problems()`.
    fn messages(&mut self) -> PackedStringArray {
        let problems = self.problems(Now::get());
        self.reporter().messages(&problems)
    }

    fn reset(&mut self) {
        self.restore(Self::State::default());
    }

    fn save_state(&mut self) -> PackedByteArray {
        saved_state::save(self.timeline().lasting_state())
    }

    fn load_state(&mut self, bytes: &PackedByteArray) -> bool {
        let state = saved_state::load(bytes, self.reporter());
        state.map(|state| self.restore(state)).is_some()
    }
}

/// A modifier's rig, found anew if it is outdated. Outside the tree there is none, which is
/// no fault, so the error is then empty.
pub fn current_rig<'a, R, T: Inherits<Node>>(
    cache: &'a mut Cached<R>,
    modifier: &Gd<T>,
    is_outdated: impl FnOnce(&R) -> bool,
    find: impl FnOnce(&mut Watch) -> Result<R, Problems>,
) -> Result<&'a mut R, Problems> {
    cache.expire_if(is_outdated);
    if cache.get().is_none() && !modifier.upcast_ref::<Node>().is_inside_tree() {
        return Err(Problems::default());
    }
    cache.get_or_find(find)
}

/// A modifier's pass. Nothing is borrowed when it returns, so a signal's handler may call back.
pub fn run_pass<W: Modifier>(node: &mut Gd<W::Node>, delta: f64) -> Option<W::News> {
    if is_editor_hint() && (!W::PREVIEWS || preview::is_suspended()) {
        return None;
    }
    let _timer = monitors::time();
    let (now, live) = (Now::get(), Live::<W>::of(node));
    let mut worker = live.get();
    directory::prefetch_nodes();
    let stepping = rollback::note_pass(live.id(), delta);
    worker.timeline().set_on_trial(stepping);
    if stepping {
        return Some(worker.run_pass(now, delta as f32));
    }
    let news = late::watching(live.id(), live.bookmark(), recheck::<W>, || {
        worker.run_pass(now, delta as f32)
    });
    let sketch = worker.sketch(now);
    drop(worker);
    directory::prefetch_worker();
    if let Some(sketch) = sketch {
        BoresightDebugView::show(
            node.upcast_mut(),
            &sketch,
            BoresightDebugView::UNTIL_RENEWED,
        );
    }
    Some(news)
}

fn recheck<W: Modifier>(id: InstanceId, now: Now) -> Option<Gd<Skeleton3D>> {
    let node = Gd::<W::Node>::try_from_instance_id(id).ok()?;
    let live = Live::<W>::of(&node);
    let mut worker = live.get();
    let skeleton = worker.rigged()?.node.clone();
    (skeleton.can_process() && worker.is_pose_stale(now)).then_some(skeleton)
}

pub fn on_notification<W: Modifier>(node: &mut W::Node, what: Node3DNotification) {
    match what {
        Node3DNotification::ENTER_TREE => {
            W::slot(node).get(node).forget_rig();
            W::slot(node).get(node).enter_tree();
            with_base::<W>(node, lifecycle::start);
        }
        Node3DNotification::EXIT_TREE => W::slot(node).get(node).forget_rig(),
        Node3DNotification::INTERNAL_PROCESS => {
            // With no skeleton there is no pass to report, and in the editor there may be none.
            let has_skeleton = node
                .to_gd()
                .upcast::<SkeletonModifier3D>()
                .get_skeleton()
                .is_some();
            let (now, mut worker) = (Now::get(), W::slot(node).get(node));
            if is_editor_hint() || !has_skeleton {
                let problems = worker.problems(now);
                worker.reporter().report(&problems, now);
            }
            let is_heard = worker.reporter().is_listening(now);
            drop(worker);
            if is_heard {
                with_base::<W>(node, lifecycle::setup_is_checked);
            }
        }
        Node3DNotification::INTERNAL_PHYSICS_PROCESS => W::slot(node).get(node).tick(),
        Node3DNotification::UNPAUSED | Node3DNotification::ENABLED => {
            W::slot(node).get(node).resume()
        }
        Node3DNotification::RESET_PHYSICS_INTERPOLATION => {
            if let Some(rigged) = W::slot(node).get(node).rigged() {
                rigged.reset_interpolation();
            }
        }
        Node3DNotification::EDITOR_PRE_SAVE => with_base::<W>(node, preview::suspend),
        Node3DNotification::EDITOR_POST_SAVE => preview::resume(),
        _ => {}
    }
}

fn with_base<W: Modifier>(node: &mut W::Node, change: fn(&mut Node)) {
    let mut base = node.to_gd().upcast::<Node>();
    let _reentrant = node.base_mut();
    change(&mut base);
}
