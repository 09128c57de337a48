//! The assist's settings, and its step.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::state::{Hold, StickState};
use super::view::View;
use crate::ease::Decay;
use crate::geometry::{Ray, smoothstep};
use crate::motion::is_a_step;
use crate::targeting::{CrosshairOffset, Target};

/// A target is given up for another that has had the crosshair for this many seconds. One that
/// only crosses in front is gone sooner.
const PATIENCE: f32 = 0.3;
/// The rate at which a target's motion is passed on, in 1/s. It hides the steps of a target that
/// moves only in physics ticks or network packets.
const SMOOTHING: f32 = 50.0;
/// In rad/s. A target that brushes past the player would whip the view round.
const FASTEST_FOLLOW: f32 = PI;
/// The most that the slowdown takes of the stick's turn, and that tracking takes of the rest. So
/// the view always goes the way that the stick is pushed.
const MOST_TAKEN: f32 = 0.9;
/// A step is taken in slices that sweep about this far. Otherwise a slow frame would jump over the
/// edge of the assist, and the frame rate would show.
const SLICE: f32 = 0.5_f32.to_radians();
const MOST_SLICES: f32 = 32.0;

/// How much help a stick gets. Every field must be finite, and not negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StickAssist {
    /// A target that is further away gets no help.
    pub max_range: f32,
    /// The help is full within this of the target's edge. It is divided by the zoom.
    pub inner_angle: f32,
    /// There is no help beyond this. It is divided by the zoom.
    pub outer_angle: f32,
    /// The share of the look that is taken away.
    pub slowdown: f32,
    /// The share of the target's apparent motion that is followed.
    pub tracking: f32,
    /// Scales both shares.
    pub strength: f32,
}

impl Default for StickAssist {
    fn default() -> Self {
        Self {
            max_range: 50.0,
            inner_angle: 1_f32.to_radians(),
            outer_angle: 5_f32.to_radians(),
            slowdown: 0.5,
            tracking: 0.6,
            strength: 1.0,
        }
    }
}

/// What the player does in one step. Both must be finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StickInput {
    /// The yaw (x) and pitch (y) that the view would turn by without help.
    pub look: Vec2,
    /// The other stick. It matters only whether this is zero.
    pub movement: Vec2,
}

impl StickAssist {
    /// The next state, and the turn to make in place of the look. `targets` are those in sight, in
    /// any order. If `dt` is not above zero, nothing changes.
    pub fn step<'a, Id: Copy + PartialEq + 'a>(
        &self,
        state: &StickState<Id>,
        view: &View,
        input: StickInput,
        targets: impl IntoIterator<Item = &'a Target<Id>>,
        dt: f32,
    ) -> (StickState<Id>, Vec2) {
        if dt.is_nan() || dt <= 0.0 {
            return (*state, input.look);
        }
        let Some((target, crosshair, off_target_for)) =
            self.choose(state, view, input, targets, dt)
        else {
            return (StickState::default(), input.look);
        };
        let offset = target.place - view.eyes;
        let moved = (state.hold.filter(|hold| hold.target == target.id))
            .map(|hold| offset - hold.offset)
            .filter(|moved| moved.length().is_finite() && is_a_step(moved.length(), dt))
            .unwrap_or(Vec3::ZERO);
        let (lag, drift) = smooth(state.lag, view.drift(crosshair.middle, moved), dt);
        // With both sticks at rest, the view never moves.
        let is_playing = input.look != Vec2::ZERO || input.movement != Vec2::ZERO;
        let drift = if is_playing { drift } else { Vec2::ZERO };

        let weight = self.mean_weight(view, target, moved, input.look, drift);
        let hold = Hold {
            target: target.id,
            offset,
            off_target_for,
        };
        let is_held = offset.is_finite() && (weight > 0.0 || self.covers(view, &crosshair, 0.0));
        let state = StickState {
            hold: is_held.then_some(hold),
            lag,
        };
        (state, self.turn(input.look, drift, weight))
    }

