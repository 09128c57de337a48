//! A character going for its target: the turn, and the lunge or the warp.

use boresight_core::attack::{AttackInput, AttackSettings, AttackState, Ending};
use boresight_core::motion::Elapsed;
use boresight_core::snapshot::Snapshot;
use glam::Vec3;
use godot::classes::{CharacterBody3D, RigidBody3D};
use godot::prelude::*;

use super::attacker::{Attacker, Cx};
use super::floor::Floor;
use super::footing::Footing;
use crate::physics::space::Space;
use crate::runtime::problems::Problem;
use crate::scene::convert::Convert;
use crate::scene::frame::{Now, tick};
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::reads::Reads;
use crate::scene::tree::node_by_id;
use crate::targeting::candidate::Candidate;
use crate::targeting::rules::TargetRules;

/// A target is forgotten after this many seconds, and the node then stops ticking.
const MEMORY: f32 = 60.0;

/// The [`AttackState::shape`] of an attack that goes for whichever of its target's shapes is nearest.
pub const ANY_SHAPE: u32 = u32::MAX;

pub struct Engagement {
    pub state: AttackState,
    pub target: Candidate,
    ground: Ground,
    /// A tick that must not count: one that has been counted, or the attack's first, if the
    /// character has not asked for a step in it.
    uncounted_tick: Option<u64>,
}

/// The character, and what it moves over.
struct Ground {
    attacker: Attacker,
    rules: TargetRules,
    step_height: f32,
    floor: Floor,
    footing: Option<Footing>,
}

