//! What a `LockOnAimAssist` does in each physics tick and each frame.
//!
//! Range, sight and time count in ticks, so that they roll back. A frame only notices a death, and
//! puts the node on the target.

use boresight_core::lock::LockState;
use boresight_core::motion::Elapsed;
use boresight_core::snapshot::Snapshot;
use glam::Vec3;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CollisionObject3D, Skeleton3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::choice::{self, Wish};
use super::held::{Held, Mark, is_lock_point};
use super::node::LockOnAimAssist;
use super::survey::{Searcher, Survey};
use super::watcher::Watcher;
use crate::debug::lines::DebugLines;
use crate::physics::actor::actor_of;
use crate::physics::rules::TargetRules;
use crate::physics::scanner::Search;
use crate::physics::space::Space;
use crate::runtime::link::saved_node;
use crate::runtime::problems::{Problems, check_delta};
use crate::runtime::{Context, Run, Runtime};
use crate::scene::convert::Convert;
use crate::scene::frame::{Now, TickClock};
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{ancestors, is_within, node_by_id, subtree};
use crate::scene::watch::{Cached, DirtyHandle};
use crate::skeleton::late;

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub rules: TargetRules,
    pub origin_node: Option<NodePath>,
    pub camera_node: Option<NodePath>,
    pub max_range: f32,
    pub break_range: f32,
    pub max_angle: f32,
    pub prefers_nearest: bool,
    pub score: Option<Callable>,
    pub lost_sight_time: f32,
    pub auto_switch: bool,
    pub auto_lock: bool,
    pub debug_draw: bool,
    /// What is wrong with the numbers.
    pub problems: Problems,
}

type Cx<'a> = Context<'a, LockOnAimAssist>;

#[derive(Default)]
pub struct LockRuntime {
    pub config: Config,
    pub state: LockState,
    watcher: Cached<Watcher>,
    held: Option<Held>,
    pub searcher: Option<Box<Searcher>>,
    /// A search that waits for a physics tick.
    pub waiting: Option<Wish>,
    /// Why the last lock broke, until a search has said whether another takes its place.
    lost: Option<i64>,
    /// The target that `target_changed` last named.
    announced: Option<InstanceId>,
    /// Set while the game's filter or score runs, so that a call from there can't go round for ever.
    pub is_busy: bool,
    /// Set while a signal is emitted, for the same reason.
    is_announcing: bool,
    /// The debug lines of the last search, and for how many more seconds they show.
    pub shown_search: Option<(DebugLines, f64)>,
    clock: TickClock,
}

impl Runtime for LockRuntime {
    type Node = LockOnAimAssist;
    type State = LockState;

    const PROCESSES: bool = true;

    fn configure(&mut self, node: &LockOnAimAssist, changed: &DirtyHandle) {
        self.config = node.config(changed);
        self.watcher.expire();
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let mut problems = self.config.problems.clone();
        self.config.rules.check(&mut problems);
        if cx.is_in_tree() {
            let find =
                |watch: &mut _| Watcher::find(&cx.node.clone().upcast(), &self.config, watch);
            problems.note(self.watcher.get_or_find(find));
        }
        problems
    }

    fn save(&self) -> LockState {
        let mut state = self.state.clone();
        let nodes = [self.target(), self.held.as_ref().and_then(Held::marker)];
        state.names =
            nodes.map(|node| node.map(|it| it.get_path().to_string()).unwrap_or_default());
        state
    }

    fn restore(&mut self, state: LockState, cx: &mut Cx) {
        let [actor, marker] =
            (state.names.each_ref()).map(|path| saved_node(cx.host(), path).map(NodeRef::new));
        let search = actor.as_ref().and_then(|_| self.search(cx));
        self.held = (actor.zip(search))
            .and_then(|(actor, search)| Held::new(&Mark { actor, marker }, &search).ok());
        (self.state, self.waiting, self.lost) = (state, None, None);
        self.announced = self.target().map(Gd::instance_id);
    }

    fn enter_tree(&mut self, cx: &mut Cx) {
        self.reset(cx);
        cx.set_ticking(!is_editor_hint());
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.state.shift_origin(offset);
    }

    fn leave_tree(&mut self, _cx: &mut Cx) {
        self.watcher.clear();
        (self.held, self.searcher) = (None, None);
    }

    fn needs_tick(&mut self, _cx: &mut Cx) -> bool {
        self.held.is_some() || self.waiting.is_some() || self.config.auto_lock
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        if !self.clock.is_stepped() {
            let dt = cx.node.get_physics_process_delta_time() as f32;
            self.count_tick(
                Elapsed {
                    ticks: dt,
                    frames: self.clock.frame_time(dt, cx.host(), cx.now),
                },
                cx,
            );
            self.clock.note_tick(cx.now);
        }
        self.grant_waiting(cx);
    }

