//! Running a function at the very end of each frame.
//!
//! The engine's last act before it draws is to empty its delete queue. That is the only place after
//! timers, tweens and the signals of queue-freed nodes. So the hook is an object that is queued in
//! every frame, and refuses to be freed.

use godot::classes::notify::ObjectNotification;
use godot::classes::performance::Monitor;
use godot::classes::{IObject, Performance};
use godot::prelude::*;

use super::frame::scene_tree;
use super::node_ref::NodeRef;
use super::watch::Connections;

/// A node that is freed can queue another. This many such rounds are waited for.
const MOST_ROUNDS: u8 = 8;

/// Calls its function for as long as it lives.
pub struct FrameEnd {
    hook: Gd<BoresightFrameEnd>,
    _each_frame: Option<Connections>,
}

impl FrameEnd {
    /// The first call comes at the end of the present frame, or of the next.
    pub fn new(callback: fn()) -> Self {
        let mut hook = BoresightFrameEnd::new_alloc();
        hook.bind_mut().callback = Some(callback);
        let queued = hook.clone().upcast();
        let queue = Callable::from_fn("queue_frame_end", move |_| queue_delete(&queued));
        let _each_frame =
            scene_tree().map(|tree| Connections::to(&tree, &["process_frame"], queue));
        Self { hook, _each_frame }
    }
}

impl Drop for FrameEnd {
    fn drop(&mut self) {
        self.hook.bind_mut().callback = None;
        self.hook.clone().free();
    }
}

/// Hands the transforms of `node` and all under it to the renderer. The frame's last flush comes
/// before its end, so a node that is moved then needs this. Each node's script may hear of it, and
/// free any node.
pub fn flush_transforms<T: Inherits<Node>>(node: &NodeRef<T>) {
    let as_node = |node: &Gd<T>| node.clone().upcast::<Node>();
    if let Ok(Ok(mut spatial)) = node.in_tree().map(|it| as_node(it).try_cast::<Node3D>()) {
        spatial.force_update_transform();
    }
    if let Ok(node) = node.get().map(as_node) {
        let children = node.get_children_ex().include_internal(true).done();
        let children: Vec<_> = children.iter_shared().map(NodeRef::new).collect();
        children.iter().for_each(flush_transforms);
    }
}

fn queue_delete(object: &Gd<Object>) {
    if let Some(mut tree) = scene_tree() {
        tree.queue_delete(object);
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = Object)]
struct BoresightFrameEnd {
    /// `None` lets the hook be freed.
    callback: Option<fn()>,
    /// How often it has gone to the back of the queue in this frame.
    rounds: u8,
    /// How many objects there were when it last did.
    object_count: f64,
    base: Base<Object>,
}

#[godot_api]
impl IObject for BoresightFrameEnd {
    fn on_notification(&mut self, what: ObjectNotification) {
        let (ObjectNotification::PREDELETE, Some(callback)) = (what, self.callback) else {
            return;
        };
        self.base_mut().cancel_free();
        let count = Performance::singleton().get_monitor(Monitor::OBJECT_COUNT);
        let is_last = std::mem::replace(&mut self.object_count, count) == count && self.rounds > 0;
        if is_last || self.rounds == MOST_ROUNDS {
            self.rounds = 0;
            callback();
        } else {
            self.rounds += 1;
            queue_delete(&self.base());
        }
    }
}
