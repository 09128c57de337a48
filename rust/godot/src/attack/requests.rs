//! How `AttackAimAssist` carries out a call, and each physics tick after it.

use boresight_core::geometry::Axes;
use glam::Vec3;
use godot::prelude::*;

use super::assist::AttackAimAssist;
use super::attacker::Attacker;
use super::engagement::Engagement;
use super::parameters::AimAssistParameters;
use super::search::{Findings, Search};
use super::sketch::{SHOWN_FOR, sketch};
use crate::shared::convert::Convert;
use crate::shared::debug_view::BoresightDebugView;
use crate::shared::frame::{Now, tick};
use crate::shared::problems::Problem;
use crate::shared::rollback::check_delta;
use crate::shared::tracer::can_query;
use crate::singleton::DEBUG_DRAW;
use crate::targeting::{TargetRules, is_present};

/// A longer step than this is a hitch, and no sign of when the next will come.
const MOST_TICKS_IN_A_STEP: u64 = 16;

/// A call whose arguments and set-up are sound.
pub struct Request {
    attacker: Attacker,
    parameters: AimAssistParameters,
    rules: TargetRules,
    direction: Vec3,
}

impl Request {
    /// `None` if the attack wants no assist, or, with a message, if something is wrong.
    pub fn new(
        assist: &mut Gd<AttackAimAssist>,
        character: Option<Gd<Node3D>>,
        attack: &Variant,
        direction: Vector3,
    ) -> Option<Self> {
        // This may run a getter of the game's.
        let parameters = AimAssistParameters::of(attack, true);
        let mut node = assist.bind_mut();
        let parameters = node.checked(parameters)?.filter(|_| !node.filtering)?;
        let (rules, anatomy) = node.checked_setup()?;
        let direction = node.checked(direction.is_finite().then(|| direction.convert()).ok_or(Problem::new(
            "The direction is not finite. Pass the stick's direction in the world, or leave it out.",
        )))?;
        let attacker = node.checked(Attacker::new(character, anatomy))?;
        node.checked(attacker.stance())?;
        Some(Self {
            attacker,
            parameters,
            rules,
            direction,
        })
    }

    /// `None` if the character or the assist is gone by the end.
    pub fn search(self, assist: &mut Gd<AttackAimAssist>) -> Option<(Search, Findings)> {
        let Self {
            attacker,
            parameters,
            rules,
            direction,
        } = self;
        let mut stance = attacker.stance().ok()?;
        stance.axes = Axes::new(direction, stance.axes.up()).unwrap_or(stance.axes);
        let search = {
            let mut node = assist.bind_mut();
            node.filtering = true;
            let last = node
                .engagement
                .as_ref()
                .filter(|last| last.state.age < parameters.keep_target_time);
            Search {
                last_target: last.map(|last| last.target.instance_id_unchecked()),
                explain: node.debug_draw || DEBUG_DRAW.is_on(),
                attacker,
                stance,
                parameters,
                rules,
            }
        };
        let findings = search.run();
        if !assist.is_instance_valid() {
            return None;
        }
        assist.bind_mut().filtering = false;
        if findings.filter_failed {
            assist
                .bind_mut()
                .reporter()
                .report_call(TargetRules::unanswered());
        }
        if search.explain {
            BoresightDebugView::show(assist, &sketch(&search, &findings), SHOWN_FOR);
        }
        Some((search, findings))
    }

    pub fn retarget(self, assist: &mut Gd<AttackAimAssist>) -> Option<Gd<Node3D>> {
        let (search, findings) = self.search(assist)?;
        let found = findings.candidates.first()?;
        AttackAimAssist::cancel(assist.clone());
        if !(assist.is_instance_valid() && is_present(&found.collider)) {
            return None;
        }
        let engagement = Engagement::begin(search, found)?;
        let target = found.collider.clone().upcast::<Node3D>();
        assist.set_physics_process_internal(true);
        let is_nested = {
            let mut node = assist.bind_mut();
            node.engagement = Some(engagement);
            if Now::get().in_tick {
                node.request_end_of_tick();
            }
            std::mem::replace(&mut node.announcing, true)
        };
        if !is_nested {
            assist.signals().retargeted().emit(&target);
            if assist.is_instance_valid() {
                assist.bind_mut().announcing = false;
            }
        }
        target.is_instance_valid().then_some(target)
    }
}

impl AttackAimAssist {
    pub(super) fn end_broken_lunge(this: &mut Gd<Self>) {
        let tick = this.get_physics_process_delta_time() as f32;
        if this
            .bind()
            .engagement
            .as_ref()
            .is_some_and(|e| e.is_broken(tick))
        {
            Self::cancel(this.clone());
        }
    }

    pub(super) fn request_end_of_tick(&mut self) {
        let this = self.to_gd();
        self.end_of_tick.call(&this, Self::end_tick);
    }

    /// Counts a tick of the game's own, in place of the engine's for as long as they keep coming.
    pub(super) fn step_by(this: &mut Gd<Self>, delta: f64) {
        let Some(dt) = this.bind_mut().checked(check_delta(delta)) else {
            return;
        };
        let ticks = f64::from(dt) / this.get_physics_process_delta_time();
        let covered = ((ticks - 1e-3).ceil() as u64).clamp(1, MOST_TICKS_IN_A_STEP);
        // A step between two of the engine's ticks may fall on either side of the next one.
        let grace = u64::from(!Now::get().in_tick);
        this.bind_mut().stepped_until = tick() + covered + grace;
        Self::count_tick(this, Some(dt));
    }

    fn end_tick(this: &mut Gd<Self>) {
        let dt = this.get_physics_process_delta_time() as f32;
        let counts = {
            let mut node = this.bind_mut();
            tick() >= node.stepped_until
                && node.engagement.as_mut().is_some_and(Engagement::take_tick)
        };
        Self::count_tick(this, counts.then_some(dt));
    }

    /// Runs the attack on by `dt`, if there is one, and carries out a call that has waited.
    fn count_tick(this: &mut Gd<Self>, dt: Option<f32>) {
        let (reached, waiting, is_idle) = {
            let mut node = this.bind_mut();
            let reached = (node.engagement.as_mut().zip(dt)).and_then(|(e, dt)| e.end_tick(dt));
            node.engagement
                .take_if(|engagement| engagement.is_forgotten());
            let waiting = node.waiting.take_if(|_| can_query(Now::get()));
            (
                reached,
                waiting,
                node.engagement.is_none() && node.waiting.is_none(),
            )
        };
        this.set_physics_process_internal(!is_idle);
        if let Some(reached) = reached {
            this.signals().lunge_finished().emit(reached);
        }
        if let Some(request) = waiting.filter(|_| is_present(this)) {
            request.retarget(this);
        }
    }
}
