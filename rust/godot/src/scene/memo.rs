//! What has been worked out about an object, for all the nodes that meet it.

use std::convert::Infallible;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::watch::{Cached, Watch};

/// Each value is kept until what it depends on changes, or its object is freed.
pub struct Memo<T>(FxHashMap<InstanceId, Cached<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Memo<T> {
    /// The value for the object with this `id`, which `find` works out if there is none.
    #[inline]
    pub fn get_or_find(&mut self, id: InstanceId, find: impl FnOnce(&mut Watch) -> T) -> &mut T {
        if self.0.len() == self.0.capacity() && !self.0.contains_key(&id) {
            // Freed objects are swept out only when the map would grow, which keeps that cheap.
            self.0.retain(|id, _| id.lookup_validity());
            self.0.reserve(self.0.len());
        }
        let cached = self.0.entry(id).or_default();
        let Ok(value) = cached.get_or_find(|watch| Ok::<_, Infallible>(find(watch)));
        value
    }

    pub fn get(&self, id: InstanceId) -> Option<&T> {
        self.0.get(&id)?.get()
    }

    pub fn forget(&mut self, id: InstanceId) {
        self.0.remove(&id);
    }
}
