//! Posing a skeleton by a clip, with no player. So no method is called and no sound is played.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, Skeleton3D};
use godot::prelude::*;

use crate::scene::tree::subtree;

#[derive(Clone)]
pub struct Clip {
    pub name: String,
    pub animation: Gd<Animation>,
}

/// The clips of every mixer under `root`. `RESET` is only the rest pose, and is left out.
pub fn clips_under(root: &Node) -> Vec<Clip> {
    let mut clips = Vec::new();
    for mixer in subtree::<AnimationMixer>(root) {
        for name in mixer.get_animation_list().as_slice() {
            let (animation, name) = (mixer.get_animation(&StringName::from(name)), name.into());
            clips.extend(animation.map(|animation| Clip { name, animation }));
        }
    }
    clips.retain(|clip| clip.name != "RESET");
    clips
}

/// The bone that a track with this `path` moves, if it is a bone's.
pub fn bone_of_track(skeleton: &Skeleton3D, path: &NodePath) -> Option<i32> {
    let name = (path.get_subname_count() == 1).then(|| GString::from(&path.get_subname(0)))?;
    Some(skeleton.find_bone(&name)).filter(|&bone| bone >= 0)
}

/// Poses a skeleton by clips, and puts its own pose back when it is dropped.
pub struct Poser {
    skeleton: Gd<Skeleton3D>,
    original: Vec<(Vector3, Quaternion)>,
}

impl Poser {
    pub fn new(skeleton: &Gd<Skeleton3D>) -> Self {
        let position = |bone| skeleton.get_bone_pose_position(bone);
        let pose = |bone| (position(bone), skeleton.get_bone_pose_rotation(bone));
        Self {
            skeleton: skeleton.clone(),
            original: (0..skeleton.get_bone_count()).map(pose).collect(),
        }
    }

    /// Shows `clip` at this `share` of its length, over the original pose. With none, that alone.
    pub fn show(&mut self, clip: Option<&Clip>, share: f64) {
        let skeleton = &mut self.skeleton;
        for (bone, &(position, rotation)) in (0..skeleton.get_bone_count()).zip(&self.original) {
            skeleton.set_bone_pose_position(bone, position);
            skeleton.set_bone_pose_rotation(bone, rotation);
        }
        let Some(clip) = clip.map(|clip| &clip.animation) else {
            return;
        };
        let time = f64::from(clip.get_length()) * share;
        for track in (0..clip.get_track_count()).filter(|&it| clip.track_get_key_count(it) > 0) {
            let bone = bone_of_track(skeleton, &clip.track_get_path(track));
            match (bone, clip.track_get_type(track)) {
                (Some(bone), TrackType::POSITION_3D) => skeleton
                    .set_bone_pose_position(bone, clip.position_track_interpolate(track, time)),
                (Some(bone), TrackType::ROTATION_3D) => skeleton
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
