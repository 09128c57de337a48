//! Choosing the clip that a character aims in.

use boresight_core::geometry::{Ray, angle_between};
use boresight_core::rig::Words;

use crate::scene::convert::Convert;
use crate::setup::character::Character;
use crate::setup::clips::{Clip, Poser, clips_under};
use crate::setup::muzzle::MuzzleMarker;

/// Where a clip is looked at, as shares of its length. One that raises its gun has done so by then.
pub const MOMENTS: [f64; 3] = [0.5, 0.7, 0.9];

pub struct TrialPose {
    /// `None` for the pose that the skeleton has.
    pub clip: Option<Clip>,
    /// The most by which the barrel points away from straight ahead, in radians.
    pub error: f32,
}

impl TrialPose {
    /// Of the clips that are named for aiming or standing, the one that best points `muzzle` ahead.
    /// If none is, as with Mixamo's `mixamo_com`, all are tried. With no muzzle, names alone decide.
    pub fn find(character: &Character, muzzle: Option<&MuzzleMarker>) -> Self {
        let mut poser = Poser::new(&character.skeleton);
        let mut judge = |clip: Option<Clip>| {
            let errors = MOMENTS.map(|moment| {
                poser.show(clip.as_ref(), moment);
                let muzzle = muzzle?;
                let barrel = Ray::along(&character.posed(&muzzle.node)?, muzzle.axis.convert())?;
                Some(angle_between(barrel.direction, character.axes.forward()))
            });
            let error = errors.into_iter().flatten().fold(0.0, f32::max);
            Self { clip, error }
        };
        let mut clips = clips_under(&character.root);
        if clips.iter().any(|clip| name_penalty(clip).is_some()) {
            clips.retain(|clip| name_penalty(clip).is_some());
        }
        let penalty = |clip: &Clip| name_penalty(clip).unwrap_or(0.35);
        let cost = |pose: &Self| pose.error + pose.clip.as_ref().map_or(0.4, penalty);
        (clips.into_iter().map(Some).chain([None]).map(&mut judge))
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .unwrap_or_else(|| judge(None))
    }
}

/// How much further off, in radians, a clip's barrel counts for its name. `None` if that tells nothing.
fn name_penalty(clip: &Clip) -> Option<f32> {
    let words = Words::of(&clip.name);
    let is_restless = words.has(&["up", "down", "left", "right", "run"])
        || words.contains(&["walk", "running", "sprint", "jump", "crouch", "reload"]);
    let armed = ["shoot", "fire", "gun", "pistol", "rifle", "ranged", "hold"];
    let kinds: [(&[&str], f32); 3] = [(&["aim"], 0.0), (&armed, 0.1), (&["idle", "stand"], 0.25)];
    let (_, penalty) = kinds.into_iter().find(|(parts, _)| words.contains(parts))?;
    Some(penalty + if is_restless { 0.1 } else { 0.0 })
}
