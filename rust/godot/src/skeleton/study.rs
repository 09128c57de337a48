//! Studying how a library's clips hold a gun, once for all the characters that share it.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use boresight_core::ready::ClipSamples;
use godot::classes::{Animation, AnimationLibrary, Skeleton3D};
use godot::init::is_editor_hint;
use godot::prelude::*;
use rustc_hash::FxBuildHasher;

use super::bones::{carries, lineage};
use super::gun_arm::GunArm;
use super::tracks::{BoneSet, global_of};
use crate::scene::memo::Memo;

/// A clip is looked at this often in a second, but no more often than this in all.
const RATE: f32 = 24.0;
const MOST_SAMPLES: f32 = 32.0;
/// All studies together look at this many moments in a frame. The rest wait for the next.
const SAMPLES_IN_A_FRAME: usize = 2500;

/// One library's clips, on one kind of skeleton.
pub struct Study {
    /// Another for each study that has ever been made.
    pub serial: u64,
    library: InstanceId,
    arm: GunArm,
    bones: BoneSet,
    /// Those of `bones` that hold the gun up. A clip that turns only a collarbone or a wrist is a
    /// layer over others, and says nothing about how the gun is held.
    arm_bones: Vec<i32>,
    /// The names of the clips that are still to be looked at, the next one last.
    pending: Vec<StringName>,
    /// Each clip that moves the arm, with its `Animation`.
    pub clips: Vec<(InstanceId, ClipSamples)>,
}

#[derive(Default)]
struct Studies {
    /// By the library, each with a hash of its skeleton.
    known: Memo<Vec<(u64, Rc<RefCell<Study>>)>>,
    count: u64,
    /// The latest frame in which any was worked on, and how many moments were looked at in that.
    spent: (u64, usize),
}

thread_local! {
    static STUDIES: RefCell<Studies> = RefCell::default();
}

impl Study {
    pub fn of(
        library: &Gd<AnimationLibrary>,
        arm: GunArm,
        skeleton: &Skeleton3D,
    ) -> Rc<RefCell<Self>> {
        let bones = BoneSet::new(skeleton, [arm.hand, arm.other_wrist]);
        let key = FxBuildHasher.hash_one((bones.identity(), arm.chest, arm.hand));
        STUDIES.with_borrow_mut(|all| {
            let studies = all.known.get_or_find(library.instance_id(), |watch| {
                watch.signals(
                    library,
                    &["animation_added", "animation_removed", "animation_renamed"],
                );
                // A game sets a clip's loop mode for each character that it spawns.
                if is_editor_hint() {
                    watch.signals(library, &["animation_changed"]);
                }
                Vec::new()
            });
            if let Some((_, study)) = studies.iter().find(|it| it.0 == key) {
                return study.clone();
            }
            all.count += 1;
            let in_arm = |&bone: &i32| {
                bone == arm.shoulder || bone != arm.wrist && carries(skeleton, arm.shoulder, bone)
            };
            let names = library.get_animation_list();
            let mut pending: Vec<_> = names.iter_shared().filter(|it| *it != "RESET").collect();
            pending.sort_by_cached_key(|it| std::cmp::Reverse(it.to_string()));
            let study = Rc::new(RefCell::new(Self {
                serial: all.count,
                library: library.instance_id(),
                arm_bones: lineage(skeleton, arm.wrist).filter(in_arm).collect(),
                arm,
                bones,
                pending,
                clips: Vec::new(),
            }));
            studies.push((key, study.clone()));
            study
        })
    }

    /// Does the work that `frame` still has room for, or with none, all. Returns whether it is done.
    pub fn advance(&mut self, frame: Option<u64>) -> bool {
        let Ok(library) = Gd::<AnimationLibrary>::try_from_instance_id(self.library) else {
            return true;
        };
        let (spent_in, mut spent) = STUDIES.with_borrow(|all| all.spent);
        if frame != Some(spent_in) {
            spent = 0;
        }
        while (frame.is_none() || spent < SAMPLES_IN_A_FRAME)
            && let Some(name) = self.pending.pop()
        {
            let clip = library
                .has_animation(&name)
                .then(|| library.get_animation(&name));
            spent += clip
                .flatten()
                .and_then(|it| self.look_at(&name, &it))
                .unwrap_or(0)
                + 8;
        }
        if let Some(frame) = frame {
            STUDIES.with_borrow_mut(|all| all.spent = (frame, spent));
        }
        self.pending.is_empty()
    }

    /// Returns how many moments it has looked at.
    fn look_at(&mut self, name: &StringName, clip: &Gd<Animation>) -> Option<usize> {
        let (id, clip): (_, &Animation) = (clip.instance_id(), clip);
        let tracks = self
            .bones
            .tracks_of(clip, |bone| self.arm_bones.contains(&bone))?;
        let count = (clip.get_length() * RATE).clamp(2.0, MOST_SAMPLES) as usize;
        let pose_at = |index| {
            let bones = self
                .bones
                .sample(clip, &tracks, time_of(clip, index, count));
            self.arm.pose(|bone| global_of(&bones, bone))
        };
        let poses: Vec<_> = (0..count).map(pose_at).collect();
        if !poses.is_empty() && poses.iter().all(|it| it.is_finite()) {
            let name = name.to_string();
            self.clips.push((id, ClipSamples { name, poses }));
        }
        Some(count)
    }
}

/// The time of one of the `count` moments at which `clip` is looked at.
pub fn time_of(clip: &Animation, index: usize, count: usize) -> f64 {
    f64::from(clip.get_length()) * index as f64 / (count - 1) as f64
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    STUDIES.take();
}
