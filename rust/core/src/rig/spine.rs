use std::iter::successors;

use glam::Vec3;

use crate::geometry::Axes;

/// One bone of a skeleton at rest.
#[derive(Clone, Copy, Debug)]
pub struct RestBone {
    /// The parent's index.
    pub parent: Option<usize>,
    /// In the skeleton's space.
    pub position: Vec3,
}

/// `bone` and its ancestors, or nothing if it is not a bone. It ends even if the parents form a loop.
pub(super) fn lineage(bones: &[RestBone], bone: usize) -> impl Iterator<Item = usize> {
    let exists = |&bone: &usize| bone < bones.len();
    successors(Some(bone).filter(exists), move |&it| {
        bones[it].parent.filter(exists)
    })
    .take(bones.len())
}

/// The bones between the legs and the arms that carry `hand`, lowest first, judged by shape alone.
///
/// The way from the root to the hand runs up the middle of the body and then leaves it. The chest
/// is its last fork in the middle, and the pelvis the last fork before that from which legs hang.
/// The result is empty only if `hand` is not a bone.
pub fn find_spine(bones: &[RestBone], hand: usize, axes: Axes) -> Vec<usize> {
    if hand >= bones.len() {
        return Vec::new();
    }
    let body = SpineSearch::new(bones, hand, axes);
    let trunk = body.trunk();
    let upper_fork = trunk
        .iter()
        .rposition(|&bone| body.forks(bone) && !body.carries_legs(bone));
    let pelvis_below = |end: usize| {
        trunk[..end]
            .iter()
            .rposition(|&bone| body.carries_legs(bone))
    };
    let chest = upper_fork
        // A root may fork into helper bones, and nothing below the legs is a chest.
        .filter(|&fork| fork > 0 && pelvis_below(trunk.len()).is_none_or(|last| last < fork))
        .unwrap_or_else(|| body.top_of(trunk));
    let first = pelvis_below(chest).unwrap_or(0) + 1;
    trunk[first.min(chest)..=chest].to_vec()
}

struct SpineSearch<'a> {
    bones: &'a [RestBone],
    axes: Axes,
    /// From the root to the hand.
    path: Vec<usize>,
    /// A bone this near to the root's side-to-side position is in the middle of the body.
    middle: f32,
    /// For each bone of the path, the bones that leave the path there, with all that they carry.
    branches: Vec<Vec<usize>>,
    /// The height of the path's highest bone.
    shoulders: f32,
}

impl<'a> SpineSearch<'a> {
    fn new(bones: &'a [RestBone], hand: usize, axes: Axes) -> Self {
        let mut body = Self {
            bones,
            axes,
            path: Vec::new(),
            middle: 0.0,
            branches: vec![Vec::new(); bones.len()],
            shoulders: 0.0,
        };
        body.path = lineage(bones, hand).collect();
        body.path.reverse();
        let arm_span = body.path.iter().map(|&bone| body.aside(bone));
        let size = bones[hand].position.distance(bones[body.path[0]].position);
        body.middle = (arm_span.fold(0.0, f32::max) * 0.15).max(size * 1e-3);
        let heights = body.path.iter().map(|&bone| body.height(bone));
        body.shoulders = heights.fold(f32::MIN, f32::max);
        body.gather_branches();
        body
    }

    fn gather_branches(&mut self) {
        let mut children = vec![Vec::new(); self.bones.len()];
        let mut on_path = vec![false; self.bones.len()];
        self.path.iter().for_each(|&bone| on_path[bone] = true);
        for bone in (0..self.bones.len()).filter(|&bone| !on_path[bone]) {
            if let Some(parent) = lineage(self.bones, bone).nth(1) {
                children[parent].push(bone);
            }
        }
        for &fork in &self.path {
            let mut waiting = std::mem::take(&mut children[fork]);
            while let Some(bone) = waiting.pop() {
                self.branches[fork].push(bone);
                waiting.append(&mut children[bone]);
            }
        }
    }

    fn height(&self, bone: usize) -> f32 {
        self.bones[bone].position.dot(self.axes.up())
    }

    fn aside(&self, bone: usize) -> f32 {
        let from_root = self.bones[bone].position - self.bones[self.path[0]].position;
        from_root.dot(self.axes.left()).abs()
    }

    /// The start of the path, up to where it leaves the middle of the body.
    fn trunk(&self) -> &[usize] {
        let in_middle = |&&bone: &&usize| self.aside(bone) <= self.middle;
        &self.path[..self.path.iter().take_while(in_middle).count().max(1)]
    }

    fn branches(&self, fork: usize) -> impl Iterator<Item = usize> {
        self.branches[fork].iter().copied()
    }

    fn forks(&self, bone: usize) -> bool {
        self.branches(bone).next().is_some()
    }

    /// Legs hang to the side and below. Arms may too, but then a head or a shoulder rises from
    /// the same fork.
    fn carries_legs(&self, fork: usize) -> bool {
        let (level, shoulders) = (self.height(fork), self.shoulders);
        let hangs = |bone| self.height(bone) <= level + (shoulders - level) * 0.25;
        let rises = |bone| self.height(bone) >= level + (shoulders - level) * 0.9;
        self.branches(fork)
            .any(|bone| hangs(bone) && self.aside(bone) > self.middle * 0.5)
            && !self.branches(fork).any(rises)
    }

    /// With no fork to go by: the place in `trunk` of the last bone that lies above its parent.
    fn top_of(&self, trunk: &[usize]) -> usize {
        let rises = |pair: &[usize]| {
            let step = self.bones[pair[1]].position - self.bones[pair[0]].position;
            step.dot(self.axes.up()) > step.length() * 0.5
        };
        trunk
            .windows(2)
            .rposition(rises)
            .map_or(trunk.len() - 1, |below| below + 1)
    }
}
