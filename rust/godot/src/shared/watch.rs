//! Learning that something cached has gone out of date, at no cost in the frames between.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

/// A signal connection that ends when this is dropped.
pub struct Connection {
    source: InstanceId,
    signal: &'static str,
    callable: Callable,
}

impl Connection {
    /// `None` if it is connected already.
    pub fn new(mut source: Gd<Object>, signal: &'static str, callable: Callable) -> Option<Self> {
        if source.is_connected(signal, &callable) {
            return None;
        }
        source.connect(signal, &callable);
        Some(Self {
            source: source.instance_id(),
            signal,
            callable,
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source)
            && source.is_connected(self.signal, &self.callable)
        {
            source.disconnect(self.signal, &self.callable);
        }
    }
}

/// A flag that any of some signals raises. While it is down, every watched node is alive and in
/// the tree, under the name and parents that it had.
#[derive(Default)]
pub struct Watch {
    stale: Arc<AtomicBool>,
    connections: Vec<Connection>,
}

impl Watch {
    pub fn is_stale(&self) -> bool {
        self.stale.load(Ordering::Relaxed)
    }

    /// Goes stale when `node` is freed, moved or renamed.
    pub fn node<T: Inherits<Node> + Inherits<Object>>(&mut self, node: &Gd<T>) {
        for signal in ["tree_exiting", "tree_exited", "renamed"] {
            self.signal(node, signal);
        }
    }

    pub fn signal<T: Inherits<Object>>(&mut self, source: &Gd<T>, signal: &'static str) {
        let callable = match self.connections.first() {
            Some(connection) => connection.callable.clone(),
            None => {
                let stale = self.stale.clone();
                Callable::from_sync_fn("go_stale", move |_| stale.store(true, Ordering::Relaxed))
            }
        };
        let connection = Connection::new(source.clone().upcast(), signal, callable);
        self.connections.extend(connection);
    }
}

/// Something found in the scene, kept until its [`Watch`] goes stale.
pub struct Cached<T>(Option<(T, Watch)>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Cached<T> {
    /// The value, if it still holds.
    pub fn get(&self) -> Option<&T> {
        let (value, watch) = self.0.as_ref()?;
        (!watch.is_stale()).then_some(value)
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        let (value, watch) = self.0.as_mut()?;
        (!watch.is_stale()).then_some(value)
    }

    /// Has the value looked for again when it is next needed.
    pub fn expire(&self) {
        if let Some((_, watch)) = &self.0 {
            watch.stale.store(true, Ordering::Relaxed);
        }
    }

    /// The value, found anew if it no longer holds. A failure is not kept, so that a fault is
    /// over as soon as it is mended.
    pub fn get_or_find<E>(
        &mut self,
        find: impl FnOnce(&mut Watch) -> Result<T, E>,
    ) -> Result<&mut T, E> {
        if self.get().is_none() {
            // The old value outlives the search, so that the new one can take over what they share.
            let _old = self.0.take();
            let mut watch = Watch::default();
            self.0 = Some((find(&mut watch)?, watch));
        }
        Ok(&mut self.0.as_mut().expect("it was just filled").0)
    }
}
