//! Which camera an `AimRay` looks through, if any.

use std::convert::Infallible;

use boresight_core::aim::Turned;
use godot::classes::{BoneAttachment3D, Camera3D};
use godot::prelude::*;

use super::properties::{AimRay, Source};
use super::turn_watch::TurnWatch;
use crate::runtime::Context;
use crate::runtime::link::Link;
use crate::runtime::problems::Problems;
use crate::scene::node_ref::NodeRef;
use crate::scene::tree::{ancestors, body_of, is, is_within};
use crate::scene::watch::Cached;

const CAMERA_NODE: Link = Link {
    property: "camera_node",
    wanted: "the player's Camera3D, or aim from the eyes: clear it and use SOURCE_AUTO",
};

type Cx<'a> = Context<'a, AimRay>;

/// What a line of sight comes from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Viewpoint {
    #[default]
    Eyes,
    /// The local player's view.
    CurrentCamera,
    /// One that nobody looks through here, such as another peer's.
    OtherCamera,
}

#[derive(Default)]
pub struct ViewpointFinder {
    /// What `camera_node` names.
    pub named: Cached<NodeRef<Camera3D>>,
    /// The last other camera that was current, and whether it is the character's own.
    other: Cached<(InstanceId, bool)>,
    /// What the ray is part of: its body, or with none, its parent.
    root: Option<InstanceId>,
    ray_turns: TurnWatch,
    camera_turns: TurnWatch,
    pub turned: Turned,
}

impl ViewpointFinder {
    /// For a ray that enters the tree. Its camera may be yet to enter.
    pub fn new(cx: &Cx) -> Self {
        let root = body_of(cx.host()).or_else(|| cx.host().get_parent());
        let root = root.map(|it| it.instance_id());
        let path = cx.props.camera_node.as_ref();
        let camera = path.and_then(|path| cx.host().try_get_node_as(path));
        Self {
            root,
            ray_turns: TurnWatch::new(cx.node.clone().upcast(), root),
            camera_turns: camera.map_or_else(TurnWatch::default, |it| TurnWatch::new(it, root)),
            ..Self::default()
        }
    }

    /// The camera that `source` asks for.
    pub fn camera(
        &mut self,
        cx: &mut Cx,
        problems: &mut Problems,
    ) -> Option<(Gd<Camera3D>, Viewpoint)> {
        let (source, path) = (cx.props.source, &cx.props.camera_node);
        if source == Source::Eyes || source == Source::Auto && path.is_none() {
            return None;
        }
        // Which camera is current, its lens and the mouse can all change late in a frame.
        cx.reads.note_unrecorded();
        let is_named = source == Source::Camera || path.is_some();
        let named = is_named.then(|| self.find_named(cx, problems)).flatten();
        if matches!(source, Source::CurrentCamera | Source::Cursor) {
            let viewport = named.map_or_else(|| cx.host().get_viewport(), |it| it.get_viewport());
            return Some((viewport?.get_camera_3d()?, Viewpoint::CurrentCamera));
        }
        let named = named?;
        if named.is_current() {
            Some((named, Viewpoint::CurrentCamera))
        } else if source == Source::Camera {
            Some((named, Viewpoint::OtherCamera))
        } else if let Some(own) = self.own_current_camera(&named, cx) {
            Some((own, Viewpoint::CurrentCamera))
        } else {
            let leads = !self.is_ray_turned() && self.is_camera_turned();
            leads.then_some((named, Viewpoint::OtherCamera))
        }
    }

    /// Whether the game has ever turned the ray.
    pub fn is_ray_turned(&mut self) -> bool {
        self.turned.ray = self.turned.ray || self.ray_turns.is_turned();
        self.turned.ray
    }

    fn is_camera_turned(&mut self) -> bool {
        self.turned.camera = self.turned.camera || self.camera_turns.is_turned();
        self.turned.camera
    }

    fn find_named(&mut self, cx: &Cx, problems: &mut Problems) -> Option<Gd<Camera3D>> {
        let find = |watch: &mut _| {
            let path = cx.props.camera_node.clone().unwrap_or_default();
            self.other.expire();
            CAMERA_NODE.find(cx.host(), &path, watch).map(NodeRef::new)
        };
        let named = problems.note(self.named.get_or_find(find))?;
        let camera = named.get().ok()?.clone();
        if !self.camera_turns.is_for(named.id()) {
            self.camera_turns = TurnWatch::new(camera.clone().upcast(), self.root);
        }
        Some(camera)
    }

    /// The camera that is current in place of the `named` one, if it is the character's too.
    fn own_current_camera(&mut self, named: &Gd<Camera3D>, cx: &Cx) -> Option<Gd<Camera3D>> {
        let current = named.get_viewport()?.get_camera_3d()?;
        let id = current.instance_id_unchecked();
        self.other.expire_if(|&(last, _)| last != id);
        let Ok(&mut (_, is_own)) = self.other.get_or_find(|watch| {
            watch.node(&current);
            Ok::<_, Infallible>((id, is_own_camera(&current, named, cx.host())))
        });
        is_own.then_some(current)
    }
}

/// Whether `camera` is under the body of `ray`, and rides on no bone that the `named` one does not.
/// A scope on the gun would chase itself.
fn is_own_camera(camera: &Gd<Camera3D>, named: &Gd<Camera3D>, ray: &Node) -> bool {
    let is_other_bone = |it: Gd<Node>| is::<BoneAttachment3D>(&it) && !is_within(named, &it);
    body_of(ray).is_some_and(|body| is_within(camera, &body))
        && !ancestors(camera).any(is_other_bone)
}
