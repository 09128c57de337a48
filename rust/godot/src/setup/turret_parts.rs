//! Finding the part of a vehicle that traverses, and its gun: by their names, or else their shapes.

use boresight_core::rig::TurretPart;
use godot::classes::{CsgShape3D, GeometryInstance3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use super::Refusal;
use super::clips::is_moved_by_clip;
use crate::scene::tree::{ancestors, is, is_within, subtree};

/// A barrel is at least this many times as long as it is thick.
const SLENDER: f32 = 3.0;

pub struct Parts {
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
struct Model {
    top: Gd<Node>,
    pieces: Vec<Piece>,
}

impl Parts {
    pub fn around(selected: &Gd<Node>) -> Result<Self, Refusal> {
        let model = Model::around(selected);
        let mut rings = model.named(TurretPart::Ring);
        let is_chosen = |ring: &Gd<Node3D>| {
            let mut parts = model.guns_of(ring).into_iter().chain([ring.clone()]);
            holds(selected, ring) || parts.any(|part| is_within(selected, &part.upcast()))
        };
        rings.retain(is_chosen);
        let name = selected.get_name();
        let parts = match &rings[..] {
            [] => model.by_shape(selected),
            [ring] => Some(model.on_ring(ring)),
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

impl Model {
    /// A part that is selected may have the rest of its turret above it, or beside it.
    fn around(selected: &Gd<Node>) -> Self {
        let scene = ancestors(selected)
            .filter(|it| it.get_owner().is_some())
            .last();
        let scene = (scene.as_ref().unwrap_or(selected).get_owner()).unwrap_or(selected.clone());
        let lineage = [selected.clone()].into_iter().chain(ancestors(selected));
        let outermost_part = (lineage.take_while(|node| *node != scene))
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

    /// Those that are on `ring`, or beside it and touching it. The longest is first.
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
            let barrels = self.barrels().map(|piece| piece.node.clone());
            guns.extend(barrels.filter(is_mounted));
        }
        let length = |gun: &Gd<Node3D>| self.bounds(gun).size.length();
        guns.sort_by(|a, b| length(b).total_cmp(&length(a)));
        guns
    }

    fn on_ring(&self, named: &Gd<Node3D>) -> Parts {
        let mut guns = self.guns_of(named).into_iter();
        // A clip that recoils the whole turret does so in its parent's space, so that has to turn.
        let holder = named.get_parent_node_3d().filter(|parent| {
            parent.get_owner().is_some()
                && self.under(parent).count() == self.under(named).count()
                && is_moved_by_clip(named)
        });
        Parts {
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

    fn barrels(&self) -> impl Iterator<Item = &Piece> {
        self.loose().filter(|piece| piece.is_slender)
    }

    /// With no ring by name: the longest gun, and the biggest piece that it touches.
    fn by_shape(&self, selected: &Gd<Node>) -> Option<Parts> {
        let mut guns = self.named(TurretPart::Gun);
        let is_named = !guns.is_empty();
        if !is_named {
            guns.extend(self.barrels().map(|piece| piece.node.clone()));
        }
        guns.retain(|gun| holds(selected, gun) || is_within(selected, &gun.clone().upcast()));
        let length = |gun: &Gd<Node3D>| self.bounds(gun).size.length();
        let gun = guns
            .into_iter()
            .max_by(|a, b| length(a).total_cmp(&length(b)))?;
        let (bounds, hull) = (self.bounds(&gun), &self.hull()?.node);
        let house = (self.loose())
            .filter(|piece| !holds(&gun, &piece.node) && !holds(&piece.node, hull))
            .filter(|piece| touch(piece.bounds, bounds))
            .max_by(|a, b| a.bounds.volume().total_cmp(&b.bounds.volume()));
        let seat = house.map_or(hull, |house| &house.node);
        let gun = if is_named {
            gun
        } else {
            self.hinge_of(&gun, seat)
        };
        Some(Parts {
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

fn part_of<N: Inherits<Node>>(node: &Gd<N>) -> Option<TurretPart> {
    TurretPart::named(&node.upcast_ref::<Node>().get_name().to_string())
}

/// Whether `node` is `above`, or under it.
fn holds<N: Inherits<Node>>(above: &Gd<N>, node: &Gd<Node3D>) -> bool {
    is_within(&node.clone().upcast(), &above.clone().upcast())
}

fn touch(a: Aabb, b: Aabb) -> bool {
    a.grow(a.size.length() * 0.05).intersects(b)
}
