//! What a `StickAimAssist` does, but for running the game's code.

use std::rc::Rc;

use boresight_core::stick::{StickAssist, StickInput, StickState, View};
use glam::Vec2;
use godot::classes::CollisionObject3D;
use godot::prelude::*;

use super::assist::StickAimAssist;
use super::lookout::{Lookout, MARGIN};
use super::viewer::Viewer;
use crate::shared::frame::Now;
use crate::shared::live::{Slot, Worker};
use crate::shared::problems::{Problems, Reporter};
use crate::shared::tracer::can_query;
use crate::shared::watch::{Cached, Watch};
use crate::singleton::{CORRECTION_ENABLED, DEBUG_DRAW};
use crate::targeting::{TargetRules, is_present, saved_node};

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub aim_node: NodePath,
    pub assist: StickAssist,
    /// Shared with a call under way, during which the game may change the properties.
    pub rules: Rc<TargetRules>,
    pub debug_draw: bool,
}

pub struct Guide {
    node: Gd<StickAimAssist>,
    pub config: Config,
    viewer: Cached<Viewer>,
    pub lookout: Lookout,
    pub state: StickState<InstanceId>,
    /// The target that `target_changed` last named.
    pub announced: Option<InstanceId>,
    /// Set while the game's filter or a signal's handler runs, so that a call from there can't go
    /// round for ever.
    pub is_busy: bool,
    /// Whether the last call could query the physics for itself.
    is_called_in_ticks: bool,
    pub reporter: Reporter,
}

impl Worker for Guide {
    type Node = StickAimAssist;

    fn new(node: Gd<StickAimAssist>) -> Self {
        Self {
            reporter: Reporter::new(node.clone().upcast()),
            node,
            config: Config::default(),
            viewer: Cached::default(),
            lookout: Lookout::default(),
            state: StickState::default(),
            announced: None,
            is_busy: false,
            is_called_in_ticks: false,
        }
    }

    fn slot(node: &StickAimAssist) -> &Slot<Self> {
        &node.worker
    }

    fn configure(&mut self, node: &StickAimAssist, watch: &Watch) {
        let old = std::mem::replace(&mut self.config, node.config(watch));
        if old.aim_node != self.config.aim_node {
            self.viewer.expire();
        }
        let search = |Config { assist, rules, .. }: &Config| {
            (
                assist.max_range,
                assist.outer_angle,
                rules.mask,
                rules.areas,
                rules.bodies,
            )
        };
        if search(&old) != search(&self.config) {
            self.lookout.forget_search();
        }
    }
}

impl Guide {
    /// Finds the candidates for a turn by `look`. `None` if the assist is off, or can't work.
    pub fn survey(&mut self, look: Vec2, now: Now) -> Option<View> {
        self.is_called_in_ticks = now.in_tick;
        let view = self.look_round(look.length().min(MARGIN), now)?;
        self.lookout.reject_hidden();
        Some(view)
    }

    /// With threaded physics, a call between ticks needs the queries of the tick before it.
    pub fn tick(&mut self) {
        if !self.is_called_in_ticks {
            self.look_round(MARGIN, Now::get());
        }
    }

    /// The turn to make, with the help of the candidates that are still eligible.
    pub fn step(&mut self, view: &View, input: StickInput, delta: f32) -> Vec2 {
        let eligible = self.lookout.candidates.iter().filter(|it| it.is_eligible());
        let targets = eligible.map(|candidate| &candidate.target);
        let (state, turn) = (self.config.assist).step(&self.state, view, input, targets, delta);
        self.state = state;
        turn
    }

    pub fn is_drawn(&self) -> bool {
        self.config.debug_draw || DEBUG_DRAW.is_on()
    }

    pub fn target(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(*self.state.target()?)
            .ok()
            .filter(is_present)
    }

    pub fn enter_tree(&mut self) {
        self.state = StickState::default();
        self.lookout.candidates.clear();
        self.viewer.expire();
        self.reporter.entered_tree();
    }

    pub fn saved(&self) -> StickState<String> {
        self.state
            .renamed(|_| Some(self.target()?.get_path().to_string()))
    }

    pub fn restore(&mut self, state: StickState<String>) {
        self.state = state.renamed(|path| {
            let target: Gd<CollisionObject3D> = saved_node(&self.node, &path)?.try_cast().ok()?;
            self.lookout.include(target.clone());
            Some(target.instance_id())
        });
    }

    /// Whether all is well with the set-up. If not, it is told.
    pub fn check(&mut self, now: Now) -> bool {
        let problems = self.problems();
        self.reporter.report(&problems, now);
        problems.is_empty()
    }

    pub fn problems(&mut self) -> Problems {
        let Config {
            aim_node,
            assist,
            rules,
            ..
        } = &self.config;
        let mut problems = Problems::default();
        if self.node.is_inside_tree() {
            problems.note(
                self.viewer
                    .get_or_find(|watch| Viewer::find(&self.node, aim_node, watch)),
            );
        }
        rules.check(&mut problems);
        problems.check_amounts(&[
            ("max_range", assist.max_range),
            ("inner_angle", assist.inner_angle),
            ("outer_angle", assist.outer_angle),
            ("slowdown", assist.slowdown),
            ("tracking", assist.tracking),
            ("strength", assist.strength),
        ]);
        if problems.is_empty() && assist.inner_angle > assist.outer_angle {
            problems.add("inner_angle is larger than outer_angle. Make it the smaller one.");
        }
        problems
    }

    fn look_round(&mut self, margin: f32, now: Now) -> Option<View> {
        let is_on = self.config.assist.strength != 0.0 && CORRECTION_ENABLED.is_on();
        if !(is_on && self.node.is_inside_tree() && self.check(now)) {
            self.lookout.candidates.clear();
            return None;
        }
        self.lookout.set_explains(self.is_drawn());
        let Config { assist, rules, .. } = &self.config;
        let viewer = self.viewer.get_mut()?;
        let view = viewer.view(now)?;
        if can_query(now) {
            self.lookout.search(viewer, &view, assist, rules);
        }
        self.lookout
            .measure(viewer, &view, assist, rules, margin, now);
        if can_query(now) {
            self.lookout
                .trace(&mut viewer.tracer, &view, rules.obstacles());
        }
        Some(view)
    }
}
