//! Learning that something cached has gone out of date, at no cost in the frames between.

use godot::prelude::*;

use super::flag::{Alarm, Flag};

type Signals = &'static [&'static str];

/// The connections of one callable to some signals. They end when this is dropped.
pub struct Connections {
    callable: Callable,
    sources: Vec<(InstanceId, Signals)>,
}

impl Connections {
    fn new(callable: Callable) -> Self {
        Self {
            callable,
            sources: Vec::new(),
        }
    }

    pub fn to<T: Inherits<Object>>(source: &Gd<T>, signals: Signals, callable: Callable) -> Self {
        let mut connections = Self::new(callable);
        connections.add(source, signals);
        connections
    }

    fn add<T: Inherits<Object>>(&mut self, source: &Gd<T>, signals: Signals) {
        let mut source = source.clone().upcast::<Object>();
        for &signal in signals {
            if !source.is_connected(signal, &self.callable) {
                // The godot crate's own `connect` lists every connection made in the editor, and
                // warns of those left when the library is unloaded. These end with their owner.
                source.call("connect", vslice![signal, self.callable]);
            }
        }
        self.sources.reserve_exact(1);
        self.sources.push((source.instance_id(), signals));
    }
}

impl Drop for Connections {
    fn drop(&mut self) {
        for &(source, signals) in &self.sources {
            let Ok(mut source) = Gd::<Object>::try_from_instance_id(source) else {
                continue;
            };
            for &signal in signals {
                if source.is_connected(signal, &self.callable) {
                    source.disconnect(signal, &self.callable);
                }
            }
        }
    }
}

/// A flag that any of some signals raises. While it is down, every watched node is alive and in
/// the tree, under the name and parents that it had.
#[derive(Default)]
pub struct Watch {
    /// These end before the flag is given back.
    connections: Option<Box<Connections>>,
    flag: Flag,
}

impl Watch {
    pub fn is_stale(&self) -> bool {
        self.flag.is_up()
    }

    /// Makes it fresh again.
    pub fn lower(&self) {
        self.flag.lower();
    }

    /// Something with which to make it stale.
    pub fn alarm(&self) -> Alarm {
        self.flag.alarm()
    }

    /// Goes stale when `node` is freed, moved or renamed.
    pub fn node<T: Inherits<Node> + Inherits<Object>>(&mut self, node: &Gd<T>) {
        self.signals(node, &["tree_exiting", "tree_exited", "renamed"]);
    }

    pub fn signals<T: Inherits<Object>>(&mut self, source: &Gd<T>, signals: Signals) {
        let connect = || Box::new(Connections::new(Callable::from_custom(self.flag.alarm())));
        let connections = self.connections.get_or_insert_with(connect);
        connections.add(source, signals);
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

    /// The value that was last found, whose nodes may be gone. It will do for a prefetch.
    pub fn last(&self) -> Option<&T> {
        Some(&self.0.as_ref()?.0)
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        let (value, watch) = self.0.as_mut()?;
        (!watch.is_stale()).then_some(value)
    }

    /// Has the value looked for again when it is next needed.
    pub fn expire(&self) {
        if let Some((_, watch)) = &self.0 {
            watch.alarm().raise();
        }
    }

    /// The same, for a change that no signal tells.
    pub fn expire_if(&self, is_outdated: impl FnOnce(&T) -> bool) {
        if self.get().is_some_and(is_outdated) {
            self.expire();
        }
    }

    /// As [`Self::expire`], but the value is dropped now.
    pub fn clear(&mut self) {
        self.expire();
        self.0 = None;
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
