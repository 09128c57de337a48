//! The notifications, which every node answers in the same way.
//!
//! The internal kinds of processing are used, which leaves `_process` and `_physics_process` to any
//! script that extends a node.

use godot::classes::Skeleton3D;
use godot::classes::node::ProcessThreadGroup;
use godot::classes::notify::NodeNotification;
use godot::init::{is_editor_hint, is_main_thread};
use godot::prelude::*;

use super::host::{OFF_THREAD, Run};
use super::problems::{Problem, Problems};
use super::{Context, Runtime, RuntimeNode};
use crate::scene::frame::physics_is_threaded;
use crate::scene::interpolation::note_reset;
use crate::scene::tree::{ancestors, is};

/// Call it from a node's `on_notification`.
///
/// The node is locked meanwhile, and the godot crate ends the game if a locked node is freed. So
/// the work that may run the game's code is deferred.
pub fn notify<N: RuntimeNode>(node: &mut N, what: impl Into<i32>) {
    let what = NodeNotification::from(what.into());
    let answer: fn(&mut N::Runtime, &mut Context<N>) = match what {
        NodeNotification::ENTER_TREE => enter_tree,
        NodeNotification::EXTENSION_RELOADED => enter_tree,
        NodeNotification::EXIT_TREE => leave_tree,
        NodeNotification::INTERNAL_PROCESS if node.slot().defer_again().is_some() => return,
        NodeNotification::INTERNAL_PROCESS => |_, cx| cx.defer(),
        NodeNotification::INTERNAL_PHYSICS_PROCESS => begin_tick,
        NodeNotification::UNPAUSED | NodeNotification::ENABLED => Runtime::resume,
        NodeNotification::EDITOR_PRE_SAVE => Runtime::before_save,
        NodeNotification::RESET_PHYSICS_INTERPOLATION => {
            |_, cx| note_reset(&cx.node.clone().upcast())
        }
        _ => return,
    };
    let this = node.to_gd();
    if !this.upcast_ref::<Node>().is_inside_tree() {
        return;
    }
    let id = this.instance_id();
    match what {
        NodeNotification::ENTER_TREE | NodeNotification::EXTENSION_RELOADED if is_main_thread() => {
            node.slot().set_listed(id, true);
        }
        NodeNotification::EXIT_TREE => node.slot().set_listed(id, false),
        _ => {}
    }
    let _reentrant = node.base_mut();
    this.run(answer);
}

fn enter_tree<R: Runtime>(runtime: &mut R, cx: &mut Context<R::Node>) {
    cx.common.in_tree = true;
    cx.common.reporter.entered_in = Some(cx.now.frame);
    cx.set_ticking(physics_is_threaded() && !is_editor_hint());
    let mut node = cx.node.clone().upcast::<Node>();
    node.set_process_internal(true);
    if R::IS_MODIFIER {
        // A new script may override the pass, so it has the set-up checked again.
        let check = node.callable("set_process_internal").bind(vslice![true]);
        if !node.is_connected("script_changed", &check) {
            node.call("connect", vslice!["script_changed", check]);
        }
    }
    runtime.enter_tree(cx);
}

fn leave_tree<R: Runtime>(runtime: &mut R, cx: &mut Context<R::Node>) {
    cx.common.in_tree = false;
    cx.common.deferred = None;
    runtime.leave_tree(cx);
}

fn begin_tick<R: Runtime>(runtime: &mut R, cx: &mut Context<R::Node>) {
    if runtime.needs_tick(cx) {
        cx.defer();
    }
}

/// In a game, one check of the set-up is enough for a node that does no work of its own accord. In
/// the editor, a check in every frame keeps the configuration warning up to date.
pub(super) fn end_process<R: Runtime>(runtime: &mut R, cx: &mut Context<R::Node>) {
    let has_skeleton = || {
        cx.host()
            .get_parent()
            .is_some_and(|it| is::<Skeleton3D>(&it))
    };
    let has_pass = R::IS_MODIFIER && has_skeleton() && bypass(cx.host()).is_none();
    if is_editor_hint() || !has_pass {
        let problems = problems(runtime, cx);
        cx.report(&problems);
    }
    if R::PROCESSES {
        runtime.end_process(cx);
    } else if !is_editor_hint() && cx.common.reporter.entered_in != Some(cx.now.frame) {
        (cx.node.clone().upcast_mut::<Node>()).set_process_internal(false);
    }
}

/// All that is wrong with a node's set-up.
pub(super) fn problems<R: Runtime>(runtime: &mut R, cx: &mut Context<R::Node>) -> Problems {
    bypass(cx.host()).map_or_else(|| runtime.problems(cx), Problems::from)
}

/// What keeps the engine from ever running the node's work, if anything does.
pub fn bypass(node: &Node) -> Option<Problem> {
    let groups = ancestors(node).map(|node| node.get_process_thread_group());
    let mut groups = [node.get_process_thread_group()].into_iter().chain(groups);
    let group = groups.find(|&group| group != ProcessThreadGroup::INHERIT);
    if group == Some(ProcessThreadGroup::SUB_THREAD) {
        Some(Problem::new(OFF_THREAD))
    } else if node.get_script().is_some() && node.has_method("_process_modification_with_delta") {
        Some(Problem::new(
            "Its script overrides _process_modification_with_delta(), which switches its own work \
             off. Move that code to a SkeletonModifier3D of its own, or to modification_processed.",
        ))
    } else {
        None
    }
}
