//! Finding the part of a vehicle that traverses, and its gun: by their names, or else their shapes.

use std::cmp::Ordering;

use boresight_core::rig::TurretPart;
use godot::classes::animation::TrackType;
use godot::classes::{AnimationMixer, CsgShape3D, GeometryInstance3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use crate::scene::tree::{ancestors, is, subtree};
use crate::setup::Refusal;
use crate::setup::clips::{Clip, clips_under};
use crate::setup::place::{holds, lineage};

/// A barrel is at least this many times as long as it is thick.
const SLENDER: f32 = 3.0;

pub struct TurretParts {
    /// The part that traverses.
    pub ring: Gd<Node3D>,
    /// The ring itself, for a turret of one piece.
    pub gun: Gd<Node3D>,
    /// Guns on the same ring that are no longer than `gun`.
    pub other_guns: Vec<Gd<Node3D>>,
}

/// A visible mesh.
struct Piece {
    node: Gd<Node3D>,
    /// In the world.
    bounds: Aabb,
    is_slender: bool,
    /// Whether a skeleton moves it.
    is_rigged: bool,
}

/// The meshes that a selection is about.
struct Vehicle {
    top: Gd<Node>,
    pieces: Vec<Piece>,
}

impl TurretParts {
    pub fn around(selected: &Gd<Node>) -> Result<Self, Refusal> {
        let vehicle = Vehicle::around(selected);
        let mut rings = vehicle.named(TurretPart::Ring);
        let is_chosen = |ring: &Gd<Node3D>| {
            let mut parts = vehicle.guns_of(ring).into_iter().chain([ring.clone()]);
            holds(selected, ring) || parts.any(|part| holds(&part, selected))
        };
        rings.retain(is_chosen);
        let name = selected.get_name();
        let parts = match &rings[..] {
            [] => vehicle.by_shape(selected),
            [ring] => Some(vehicle.on_ring(ring)),
            several => {
                return Err(format!(
                    "\"{name}\" has {} turrets: {}. Select one at a time.",
                    several.len(),
                    names_of(several)
                ));
            }
        };
        parts.ok_or(format!(
            "No turret was found in \"{name}\". Name the part that traverses \"Turret\", and the part \
             that elevates \"Gun\". Each needs a mesh, and a hull above it. For a gun that bones move, \
             use Set up aim correction."
        ))
    }
}

pub fn names_of(nodes: &[Gd<Node3D>]) -> String {
    let names = nodes.iter().map(|node| format!("\"{}\"", node.get_name()));
    names.collect::<Vec<_>>().join(", ")
}

impl Vehicle {
    /// A part that is selected may have the rest of its turret above it, or beside it.
    fn around(selected: &Gd<Node>) -> Self {
        let scene = lineage(selected).filter_map(|it| it.get_owner()).last();
        let scene = scene.unwrap_or(selected.clone());
        let outermost_part = (lineage(selected).take_while(|node| *node != scene))
            .filter(|node| matches!(part_of(node), Some(TurretPart::Ring | TurretPart::Gun)))
            .last();
        let top = (outermost_part.and_then(|part| part.get_parent())).unwrap_or(selected.clone());
        let pieces = subtree(&top).filter_map(|mesh| Piece::of(mesh, &top));
        Self {
            pieces: pieces.collect(),
            top,
        }
    }

    fn under<'a>(&'a self, node: &Gd<Node3D>) -> impl Iterator<Item = &'a Piece> + use<'a> {
        let node = node.clone();
        (self.pieces.iter()).filter(move |piece| holds(&node, &piece.node))
    }

    fn bounds(&self, node: &Gd<Node3D>) -> Aabb {
        let all = self.under(node).map(|piece| piece.bounds);
        all.reduce(Aabb::merge).unwrap_or_default()
    }

    fn by_length(&self, a: &Gd<Node3D>, b: &Gd<Node3D>) -> Ordering {
        (self.bounds(a).size.length()).total_cmp(&self.bounds(b).size.length())
    }

    /// The outermost nodes that are named as `part`. A whole model is often named after its turret
    /// or its gun, so one that has a part which should carry it does not count.
    fn named(&self, part: TurretPart) -> Vec<Gd<Node3D>> {
        let has_mesh = |node: &Gd<Node3D>| self.under(node).any(|piece| !piece.is_rigged);
        let is_carrier = |node: Gd<Node3D>| match part_of(&node) {
            Some(TurretPart::Hull) => part == TurretPart::Ring && has_mesh(&node),
            Some(TurretPart::Ring) => part == TurretPart::Gun && has_mesh(&node),
            _ => false,
        };
        let mut found = Vec::new();
        for node in subtree::<Node3D>(&self.top).filter(|node| part_of(node) == Some(part)) {
            if self.top.is_ancestor_of(&node)
                && !found.iter().any(|above| holds(above, &node))
                && has_mesh(&node)
                && !subtree(&node).any(is_carrier)
            {
                found.push(node);
            }
        }
        found
    }

    /// The guns that are on `ring`, or beside it and touching it. The longest is first.
    fn guns_of(&self, ring: &Gd<Node3D>) -> Vec<Gd<Node3D>> {
        let is_mounted = |gun: &Gd<Node3D>| {
            ring.is_ancestor_of(gun)
                || gun != ring
                    && gun.get_parent() == ring.get_parent()
                    && touch(self.bounds(gun), self.bounds(ring))
        };
        let mut guns = self.named(TurretPart::Gun);
        guns.retain(is_mounted);
        if guns.is_empty() {
            guns.extend(self.barrels().filter(is_mounted));
        }
        guns.sort_by(|a, b| self.by_length(b, a));
        guns
    }

    fn on_ring(&self, named: &Gd<Node3D>) -> TurretParts {
        let mut guns = self.guns_of(named).into_iter();
        // A clip that recoils the whole turret does so in its parent's space, so that has to turn.
        let holder = named.get_parent_node_3d().filter(|parent| {
            parent.get_owner().is_some()
                && self.under(parent).count() == self.under(named).count()
                && is_moved_by_clip(named)
        });
        TurretParts {
            gun: guns.next().unwrap_or(named.clone()),
            other_guns: guns.collect(),
            ring: holder.unwrap_or(named.clone()),
        }
    }

    /// The lowest piece.
    fn hull(&self) -> Option<&Piece> {
        (self.pieces.iter()).min_by(|a, b| a.bounds.position.y.total_cmp(&b.bounds.position.y))
    }

    /// The pieces that could be turned.
    fn loose(&self) -> impl Iterator<Item = &Piece> {
        let hull = self.hull().map(|hull| hull.bounds.end().y);
        self.pieces.iter().filter(move |piece| {
            !piece.is_rigged
                && part_of(&piece.node) != Some(TurretPart::Hull)
                && hull.is_some_and(|top| piece.bounds.center().y > top)
        })
    }

    fn barrels(&self) -> impl Iterator<Item = Gd<Node3D>> {
        (self.loose().filter(|it| it.is_slender)).map(|it| it.node.clone())
    }

    /// With no ring by name: the longest gun, and the biggest piece that it touches.
    fn by_shape(&self, selected: &Gd<Node>) -> Option<TurretParts> {
        let mut guns = self.named(TurretPart::Gun);
        let is_named = !guns.is_empty();
        if !is_named {
            guns.extend(self.barrels());
        }
        guns.retain(|gun| holds(selected, gun) || holds(gun, selected));
        let gun = guns.into_iter().max_by(|a, b| self.by_length(a, b))?;
        let (bounds, hull) = (self.bounds(&gun), &self.hull()?.node);
        let house = (self.loose())
            .filter(|piece| !holds(&gun, &piece.node) && !holds(&piece.node, hull))
            .filter(|piece| touch(piece.bounds, bounds))
            .max_by(|a, b| a.bounds.volume().total_cmp(&b.bounds.volume()));
        let seat = house.map_or(hull, |house| &house.node);
        let gun = match is_named {
            true => gun,
            false => self.hinge_of(&gun, seat),
        };
        Some(TurretParts {
            ring: house.map_or(gun.clone(), |house| self.hinge_of(&house.node, hull)),
            gun,
            other_guns: Vec::new(),
        })
    }

    /// The outermost node that carries `part` and not its `seat`.
    fn hinge_of(&self, part: &Gd<Node3D>, seat: &Gd<Node3D>) -> Gd<Node3D> {
        (ancestors(part).flat_map(Gd::try_cast::<Node3D>))
            .take_while(|node| self.top.is_ancestor_of(node) && !holds(node, seat))
            .last()
            .unwrap_or(part.clone())
    }
}