    /// Whether a target is in range, and would get help after a turn by `margin` towards it.
    pub fn covers(&self, view: &View, crosshair: &CrosshairOffset, margin: f32) -> bool {
        crosshair.distance <= self.max_range
            && crosshair.angle <= self.outer_angle / view.zoom + margin
    }

    /// The held target while it is covered and not given up, and otherwise the nearest to the
    /// crosshair. The number is its [`Hold::off_target_for`].
    fn choose<'a, Id: Copy + PartialEq>(
        &self,
        state: &StickState<Id>,
        view: &View,
        input: StickInput,
        targets: impl IntoIterator<Item = &'a Target<Id>>,
        dt: f32,
    ) -> Option<(&'a Target<Id>, CrosshairOffset, f32)> {
        let mut held = None;
        let (nearest, best) = (targets.into_iter())
            .filter_map(|target| Some((target, target.crosshair_offset(&view.sight)?)))
            .filter(|(_, crosshair)| self.covers(view, crosshair, input.look.length()))
            .inspect(|&(target, crosshair)| {
                if state.target() == Some(&target.id) && self.covers(view, &crosshair, 0.0) {
                    held = Some((target, crosshair));
                }
            })
            .min_by(|(_, a), (_, b)| a.compare(b))?;
        let kept = held.zip(state.hold).map(|((target, crosshair), hold)| {
            let is_off_target = crosshair.angle > best.angle + self.inner_angle / view.zoom;
            (
                target,
                crosshair,
                if is_off_target {
                    hold.off_target_for + dt
                } else {
                    0.0
                },
            )
        });
        kept.filter(|&(.., off_target_for)| off_target_for < PATIENCE)
            .or(Some((nearest, best, 0.0)))
    }

    /// The weight along the way that the crosshair and the target go in one step.
    fn mean_weight<Id>(
        &self,
        view: &View,
        target: &Target<Id>,
        moved: Vec3,
        look: Vec2,
        drift: Vec2,
    ) -> f32 {
        let slices = ((look.length() + drift.length()) / SLICE)
            .ceil()
            .clamp(1.0, MOST_SLICES);
        let (mut total, mut weight, mut turned) = (0.0, 0.5, Vec2::ZERO);
        for slice in 0..slices as u8 {
            // Halfway through the slice. To move the eye on is to move the target back.
            let sight = Ray {
                origin: view.sight.origin + moved * (1.0 - (f32::from(slice) + 0.5) / slices),
                direction: view.turned(turned + self.turn(look, drift, weight) / (2.0 * slices)),
            };
            weight = (target.crosshair_offset(&sight))
                .map_or(0.0, |crosshair| self.weight(view, crosshair.angle));
            turned += self.turn(look, drift, weight) / slices;
            total += weight;
        }
        total / slices
    }

    /// 1 within the inner angle, easing to 0 at the outer.
    fn weight(&self, view: &View, angle: f32) -> f32 {
        let band = (self.outer_angle - self.inner_angle).max(f32::MIN_POSITIVE);
        smoothstep((self.outer_angle - angle * view.zoom) / band)
    }

    /// The turn of a whole step at one weight.
    fn turn(&self, look: Vec2, drift: Vec2, weight: f32) -> Vec2 {
        let slowed = look * (1.0 - weight * (self.slowdown * self.strength).min(MOST_TAKEN));
        let follow = drift * weight * (self.tracking * self.strength).min(1.0);
        let least = slowed * (1.0 - MOST_TAKEN);
        let turn = slowed + follow;
        let turn = Vec2::select(look.cmpgt(Vec2::ZERO), turn.max(least), turn);
        Vec2::select(look.cmplt(Vec2::ZERO), turn.min(least), turn)
    }
}

/// Adds this step's `drift` to the `lag`. Returns the new lag, and the drift to follow now.
fn smooth(lag: Vec2, drift: Vec2, dt: f32) -> (Vec2, Vec2) {
    let decay = Decay::at_rate(SMOOTHING, dt);
    let left = lag * decay.kept + drift * decay.kept_of_ramp;
    (
        left.clamp_length_max(FASTEST_FOLLOW / SMOOTHING),
        (lag + drift - left).clamp_length_max(FASTEST_FOLLOW * dt),
    )
}
