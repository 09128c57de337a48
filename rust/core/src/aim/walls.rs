//! Drawing the gun in and lowering it, where its barrel would enter a wall.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::ease::Decay;
use crate::geometry::{Axes, Ray, rotation_by, rotation_of, turn_between};
use crate::ik::{Joint, TwoBoneIk, length_of, wrist_of};

/// How many rays look for walls: one to the muzzle, and the others to where it is about to be.
pub const WALL_PROBES: usize = 3;
/// How far ahead the last of them looks, in seconds and at the most in metres.
const LOOK_AHEAD: f32 = 0.2;
const LONGEST_LOOK: f32 = 2.4;
/// The share of the retraction that can be put off for that long, and still be made in time.
const CAN_WAIT: f32 = 0.7;
/// The muzzle keeps this many metres from a wall.
const CLEARANCE: f32 = 0.03;
/// The fastest that the gun turns as it is drawn in, in radians a second.
const RETRACT_SPEED: f32 = 480_f32.to_radians();
/// A gun that is drawn in points this far down, or up if it was above `HIGH` already.
const RETRACTED_PITCH: f32 = 88_f32.to_radians();
const HIGH: f32 = 25_f32.to_radians();
/// The rate at which the muzzle's measured velocity settles, in 1/s.
const VELOCITY_RATE: f32 = 30.0;
/// A muzzle that moves further in one step, in metres, has been teleported.
const TELEPORT: f32 = 3.0;

/// A ray that looks for a wall, in the world.
#[derive(Clone, Copy, Debug)]
pub struct WallProbe {
    /// Which of the [`WALL_PROBES`] this is.
    pub index: usize,
    /// Its start.
    pub from: Vec3,
    /// Its end.
    pub to: Vec3,
}

/// What a [`WallProbe`] hit, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// On its surface.
    pub point: Vec3,
    /// Unit length.
    pub normal: Vec3,
}

/// A gun as it is aimed. All is in the space in which its arm is animated.
pub(super) struct AimedGun {
    /// The barrel, which the shoulder's share of the aim has turned.
    pub barrel: Ray,
    /// The shoulder's share of the aim, as a turn about the shoulder.
    pub raised: Affine3A,
    /// What the gun is drawn towards: the other shoulder, if there is one.
    pub other_shoulder: Option<Vec3>,
    /// The way that the body stands.
    pub axes: Axes,
    pub to_world: Affine3A,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct WallAvoidance {
    /// From 0, as aimed, to 1, drawn in all the way.
    pub amount: f32,
    raises: bool,
    /// Where the aimed muzzle was in the world, and its velocity.
    muzzle: Option<(Vec3, Vec3)>,
}

/// The way from the aimed pose to the drawn-in one.
struct RetractPath {
    pivot: Vec3,
    pull: Vec3,
    turn: Vec3,
}

impl WallAvoidance {
    /// Poses the gun's `arm`, and returns the next state. With no `cast`, the gun comes back up.
    pub fn step(
        &self,
        arm: &mut [Joint],
        gun: &AimedGun,
        cast: Option<&mut (dyn FnMut(WallProbe) -> Option<Wall> + '_)>,
        decay: Decay,
        dt: f32,
    ) -> Self {
        let Some(shoulder) = arm.first().map(Joint::pivot) else {
            return Self::default();
        };
        let mut next = Self::default();
        let is_high = gun.axes.angles_of(gun.barrel.direction).y > HIGH;
        next.raises = if self.amount > 0.01 {
            self.raises
        } else {
            is_high
        };
        let path = RetractPath::new(arm, gun, next.raises);
        let goal = cast.map_or(0.0, |cast| {
            let lead = next.track(
                self.muzzle,
                gun.to_world.transform_point3(gun.barrel.origin),
                dt,
            );
            path.goal(gun, gun.to_world.transform_point3(shoulder), lead, cast)
        });
        let eased = goal.max(decay.towards(self.amount, goal));
        let most = match decay.kept > 0.0 {
            true => RETRACT_SPEED * dt / path.turn.length().max(1.0),
            false => 1.0,
        };
        next.amount = eased.clamp(self.amount - most, self.amount + most);
        if next.amount > 0.0 {
            path.pose(arm, gun, next.amount);
        }
        next
    }

    /// Notes where the `muzzle` is, and returns how far it is about to move.
    fn track(&mut self, last: Option<(Vec3, Vec3)>, muzzle: Vec3, dt: f32) -> Vec3 {
        let velocity = match last.filter(|(place, _)| place.distance(muzzle) < TELEPORT) {
            Some((place, velocity)) if dt > 1e-6 => {
                ((muzzle - place) / dt).lerp(velocity, Decay::at_rate(VELOCITY_RATE, dt).kept)
            }
            last => last.map_or(Vec3::ZERO, |(_, velocity)| velocity),
        };
        let velocity = velocity.clamp_length_max(LONGEST_LOOK / LOOK_AHEAD);
        self.muzzle = Some((muzzle, velocity));
        velocity * LOOK_AHEAD
    }

    pub fn is_sound(&self) -> bool {
        (0.0..=1.0).contains(&self.amount)
            && (self.muzzle)
                .is_none_or(|(place, velocity)| place.is_finite() && velocity.length() < 100.0)
    }
}

impl RetractPath {
    fn new(arm: &[Joint], gun: &AimedGun, raises: bool) -> Self {
        let (shoulder, length) = (arm[0].pivot(), length_of(arm));
        let (up, barrel) = (gun.axes.up(), gun.barrel.direction);
        let ahead = barrel
            .reject_from_normalized(up)
            .normalize_or(gun.axes.forward());
        let vertical = if raises { up } else { -up };
        let turn = turn_between(
            barrel,
            ahead * RETRACTED_PITCH.cos() + vertical * RETRACTED_PITCH.sin(),
        );
        if arm.len() < 3 {
            return Self {
                pivot: shoulder,
                pull: Vec3::ZERO,
                turn,
            };
        }
        // The hand comes before the breastbone, where the other can still reach down the barrel.
        let breastbone = shoulder.lerp(gun.other_shoulder.unwrap_or(shoulder), 0.3);
        let drop = if raises { 0.45 } else { 0.15 };
        let pivot = gun.raised.transform_point3(wrist_of(arm));
        let pull = breastbone + (ahead * 0.33 - up * drop) * length - pivot;
        Self { pivot, pull, turn }
    }