impl Piece {
    fn of(mesh: Gd<GeometryInstance3D>, top: &Gd<Node>) -> Option<Self> {
        let is_skinned = match_class! { mesh.clone(),
            instance @ MeshInstance3D => instance.get_skin().is_some(),
            shape @ CsgShape3D => shape.is_root_shape().then_some(false)?,
            _ => return None,
        };
        let (place, own) = (mesh.get_global_transform(), mesh.get_aabb());
        let mut sides = (own.size * place.basis.get_scale().abs()).to_array();
        sides.sort_by(f32::total_cmp);
        let bounds = place * own;
        let is_upright = bounds.size.y > SLENDER * bounds.size.x.max(bounds.size.z);
        let mut between = ancestors(&mesh).take_while(|node| top.is_ancestor_of(node));
        (mesh.is_visible_in_tree() && sides[2] > 0.0 && bounds.is_finite()).then(|| Self {
            is_slender: sides[2] >= SLENDER * sides[1] && !is_upright,
            is_rigged: is_skinned || between.any(|node| is::<Skeleton3D>(&node)),
            node: mesh.upcast(),
            bounds,
        })
    }
}

fn part_of(node: &Node) -> Option<TurretPart> {
    TurretPart::named(&node.get_name().to_string())
}

/// Whether a clip in the scene of `node` has a track for its position.
fn is_moved_by_clip(node: &Gd<Node3D>) -> bool {
    let moves = |mixer: Gd<AnimationMixer>| {
        let root = mixer.get_node_or_null(&mixer.get_root_node())?;
        let whole = root.get_path_to(node);
        let position = NodePath::from(&format!("{}:position", GString::from(&whole)));
        let has_track = |clip: &Clip| {
            clip.animation.find_track(&whole, TrackType::POSITION_3D) >= 0
                || clip.animation.find_track(&position, TrackType::VALUE) >= 0
        };
        Some(clips_under(&mixer).iter().any(has_track))
    };
    (node.get_owner()).is_some_and(|scene| subtree(&scene).any(|mixer| moves(mixer) == Some(true)))
}

fn touch(a: Aabb, b: Aabb) -> bool {
    a.grow(a.size.length() * 0.05).intersects(b)
}
