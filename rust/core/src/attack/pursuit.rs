//! Following a target from the call to the blow: the turn, and the lunge or the warp.

use glam::Vec3;

use super::lunge::Lunge;
use super::settings::{AttackInput, AttackSettings};
use super::state::{AttackState, Role};
use crate::motion::is_a_step;
use crate::warp::Warp;

/// A warp leads its target by no more than this many seconds, however slowly its clip moves.
const LONGEST_LEAD: f32 = 0.5;

/// What a tick has brought.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The yaw to turn the character by.
    pub turn: f32,
    /// `Some` if a lunge or a warp has come to its end.
    pub ending: Option<Ending>,
}

/// How a lunge or a warp ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The blow is due, and the target is within reach.
    Reached,
    /// The blow is due with the target out of reach, or the character or the target has teleported.
    Missed,
    /// The clip's root never got as far as its `root_travel`.
    Stalled,
}

/// An attack runs in physics ticks. Ask for a step during each, and call [`Self::end_tick`] when
/// everything has moved.
impl AttackState {
    /// A new attack, and the yaw to turn the character by at once.
    pub fn begin(settings: &AttackSettings, input: &AttackInput) -> (Self, f32) {
        let role = match settings {
            _ if settings.max_lunge > 0.0 || settings.root_travel > 0.0 => Some(Role::Move),
            _ if settings.track_target => Some(Role::Face),
            _ => (settings.limits.commit_time > 0.0).then_some(Role::Time),
        };
        let lunge = role.map(|_| Lunge {
            reach: settings.reach,
            travel_left: (settings.max_lunge + settings.root_travel).min(f32::MAX),
            time_left: settings.hit_time,
            center: input.stance.center,
            target: input.anchor,
            target_velocity: Vec3::ZERO,
        });
        let mut state = Self {
            engaged: true,
            turn_left: settings.turn_time,
            lunge,
            limits: settings.limits,
            role: role.unwrap_or_default(),
            warp: (settings.root_travel > 0.0)
                .then(|| Warp::new(settings.root_travel, settings.radius.min(settings.reach))),
            ..Self::default()
        };
        lunge.inspect(|lunge| state.commit_if_due(lunge, 0.0));
        let (yaw, is_limited) = (state.bearing(input), settings.limits.max_turn_speed > 0.0);
        state.yaw_left = if is_limited { yaw.abs() } else { 0.0 };
        let is_instant = !is_limited && settings.turn_time == 0.0 && state.warp.is_none();
        (state, if is_instant { yaw } else { 0.0 })
    }

    /// Whether a lunge or a warp is on its way to the blow.
    pub fn is_lunging(&self) -> bool {
        self.lunge.is_some() && self.role == Role::Move
    }

    /// Whether it still turns or moves the character.
    pub fn is_active(&self) -> bool {
        let turns = self.turn_left > 0.0 || self.yaw_left > 0.0;
        self.lunge.is_some() || self.warp.is_some() || self.engaged && turns
    }

    /// Whether the lunge may climb and dive.
    pub fn is_vertical(&self) -> bool {
        self.limits.vertical
    }

    /// The clip's travel by the blow, while the attack is warped.
    pub fn root_travel(&self) -> Option<f32> {
        self.warp.as_ref().map(Warp::travel)
    }

    /// Whether the blow of a warp is overdue, and its clip seems to have ended without it.
    pub fn has_fallen_short(&self) -> bool {
        self.lunge.is_some_and(|it| it.time_left == 0.0)
            && self.warp.is_some_and(|it| it.has_settled_short())
    }

    /// Whether the blow of a warp is overdue, and its clip's root has yet to move at all.
    pub fn has_never_moved(&self) -> bool {
        self.lunge.is_some_and(|it| it.time_left == 0.0)
            && self.warp.is_some_and(|it| !it.has_moved())
    }

    fn keeps_facing(&self) -> bool {
        self.lunge.is_some() && self.role != Role::Time || self.yaw_left > 0.0
    }

