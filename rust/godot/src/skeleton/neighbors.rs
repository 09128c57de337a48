//! The engine's own modifiers on a skeleton, whose order matters to an aim.

use godot::classes::{Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;

use crate::scene::tree::{children, linked};

/// One chain of an IK node that is switched on.
pub struct IkChain {
    pub node: Gd<SkeletonModifier3D>,
    /// The bone that reaches for the target.
    pub tip: i32,
    pub target: Option<Gd<Node3D>>,
}

/// `IKModifier3D` is newer than the oldest Godot that is supported, so it is known by name.
pub fn is_ik(node: &Node) -> bool {
    node.is_class("SkeletonIK3D") || node.is_class("IKModifier3D")
}

pub fn is_ragdoll(node: &Node) -> bool {
    node.is_class("PhysicalBoneSimulator3D")
}

pub fn ik_chains(skeleton: &Skeleton3D) -> Vec<IkChain> {
    let mut chains = Vec::new();
    let is_on = |node: &Gd<SkeletonModifier3D>| node.is_active() && node.get_influence() > 0.0;
    for node in children(skeleton).filter(|node| is_on(node) && is_ik(node)) {
        let properties = match node.get("setting_count").try_to::<i32>() {
            Ok(count) => (0..count)
                .map(|it| {
                    ["end_bone_name", "target_node"].map(|key| format!("settings/{it}/{key}"))
                })
                .collect(),
            Err(_) => vec![["tip_bone", "target_node"].map(String::from)],
        };
        for [tip, target] in properties {
            let tip = skeleton.find_bone(&node.get(&tip).stringify());
            let (node, target) = (node.clone(), linked(&node, &target));
            chains.extend((tip >= 0).then_some(IkChain { node, tip, target }));
        }
    }
    chains
}
