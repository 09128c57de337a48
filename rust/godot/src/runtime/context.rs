//! What a runtime is handed for the length of one call.

use godot::prelude::*;
use smallvec::SmallVec;

use super::host::Run;
use super::problems::Problems;
use super::reporter::Reporter;
use super::switches::DEBUG_DRAW;
use super::{Runtime, RuntimeNode};
use crate::debug::lines::DebugLines;
use crate::debug::view;
use crate::scene::frame::Now;
use crate::scene::node_ref::NodeRef;

/// Something that can run the game's code.
pub(super) type Effect<N> = Box<dyn FnOnce(&mut Gd<N>)>;

/// What the shared code keeps for each node.
#[derive(Default)]
pub(super) struct Common {
    pub reporter: Reporter,
    pub in_tree: bool,
    /// Calls [`Runtime::end_tick`] in a physics tick, and `lifecycle::end_process` outside one.
    pub deferred: Option<Callable>,
}

/// A runtime's node, the moment, and the way to its messages and to the game's code.
pub struct Context<'a, N: RuntimeNode> {
    pub node: &'a Gd<N>,
    pub now: Now,
    pub(super) common: &'a mut Common,
    pub(super) effects: SmallVec<[Effect<N>; 2]>,
}

impl<N: RuntimeNode> Context<'_, N> {
    /// The node, as a plain `Node`.
    pub fn host(&self) -> &Node {
        self.node.upcast_ref()
    }

    /// Whether the node is in the tree. Nothing of the scene may be kept while it is not.
    pub fn is_in_tree(&self) -> bool {
        self.common.in_tree
    }

    /// Takes all that is wrong with the set-up just now, and tells what is new.
    pub fn report(&mut self, problems: &Problems) {
        (self.common.reporter).report(self.node.instance_id_unchecked(), problems, self.now.frame);
    }

    /// Tells of a problem with one call, such as a bad argument, unless it has been told before.
    pub fn report_call(&mut self, problems: impl Into<Problems>) {
        self.common.reporter.report_call(&problems.into());
    }

    /// The value of `result`, or `None` with its problems told by [`Self::report_call`].
    pub fn checked<T>(&mut self, result: Result<T, impl Into<Problems>>) -> Option<T> {
        result.map_err(|problems| self.report_call(problems)).ok()
    }

    /// Runs `effect` as this call ends, with nothing borrowed, unless the node is freed by then.
    /// One that captures nothing allocates nothing.
    pub fn later(&mut self, effect: impl FnOnce(&mut Gd<N>) + 'static) {
        self.effects.push(Box::new(effect));
    }

    /// Whether debug lines are wanted of a node whose own property is `debug_draw`.
    pub fn draws(&self, debug_draw: bool) -> bool {
        debug_draw || DEBUG_DRAW.is_on()
    }

    /// Shows `lines` that are drawn anew in every frame.
    pub fn draw(&mut self, lines: DebugLines) {
        self.draw_for(lines, view::UNTIL_RENEWED);
    }

    pub fn draw_for(&mut self, lines: DebugLines, seconds: f64) {
        self.later(move |node| _ = view::show(node.upcast_mut::<Node>(), &lines, seconds));
    }

    /// Whether [`Runtime::needs_tick`] is asked in each physics tick from now on.
    pub fn set_ticking(&mut self, ticking: bool) {
        (self.node.clone().upcast_mut::<Node>()).set_physics_process_internal(ticking);
    }

    /// Has [`Runtime::end_tick`] called when this physics tick's bodies have moved. Between ticks,
    /// it is the end of the frame's processing that comes.
    pub fn defer(&mut self) {
        let deferred = self.common.deferred.get_or_insert_with(|| {
            let node = NodeRef::new(self.node.clone());
            Callable::from_linked_fn("end_of_phase", self.node, move |_| {
                let Ok(node) = node.get() else { return };
                node.run(|runtime, cx| match cx.now.in_tick {
                    _ if !cx.is_in_tree() => {}
                    true => runtime.end_tick(cx),
                    false => super::lifecycle::end_process(runtime, cx),
                });
            })
        });
        deferred.call_deferred(&[]);
    }
}
