//! What a `StickAimAssist` does.

use boresight_core::stick::{StickAssist, StickInput, StickState};
use glam::Vec2;
use godot::prelude::*;

use super::debug_lines::lines_of;
use super::node::StickAimAssist;
use super::survey::{FAST_TURN, Sightings, Survey};
use super::viewer::Viewer;
use crate::physics::candidate::Candidate;
use crate::physics::rules::TargetRules;
use crate::runtime::link::saved_node;
use crate::runtime::problems::{Problem, Problems};
use crate::runtime::switches::CORRECTION_ENABLED;
use crate::runtime::{Context, Run, Runtime};
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::tree::node_by_id;
use crate::scene::watch::{Cached, DirtyHandle};

/// The node's properties.
#[derive(Default)]
pub struct Config {
    pub aim_node: NodePath,
    pub assist: StickAssist,
    pub rules: TargetRules,
    pub debug_draw: bool,
}

type Cx<'a> = Context<'a, StickAimAssist>;

#[derive(Default)]
pub struct StickRuntime {
    config: Config,
    viewer: Cached<Viewer>,
    sightings: Option<Box<Sightings>>,
    state: StickState<InstanceId>,
    /// The target that `target_changed` last named.
    announced: Option<InstanceId>,
    /// Set while the game's filter or a signal's handler runs, so that a call from there can't go
    /// round for ever.
    is_busy: bool,
    /// Whether the last call could query the physics for itself.
    is_called_in_ticks: bool,
}

impl Runtime for StickRuntime {
    type Node = StickAimAssist;
    type State = StickState<String>;

    fn configure(&mut self, node: &StickAimAssist, changed: &DirtyHandle) {
        let old = std::mem::replace(&mut self.config, node.config(changed));
        if old.aim_node != self.config.aim_node {
            self.viewer.expire();
        }
    }

    fn problems(&mut self, cx: &mut Cx) -> Problems {
        let Config {
            aim_node,
            assist,
            rules,
            ..
        } = &self.config;
        let mut problems = Problems::default();
        if cx.is_in_tree() {
            problems.note(
                self.viewer
                    .get_or_find(|watch| Viewer::find(cx.host(), aim_node, watch)),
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

    fn save(&self) -> Self::State {
        self.state
            .renamed(|_| Some(self.target()?.get_path().to_string()))
    }

    fn restore(&mut self, state: Self::State, cx: &mut Cx) {
        self.state = state.renamed(|path| {
            let target: Gd<Node3D> = saved_node(cx.host(), &path)?;
            // With threaded physics, the next call may come before the next scan.
            let (id, scanner) = (
                target.instance_id(),
                &mut self.sightings.get_or_insert_default().scanner,
            );
            if !scanner.candidates.iter().any(|it| it.target.id == id) {
                let rules = &self.config.rules;
                scanner.candidates.push(match target.clone().try_cast() {
                    Ok(collider) if !rules.actors => {
                        Candidate::lone(collider, InterpolatedNode::new)
                    }
                    _ => Candidate::whole(target, rules, InterpolatedNode::new),
                });
            }
            Some(id)
        });
    }

    fn leave_tree(&mut self, _cx: &mut Cx) {
        self.viewer.clear();
        self.sightings = None;
    }

    fn needs_tick(&mut self, _cx: &mut Cx) -> bool {
        !self.is_called_in_ticks
    }

    fn end_tick(&mut self, cx: &mut Cx) {
        if let Some(mut survey) = self.survey(FAST_TURN, cx) {
            survey.inspect_likeliest();
            self.sightings = Some(survey.sightings);
        }
    }
}

impl StickRuntime {
    /// The first half of `adjust_look()`. `None` if the look is to stay as it is.
    pub fn begin(&mut self, input: StickInput, delta: f32, cx: &mut Cx) -> Option<Survey> {
        if !(input.look.is_finite()
            && input.movement.is_finite()
            && (0.0..=f32::MAX).contains(&delta))
        {
            cx.report_call(Problem::new(
                "adjust_look() was given a NaN, an infinity or a negative delta, and gave no help. \
                 Mend the script that works out its arguments.",
            ));
            return None;
        }
        if delta == 0.0 || self.is_busy {
            return None;
        }
        self.is_called_in_ticks = cx.now.in_tick;
        let survey = self.survey(input.look.length(), cx);
        self.is_busy = survey.is_some();
        if survey.is_none() {
            self.set_state(StickState::default(), cx);
        }
        survey
    }

    /// The second half of `adjust_look()`, once the game's filter has run. Returns the turn to make.
    pub fn finish(&mut self, survey: Survey, input: StickInput, delta: f32, cx: &mut Cx) -> Vec2 {
        self.is_busy = false;
        if survey.sightings.scanner.filter_failed {
            cx.report_call(TargetRules::unanswered());
        }
        // The filter may have changed the settings.
        if !self.check(cx) {
            self.set_state(StickState::default(), cx);
            return input.look;
        }
        let assist = &self.config.assist;
        let (state, turn) = assist.step(&self.state, &survey.view, input, survey.targets(), delta);
        if cx.draws(self.config.debug_draw) {
            cx.draw(lines_of(&survey, assist, state.target().copied()));
        }
        self.sightings = cx.is_in_tree().then_some(survey.sightings);
        self.set_state(state, cx);
        turn
    }

    pub fn target(&self) -> Option<Gd<Node3D>> {
        node_by_id::<Node3D>(*self.state.target()?).filter(|target| target.is_inside_tree())
    }

    /// Also emits `target_changed`, if it has.
    fn set_state(&mut self, state: StickState<InstanceId>, cx: &mut Cx) {
        self.state = state;
        let id = state.target().copied();
        if std::mem::replace(&mut self.announced, id) != id {
            self.is_busy = true;
            cx.later(move |node| {
                node.signals()
                    .target_changed()
                    .emit(id.and_then(node_by_id::<Node3D>).as_ref());
                node.run(|stick, _| stick.is_busy = false);
            });
        }
    }

    /// Whether all is well with the set-up. If not, it is told.
    fn check(&mut self, cx: &mut Cx) -> bool {
        let problems = self.problems(cx);
        cx.report(&problems);
        problems.is_empty()
    }

    /// Finds the candidates for a `turn` of the view.
    fn survey(&mut self, turn: f32, cx: &mut Cx) -> Option<Survey> {
        let sightings = self.sightings.take();
        let is_on = self.config.assist.strength != 0.0 && CORRECTION_ENABLED.is_on();
        if !(is_on && cx.is_in_tree() && self.check(cx)) {
            return None;
        }
        let (viewer, explains) = (self.viewer.get_mut()?, cx.draws(self.config.debug_draw));
        let view = viewer.view(cx.now)?;
        let mut survey = Survey::new(
            sightings.unwrap_or_default(),
            viewer,
            view,
            &self.config,
            explains,
            cx.now,
        )?;
        survey.held = self.state.target().copied();
        survey.scan(&self.config.assist, turn, cx.now);
        Some(survey)
    }
}