    fn rotation(&self, amount: f32) -> Quat {
        rotation_by(self.turn * amount)
    }

    /// How far the gun has to be drawn in now, for a muzzle that is about to move by `lead`.
    fn goal(
        &self,
        gun: &AimedGun,
        shoulder: Vec3,
        lead: Vec3,
        cast: &mut dyn FnMut(WallProbe) -> Option<Wall>,
    ) -> f32 {
        let muzzle = gun.to_world.transform_point3(gun.barrel.origin);
        let times = (0..WALL_PROBES).map(|index| index as f32 / (WALL_PROBES - 1) as f32);
        let probes = if lead.length() > CLEARANCE {
            WALL_PROBES
        } else {
            1
        };
        let mut goal: f32 = 0.0;
        for (index, time) in times.enumerate().take(probes) {
            let end = muzzle + lead * time;
            let to = end + (end - shoulder).normalize_or_zero() * CLEARANCE * 4.0;
            if let Some(wall) = cast(WallProbe {
                index,
                from: shoulder,
                to,
            }) {
                let needed =
                    |time| self.least_retraction(gun, &wall, lead * time) - CAN_WAIT * time;
                let moments =
                    (0..probes * 3 - 2).map(|it| it as f32 / (WALL_PROBES * 3 - 3) as f32);
                goal = moments.map(needed).fold(goal, f32::max);
            }
        }
        goal
    }

    /// The least retraction that keeps the muzzle clear of `wall`, once the gun has moved by `lead`.
    fn least_retraction(&self, gun: &AimedGun, wall: &Wall, lead: Vec3) -> f32 {
        const STEPS: u8 = 10;
        let depth_at = |amount: f32| {
            let muzzle = self.pivot
                + self.pull * amount
                + self.rotation(amount) * (gun.barrel.origin - self.pivot);
            CLEARANCE - (gun.to_world.transform_point3(muzzle) + lead - wall.point).dot(wall.normal)
        };
        let mut last = depth_at(0.0);
        if last <= 0.0 {
            return 0.0;
        }
        for step in (1..=STEPS).map(f32::from) {
            let depth = depth_at(step / f32::from(STEPS));
            if depth <= 0.0 {
                return (step + depth / (last - depth)) / f32::from(STEPS);
            }
            last = depth;
        }
        1.0
    }

    fn pose(&self, arm: &mut [Joint], gun: &AimedGun, amount: f32) {
        let raised = rotation_of(&gun.raised.matrix3);
        let hand = self.rotation(amount) * raised;
        if arm.len() < 3 {
            arm[0] = arm[0].rotated(hand);
            return;
        }
        let reach = TwoBoneIk {
            wrist: self.pivot + self.pull * amount,
            // The elbow goes half of the way with the gun, which spares the wrist.
            swing: self.rotation(amount / 2.0) * raised,
            hand,
            firmness: 1.0,
        };
        reach.pose(arm, -gun.axes.up());
    }
}
