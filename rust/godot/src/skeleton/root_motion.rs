//! Reading a clip's root motion.

use boresight_core::geometry::Axes;
use glam::Vec3;
use godot::classes::animation::TrackType;
use godot::classes::{AnimationMixer, Skeleton3D};
use godot::prelude::*;

use super::axes::find_axes;
use crate::scene::convert::Convert;

/// How far the root of `clip` has gone over the ground after `until` seconds, in the world's metres.
/// The error is a cause and its fix.
pub fn root_travel(
    mixer: &Gd<AnimationMixer>,
    clip: &StringName,
    until: f64,
) -> Result<f32, String> {
    let (name, path) = (mixer.get_name(), mixer.get_root_motion_track());
    if path.is_empty() {
        return Err(format!(
            "\"{name}\" has no root_motion_track. Set that to the root bone's track."
        ));
    } else if until.is_nan() || until < 0.0 {
        return Err(
            "The time is negative or NaN. Pass the seconds from the clip's start to the blow."
                .into(),
        );
    }
    let animation = (mixer.has_animation(clip).then(|| mixer.get_animation(clip)).flatten())
        .ok_or_else(|| format!("\"{name}\" has no clip \"{clip}\". Give its name as the mixer lists it, with its library."))?;
    let track = animation.find_track(&path, TrackType::POSITION_3D);
    if track < 0 || animation.track_get_key_count(track) == 0 {
        return Err(format!(
            "The clip \"{clip}\" does not move \"{path}\", the root_motion_track of \"{name}\". Use a clip that has root motion."
        ));
    }
    let place = |time: f64| animation.position_track_interpolate(track, time).convert();
    // A looping clip is back at its start when its length is up.
    let travel = place(until.min(f64::from(animation.get_length()) - 1e-6)) - place(0.0);
    let distance = in_world(mixer, &path, travel)
        .unwrap_or(travel.with_y(0.0))
        .length();
    distance.is_finite().then_some(distance).ok_or_else(|| {
        format!("The clip \"{clip}\", or its model's scale, is not finite. Mend that.")
    })
}

/// The level part of a track's `travel`, at the model's scale.
fn in_world(mixer: &AnimationMixer, track: &NodePath, travel: Vec3) -> Option<Vec3> {
    let root = mixer.get_node_or_null(&mixer.get_root_node())?;
    let node = root.try_get_node_as::<Node3D>(&NodePath::from(&GString::from(
        &track.get_concatenated_names(),
    )))?;
    let (space, up, scale) = match node.clone().try_cast::<Skeleton3D>() {
        Ok(skeleton) if track.get_subname_count() > 0 => {
            let bone = skeleton.find_bone(&GString::from(&track.get_subname(0)));
            let parent = Some(bone)
                .filter(|&it| it >= 0)
                .map(|it| skeleton.get_bone_parent(it))
                .filter(|&it| it >= 0);
            let rest = parent.map_or(Basis::IDENTITY, |it| {
                skeleton.get_bone_global_rest(it).basis
            });
            let axes = find_axes(&skeleton, Vector3::ZERO, Vector3::ZERO).unwrap_or(Axes::MODEL);
            (
                Some(node),
                axes.up(),
                rest.convert() * skeleton.get_motion_scale(),
            )
        }
        _ => (node.get_parent_node_3d(), Vec3::Y, glam::Mat3A::IDENTITY),
    };
    let level = (scale * travel).reject_from_normalized(up);
    let carriers = std::iter::successors(space, |node| node.get_parent_node_3d());
    Some(carriers.fold(level, |way, node| node.get_basis().convert() * way))
}
