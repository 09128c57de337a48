//! Keeping track of the colliders round the line of sight.

use std::f32::consts::FRAC_PI_2;

use boresight_core::stick::{StickAssist, View};
use glam::{Affine3A, Quat, Vec3};
use godot::classes::{BoxShape3D, CollisionObject3D};
use godot::prelude::*;

use super::candidate::Candidate;
use super::viewer::Viewer;
use crate::shared::convert::Convert;
use crate::shared::frame::Now;
use crate::shared::link::is_within;
use crate::shared::tracer::{Filter, Tracer};
use crate::targeting::{Overlap, Rejection, TargetRules, belongs_to, is_present};

/// How far beyond the outer angle to look, for where the view will have turned before the next look.
pub const MARGIN: f32 = 6_f32.to_radians();
/// The search is no longer than this, in metres. The physics engines lose their precision beyond.
const LONGEST: f32 = 1e4;
/// Sight passes through this many other targets.
const MOST_IN_FRONT: usize = 4;

/// The search, and what it has found.
#[derive(Default)]
pub struct Lookout {
    /// In the order of their ids.
    pub candidates: Vec<Candidate>,
    /// Whether the search also finds what the rules leave out, for the debug drawing.
    explains: bool,
    /// The query for a box along the line of sight, and the length of that.
    search: Option<(Overlap, f32)>,
}

impl Lookout {
    /// Call it when the rules, the range or the outer angle change.
    pub fn forget_search(&mut self) {
        self.search = None;
    }

    pub fn set_explains(&mut self, explains: bool) {
        if std::mem::replace(&mut self.explains, explains) != explains {
            self.forget_search();
        }
    }

    /// Asks the physics what is near. Call it only where that can be queried.
    pub fn search(
        &mut self,
        viewer: &Viewer,
        view: &View,
        assist: &StickAssist,
        rules: &TargetRules,
    ) {
        let world = viewer.eyes.node.get_world_3d();
        let Some(mut space) = world.and_then(|world| world.get_direct_space_state()) else {
            return;
        };
        let (mut overlap, length) = self
            .search
            .take()
            .unwrap_or_else(|| search_for(assist, rules, self.explains));
        let rotation = Quat::from_rotation_arc(Vec3::Z, view.sight.direction).normalize();
        let place = Affine3A::from_rotation_translation(rotation, view.sight.at(length / 2.0));
        for candidate in &mut self.candidates {
            candidate.is_near = false;
        }
        overlap.for_each(&mut space, &place, |collider| self.include(collider));
        self.candidates.retain(|candidate| candidate.is_near);
        self.search = Some((overlap, length));
    }

    pub fn include(&mut self, collider: Gd<CollisionObject3D>) {
        let id = collider.instance_id_unchecked();
        match self
            .candidates
            .binary_search_by_key(&id, |candidate| candidate.target.id)
        {
            Ok(index) => self.candidates[index].is_near = true,
            Err(index) => self.candidates.insert(index, Candidate::new(collider)),
        }
    }

    /// Reads where each candidate is now, and judges those within `margin` of the assist's reach.
    pub fn measure(
        &mut self,
        viewer: &Viewer,
        view: &View,
        assist: &StickAssist,
        rules: &TargetRules,
        margin: f32,
        now: Now,
    ) {
        self.drop_departed();
        for candidate in &mut self.candidates {
            candidate.read(now);
            candidate.glimpse = (candidate.target.glimpse(&view.sight))
                .filter(|glimpse| assist.covers(view, glimpse, margin))
                .filter(|_| !is_within(&candidate.node(), &viewer.character));
            candidate.rejection = (candidate.glimpse)
                .and_then(|glimpse| candidate.judge(&glimpse, view, rules).err());
        }
    }

    /// Casts rays to the eligible candidates. Call it only where the physics can be queried.
    pub fn trace(&mut self, tracer: &mut Tracer, view: &View, obstacles: Filter) {
        for index in 0..self.candidates.len() {
            let candidate = &self.candidates[index];
            let landmarks = (candidate.glimpse.filter(|_| candidate.is_eligible()))
                .map(|glimpse| [glimpse.point, glimpse.middle]);
            let is_seen = (landmarks.into_iter().flatten())
                .any(|point| self.sees(candidate, tracer, view.sight.origin, point, obstacles));
            self.candidates[index].is_hidden = !is_seen;
        }
    }

    pub fn reject_hidden(&mut self) {
        for candidate in self.candidates.iter_mut().filter(|it| it.is_hidden) {
            candidate.rejection.get_or_insert(Rejection::Hidden);
        }
    }

    pub fn drop_departed(&mut self) {
        (self.candidates)
            .retain(|it| is_present(&it.collider) && !it.collider.is_queued_for_deletion());
    }

    /// Other targets don't block sight, or one that crossed in front would steal the assist.
    fn sees(
        &self,
        candidate: &Candidate,
        tracer: &mut Tracer,
        mut from: Vec3,
        to: Vec3,
        obstacles: Filter,
    ) -> bool {
        for _ in 0..=MOST_IN_FRONT {
            let Some(hit) = tracer.cast(from, to, obstacles) else {
                return true;
            };
            let Some(obstacle) = hit
                .collider
                .and_then(|id| Gd::try_from_instance_id(id).ok())
            else {
                return false;
            };
            if belongs_to(&obstacle, &candidate.node()) {
                return true;
            }
            let mut others = self.candidates.iter().filter(|other| other.is_eligible());
            if !others.any(|other| belongs_to(&obstacle, &other.node())) {
                return false;
            }
            // A ray does not hit a shape that it starts inside.
            from = hit.position.move_towards(to, 0.02);
        }
        false
    }
}

/// A box holds the cone of the assist. Near the player, where targets cross the view fastest, it
/// has room to spare.
fn search_for(assist: &StickAssist, rules: &TargetRules, explain: bool) -> (Overlap, f32) {
    let length = assist.max_range.clamp(1.0, LONGEST);
    let width = 2.0 * length * (assist.outer_angle + MARGIN).min(FRAC_PI_2).sin();
    let mut shape = BoxShape3D::new_gd();
    shape.set_size(Vec3::new(width, width, length).convert());
    (rules.overlap(&shape.upcast(), explain), length)
}
