//! Reading a few bones out of a clip, with no player. So no method is called and no sound is played.

use glam::{Affine3A, Quat, Vec3};
use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::bones::lineage;
use crate::scene::convert::Convert;

/// Some bones and all that carry them, each after its parent.
pub struct BoneSet {
    bones: Vec<SetBone>,
    motion_scale: f32,
    /// The part of a track's path that leads to the skeleton, as the last clip had it.
    prefix: Option<GString>,
}

struct SetBone {
    index: i32,
    /// Its parent's place in the set.
    parent: Option<usize>,
    name: GString,
    path: NodePath,
    /// Its scale, rotation and position, where a clip has no track for them.
    rest: (Vec3, Quat, Vec3),
}

/// One clip's rotation and position track for each bone of a [`BoneSet`].
pub struct Tracks(Vec<[Option<i32>; 2]>);

/// A bone at one moment of a clip.
pub struct BonePose {
    pub index: i32,
    pub rotation: Quat,
    pub position: Vec3,
    /// In the skeleton's space.
    pub global: Affine3A,
}

impl BoneSet {
    pub fn new(skeleton: &Skeleton3D, ends: impl IntoIterator<Item = i32>) -> Self {
        let mut bones: Vec<SetBone> = Vec::new();
        for end in ends {
            let mut parent = None;
            for index in lineage(skeleton, end).collect::<Vec<_>>().into_iter().rev() {
                let known = bones.iter().position(|it| it.index == index);
                if known.is_none() {
                    let rest = skeleton.get_bone_rest(index).convert();
                    bones.push(SetBone {
                        index,
                        parent,
                        name: skeleton.get_bone_name(index),
                        path: NodePath::default(),
                        rest: rest.to_scale_rotation_translation(),
                    });
                }
                parent = known.or(Some(bones.len() - 1));
            }
        }
        Self {
            bones,
            motion_scale: skeleton.get_motion_scale(),
            prefix: None,
        }
    }

    /// All that its poses depend on, to tell one skeleton from another.
    pub fn identity(&self) -> impl std::hash::Hash {
        let facts = |bone: &SetBone| {
            let (scale, rotation, position) = bone.rest;
            let rest = [
                scale.extend(self.motion_scale),
                rotation.into(),
                position.extend(0.0),
            ];
            (
                bone.index,
                bone.name.hash_u32(),
                rest.map(|it| it.to_array().map(f32::to_bits)),
            )
        };
        self.bones.iter().map(facts).collect::<Vec<_>>()
    }

    /// The tracks of `clip`. `None` if it turns none of the bones that `count`.
    pub fn tracks_of(&mut self, clip: &Animation, counts: impl Fn(i32) -> bool) -> Option<Tracks> {
        let turns = |set: &Self, tracks: &Tracks| {
            let mut turned = set.bones.iter().zip(&tracks.0);
            turned.any(|(bone, [rotation, _])| rotation.is_some() && counts(bone.index))
        };
        let known = self.prefix.as_ref().map(|_| self.find(clip));
        known.filter(|it| turns(self, it)).or_else(|| {
            self.take_prefix_of(clip)?;
            Some(self.find(clip)).filter(|it| turns(self, it))
        })
    }

    /// The bones at `time` in `clip`, whose `tracks` these are.
    pub fn sample(&self, clip: &Animation, tracks: &Tracks, time: f64) -> Vec<BonePose> {
        let mut poses: Vec<BonePose> = Vec::with_capacity(self.bones.len());
        for (bone, [turns, moves]) in self.bones.iter().zip(&tracks.0) {
            let (scale, rotation, position) = bone.rest;
            let turned = |track| clip.rotation_track_interpolate(track, time).convert();
            let moved = |track| clip.position_track_interpolate(track, time).convert();
            let rotation = turns.map_or(rotation, turned).normalize();
            let position = moves.map_or(position, |it| moved(it) * self.motion_scale);
            let local = Affine3A::from_scale_rotation_translation(scale, rotation, position);
            poses.push(BonePose {
                index: bone.index,
                rotation,
                position,
                global: bone.parent.map_or(local, |it| poses[it].global * local),
            });
        }
        poses
    }

    fn find(&self, clip: &Animation) -> Tracks {
        let is_used =
            |&it: &i32| it >= 0 && clip.track_is_enabled(it) && clip.track_get_key_count(it) > 0;
        let of = |bone: &SetBone| {
            [TrackType::ROTATION_3D, TrackType::POSITION_3D]
                .map(|kind| Some(clip.find_track(&bone.path, kind)).filter(is_used))
        };
        Tracks(self.bones.iter().map(of).collect())
    }

    /// Clips of one library may reach the skeleton by different paths.
    fn take_prefix_of(&mut self, clip: &Animation) -> Option<()> {
        let prefix = (0..clip.get_track_count()).find_map(|track| {
            let path = clip.track_get_path(track).to_string();
            let (prefix, name) = path.split_once(':')?;
            self.bones
                .iter()
                .any(|it| it.name == name)
                .then(|| GString::from(prefix))
        })?;
        for bone in &mut self.bones {
            bone.path = NodePath::from(&format!("{prefix}:{}", bone.name));
        }
        self.prefix = Some(prefix);
        Some(())
    }
}

/// The pose of `bone` in the skeleton's space, among the `poses` of a set that has it.
pub fn global_of(poses: &[BonePose], bone: i32) -> Affine3A {
    let pose = poses.iter().find(|it| it.index == bone);
    pose.map(|it| it.global).unwrap_or_default()
}