    /// The way to go in a tick of `dt` seconds, at an even pace. A warp goes by [`Self::warp_step`].
    pub fn lunge_step(&self, input: &AttackInput, dt: f32) -> Vec3 {
        let (Some(lunge), Role::Move, None) = (self.lunge, self.role, self.warp) else {
            return Vec3::ZERO;
        };
        let time_left = lunge.whole_ticks_left(dt);
        let lead = self.lead(&lunge, input, time_left, dt);
        let way = lunge.way(&input.stance, input.shapes, lead, self.limits.vertical);
        self.limits.step(way * (dt / time_left), dt)
    }

    /// The way to go in place of the level part of a clip's `motion`. `None` if nothing is warped.
    pub fn warp_step(&mut self, input: &AttackInput, motion: Vec3, dt: f32) -> Option<Vec3> {
        let (warp, motion) = (self.warp.as_mut()?, input.stance.level(motion));
        let Some(lunge) = self.lunge.filter(|_| !warp.has_landed()) else {
            return Some(warp.follow_through(&input.stance, input.shapes, motion));
        };
        let share = warp.advance(input.stance.axes, motion);
        let time_left = (dt / share).min(LONGEST_LEAD.max(dt));
        let lead = self.lead(&lunge, input, time_left, dt);
        let way = lunge.way(&input.stance, input.shapes, lead, self.limits.vertical);
        Some(self.limits.step(way * share, dt))
    }

    /// Whether the target has jumped since the last tick, which took `dt` seconds.
    pub fn has_lost(&self, input: &AttackInput, dt: f32) -> bool {
        self.lunge.is_some_and(|lunge| {
            let places = [lunge.target, input.floor.transform_point3(lunge.target)];
            let is_near = |place: Vec3| is_a_step(place.distance(input.anchor), dt);
            !places.into_iter().any(is_near)
        })
    }

    /// Measures from the end of the tick in which the attack began, where that tick does not count.
    pub fn rebase(&mut self, input: &AttackInput) {
        if let Some(lunge) = &mut self.lunge {
            (lunge.center, lunge.target) = (input.stance.center, input.anchor);
        }
    }

    /// Takes note of a tick of `dt` seconds.
    pub fn end_tick(&mut self, input: &AttackInput, dt: f32) -> Progress {
        let (is_first, was_lunging) = (self.age == 0.0, self.is_lunging());
        self.age += dt;
        if self.has_lost(input, dt) {
            self.stop();
            return Progress {
                turn: 0.0,
                ending: was_lunging.then_some(Ending::Missed),
            };
        } else if dt <= 0.0 {
            return Progress::default();
        }
        let is_timed = self.turn_left > 0.0 || self.limits.max_turn_speed > 0.0;
        let by_time = self.take_turn(dt);

        // A warp turns as it travels, since a turn on the spot would drag the planted feet.
        let by_travel = self.warp.as_mut().map(|warp| warp.end_tick(dt));
        let share = by_travel.filter(|_| !is_timed).unwrap_or(by_time);
        self.committed = self.committed.map(|it| input.floor.transform_point3(it));
        let ending = self.lunge.and_then(|mut lunge| {
            if !self.follow(&mut lunge, input, is_first, dt) {
                return Some(Ending::Missed);
            }
            self.lunge = Some(lunge);
            let is_due = self
                .warp
                .map_or(lunge.time_left < dt / 2.0, |it| it.has_landed());
            match is_due {
                true if lunge.reaches(&input.stance, input.shapes) => Some(Ending::Reached),
                true => Some(Ending::Missed),
                false => self.warp.filter(Warp::has_run_out).map(|_| Ending::Stalled),
            }
        });
        self.lunge.take_if(|_| ending.is_some());
        self.warp
            .take_if(|it| it.has_run_out() || ending.is_some() && !it.has_landed());

        let yaw = self.bearing(input);
        let turn = self.limits.turn(yaw * share, dt);
        self.yaw_left = if turn == yaw {
            0.0
        } else {
            (self.yaw_left - turn.abs()).max(0.0)
        };
        Progress {
            turn,
            ending: ending.filter(|_| was_lunging),
        }
    }

