//! Following a target from the call to the blow: the turn, and the lunge or the warp.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::engagement::AttackState;
use super::lunge::{Lunge, is_a_step};
use super::plan::{Limits, Plan, Sighting};
use super::warp::Warp;
use crate::motion::{Elapsed, VelocityMeter};

/// A warp leads its target by no more than this many seconds, however slowly its clip moves.
const LONGEST_LEAD: f32 = 0.5;

/// The part of an [`AttackState`] that came with its second version. The default is a plain lunge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pursuit {
    limits: Limits,
    role: Role,
    /// What a limited turn speed has left of the first turn.
    swing_left: f32,
    /// Where the target was expected at the blow, when the attack stopped following it.
    pub(super) committed: Option<Vec3>,
    /// The target's velocity over the floor.
    meter: VelocityMeter,
    warp: Option<Warp>,
}

/// What an attack's [`Lunge`] is there for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Role {
    #[default]
    Move,
    /// The character stays where it is, and faces its target until the blow.
    Face,
    /// It only says when the first turn commits.
    Time,
}

/// What a tick has brought.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The yaw to turn the character by.
    pub turn: f32,
    /// `Some` if a lunge or a warp has come to its end.
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Reached,
    Missed,
    /// The clip's root never got as far as the plan said.
    Stalled,
}

impl Pursuit {
    pub(super) fn is_sound(&self) -> bool {
        let Limits {
            max_turn_speed,
            commit_time,
            max_speed,
            ..
        } = self.limits;
        [max_turn_speed, commit_time, max_speed, self.swing_left]
            .iter()
            .all(|it| (0.0..=f32::MAX).contains(it))
            && self.committed.is_none_or(Vec3::is_finite)
            && self.meter.is_sound()
            && self.warp.is_none_or(|warp| warp.is_sound())
    }

    /// From where the target is to where it will be, `ahead` seconds after the last tick.
    fn lead(&self, lunge: &Lunge, seen: &Sighting, ahead: f32, dt: f32) -> Vec3 {
        // The target may move before or after the character in a tick.
        let moved = seen.anchor - lunge.target;
        let expected = match self.committed {
            Some(place) => place,
            None if moved == Vec3::ZERO || seen.floor_moves() => {
                lunge.target + lunge.target_velocity * (ahead + self.meter.lag())
            }
            None => {
                let mut meter = self.meter;
                meter.note(
                    moved,
                    Elapsed {
                        ticks: dt,
                        frames: seen.frame_time,
                    },
                );
                seen.anchor + meter.velocity() * (ahead - dt + meter.lag())
            }
        };
        // In mid-tick, a floor may have carried one of the two and not yet the other. So they are
        // taken as the last tick left them.
        let carried = match seen.floor_moves() {
            true => seen.stance.center - lunge.center,
            false => Vec3::ZERO,
        };
        expected + carried - seen.anchor
    }

