//! All the clips that can play on a skeleton, and which of them aim.

use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use boresight_core::geometry::Axes;
use boresight_core::ready::{AimingPoses, ClipLabel, label_clips, names_clip};
use boresight_core::rig::closest_name;
use glam::Vec3;
use godot::classes::{Animation, AnimationLibrary, AnimationMixer, Skeleton3D};
use godot::prelude::*;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::bones::{offer_names, parent_skeleton};
use super::gun_arm::GunArm;
use super::raised_pose::RaisedPose;
use super::study::{Study, time_of};
use crate::runtime::problems::Problems;
use crate::scene::tree::{body_of, children, is_within, lineage, subtree};
use crate::scene::watch::Watch;
use godot::init::is_editor_hint;
use godot::register::info::PropertyInfo;

/// This many sets of labels are kept for characters that come later.
const MOST_KEPT: usize = 32;
/// A node with more children than this is a level or a spawner, and no part of a character.
pub const MOST_CHILDREN: i32 = 256;

/// A character's libraries, each with the name that its clips' names begin with.
pub struct Repertoire {
    libraries: Vec<(String, Rc<RefCell<Study>>)>,
    /// What is wrong with the names that have been given as those of the aiming clips.
    pub problems: Problems,
    /// The clips that those names mean.
    chosen: Vec<String>,
}

/// A repertoire as one gun finds it. Characters of a kind share it.
pub struct LabelledClips {
    pub poses: AimingPoses,
    pub labels: Vec<(String, ClipLabel)>,
    moments: Vec<AimingMoment>,
}

/// The usual moment of an aiming clip.
struct AimingMoment {
    clip: InstanceId,
    label: ClipLabel,
    time: f64,
    raised: OnceCell<Option<RaisedPose>>,
}

thread_local! {
    static LABELLED: RefCell<IndexMap<u64, Rc<LabelledClips>>> = RefCell::default();
}

impl Repertoire {
    /// `typed` names the clips that aim, unless it is empty.
    pub fn find(
        skeleton: &Gd<Skeleton3D>,
        arm: GunArm,
        typed: &[GString],
        watch: &mut Watch,
    ) -> Self {
        let libraries = libraries_of(skeleton, watch);
        let (mut problems, mut chosen) = (Problems::default(), Vec::new());
        let names = if typed.is_empty() {
            Vec::new()
        } else {
            names_in(&libraries)
        };
        for typed in typed
            .iter()
            .map(GString::to_string)
            .filter(|it| !it.is_empty())
        {
            let count = chosen.len();
            match names.contains(&typed) {
                true => chosen.push(typed.clone()),
                false => chosen.extend(names.iter().filter(|it| names_clip(&typed, it)).cloned()),
            }
            if chosen.len() == count && !names.is_empty() {
                let fix = match closest_name(&typed, names.iter().map(String::as_str)) {
                    Some(close) => format!(": did you mean \"{close}\"?"),
                    None => ". Pick one from the list in the inspector.".into(),
                };
                problems.add(format!(
                    "aim_clips names \"{typed}\", but the character has no such clip{fix}"
                ));
            }
        }
        let studied = |(prefix, library)| (prefix, Study::of(&library, arm, skeleton));
        Self {
            libraries: libraries.into_iter().map(studied).collect(),
            problems,
            chosen,
        }
    }

    /// The clips, for a gun whose `barrel` has this direction in the hand's space. `None` if they
    /// can't all be studied within `frame`.
    pub fn labelled(
        &self,
        barrel: Vec3,
        axes: Axes,
        frame: Option<u64>,
    ) -> Option<Rc<LabelledClips>> {
        let mut studies = self.libraries.iter().map(|(_, study)| study);
        studies
            .all(|it| it.borrow_mut().advance(frame))
            .then_some(())?;
        // Guns that point nearly alike share their labels.
        let rounded = (barrel * 16.0).round();
        let serials = self
            .libraries
            .iter()
            .map(|(prefix, study)| (prefix, study.borrow().serial));
        let ways =
            [rounded, axes.forward() * 16.0, axes.up() * 16.0].map(|it| it.round().as_ivec3());
        let key = FxBuildHasher.hash_one((serials.collect::<Vec<_>>(), ways, &self.chosen));
        LABELLED.with_borrow_mut(|all| {
            if all.len() == MOST_KEPT && !all.contains_key(&key) {
                all.shift_remove_index(0);
            }
            let label = || Rc::new(self.label(rounded.normalize_or(Vec3::Z), axes));
            Some(all.entry(key).or_insert_with(label).clone())
        })
    }

