//! Running a function in each frame, after every `_process` and before the deferred calls.
//!
//! No signal of the tree comes at that moment. So the hook is a node that is processed last, and is
//! an internal child of the root, where `get_children()` does not show it.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

use super::frame::scene_tree;
use super::node_ref::NodeRef;

/// Calls its function for as long as it lives.
pub struct ProcessEnd {
    hook: NodeRef<BoresightProcessEnd>,
    callback: fn(),
}

impl ProcessEnd {
    /// The first call comes when the nodes are next processed.
    pub fn new(callback: fn()) -> Self {
        let mut hook = BoresightProcessEnd::new_alloc();
        hook.bind_mut().callback = Some(callback);
        hook.set_name("Boresight");
        hook.set_process_mode(ProcessMode::ALWAYS);
        hook.set_process_priority(i32::MAX);
        // The root may be busy with adding the scene that needs the hook.
        if let Some(mut root) = scene_tree().and_then(|tree| tree.get_root()) {
            root.call_deferred("add_child", vslice![hook, false, InternalMode::FRONT]);
        }
        Self {
            hook: NodeRef::new(hook),
            callback,
        }
    }

    /// Makes a new hook if the game has freed this one.
    pub fn revive(&mut self) {
        if self.hook.get().is_err() {
            *self = Self::new(self.callback);
        }
    }
}

impl Drop for ProcessEnd {
    fn drop(&mut self) {
        _ = self.hook.get().map(|hook| hook.clone().free());
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = Node)]
struct BoresightProcessEnd {
    callback: Option<fn()>,
    base: Base<Node>,
}

#[godot_api]
impl INode for BoresightProcessEnd {
    #[func(gd_self)]
    fn process(this: Gd<Self>, _delta: f64) {
        let callback = this.bind().callback;
        callback.inspect(|callback| callback());
    }
}