    fn end_process(&mut self, cx: &mut Cx) {
        if self.held.is_some() {
            if !self.clock.is_stepped() {
                self.check_alive(cx);
            }
            cx.later(follow);
            // Bones, tweens and timers move things after this.
            late::note_pass(cx.node.instance_id_unchecked(), follow_late, cx.now);
        }
        if self.waiting.is_none() {
            self.announce(cx);
        }
        self.draw(cx);
    }
}

impl LockRuntime {
    pub fn target(&self) -> Option<&Gd<Node3D>> {
        self.held.as_ref()?.actor().ok()
    }

    /// The locked point, and the node that it is on.
    pub fn point(&mut self, now: Now) -> Option<(Vec3, InstanceId)> {
        self.held.as_mut()?.read(&self.config.rules, now).ok()
    }

    /// Counts a tick of the game's own, in place of the engine's for as long as they keep coming.
    pub fn step(&mut self, delta: f64, cx: &mut Cx) {
        if let Some(dt) = cx
            .checked(check_delta(delta))
            .filter(|&dt| dt > 0.0 && cx.is_in_tree())
        {
            self.clock.note_step(dt, cx.host(), cx.now);
            self.count_tick(Elapsed::even(dt), cx);
            self.grant_waiting(cx);
        }
    }

    /// Locks on to the game's own choice, which may be part of an actor.
    pub fn lock_to(&mut self, node: Option<NodeRef<Node3D>>, cx: &mut Cx) {
        let mark = node
            .as_ref()
            .and_then(|node| self.mark_for(node.in_tree().ok()?, cx));
        (self.waiting, self.lost) = (None, None);
        if self.take(mark.as_ref(), cx).is_none() {
            self.held = None;
            self.state.retarget();
            self.announce(cx);
        }
    }

    /// Takes `mark`, if there is one, and tells of the outcome. `None` if it was not taken.
    pub fn take(&mut self, mark: Option<&Mark>, cx: &mut Cx) -> Option<()> {
        let held = mark.and_then(|mark| Held::new(mark, &self.search(cx)?).ok());
        let is_taken = held.is_some();
        if is_taken {
            (self.held, self.lost) = (held, None);
            self.state.retarget();
            self.clock.restart();
            cx.later(follow);
        }
        self.announce(cx);
        is_taken.then_some(())
    }

    /// Lets go of the target, and looks for another if that is wanted.
    pub fn lose(&mut self, reason: i64, cx: &mut Cx) {
        (self.held, self.lost) = (None, Some(reason));
        self.state.retarget();
        if self.config.auto_lock
            || self.config.auto_switch && reason == LockOnAimAssist::REASON_DIED
        {
            self.waiting = Some(Wish::Best);
            self.grant_waiting(cx);
        } else {
            self.announce(cx);
        }
    }

    /// Finds the candidates. The runtime is busy until the survey is handed back.
    pub fn survey(&mut self, cx: &mut Cx) -> Option<Survey> {
        let mut search = self
            .search(cx)
            .filter(|it| it.space.is_some() && !self.is_busy)?;
        search.explains = cx.draws(self.config.debug_draw);
        let screen = self.watcher.get()?.screen(search.stance.center)?;
        self.is_busy = true;
        Some(Survey::scan(
            self.searcher.take().unwrap_or_default(),
            search,
            screen,
            &self.config,
            cx.now,
        ))
    }

    /// `None`, with a message, if the set-up is wrong.
    fn search(&mut self, cx: &mut Cx) -> Option<Search> {
        let problems = self.problems(cx);
        cx.report(&problems);
        self.watcher
            .get()
            .filter(|_| problems.is_empty())?
            .search(&self.config, cx.now)
    }

    fn mark_for(&mut self, node: &Gd<Node3D>, cx: &mut Cx) -> Option<Mark> {
        let (search, host) = (self.search(cx)?, cx.node.clone().upcast());
        let (character, rules) = (search.character.get().ok()?, &search.rules);
        let is_marker = is_lock_point(node);
        let hurtbox_in = |node: Gd<Node>| {
            subtree::<CollisionObject3D>(&node).find(|it| rules.matches_query(it).is_ok())
        };
        let mut lineage = [node.clone().upcast()]
            .into_iter()
            .chain(ancestors(node).filter(|_| is_marker));
        let actor = lineage
            .find_map(|it| hurtbox_in(it).map(|hurtbox| actor_of(&hurtbox, character, rules)));
        let actor = actor
            .filter(|it| is_within(&node.clone().upcast(), &it.clone().upcast()))
            .unwrap_or_else(|| node.clone());
        let mut mark = Mark::on(actor, self.watcher.get()?.screen(search.stance.center));
        if is_marker {
            mark.marker = Some(NodeRef::new(node.clone()));
        }
        (!is_within(&node.clone().upcast(), &host)).then_some(mark)
    }

