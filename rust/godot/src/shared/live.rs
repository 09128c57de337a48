//! Keeping a node's working part outside the node.
//!
//! Scenes can be loaded on other threads, so the godot crate guards each node with a lock. Taking
//! it costs two system calls, which is more than a whole solve. So a node holds only its
//! properties, as [`Setting`]s, and its work is done by a [`Worker`] with a copy of them. A frame
//! reaches the worker without the lock, and takes that only after a property has changed.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use godot::meta::shape::GodotShape;
use godot::obj::WithBaseField;
use godot::prelude::*;
use godot::register::property::{Export, Var};

use super::directory::{self, Listed};
use super::flag::Alarm;
use super::late::Bookmark;
use super::watch::Watch;

/// The working part of a node.
pub trait Worker: 'static {
    type Node: WithBaseField + Inherits<Node>;

    fn new(node: Gd<Self::Node>) -> Self;

    /// The field in which `node` keeps its worker.
    fn slot(node: &Self::Node) -> &Slot<Self>
    where
        Self: Sized;

    /// Copies the properties. It is called again when one that it has read changes.
    fn configure(&mut self, node: &Self::Node, watch: &Watch);

    /// Asks for the nodes that its next turn will read.
    fn prefetch(&self) {}
}

/// A property that tells its worker when it changes.
#[derive(Default)]
pub struct Setting<T> {
    value: T,
    reader: Cell<Option<Alarm>>,
}

impl<T: Clone> Setting<T> {
    pub fn new(value: T) -> Self {
        Self {
            value,
            reader: Cell::default(),
        }
    }

    /// The value. `watch` goes stale when it changes.
    pub fn read(&self, watch: &Watch) -> T {
        self.reader.set(Some(watch.alarm()));
        self.value.clone()
    }
}

impl<T: GodotConvert> GodotConvert for Setting<T> {
    type Via = T::Via;

    fn godot_shape() -> GodotShape {
        T::godot_shape()
    }
}

impl<T: Var> Var for Setting<T> {
    type PubType = T::Via;

    fn var_get(field: &Self) -> T::Via {
        T::var_get(&field.value)
    }

    fn var_set(field: &mut Self, value: T::Via) {
        T::var_set(&mut field.value, value);
        if let Some(alarm) = field.reader.take() {
            alarm.raise();
        }
    }

    fn var_pub_get(field: &Self) -> T::Via {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: T::Via) {
        Self::var_set(field, value);
    }
}

impl<T: Export> Export for Setting<T> {}

/// Where a node keeps its worker, which is made when it is first needed.
pub struct Slot<W: Worker>(OnceCell<Live<W>>);

impl<W: Worker> Default for Slot<W> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<W: Worker> Slot<W> {
    /// The worker of `node`, which is the node that has this slot.
    pub fn get(&self, node: &W::Node) -> RefMut<'_, W> {
        self.live(node).configured(|configure| configure(node))
    }

    fn live(&self, node: &W::Node) -> &Live<W> {
        self.0.get_or_init(|| {
            let node = node.to_gd();
            let watch = Watch::default();
            watch.alarm().raise();
            let inner = RefCell::new((watch, W::new(node.clone())));
            Live(Rc::new(Shared {
                node,
                inner,
                bookmark: Bookmark::default(),
            }))
        })
    }
}

/// A handle on a worker. It must not be used once the node is freed.
pub struct Live<W: Worker>(Rc<Shared<W>>);

struct Shared<W: Worker> {
    node: Gd<W::Node>,
    inner: RefCell<(Watch, W)>,
    bookmark: Bookmark,
}

impl<W: Worker> Live<W> {
    /// The worker of `node`, which must not be bound mutably.
    pub fn of(node: &Gd<W::Node>) -> Self {
        let id = node.instance_id_unchecked();
        Self(directory::find(id).unwrap_or_else(|| {
            let node = node.bind();
            let shared = W::slot(&node).live(&node).0.clone();
            directory::insert(id, &shared);
            shared
        }))
    }

    pub fn get(&self) -> RefMut<'_, W> {
        self.configured(|configure| configure(&self.0.node.bind()))
    }

    pub fn id(&self) -> InstanceId {
        self.0.node.instance_id_unchecked()
    }

    pub fn bookmark(&self) -> &Bookmark {
        &self.0.bookmark
    }

    fn configured(&self, with_node: impl FnOnce(&mut dyn FnMut(&W::Node))) -> RefMut<'_, W> {
        RefMut::map(self.0.inner.borrow_mut(), |(watch, worker)| {
            if watch.is_stale() {
                watch.lower();
                with_node(&mut |node| worker.configure(node, watch));
            }
            worker
        })
    }
}

impl<W: Worker> Listed for Shared<W> {
    fn prefetch(&self) {
        if let Ok(inner) = self.inner.try_borrow() {
            inner.1.prefetch();
        }
    }
}

impl<W: Worker> Drop for Shared<W> {
    fn drop(&mut self) {
        directory::remove(self.node.instance_id_unchecked());
    }
}
