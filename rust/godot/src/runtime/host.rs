//! Keeping a node's runtime, and lending it out for one call at a time.
//!
//! The godot crate guards each node with a lock. A node in the tree is listed here by its id, so
//! that a frame can reach the runtime without that lock, which is taken only after a property has
//! changed.

use std::any::Any;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, TryLockError};

use glam::Vec3;
use godot::init::is_main_thread;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::context::{Common, Context};
use super::problems::Problem;
use super::reporter::Reporter;
use super::{Runtime, RuntimeNode};
use crate::scene::frame::Now;
use crate::scene::tree::node_by_id;
use crate::scene::watch::DirtyHandle;

pub(super) const OFF_THREAD: &str = "It works only on the main thread, and does nothing on any other. \
     Keep it out of a sub-thread process group, and call it from a thread with call_deferred().";

thread_local! {
    /// The hosts of the nodes that are in the tree. Only the main thread's has any.
    static IN_TREE: RefCell<FxHashMap<InstanceId, Arc<dyn AnyHost>>> = RefCell::default();
}

/// The field in which a node keeps its runtime, which is made when it is first needed.
#[derive(Default)]
pub struct Slot<R>(OnceLock<Arc<Host<R>>>);

#[derive(Default)]
struct Host<R> {
    state: Mutex<(R, Common)>,
    settings: DirtyHandle,
    told_of_thread: AtomicBool,
}

/// The host of any kind of node.
trait AnyHost: Any {
    fn shift_origin(&self, offset: Vec3);
}

impl<R: Runtime> AnyHost for Host<R> {
    fn shift_origin(&self, offset: Vec3) {
        if let Ok(mut state) = self.state.try_lock() {
            state.0.shift_origin(offset);
        }
    }
}

impl<R: Runtime> Slot<R> {
    fn host(&self) -> Arc<Host<R>> {
        let new = || {
            let host = Host::default();
            host.settings.mark();
            Arc::new(host)
        };
        self.0.get_or_init(new).clone()
    }

    /// Does what [`Context::defer`] does, at a fraction of the cost, if that has been called before.
    pub(super) fn defer_again(&self) -> Option<()> {
        let state = self
            .0
            .get()
            .filter(|_| is_main_thread())?
            .state
            .try_lock()
            .ok()?;
        state.1.deferred.as_ref()?.call_deferred(&[]);
        Some(())
    }

    /// Lists the node with this `id` as in the tree, or takes it off the list.
    pub(super) fn set_listed(&self, id: InstanceId, listed: bool) {
        IN_TREE.with_borrow_mut(|hosts| match listed {
            true => hosts.insert(id, self.host()),
            false => hosts.remove(&id),
        });
    }
}

/// The way from a node to its runtime.
pub trait Run<N: RuntimeNode> {
    /// Calls `work` with the runtime, and then runs what that left for [`Context::later`]. The game
    /// may have freed anything by the end, the node included.
    ///
    /// `None` if the runtime is in use, or if the node is in the tree and this is not the main thread.
    fn try_run<T>(&self, work: impl FnOnce(&mut N::Runtime, &mut Context<N>) -> T) -> Option<T>;

    /// Calls [`Self::try_run`], and gives the default value where that refuses.
    fn run<T: Default>(&self, work: impl FnOnce(&mut N::Runtime, &mut Context<N>) -> T) -> T {
        self.try_run(work).unwrap_or_default()
    }
}

impl<N: RuntimeNode> Run<N> for Gd<N> {
    fn try_run<T>(&self, work: impl FnOnce(&mut N::Runtime, &mut Context<N>) -> T) -> Option<T> {
        let host = host_of(self)?;
        let host: &Host<N::Runtime> = (&*host as &dyn Any).downcast_ref()?;
        let mut state = match host.state.try_lock() {
            Ok(state) => state,
            Err(TryLockError::Poisoned(state)) => state.into_inner(),
            Err(TryLockError::WouldBlock) => return None,
        };
        let (runtime, common) = &mut *state;
        if host.settings.is_dirty() {
            host.settings.clean();
            runtime.configure(&self.bind(), &host.settings);
        }
        let mut cx = Context {
            node: self,
            now: Now::get(),
            common,
            effects: Default::default(),
        };
        let result = work(runtime, &mut cx);
        let (untold, effects) = (cx.common.reporter.take_untold(), cx.effects);
        drop(state);

        if !untold.is_empty() {
            Reporter::log(&self.clone().upcast(), &untold);
        }
        for effect in effects.into_iter().take_while(|_| self.is_instance_valid()) {
            effect(&mut self.clone());
        }
        Some(result)
    }
}

fn host_of<N: RuntimeNode>(node: &Gd<N>) -> Option<Arc<dyn AnyHost>> {
    let id = node.instance_id_unchecked();
    if let Some(host) = IN_TREE.with_borrow(|hosts| hosts.get(&id).cloned()) {
        return Some(host);
    }
    let host = node
        .is_instance_valid()
        .then(|| node.bind().slot().host())?;
    if is_main_thread() || !node.upcast_ref::<Node>().is_inside_tree() {
        return Some(host);
    }
    if !host.told_of_thread.swap(true, Relaxed) {
        // Only the main thread may ask for the node's path.
        let tell = move |_: &[&Variant]| {
            if let Some(node) = node_by_id(id) {
                Reporter::log(&node, &[Problem::new(OFF_THREAD)]);
            }
        };
        #[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
        let tell = Callable::from_sync_fn("tell_of_thread", tell);
        #[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
        let tell = Callable::from_fn("tell_of_thread", tell);
        tell.call_deferred(&[]);
    }
    None
}

/// Calls [`Runtime::shift_origin`] for every node in the tree.
pub fn shift_origin(offset: Vec3) {
    IN_TREE.with_borrow(|hosts| hosts.values().for_each(|host| host.shift_origin(offset)));
}

/// Lets go of every runtime, before the engine ends or the library is unloaded. A reload drops
/// nodes that never leave the tree, and a runtime that outlived its node would leave signals
/// connected to unloaded code.
pub fn shut_down() {
    IN_TREE.take();
}