impl Engagement {
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.state.shift_origin(offset);
        self.ground.floor.deck.shift_origin(offset);
    }

    /// Call it when the character may have been given another parent.
    pub fn change_floor(&mut self) {
        self.ground.floor = Floor::under(&self.ground.attacker);
    }

    /// Goes on from `state`. `None` if `target` has no shape of the kind that the state names.
    pub fn resume(
        state: AttackState,
        attacker: Attacker,
        target: Gd<Node3D>,
        cx: &Cx,
    ) -> Option<Self> {
        let target = match state.shape {
            ANY_SHAPE => Candidate::whole(target, &cx.props.rules, InterpolatedNode::unfollowed),
            _ => Candidate::lone(target, InterpolatedNode::unfollowed)?,
        };
        let ground = Ground {
            floor: Floor::under(&attacker),
            attacker,
            rules: cx.props.rules.clone(),
            step_height: cx.props.step_height,
            footing: None,
        };
        Some(Self {
            state,
            target,
            ground,
            uncounted_tick: cx.now.in_tick.then(tick),
        })
    }

    /// Starts the attack, and turns to the target or begins to. `None` if either of the two is gone.
    pub fn begin(&mut self, settings: &AttackSettings, cx: &mut Cx) -> Option<()> {
        let shape = self.state.shape;
        let input = self
            .ground
            .look(&mut self.target, shape, Elapsed::default(), cx.now)?;
        let (state, yaw) = AttackState::begin(settings, &input);
        (self.state, self.state.shape) = (state, shape);
        self.ground.attacker.turn(&input.stance, yaw, cx);
        Some(())
    }

    /// The state, with the nodes named by their paths.
    pub fn saved(&self) -> Option<AttackState> {
        let nodes = [
            self.ground.attacker.character.in_tree().ok()?,
            self.target.node().ok()?,
        ];
        let mut state = self.state.clone();
        state.names = nodes.map(|node| node.get_path().to_string());
        Some(state)
    }

    pub fn is_forgotten(&self) -> bool {
        let is_over = !self.state.is_active() && self.state.velocity == Vec3::ZERO;
        is_over && (self.state.age > MEMORY || self.target.node().is_err())
    }

    /// Whether a warp's blow is overdue, and its clip seems unable to bring it.
    pub fn is_hopeless(&self) -> bool {
        self.state.has_fallen_short()
            || self.state.has_never_moved() && self.ground.attacker.lacks_root_motion()
    }

    /// What to tell when the clip has not gone a warp's `travel`.
    pub fn shortfall(&self, travel: f32) -> Problem {
        Problem::new(match self.ground.attacker.lacks_root_motion() {
            true => "An attack has a root_travel, but no AnimationPlayer or AnimationTree of the \
                     character has a root_motion_track, so its blow never came. Set that to the \
                     root bone's track, or set root_travel to 0 for a lunge."
                .into(),
            false => format!(
                "An attack has a root_travel of {travel} m, but the motion that warp_root_motion() \
                 was given never went that far forward, so its blow never came. Pass it the clip's \
                 motion in every tick, and set root_travel by Boresight.measure_root_travel()."
            ),
        })
    }

    /// Whether an attack is under way whose target has gone, teleported or stopped being one.
    pub fn is_broken(&mut self, tick: Elapsed, now: Now) -> bool {
        self.state.is_active()
            && (self
                .ground
                .look(&mut self.target, self.state.shape, tick, now))
            .is_none_or(|input| self.state.has_lost(&input, tick.ticks))
    }

    /// The velocity of a lunge.
    pub fn velocity(&mut self, tick: Elapsed, now: Now) -> Option<Vec3> {
        self.take_step(tick, now, |state, input| {
            state
                .root_travel()
                .is_none()
                .then(|| state.lunge_step(input, tick.ticks))
        })?;
        Some(self.state.velocity)
    }

    /// A clip's `motion`, warped. `None` if the attack is not, or no longer, a warped one.
    pub fn warp(&mut self, motion: Vec3, tick: Elapsed, now: Now) -> Option<Vec3> {
        self.state.root_travel()?;
        let mut rise = Vec3::ZERO;
        let step = self.take_step(tick, now, |state, input| {
            rise = motion - input.stance.level(motion);
            state.warp_step(input, motion, tick.ticks)
        })?;
        Some(step + rise)
    }

    /// Hands out the safe part of what `find_step` gives.
    fn take_step(
        &mut self,
        tick: Elapsed,
        now: Now,
        find_step: impl FnOnce(&mut AttackState, &AttackInput) -> Option<Vec3>,
    ) -> Option<Vec3> {
        let input = self
            .ground
            .look(&mut self.target, self.state.shape, tick, now)?;
        let (mut step, stance) = (find_step(&mut self.state, &input)?, input.stance);
        let Ground {
            attacker,
            rules,
            step_height,
            footing,
            ..
        } = &mut self.ground;
        if let Some(space) = Space::of(attacker.character.in_tree().ok()?, now) {
            let find = || {
                Footing::new(
                    attacker,
                    node_by_id(self.target.owner),
                    rules.obstacle_mask,
                    *step_height,
                )
            };
            step = footing
                .get_or_insert_with(find)
                .clip(&space, attacker, &stance, step);
        }
        self.uncounted_tick = None;
        self.state.velocity = Some(step / tick.ticks).filter(|it| it.is_finite())?;
        Some(step)
    }

    /// Whether the engine's present tick is still to be counted. It is true only once in each.
    pub fn take_tick(&mut self, now: Now) -> bool {
        let counts = self.uncounted_tick.replace(tick()) != Some(tick());
        if !counts && self.state.age == 0.0 {
            self.change_floor();
            if let Some(input) =
                self.ground
                    .look(&mut self.target, self.state.shape, Elapsed::default(), now)
            {
                self.state.rebase(&input);
            }
        }
        counts
    }

    /// Call it when every body has moved. It says if that ends a lunge or a warp.
    pub fn end_tick(&mut self, tick: Elapsed, cx: &mut Cx) -> Option<Ending> {
        if !self.state.is_active() {
            self.state.age += tick.ticks;
            self.brake();
            return None;
        }
        let Some(mut input) = self
            .ground
            .look(&mut self.target, self.state.shape, tick, cx.now)
        else {
            self.state.age += tick.ticks;
            return self.stop().then_some(Ending::Missed);
        };
        // A rigid body moves after the tick, so it is taken to be there already, and brakes in the next.
        let rigid = self
            .ground
            .attacker
            .character_as::<RigidBody3D>()
            .filter(|it| !it.is_freeze_enabled());
        let to_come = rigid
            .map(|body| body.get_linear_velocity().convert() * tick.ticks)
            .filter(|it| it.is_finite());
        input.stance.center += to_come.unwrap_or_default();

        let progress = self.state.end_tick(&input, tick.ticks);
        self.ground.attacker.turn(&input.stance, progress.turn, cx);
        self.change_floor();
        if progress.ending.is_some() && to_come.is_none() {
            self.brake();
        }
        progress.ending
    }

    /// Ends the attack. Returns whether there was a lunge or a warp.
    pub fn stop(&mut self) -> bool {
        let was_lunging = self.state.is_lunging();
        self.state.stop();
        self.brake();
        was_lunging
    }

    /// A body keeps its velocity, and would slide on past its target. So the lunge's is taken off
    /// again, unless the game has since set another.
    fn brake(&mut self) -> Option<()> {
        let given =
            Some(std::mem::take(&mut self.state.velocity)).filter(|it| *it != Vec3::ZERO)?;
        let (attacker, is_vertical) = (&self.ground.attacker, self.state.is_vertical());
        let stance = attacker.stance().ok()?;
        let braked = |velocity: Vector3| {
            let velocity = velocity.convert();
            let share = if is_vertical {
                velocity
            } else {
                stance.level(velocity)
            };
            // Sliding along a wall or up a slope leaves a velocity within this ball.
            (share.distance(given / 2.0) <= given.length() * 0.51)
                .then(|| (velocity - share).convert())
        };
        if let Some(mut body) = attacker.character_as::<CharacterBody3D>() {
            let velocity = braked(body.get_velocity())?;
            body.set_velocity(velocity);
        } else if let Some(mut body) = attacker.character_as::<RigidBody3D>() {
            let velocity = braked(body.get_linear_velocity())?;
            body.set_linear_velocity(velocity);
        }
        Some(())
    }
}

impl Ground {
    /// The character and the `shape` of `target` in this `tick`. `None` if either is gone.
    fn look<'a>(
        &self,
        target: &'a mut Candidate,
        shape: u32,
        tick: Elapsed,
        now: Now,
    ) -> Option<AttackInput<'a>> {
        let stance = self.attacker.stance().ok()?;
        // A blow lands in the physics world, wherever its target is drawn.
        target
            .reread(&self.rules, &mut Reads::at(now.in_physics()))
            .ok()?;
        target.drop_zones(stance.center);
        let (shapes, anchor) = match shape {
            ANY_SHAPE => (&target.target.shapes[..], target.target.place),
            id => {
                let shape =
                    &target.target.shapes[target.shape_ids.iter().position(|&it| it == id)?];
                (
                    std::slice::from_ref(shape),
                    shape.transform.translation.into(),
                )
            }
        };
        let floor = self.floor.motion(&self.attacker, stance.center, tick.ticks);
        anchor.is_finite().then_some(AttackInput {
            stance,
            shapes,
            anchor,
            floor,
            frame_time: tick.frames,
        })
    }
}
