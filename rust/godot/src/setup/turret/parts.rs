//! Reading a vehicle from the scene, to find the part that traverses, and its gun.

use boresight_core::rig::TurretPart;
use boresight_core::turret::{Bounds, Piece, Vehicle, VehicleNode};
use godot::classes::animation::TrackType;
use godot::classes::{AnimationMixer, CsgShape3D, GeometryInstance3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::scene::convert::Convert;
use crate::scene::tree::{ancestors, is, lineage, subtree};
use crate::setup::Refusal;
use crate::setup::clips::{Clip, clips_under};

pub struct TurretParts {
    /// The part that traverses.
    pub ring: Gd<Node3D>,
    /// The ring itself, for a turret of one piece.
    pub gun: Gd<Node3D>,
    /// Guns on the same ring that are no longer than `gun`.
    pub other_guns: Vec<Gd<Node3D>>,
}

impl TurretParts {
    pub fn around(selected: &Gd<Node>) -> Result<Self, Refusal> {
        let nodes: Vec<Gd<Node>> = subtree(&top_of(selected)).collect();
        let vehicle = vehicle_of(&nodes);
        let chosen = nodes.iter().position(|it| it == selected).unwrap_or(0);
        // Only nodes with a transform are found as parts.
        let part = |&index: &usize| nodes[index].clone().cast::<Node3D>();
        let name = selected.get_name();
        match &vehicle.turrets_at(chosen)[..] {
            [] => Err(format!(
                "No turret was found in \"{name}\". Name the part that traverses \"Turret\", and the part \
                 that elevates \"Gun\". Each needs a mesh, and a hull above it. For a gun that bones move, \
                 use Set up aim correction."
            )),
            [found] => {
                let ring = part(&found.ring);
                let is_named = part_of(&ring) == Some(TurretPart::Ring);
                let may_be_held = is_named && vehicle.fills_parent(found.ring);
                Ok(Self {
                    ring: if may_be_held { with_holder(ring) } else { ring },
                    gun: part(&found.gun),
                    other_guns: found.other_guns.iter().map(part).collect(),
                })
            }
            several => {
                let rings: Vec<_> = several.iter().map(|it| part(&it.ring)).collect();
                let (count, names) = (rings.len(), names_of(&rings));
                Err(format!(
                    "\"{name}\" has {count} turrets: {names}. Select one at a time."
                ))
            }
        }
    }
}

pub fn names_of(nodes: &[Gd<Node3D>]) -> String {
    let names = nodes.iter().map(|node| format!("\"{}\"", node.get_name()));
    names.collect::<Vec<_>>().join(", ")
}

/// A part that is selected may have the rest of its turret above it, or beside it.
fn top_of(selected: &Gd<Node>) -> Gd<Node> {
    let scene = lineage(selected).filter_map(|it| it.get_owner()).last();
    let scene = scene.unwrap_or(selected.clone());
    let is_part = |it: &Gd<Node>| matches!(part_of(it), Some(TurretPart::Ring | TurretPart::Gun));
    let parts = lineage(selected)
        .take_while(|it| *it != scene)
        .filter(is_part);
    let top = parts.last().and_then(|outermost| outermost.get_parent());
    top.unwrap_or(selected.clone())
}

/// `nodes` are a whole subtree, parents first.
fn vehicle_of(nodes: &[Gd<Node>]) -> Vehicle {
    let indices: FxHashMap<_, _> = nodes.iter().map(Gd::instance_id).zip(0..).collect();
    let describe = |node: &Gd<Node>| VehicleNode {
        parent: ancestors(node).find_map(|it| indices.get(&it.instance_id()).copied()),
        is_spatial: is::<Node3D>(node),
        part: part_of(node),
        piece: piece_of(node, &nodes[0]),
    };
    let nodes = nodes.iter().map(describe).collect();
    Vehicle { nodes }
}

fn piece_of(node: &Gd<Node>, top: &Gd<Node>) -> Option<Piece> {
    let mesh = node.clone().try_cast::<GeometryInstance3D>().ok()?;
    let is_skinned = match_class! { mesh.clone(),
        instance @ MeshInstance3D => instance.get_skin().is_some(),
        shape @ CsgShape3D => shape.is_root_shape().then_some(false)?,
        _ => return None,
    };
    let (place, own) = (mesh.get_global_transform(), mesh.get_aabb());
    let own_size = (own.size * place.basis.get_scale().abs()).convert();
    let bounds = place * own;
    if !(mesh.is_visible_in_tree() && own_size.max_element() > 0.0 && bounds.is_finite()) {
        return None;
    }
    let (low, high) = (bounds.position.convert(), bounds.end().convert());
    let mut between = ancestors(node).take_while(|node| top.is_ancestor_of(node));
    Some(Piece {
        bounds: Bounds { low, high },
        own_size,
        is_rigged: is_skinned || between.any(|node| is::<Skeleton3D>(&node)),
    })
}

/// A clip that recoils the whole turret does so in its parent's space, so that has to turn.
fn with_holder(ring: Gd<Node3D>) -> Gd<Node3D> {
    match ring.get_parent_node_3d() {
        Some(parent) if parent.get_owner().is_some() && is_moved_by_clip(&ring) => parent,
        _ => ring,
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
