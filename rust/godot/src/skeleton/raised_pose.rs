//! The upper body of an aiming clip, to lay over any other.

use glam::{Quat, Vec3};
use godot::classes::{Animation, Skeleton3D};

use super::bones::carries;
use super::gun_arm::GunArm;
use super::tracks::{BoneSet, global_of};
use crate::scene::convert::Convert;

pub struct RaisedPose {
    /// How the chest is turned from its rest, in the skeleton's space.
    pub chest: Quat,
    /// Both arms with their fingers, the neck and the head: each one's local rotation and position.
    bones: Vec<(i32, Quat, Option<Vec3>)>,
}

impl RaisedPose {
    pub fn of(clip: &Animation, time: f64, skeleton: &Skeleton3D, arm: &GunArm) -> Option<Self> {
        let is_in_hand = |&bone: &i32| {
            [arm.wrist, arm.other_wrist]
                .iter()
                .any(|&it| carries(skeleton, it, bone))
        };
        let ends = (0..skeleton.get_bone_count()).filter(is_in_hand);
        let mut set = BoneSet::new(skeleton, ends.chain([arm.head]));
        let tracks = set.tracks_of(clip, |_| true)?;
        let poses = set.sample(clip, &tracks, time);
        let upper = poses
            .iter()
            .filter(|it| it.index != arm.chest && carries(skeleton, arm.chest, it.index));
        let bones = upper.map(|it| {
            let is_on_the_way = [arm.hand, arm.other_wrist]
                .iter()
                .any(|&end| carries(skeleton, it.index, end));
            (it.index, it.rotation, is_on_the_way.then_some(it.position))
        });
        Some(Self {
            chest: arm.pose(|bone| global_of(&poses, bone)).chest,
            bones: bones
                .filter(|it| it.1.is_finite() && it.2.is_none_or(Vec3::is_finite))
                .collect(),
        })
    }

    /// Takes the bones that the chest carries `share` of the way to this pose.
    pub fn show(&self, skeleton: &mut Skeleton3D, share: f32) {
        let count = skeleton.get_bone_count();
        for &(bone, mut rotation, mut position) in self.bones.iter().filter(|it| it.0 < count) {
            if share < 1.0 {
                rotation = skeleton
                    .get_bone_pose_rotation(bone)
                    .convert()
                    .slerp(rotation, share);
                position = position.map(|it| {
                    skeleton
                        .get_bone_pose_position(bone)
                        .convert()
                        .lerp(it, share)
                });
            }
            skeleton.set_bone_pose_rotation(bone, rotation.normalize().convert());
            if let Some(position) = position {
                skeleton.set_bone_pose_position(bone, position.convert());
            }
        }
    }
}