    fn count_tick(&mut self, tick: Elapsed, cx: &mut Cx) {
        if self.held.is_none() {
            if self.config.auto_lock && self.state.is_search_due(tick.ticks) {
                self.waiting.get_or_insert(Wish::Best);
            }
            return;
        }
        let (Some(point), Some(search)) = (self.check_alive(cx), self.search(cx)) else {
            return;
        };
        let Some((distance, is_seen)) = self
            .held
            .as_mut()
            .and_then(|held| held.sight(&search, point))
        else {
            return self.lose(LockOnAimAssist::REASON_DIED, cx);
        };
        if distance > self.config.break_range.max(self.config.max_range) {
            self.lose(LockOnAimAssist::REASON_OUT_OF_RANGE, cx);
        } else if self.state.hold(point, !is_seen, tick) > self.config.lost_sight_time {
            self.lose(LockOnAimAssist::REASON_HIDDEN, cx);
        }
    }

    /// The locked point in the physics world, unless the target has died. The game's filter is asked afterwards.
    fn check_alive(&mut self, cx: &mut Cx) -> Option<Vec3> {
        let point = self.point(cx.now.in_physics()).map(|(point, _)| point);
        if point.is_none() {
            self.lose(LockOnAimAssist::REASON_DIED, cx);
        } else if !self.config.rules.filter.is_null() {
            cx.later(choice::ask_filter);
        }
        point
    }

    fn grant_waiting(&mut self, cx: &mut Cx) {
        if self.waiting.is_some() && Space::is_open(cx.now) {
            cx.later(|node| {
                if let Some(wish) = node.run(|lock, _| lock.waiting.take()) {
                    choice::grant(node, wish);
                }
            });
        }
    }

    /// Emits the signals for what has changed. A change that a handler makes waits for the next frame.
    fn announce(&mut self, cx: &mut Cx) {
        let id = self.target().map(Gd::instance_id);
        if self.is_announcing || id == self.announced && self.lost.is_none() {
            return;
        }
        let (is_new, lost) = (
            std::mem::replace(&mut self.announced, id) != id,
            self.lost.take(),
        );
        self.is_announcing = true;
        cx.later(move |node| {
            if is_new {
                node.signals()
                    .target_changed()
                    .emit(id.and_then(node_by_id::<Node3D>).as_ref());
            }
            if let Some(reason) = lost.filter(|_| node.is_instance_valid()) {
                node.signals().lock_lost().emit(reason);
            }
            node.run(|lock, _| lock.is_announcing = false);
        });
    }

    fn draw(&mut self, cx: &mut Cx) {
        if !cx.draws(self.config.debug_draw) || is_editor_hint() {
            return;
        }
        let mut lines = DebugLines::default();
        self.shown_search.take_if(|(_, left)| {
            *left -= cx.node.get_process_delta_time();
            *left < 0.0
        });
        if let Some((search, _)) = &self.shown_search {
            (lines.lines, lines.labels) = (search.lines.clone(), search.labels.clone());
        }
        if let Some(((point, _), search)) = self.point(cx.now).zip(self.search(cx)) {
            lines.line(search.stance.center, point, Color::GREEN);
            lines.cross(point, 0.3, Color::GREEN);
        }
        cx.draw(lines);
    }
}

/// Puts the node on the locked point, as that is drawn. A script may hear of the move.
fn follow(node: &mut Gd<LockOnAimAssist>) {
    let point = node.run(|lock, cx| {
        lock.point(cx.now)
            .filter(|_| cx.is_in_tree() && !is_editor_hint())
    });
    let Some((point, _)) = point.filter(|_| node.is_instance_valid()) else {
        return;
    };
    let mut node = node.clone().upcast::<Node3D>();
    if !node.is_set_as_top_level() {
        // It then stays on the point whatever its parent does, and is drawn just where it is put.
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_as_top_level(true);
    }
    if node.is_instance_valid() && node.get_position() != point.convert() {
        node.set_position(point.convert());
        late::flush_if_redoing(&NodeRef::new(node));
    }
}

/// At the very end of the frame. There is no skeleton to pose again.
fn follow_late(id: InstanceId) -> Option<Gd<Skeleton3D>> {
    let mut node = node_by_id::<LockOnAimAssist>(id)?;
    node.run(|lock, cx| {
        if lock.held.is_some() && lock.target().is_none() && !lock.clock.is_stepped() {
            lock.lose(LockOnAimAssist::REASON_DIED, cx);
        }
    });
    follow(&mut node);
    None
}
