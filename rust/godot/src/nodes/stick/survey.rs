//! One look at the colliders round the line of sight.

use boresight_core::geometry::{Axes, Stance};
use boresight_core::stick::{StickAssist, View};
use boresight_core::targeting::{CrosshairOffset, Target};
use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;

use super::runtime::Config;
use super::viewer::Viewer;
use crate::physics::candidate::Focus;
use crate::physics::scanner::{Search, SeeThrough, TargetScanner};
use crate::physics::volume::Cone;
use crate::scene::frame::Now;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;

/// The most that the search allows for the view to turn, beyond the outer angle.
pub const FAST_TURN: f32 = 6_f32.to_radians();
/// Most frames turn by less than this, and get a narrower search.
const SLOW_TURN: f32 = 1_f32.to_radians();
/// With threaded physics, sight is tested ahead of time until this many targets have passed.
const LIKELIEST: usize = 3;
/// The search is no longer than this, in metres. The physics engines lose their precision beyond.
const LONGEST: f32 = 1e4;

/// What is kept from one survey to the next, so that a steady frame allocates nothing.
#[derive(Default)]
pub struct Sightings {
    pub scanner: TargetScanner,
    /// The candidates within the assist's reach, by their indices, nearest to the crosshair first.
    pub glimpses: Vec<(usize, CrosshairOffset)>,
}

/// It is apart from the runtime, since the game's filter runs in the middle of it.
pub struct Survey {
    pub sightings: Box<Sightings>,
    pub view: View,
    search: Search,
    /// The target that the assist holds.
    pub held: Option<InstanceId>,
    /// The indices of the nearest target and of the held one, where they pass.
    chosen: [Option<usize>; 2],
}

impl Survey {
    pub fn new(
        sightings: Box<Sightings>,
        viewer: &Viewer,
        view: View,
        config: &Config,
        explains: bool,
        now: Now,
    ) -> Option<Self> {
        let axes = Axes::new(view.up.any_orthogonal_vector(), view.up).unwrap_or(Axes::MODEL);
        let search = Search {
            rules: config.rules.clone(),
            space: viewer.space(now),
            character: NodeRef::new(viewer.character.get().ok()?.clone()),
            stance: Stance {
                center: view.eyes,
                axes,
            },
            viewpoint: Some(view.sight.origin),
            // Otherwise one that crossed in front would steal the assist.
            sees_through: SeeThrough::Targets,
            follow: InterpolatedNode::new,
            explains,
        };
        Some(Self {
            sightings,
            view,
            search,
            held: None,
            chosen: [None; 2],
        })
    }

    /// Finds the colliders that would get help after a `turn` towards them.
    pub fn scan(&mut self, assist: &StickAssist, turn: f32, now: Now) {
        let (Sightings { scanner, glimpses }, view) = (&mut *self.sightings, &self.view);
        // The room is for a target that is drawn apart from its body, or moves before the next scan.
        let (spread, room) = if turn <= SLOW_TURN {
            (SLOW_TURN, 0.5)
        } else {
            (FAST_TURN, 3.0)
        };
        let cone = Cone {
            length: assist.max_range.clamp(1.0, LONGEST),
            angle: assist.outer_angle + spread,
            room,
        };
        let rotation = Quat::from_rotation_arc(Vec3::Z, view.sight.direction).normalize();
        let place = Affine3A::from_rotation_translation(rotation, view.sight.origin);
        scanner.scan_cone(&self.search, cone, &place);
        scanner.read(&self.search, now);

        glimpses.clear();
        for (index, candidate) in scanner.candidates.iter_mut().enumerate() {
            let glimpse = candidate.target.crosshair_offset(&view.sight);
            if let Some(glimpse) = glimpse.filter(|it| assist.covers(view, it, turn.min(FAST_TURN)))
            {
                candidate.focus = Some(Focus {
                    shape: glimpse.shape,
                    landmarks: [glimpse.point, glimpse.middle],
                    is_within_angle: true,
                });
                glimpses.push((index, glimpse));
            }
        }
        glimpses.sort_unstable_by(|(_, a), (_, b)| a.compare(b));
    }

    /// Tests the sight of the few that the next call is likely to pick, since it will not be able to.
    /// The others count as hidden until the next tick.
    pub fn inspect_likeliest(&mut self) {
        let Sightings { scanner, glimpses } = &mut *self.sightings;
        (scanner.candidates.iter_mut()).for_each(|candidate| candidate.is_hidden = true);
        let mut passed = 0;
        for &(index, _) in glimpses.iter() {
            let is_held = Some(scanner.candidates[index].target.id) == self.held;
            if passed < LIKELIEST || is_held || self.search.explains {
                let is_seen = scanner.inspect(&self.search, index).is_ok();
                passed += usize::from(is_seen && !scanner.candidates[index].was_filtered);
            }
        }
    }

    /// Judges only the two that the assist can pick: the nearest that passes, and the held one.
    pub fn choose(&mut self) {
        let Sightings { scanner, glimpses } = &mut *self.sightings;
        let indices = || glimpses.iter().map(|&(index, _)| index);
        if self.search.explains {
            indices().for_each(|index| _ = scanner.accepts(&self.search, index));
        }
        let held = indices().find(|&index| Some(scanner.candidates[index].target.id) == self.held);
        let mut accepts = |&index: &usize| scanner.accepts(&self.search, index);
        self.chosen = [indices().find(&mut accepts), held.filter(accepts)];
    }

    /// What [`Self::choose`] has passed, and the game has not freed since.
    pub fn targets(&self) -> impl Iterator<Item = &Target<InstanceId>> {
        let chosen = self.chosen.iter().flatten();
        let chosen = chosen.map(|&index| &self.sightings.scanner.candidates[index]);
        chosen.filter(|it| it.node().is_ok()).map(|it| &it.target)
    }
}