    fn label(&self, barrel: Vec3, axes: Axes) -> LabelledClips {
        let (mut ids, mut clips) = (Vec::new(), Vec::new());
        for (prefix, study) in &self.libraries {
            for (id, mut clip) in study.borrow().clips.iter().cloned() {
                clip.name.insert_str(0, prefix);
                ids.push(id);
                clips.push(clip);
            }
        }
        let mut labels = label_clips(&clips, barrel, axes);
        for (label, clip) in labels
            .iter_mut()
            .zip(&clips)
            .filter(|_| !self.chosen.is_empty())
        {
            label.is_chosen = self.chosen.contains(&clip.name);
            (label.aims, label.is_doubtful) = (label.is_chosen, false);
        }
        let aiming = (0..clips.len()).filter(|&it| labels[it].aims);
        let moment_of = |index: usize| {
            let (clip, label) = (ids[index], labels[index]);
            let animation = Gd::<Animation>::try_from_instance_id(clip).ok()?;
            Some(AimingMoment {
                clip,
                label,
                time: time_of(&animation, label.usual, clips[index].poses.len()),
                raised: OnceCell::new(),
            })
        };
        LabelledClips {
            poses: AimingPoses::new(&clips, &labels, barrel, axes),
            moments: aiming.filter_map(moment_of).collect(),
            labels: clips.into_iter().map(|it| it.name).zip(labels).collect(),
        }
    }
}

impl LabelledClips {
    /// The pose of the aiming clip that best suits a gun with this [`grip`](ClipLabel::cost_with).
    pub fn raised_pose(
        &self,
        skeleton: &Skeleton3D,
        arm: &GunArm,
        grip: Option<Vec3>,
    ) -> Option<&RaisedPose> {
        let cost = |it: &AimingMoment| it.label.cost_with(grip);
        let best = (self.moments.iter()).min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let find = || {
            let clip = Gd::<Animation>::try_from_instance_id(best.clip).ok()?;
            RaisedPose::of(&clip, best.time, skeleton, arm)
        };
        best.raised.get_or_init(find).as_ref()
    }
}

/// Has the inspector offer the clips that can play on the skeleton of `modifier`.
pub fn offer_clip_names(modifier: &Node, property: &mut PropertyInfo) {
    if let Some(skeleton) = parent_skeleton(modifier).filter(|_| is_editor_hint()) {
        offer_names(
            names_in(&libraries_of(&skeleton, &mut Watch::default())).join(","),
            property,
        );
    }
}

/// Each clip that can play on `skeleton`, with its name in its library.
pub fn clips_of(skeleton: &Gd<Skeleton3D>) -> impl Iterator<Item = (StringName, Gd<Animation>)> {
    let libraries = libraries_of(skeleton, &mut Watch::default());
    libraries.into_iter().flat_map(|(_, library)| {
        let names: Vec<_> = library.get_animation_list().iter_shared().collect();
        let with_clip = move |name| library.get_animation(&name).map(|clip| (name, clip));
        names.into_iter().filter_map(with_clip)
    })
}

fn names_in(libraries: &[(String, Gd<AnimationLibrary>)]) -> Vec<String> {
    let mut names = Vec::new();
    for (prefix, library) in libraries {
        names.extend(
            library
                .get_animation_list()
                .iter_shared()
                .map(|it| format!("{prefix}{it}")),
        );
    }
    names
}

/// The libraries of the mixers that animate `skeleton`, each with what its clips' names begin with.
fn libraries_of(
    skeleton: &Gd<Skeleton3D>,
    watch: &mut Watch,
) -> Vec<(String, Gd<AnimationLibrary>)> {
    let (body, mut libraries) = (body_of(skeleton), Vec::new());
    let is_part =
        |node: &Gd<Node>| node.get_parent().is_some() && node.get_child_count() <= MOST_CHILDREN;
    let mut holders: Vec<_> = lineage(skeleton).skip(1).take_while(is_part).collect();
    let top = holders.iter().position(|it| Some(it) == body.as_ref());
    holders.truncate(top.map_or(holders.len(), |it| it + 1));
    // With no body, the character ends at the first node that has a mixer for it.
    for holder in &holders[top.unwrap_or(0).min(holders.len())..] {
        let animates = |mixer: &Gd<AnimationMixer>| {
            let root = mixer.get_node_or_null(&mixer.get_root_node());
            root.is_some_and(|root| is_within(skeleton, &root))
        };
        let mixers: Vec<_> = match top {
            Some(_) => subtree(holder).filter(animates).collect(),
            None => children(holder).filter(animates).collect(),
        };
        for mixer in &mixers {
            watch.node(mixer);
            watch.signals(
                mixer,
                &["animation_list_changed", "animation_libraries_updated"],
            );
            for name in mixer.get_animation_library_list().iter_shared() {
                let prefix = if name.is_empty() {
                    String::new()
                } else {
                    format!("{name}/")
                };
                let library = mixer.get_animation_library(&name).map(|it| (prefix, it));
                libraries.extend(library.filter(|it| !libraries.contains(it)));
            }
        }
        if !mixers.is_empty() {
            return libraries;
        }
    }
    // A mixer may be on its way, in place of one that has gone.
    for holder in &holders[..top.map_or(holders.len().min(2), |it| it + 1)] {
        watch.signals(holder, &["child_order_changed"]);
    }
    libraries
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    LABELLED.take();
}