    /// Brings `lunge` up to the end of a tick. False if the character has teleported.
    fn follow(&mut self, lunge: &mut Lunge, seen: &Sighting, is_first: bool, dt: f32) -> bool {
        let gone = seen.stance.center - seen.floor.transform_point3(lunge.center);
        let travelled = if self.limits.vertical {
            gone
        } else {
            seen.stance.level(gone)
        }
        .length();
        if self.role == Role::Move && !is_a_step(travelled - lunge.travel_left, dt) {
            return false;
        }
        // An attack begins in mid-tick, when the floor may or may not have carried the target.
        if !(is_first && seen.floor_moves()) {
            let moved = seen.anchor - seen.floor.transform_point3(lunge.target);
            self.meter.note(
                moved,
                Elapsed {
                    ticks: dt,
                    frames: seen.frame_time,
                },
            );
        }
        lunge.travel_left = (lunge.travel_left - travelled).max(0.0);
        lunge.time_left = (lunge.time_left - dt).max(0.0);
        (lunge.center, lunge.target) = (seen.stance.center, seen.anchor);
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
    fn bearing(&self, seen: &Sighting) -> f32 {
        let lead = match self.committed {
            Some(place) => place - seen.anchor,
            None => self.meter.velocity() * self.limits.commit_time,
        };
        let bearing = seen.stance.bearing_of(seen.shapes, seen.stance.level(lead));
        bearing.map_or(0.0, |it| seen.stance.turn_to(it.point))
    }
}

/// An attack runs in physics ticks. Ask for a step during each, and call [`Self::end_tick`] when
/// everything has moved.
#[doc(hidden)]
impl AttackState {
    /// A new attack, and the yaw to turn the character by at once.
    pub fn begin(plan: &Plan, seen: &Sighting) -> (Self, f32) {
        let role = match plan {
            _ if plan.max_lunge > 0.0 || plan.root_travel > 0.0 => Some(Role::Move),
            _ if plan.track_target => Some(Role::Face),
            _ => (plan.limits.commit_time > 0.0).then_some(Role::Time),
        };
        let lunge = role.map(|_| Lunge {
            reach: plan.reach,
            travel_left: (plan.max_lunge + plan.root_travel).min(f32::MAX),
            time_left: plan.hit_time,
            center: seen.stance.center,
            target: seen.anchor,
            target_velocity: Vec3::ZERO,
        });
        let mut pursuit = Pursuit {
            limits: plan.limits,
            role: role.unwrap_or_default(),
            warp: (plan.root_travel > 0.0)
                .then(|| Warp::new(plan.root_travel, plan.radius.min(plan.reach))),
            ..Pursuit::default()
        };
        lunge.inspect(|lunge| pursuit.commit_if_due(lunge, 0.0));
        let (yaw, is_limited) = (pursuit.bearing(seen), plan.limits.max_turn_speed > 0.0);
        pursuit.swing_left = if is_limited { yaw.abs() } else { 0.0 };
        let state = Self {
            engaged: true,
            turn_left: plan.turn_time,
            lunge,
            pursuit,
            ..Self::default()
        };
        let is_instant = !is_limited && plan.turn_time == 0.0 && pursuit.warp.is_none();
        (state, if is_instant { yaw } else { 0.0 })
    }

    /// Whether a lunge or a warp is on its way to the blow.
    pub fn is_lunging(&self) -> bool {
        self.lunge.is_some() && self.pursuit.role == Role::Move
    }

    /// Whether it still turns or moves the character.
    pub fn is_active(&self) -> bool {
        let turns = self.turn_left > 0.0 || self.pursuit.swing_left > 0.0;
        self.lunge.is_some() || self.pursuit.warp.is_some() || self.engaged && turns
    }

    pub fn is_vertical(&self) -> bool {
        self.pursuit.limits.vertical
    }

    /// The clip's travel by the blow, while the attack is warped.
    pub fn root_travel(&self) -> Option<f32> {
        self.pursuit.warp.as_ref().map(Warp::travel)
    }

    /// Whether the blow of a warp is overdue, and its clip seems to have ended without it.
    pub fn has_fallen_short(&self) -> bool {
        self.lunge.is_some_and(|it| it.time_left == 0.0)
            && self.pursuit.warp.is_some_and(|it| it.has_settled_short())
    }

    /// Whether the blow of a warp is overdue, and its clip's root has yet to move at all.
    pub fn has_never_moved(&self) -> bool {
        self.lunge.is_some_and(|it| it.time_left == 0.0)
            && self.pursuit.warp.is_some_and(|it| !it.has_moved())
    }

    pub(super) fn keeps_facing(&self) -> bool {
        self.lunge.is_some() && self.pursuit.role != Role::Time || self.pursuit.swing_left > 0.0
    }

    /// The way to go in a tick of `dt` seconds, at an even pace. A warp goes by [`Self::warp_step`].
    pub fn lunge_step(&self, seen: &Sighting, dt: f32) -> Vec3 {
        let pursuit = &self.pursuit;
        let Some(lunge) = self
            .lunge
            .filter(|_| self.is_lunging() && pursuit.warp.is_none())
        else {
            return Vec3::ZERO;
        };
        let time_left = lunge.whole_ticks_left(dt);
        let lead = pursuit.lead(&lunge, seen, time_left, dt);
        let way = lunge.way(&seen.stance, seen.shapes, lead, pursuit.limits.vertical);
        pursuit.limits.step(way * (dt / time_left), dt)
    }

