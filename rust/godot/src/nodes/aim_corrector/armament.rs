//! The gun that a corrector aims, as its properties name it or as it is found in the hand.

use boresight_core::geometry::scale_of;
use boresight_core::rig::Marker;
use glam::Affine3A;
use godot::classes::node::InternalMode;
use godot::classes::{Marker3D, Skeleton3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use crate::runtime::link::Link;
use crate::runtime::problems::{Problem, Problems};
use crate::scene::convert::Convert;
use crate::scene::node_ref::NodeRef;
use crate::scene::watch::Watch;
use crate::skeleton::bones::find_bone;
use crate::skeleton::muzzle::Muzzle;
use crate::skeleton::weapon::{self, Holdings};

const WEAPON_NODE: Link = Link {
    property: "weapon_node",
    wanted: "the hand's BoneAttachment3D, or a Node3D under that, where the guns are put",
};
const GRIP_NODE: Link = Link {
    property: "grip_node",
    wanted: "a Node3D on the gun, where the other hand's wrist goes",
};
/// The internal child that marks the muzzle of a gun that has been measured.
const MEASURED: &str = "BoresightMuzzle";

/// The properties that a gun is found from.
#[derive(Default, PartialEq)]
pub struct GunConfig {
    pub muzzle_node: NodePath,
    pub muzzle_bone: GString,
    pub muzzle_axis: Vector3,
    pub weapon_node: Option<NodePath>,
}

impl GunConfig {
    /// The path that leads to the gun. It is empty for a bone.
    pub fn path(&self) -> &NodePath {
        (self.weapon_node.as_ref())
            .filter(|_| self.muzzle_node.is_empty())
            .unwrap_or(&self.muzzle_node)
    }
}

/// A hand, and what it holds.
pub struct Armament {
    /// The bone that carries the gun, or would.
    pub hand: i32,
    pub gun: Option<Gun>,
    /// Why a gun that is there can't be aimed.
    pub advice: Problems,
    /// The nodes that decide which gun is in use, each with whether it [was held](is_held).
    switches: Vec<(NodeRef<Node3D>, bool)>,
}

pub struct Gun {
    pub muzzle: Muzzle,
    /// The way down the barrel, in the muzzle's space.
    pub axis: Vector3,
    /// `muzzle_axis`, if the gun's shape has spoken for another.
    overruled: Option<Vector3>,
    /// Its own marker for the other hand.
    pub grip: Option<Muzzle>,
}

impl Armament {
    pub fn find(
        host: &Node,
        config: &GunConfig,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, Problem> {
        watch.signals(skeleton, &["bone_list_changed"]);
        let muzzle = match (config.muzzle_node.is_empty(), &config.weapon_node) {
            (true, Some(path)) => return Self::under(host, path, config, skeleton, watch),
            (true, None) if !config.muzzle_bone.is_empty() => {
                Muzzle::at_bone(find_bone(skeleton, "muzzle_bone", &config.muzzle_bone)?)
            }
            _ => Muzzle::find(host, &config.muzzle_node, skeleton, watch)?,
        };
        Ok(Self {
            hand: muzzle.bone,
            gun: Some(Gun {
                muzzle,
                axis: config.muzzle_axis,
                overruled: None,
                grip: None,
            }),
            advice: Problems::default(),
            switches: Vec::new(),
        })
    }

    fn under(
        host: &Node,
        path: &NodePath,
        config: &GunConfig,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, Problem> {
        let holder: Gd<Node3D> = WEAPON_NODE.find(host, path, watch)?;
        let hand = Muzzle::at_node(holder.clone(), skeleton, watch)
            .map_err(|fault| Problem::new(format!("weapon_node \"{path}\" {fault}")))?
            .bone;
        let holdings = Holdings::under(&holder);
        let mut advice = Problems::default();
        let drawn = holdings.drawn_gun();
        let gun = drawn
            .as_ref()
            .and_then(|node| advice.note(Gun::of(node, config, skeleton, watch)));
        // A gun may be given a marker later. One that is measured from its mesh is watched only in
        // the editor, or each flash that is added to it would have it measured again.
        let lacks_marker =
            (gun.as_ref()).is_none_or(|gun| gun.grip.is_none() && gun.muzzle.tip.is_none());
        let may_gain_marker =
            |node: &&Gd<Node3D>| is_editor_hint() || lacks_marker && drawn.as_ref() == Some(node);
        let unmarked = holdings.props.iter().filter(may_gain_marker);
        for node in holdings.holders.iter().chain(unmarked) {
            watch.signals(node, &["child_order_changed"]);
        }
        let switch = |node: Gd<Node3D>| (NodeRef::new(node.clone()), is_held(&node));
        let switches = weapon::switches(&holdings)
            .into_iter()
            .map(switch)
            .collect();
        Ok(Self {
            hand,
            gun,
            advice,
            switches,
        })
    }

    pub fn is_outdated(&self) -> bool {
        let is_switched = |(node, was_held): &(NodeRef<Node3D>, bool)| {
            !node.get().is_ok_and(|node| is_held(node) == *was_held)
        };
        let is_loose = |gun: &Gun| {
            gun.muzzle.is_cut_loose() || gun.grip.as_ref().is_some_and(Muzzle::is_cut_loose)
        };
        (self.gun.as_ref()).is_some_and(|gun| is_loose(gun) || gun.was_misjudged())
            || self.switches.iter().any(is_switched)
    }
}

impl Gun {
    fn of(
        node: &Gd<Node3D>,
        config: &GunConfig,
        skeleton: &Gd<Skeleton3D>,
        watch: &mut Watch,
    ) -> Result<Self, Problems> {
        let fault = |fault: &str| Problem::new(format!("The gun \"{}\" {fault}", node.get_name()));
        let marker = weapon::find_marker(node, Marker::Muzzle);
        let carrier = marker.clone().unwrap_or_else(|| node.clone());
        watch.node(&carrier);
        let mut muzzle = Muzzle::at_node(carrier, skeleton, watch).map_err(fault)?;
        let place = muzzle.in_bone()?;
        let (mut axis, mut overruled) = (Vector3::FORWARD, None);
        if marker.is_some() {
            axis = weapon::barrel_axis(&place, config.muzzle_axis.convert()).convert();
            overruled = Some(config.muzzle_axis).filter(|&given| given != axis);
        } else {
            muzzle.tip = Some(Box::new(tip_of(node, &place).ok_or_else(|| {
                fault(
                    "has no mesh to measure and no muzzle, so it is not aimed. \
                 Add a Marker3D that is named Muzzle at the tip of its barrel.",
                )
            })?));
        }
        let grip = weapon::find_grip(node).and_then(|grip| {
            watch.node(&grip);
            Muzzle::at_node(grip, skeleton, watch).ok()
        });
        Ok(Self {
            muzzle,
            axis,
            overruled,
            grip,
        })
    }

    /// Whether its axis was guessed while it was still on its way into the hand.
    fn was_misjudged(&self) -> bool {
        self.overruled.is_some_and(|given| {
            (self.muzzle.in_bone())
                .is_ok_and(|place| weapon::points_outward(&place, given.convert()))
        })
    }

    /// The muzzle's node, or for a gun that has been measured, the gun and the tip in that.
    pub fn marker(&self) -> Option<(Gd<Node3D>, Option<Affine3A>)> {
        Some((
            self.muzzle.node()?.clone(),
            self.muzzle.tip.as_deref().copied(),
        ))
    }
}

/// A game puts a gun away by hiding it, and may drop it by making it `top_level`.
fn is_held(node: &Node3D) -> bool {
    node.is_visible() && !node.is_set_as_top_level()
}

/// Where the muzzle is in a `gun` with no marker, which has this `place` in its bone.
fn tip_of(gun: &Gd<Node3D>, place: &Affine3A) -> Option<Affine3A> {
    if let Some(measured) = gun.try_get_node_as::<Node3D>(MEASURED) {
        return Some(measured.get_transform().convert());
    }
    let barrel = weapon::measure_barrel(gun, place)?;
    // A barrel lies above the grip.
    Some(place.inverse() * weapon::marker_along(barrel, barrel.origin, scale_of(&place.matrix3)))
}

/// The node for what [`Gun::marker`] gave. A measured gun gets one, which also saves measuring it
/// again. That runs the game's signal handlers, so nothing may be borrowed.
pub fn muzzle_node((mut node, tip): (Gd<Node3D>, Option<Affine3A>)) -> Option<Gd<Node3D>> {
    let Some(tip) = tip else { return Some(node) };
    node.try_get_node_as(MEASURED).or_else(|| {
        let mut marker = Marker3D::new_alloc();
        marker.set_name(MEASURED);
        marker.set_transform(tip.convert());
        node.add_child_ex(&marker)
            .internal(InternalMode::BACK)
            .done();
        marker.is_instance_valid().then(|| marker.upcast())
    })
}

/// The place that `grip_node` names.
pub fn find_grip(
    host: &Node,
    path: &NodePath,
    skeleton: &Gd<Skeleton3D>,
    watch: &mut Watch,
) -> Result<Muzzle, Problem> {
    watch.signals(skeleton, &["bone_list_changed"]);
    Muzzle::at_node(GRIP_NODE.find(host, path, watch)?, skeleton, watch).map_err(|_| off_the_gun())
}

pub fn off_the_gun() -> Problem {
    Problem::new(
        "grip_node is not on the gun, so the other hand leaves it alone. \
         Make it a child of the gun, or clear it.",
    )
}
