//! What every node has: properties, one lifecycle, problems and saved state.
//!
//! A node holds only its properties, as [`Setting`]s. Its work is done by a [`Runtime`] with a copy
//! of them. A runtime never runs the game's code: it leaves signals, and moves that scripts can
//! hear of, to [`Context::later`]. So nothing can be freed under it, and a handler may call back.

mod context;
mod host;
pub mod lifecycle;
pub mod link;
pub mod methods;
pub mod problems;
mod reporter;
mod setting;
pub mod switches;
pub mod uninterpolated;

use boresight_core::snapshot::Snapshot;
use glam::Vec3;
use godot::obj::WithBaseField;
use godot::prelude::*;

pub use context::Context;
pub use host::{Run, Slot, shift_origin, shut_down};
use problems::Problems;
pub use setting::Setting;

use crate::scene::watch::DirtyHandle;

/// A node that has a [`Runtime`]. [`methods::node_methods`] implements it.
pub trait RuntimeNode: WithBaseField + Inherits<Node> + Inherits<Object> {
    type Runtime: Runtime<Node = Self>;

    fn slot(&self) -> &Slot<Self::Runtime>;
}

/// The working part of a node. It runs only on the main thread while the node is in the tree.
pub trait Runtime: Default + 'static {
    type Node: RuntimeNode<Runtime = Self>;

    /// All its history, as `save_state()` writes it.
    type State: Snapshot + Default;

    /// Whether it needs [`Self::end_process`] in every frame.
    const PROCESSES: bool = false;

    /// Whether it has a skeleton's pass, which reports its problems.
    const IS_MODIFIER: bool = false;

    /// Copies the properties. It is called again when one that it has read changes.
    fn configure(&mut self, node: &Self::Node, changed: &DirtyHandle);

    /// All that is wrong with the set-up. It changes no pose and no history.
    fn problems(&mut self, cx: &mut Context<Self::Node>) -> Problems;

    /// The messages of another node that this one can't work without.
    fn linked_problems(&mut self) -> PackedStringArray {
        PackedStringArray::new()
    }

    fn save(&self) -> Self::State;

    /// Replaces all history.
    fn restore(&mut self, state: Self::State, cx: &mut Context<Self::Node>);

    /// Drops all history.
    fn reset(&mut self, cx: &mut Context<Self::Node>) {
        self.restore(Self::State::default(), cx);
    }

    fn enter_tree(&mut self, cx: &mut Context<Self::Node>) {
        self.reset(cx);
    }

    /// Drops all that was found in the scene. Outside the tree, any thread may free the node.
    fn leave_tree(&mut self, cx: &mut Context<Self::Node>);

    /// Moves what it remembers of the world by `offset`, as the world itself is being moved.
    fn shift_origin(&mut self, _offset: Vec3) {}

    /// Called in the editor, for a node that must keep a preview out of the scene's file.
    fn before_save(&mut self, _cx: &mut Context<Self::Node>) {}

    /// Called when a pause ends.
    fn resume(&mut self, _cx: &mut Context<Self::Node>) {}

    /// Called after every node's `_process`, if [`Self::PROCESSES`] is set.
    fn end_process(&mut self, _cx: &mut Context<Self::Node>) {}

    /// Whether this physics tick needs [`Self::end_tick`]. It is asked while physics has its own
    /// thread, and while the node has turned on [`Context::set_ticking`].
    fn needs_tick(&mut self, _cx: &mut Context<Self::Node>) -> bool {
        true
    }

    /// Called at the end of a physics tick, when every body has moved. Threaded physics can be
    /// queried only in a tick, so this is where a query is made for those who ask between ticks.
    fn end_tick(&mut self, _cx: &mut Context<Self::Node>) {}
}
