//! One call that looks for targets. Choosing runs the game's filter, which may free anything.

use boresight_core::geometry::Axes;
use boresight_core::targeting::Focus;
use glam::Vec3;
use godot::prelude::*;

use super::attacker::{Attacker, Cx};
use super::parameters::Attack;
use crate::physics::space::Space;
use crate::scene::interpolation::InterpolatedNode;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::is_within;
use crate::targeting::candidate::Candidate;
use crate::targeting::query::{Query, SeeThrough};
use crate::targeting::search::Search;

/// The shape id of an attack that goes for whichever of its target's shapes is nearest.
pub const ANY_SHAPE: u32 = u32::MAX;

/// A call whose arguments and set-up are sound.
pub struct Request {
    pub attacker: Attacker,
    pub attack: Attack,
    pub direction: Vec3,
    /// The game's own choice of target, which takes the place of a search.
    pub chosen: Option<NodeRef<Node3D>>,
}

/// A target, and the shape of it that counts.
pub struct Found {
    pub node: NodeRef<Node3D>,
    pub shape_id: u32,
}

/// What puts a target ahead of the ranking, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Locked,
    /// A combo keeps it.
    Kept,
    None,
}

/// The targets that have a [`Claim`].
pub struct Favorites {
    pub locked: Option<NodeRef<Node3D>>,
    pub kept: Option<InstanceId>,
}

impl Favorites {
    pub fn claim_of(&self, candidate: &Candidate) -> Claim {
        match self.kept {
            _ if self.is_locked(candidate) => Claim::Locked,
            Some(id) if id == candidate.target.id => Claim::Kept,
            _ => Claim::None,
        }
    }

    fn is_locked(&self, candidate: &Candidate) -> bool {
        let actor = self.locked.as_ref().and_then(|it| it.get().ok());
        actor.is_some_and(|actor| candidate.node().is_ok_and(|node| is_within(node, actor)))
    }
}

impl Request {
    pub fn query(&self, cx: &Cx) -> Option<Query> {
        let mut stance = self.attacker.stance().ok()?;
        stance.axes = Axes::new(self.direction, stance.axes.up()).unwrap_or(stance.axes);
        Some(Query {
            rules: cx.props.rules.clone(),
            // A blow lands in the physics world, wherever its target is drawn.
            now: cx.now.in_physics(),
            space: Space::of(self.attacker.character.placed().ok()?, cx.now),
            character: NodeRef::new(self.attacker.root()?),
            stance,
            viewpoint: self.attack.require_line_of_sight.then_some(stance.center),
            sees_through: SeeThrough::Nothing,
            follow: InterpolatedNode::unfollowed,
            filters_first: false,
            explains: cx.draws(cx.props.debug_draw),
        })
    }

    /// Finds and measures the candidates. `None` if that can't be done.
    pub fn scan(&self, search: &mut Search, favorites: &Favorites) -> Option<()> {
        let (query, scan) = (&search.query, &mut search.kept.scan);
        if let Some(chosen) = &self.chosen {
            let chosen = chosen.in_tree().ok()?.clone();
            scan.candidates = vec![Candidate::whole(chosen, &query.rules, query.follow)];
        } else {
            let (shape, offset) = self.attack.volume().filter(|_| query.space.is_some())?;
            scan.shape(query, shape, &query.stance.place(&offset));
        }
        search.measure(|candidate, query| {
            let max_angle = match self.chosen.is_some() || favorites.is_locked(candidate) {
                true => f32::INFINITY,
                false => self.attack.max_angle,
            };
            let shapes = &candidate.target.shapes;
            Focus::ahead(shapes, &query.stance, max_angle, self.attack.planar)
        });
        Some(())
    }

    /// The index of the best target alone, which costs the fewest rays and calls of the game's filter.
    pub fn best(&self, search: &mut Search, favorites: &Favorites) -> Option<usize> {
        let claims = [
            (Claim::Locked, favorites.locked.is_some()),
            (Claim::Kept, favorites.kept.is_some()),
            (Claim::None, true),
        ];
        let mut claims = claims.into_iter().filter(|&(_, is_made)| is_made);
        claims.find_map(|(claim, _)| {
            search.best(self.attack.ranking(), |it| favorites.claim_of(it) == claim)
        })
    }

    /// The index of every target, best first.
    pub fn all(&self, search: &mut Search, favorites: &Favorites) -> Vec<usize> {
        let mut order = search.all(self.attack.ranking());
        order.sort_by_cached_key(|&index| favorites.claim_of(&search.candidates()[index]));
        order
    }
}

impl Found {
    pub fn at(search: &Search, index: usize) -> Option<Self> {
        let candidate = &search.candidates()[index];
        Some(Self {
            node: NodeRef::new(candidate.node().ok()?.clone()),
            shape_id: match candidate.is_whole() || search.query.rules.actors {
                true => ANY_SHAPE,
                false => candidate.shape_ids[candidate.focus?.shape],
            },
        })
    }
}
