//! Measuring how far a walk swings the torso.

use boresight_core::rig::Words;
use glam::Vec3;
use godot::classes::AnimationMixer;

use crate::scene::convert::Convert;
use crate::scene::tree::subtree;
use crate::setup::character::Character;
use crate::setup::clips::{Clip, Poser, bone_of_track, clips_under};

const SAMPLES: u8 = 60;

/// The walk's name, and the furthest that it takes `torso` from its middle, in metres.
pub fn widest_swing(character: &Character, torso: usize) -> Option<(String, f32)> {
    let clip = find_walk(character)?;
    let (mut skeleton, to_world) = (character.skeleton.clone(), character.in_world());
    // A mixer takes the motion of these bones out of the pose.
    let roots: Vec<_> = subtree::<AnimationMixer>(&character.root)
        .filter_map(|mixer| bone_of_track(&skeleton, &mixer.get_root_motion_track()))
        .collect();
    let mut poser = Poser::new(&skeleton);
    let mut place_at = |share: f32| {
        poser.show(Some(&clip), share.into());
        for &root in &roots {
            let rest = skeleton.get_bone_rest(root).origin;
            skeleton.set_bone_pose_position(root, rest);
        }
        to_world.transform_vector3(skeleton.get_bone_global_pose(torso as i32).origin.convert())
    };
    let drift = place_at(1.0) - place_at(0.0);
    let places: Vec<_> = (0..SAMPLES)
        .map(|sample| f32::from(sample) / f32::from(SAMPLES))
        .map(|share| place_at(share) - drift * share)
        .collect();
    let middle = places.iter().sum::<Vec3>() / f32::from(SAMPLES);
    let swings = places.iter().map(|place| place.distance(middle));
    Some((clip.name, swings.fold(0.0, f32::max)))
}

/// The clip with the plainest name for a walk, or else for a run, or else the only clip.
fn find_walk(character: &Character) -> Option<Clip> {
    let clips = clips_under(&character.root);
    let plainest = |words: &[&str]| {
        let is_named = |clip: &&Clip| Words::of(&clip.name).contains(words);
        (clips.iter().filter(is_named)).min_by_key(|clip| clip.name.len())
    };
    let only = clips.first().filter(|_| clips.len() == 1);
    (plainest(&["walk"]).or_else(|| plainest(&["run"])).or(only)).cloned()
}