    /// The way to go in place of the level part of a clip's `motion`. `None` if nothing is warped.
    pub fn warp_step(&mut self, seen: &Sighting, motion: Vec3, dt: f32) -> Option<Vec3> {
        let (warp, motion) = (self.pursuit.warp.as_mut()?, seen.stance.level(motion));
        let Some(lunge) = self.lunge.filter(|_| !warp.has_landed()) else {
            return Some(warp.follow_through(seen, motion));
        };
        let (share, pursuit) = (warp.advance(seen, motion), &self.pursuit);
        let time_left = (dt / share).min(LONGEST_LEAD.max(dt));
        let lead = pursuit.lead(&lunge, seen, time_left, dt);
        let way = lunge.way(&seen.stance, seen.shapes, lead, pursuit.limits.vertical);
        Some(pursuit.limits.step(way * share, dt))
    }

    /// Whether the target has jumped since the last tick, which took `dt` seconds.
    pub fn has_lost(&self, seen: &Sighting, dt: f32) -> bool {
        self.lunge.is_some_and(|lunge| {
            let places = [lunge.target, seen.floor.transform_point3(lunge.target)];
            !places
                .iter()
                .any(|it| is_a_step(it.distance(seen.anchor), dt))
        })
    }

    /// Measures from the end of the tick in which the attack began, where that tick does not count.
    pub fn rebase(&mut self, seen: &Sighting) {
        if let Some(lunge) = &mut self.lunge {
            (lunge.center, lunge.target) = (seen.stance.center, seen.anchor);
        }
    }

    /// Takes note of a tick of `dt` seconds.
    pub fn end_tick(&mut self, seen: &Sighting, dt: f32) -> Progress {
        let (is_first, was_lunging) = (self.age == 0.0, self.is_lunging());
        self.age += dt;
        if self.has_lost(seen, dt) {
            self.stop();
            return Progress {
                turn: 0.0,
                ending: was_lunging.then_some(Ending::Missed),
            };
        } else if dt <= 0.0 {
            return Progress::default();
        }
        let is_timed = self.turn_left > 0.0 || self.pursuit.limits.max_turn_speed > 0.0;
        let by_time = self.take_turn(dt);
        let pursuit = &mut self.pursuit;
        // A warp turns as it travels, since a turn on the spot would drag the planted feet.
        let by_travel = pursuit.warp.as_mut().map(|warp| warp.end_tick(dt));
        let share = by_travel.filter(|_| !is_timed).unwrap_or(by_time);
        pursuit.committed = pursuit.committed.map(|it| seen.floor.transform_point3(it));
        let ending = self.lunge.as_mut().and_then(|lunge| {
            if !pursuit.follow(lunge, seen, is_first, dt) {
                return Some(Ending::Missed);
            }
            let is_due = pursuit
                .warp
                .map_or(lunge.time_left < dt / 2.0, |it| it.has_landed());
            match is_due {
                true if lunge.reaches(&seen.stance, seen.shapes) => Some(Ending::Reached),
                true => Some(Ending::Missed),
                false => pursuit
                    .warp
                    .filter(Warp::has_run_out)
                    .map(|_| Ending::Stalled),
            }
        });
        self.lunge.take_if(|_| ending.is_some());
        pursuit
            .warp
            .take_if(|it| it.has_run_out() || ending.is_some() && !it.has_landed());

        let yaw = pursuit.bearing(seen);
        let turn = pursuit.limits.turn(yaw * share, dt);
        pursuit.swing_left = if turn == yaw {
            0.0
        } else {
            (pursuit.swing_left - turn.abs()).max(0.0)
        };
        Progress {
            turn,
            ending: ending.filter(|_| was_lunging),
        }
    }

    /// Ends the turn, the lunge and the warp.
    pub fn stop(&mut self) {
        (self.engaged, self.turn_left, self.lunge) = (false, 0.0, None);
        (self.pursuit.swing_left, self.pursuit.warp) = (0.0, None);
    }
}
