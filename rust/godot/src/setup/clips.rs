//! Posing a skeleton by a clip, with no player. So no method is called and no sound is played.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, Skeleton3D};
use godot::prelude::*;

use crate::scene::tree::subtree;

/// The clips of every mixer under `root`, each with its name. `RESET` is only the rest pose.
pub fn clips_under(root: &Node) -> Vec<(String, Gd<Animation>)> {
    let mut clips = Vec::new();
    for mixer in subtree::<AnimationMixer>(root) {
        for name in mixer.get_animation_list().as_slice() {
            let clip = mixer.get_animation(&StringName::from(name));
            clips.extend(clip.map(|clip| (name.to_string(), clip)));
        }
    }
    clips.retain(|(name, _)| name != "RESET");
    clips
}

/// Whether a clip in the scene of `node` has a track for its position.
#[cfg(feature = "editor")]
pub fn is_moved_by_clip(node: &Gd<Node3D>) -> bool {
    let moves = |mixer: Gd<AnimationMixer>| {
        let root = mixer.get_node_or_null(&mixer.get_root_node())?;
        let path = root.get_path_to(node).to_string();
        let (whole, property) = (
            NodePath::from(&path),
            NodePath::from(&format!("{path}:position")),
        );
        let has_track = |clip: &Animation| {
            clip.find_track(&whole, TrackType::POSITION_3D) >= 0
                || clip.find_track(&property, TrackType::VALUE) >= 0
        };
        Some(clips_under(&mixer).iter().any(|(_, clip)| has_track(clip)))
    };
    (node.get_owner()).is_some_and(|scene| subtree(&scene).any(|mixer| moves(mixer) == Some(true)))
}

/// Puts the pose that a skeleton has back when it is dropped.
pub struct Poser {
    skeleton: Gd<Skeleton3D>,
    original: Vec<(Vector3, Quaternion)>,
}

impl Poser {
    pub fn new(skeleton: &Gd<Skeleton3D>) -> Self {
        let pose = |bone| {
            (
                skeleton.get_bone_pose_position(bone),
                skeleton.get_bone_pose_rotation(bone),
            )
        };
        Self {
            skeleton: skeleton.clone(),
            original: (0..skeleton.get_bone_count()).map(pose).collect(),
        }
    }

    /// Shows `clip` at this `share` of its length, over the original pose. With none, that alone.
    pub fn show(&mut self, clip: Option<&Gd<Animation>>, share: f64) {
        let bones = 0..self.skeleton.get_bone_count();
        for (bone, &(position, rotation)) in bones.zip(&self.original) {
            self.skeleton.set_bone_pose_position(bone, position);
            self.skeleton.set_bone_pose_rotation(bone, rotation);
        }
        let Some(clip) = clip else { return };
        let time = f64::from(clip.get_length()) * share;
        for track in 0..clip.get_track_count() {
            let path = clip.track_get_path(track);
            let is_bone = path.get_subname_count() == 1 && clip.track_get_key_count(track) > 0;
            let bone = is_bone.then(|| {
                self.skeleton
                    .find_bone(&GString::from(&path.get_subname(0)))
            });
            match (bone.filter(|&bone| bone >= 0), clip.track_get_type(track)) {
                (Some(bone), TrackType::POSITION_3D) => self
                    .skeleton
                    .set_bone_pose_position(bone, clip.position_track_interpolate(track, time)),
                (Some(bone), TrackType::ROTATION_3D) => self
                    .skeleton
                    .set_bone_pose_rotation(bone, clip.rotation_track_interpolate(track, time)),
                _ => {}
            }
        }
    }
}

impl Drop for Poser {
    fn drop(&mut self) {
        if self.skeleton.is_instance_valid() {
            self.show(None, 0.0);
        }
    }
}