    /// Ends the turn, the lunge and the warp.
    pub fn stop(&mut self) {
        (self.engaged, self.turn_left, self.lunge) = (false, 0.0, None);
        (self.yaw_left, self.warp) = (0.0, None);
    }

    /// The share of the remaining turn to make in a tick of `dt` seconds. A lunge keeps the
    /// character facing its target.
    fn take_turn(&mut self, dt: f32) -> f32 {
        let share = match self.turn_left {
            _ if !self.engaged => 0.0,
            left if left > dt * 1.001 => dt / left,
            left if left > 0.0 || self.keeps_facing() => 1.0,
            _ => 0.0,
        };
        self.turn_left = if share < 1.0 {
            (self.turn_left - dt).max(0.0)
        } else {
            0.0
        };
        share
    }

    /// From where the target is to where it will be, `ahead` seconds after the last tick.
    fn lead(&self, lunge: &Lunge, input: &AttackInput, ahead: f32, dt: f32) -> Vec3 {
        // The target may move before or after the character in a tick.
        let moved = input.anchor - lunge.target;
        let expected = match self.committed {
            Some(place) => place,
            None if moved == Vec3::ZERO || input.floor_moves() => {
                lunge.target + lunge.target_velocity * (ahead + self.meter.lag())
            }
            None => {
                let mut meter = self.meter;
                meter.note(moved, input.elapsed(dt));
                input.anchor + meter.velocity() * (ahead - dt + meter.lag())
            }
        };
        // In mid-tick, a floor may have carried one of the two and not yet the other. So they are
        // taken as the last tick left them.
        let carried = match input.floor_moves() {
            true => input.stance.center - lunge.center,
            false => Vec3::ZERO,
        };
        expected + carried - input.anchor
    }

    /// Brings `lunge` up to the end of a tick. False if the character has teleported.
    fn follow(&mut self, lunge: &mut Lunge, input: &AttackInput, is_first: bool, dt: f32) -> bool {
        let gone = input.stance.center - input.floor.transform_point3(lunge.center);
        let travelled = match self.limits.vertical {
            true => gone.length(),
            false => input.stance.level(gone).length(),
        };
        if self.role == Role::Move && !is_a_step(travelled - lunge.travel_left, dt) {
            return false;
        }
        // An attack begins in mid-tick, when the floor may or may not have carried the target.
        if !(is_first && input.floor_moves()) {
            let moved = input.anchor - input.floor.transform_point3(lunge.target);
            self.meter.note(moved, input.elapsed(dt));
        }
        lunge.travel_left = (lunge.travel_left - travelled).max(0.0);
        lunge.time_left = (lunge.time_left - dt).max(0.0);
        (lunge.center, lunge.target) = (input.stance.center, input.anchor);
        lunge.target_velocity = self.meter.velocity();
        self.commit_if_due(lunge, dt);
        true
    }

    /// Commits if any of the next tick lies within the time of commitment.
    fn commit_if_due(&mut self, lunge: &Lunge, dt: f32) {
        let commit_time = self.limits.commit_time;
        if commit_time > 0.0 && lunge.time_left <= commit_time + dt * 0.999 {
            let lead = lunge.target_velocity * (lunge.time_left + self.meter.lag());
            self.committed.get_or_insert(lunge.target + lead);
        }
    }

    /// The yaw that faces the target. An attack that will commit leads it, so as to be facing by
    /// then the place that it commits to.
    fn bearing(&self, input: &AttackInput) -> f32 {
        let lead = match self.committed {
            Some(place) => place - input.anchor,
            None => self.meter.velocity() * self.limits.commit_time,
        };
        let stance = &input.stance;
        let bearing = stance.bearing_of(input.shapes, stance.level(lead));
        bearing.map_or(0.0, |it| stance.turn_to(it.point))
    }
}
