//! A node's properties.

use std::cell::Cell;

use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};

use crate::scene::watch::DirtyHandle;

/// A property that tells the node's runtime when it changes.
#[derive(Default)]
pub struct Setting<T> {
    value: T,
    reader: Cell<Option<DirtyHandle>>,
}

impl<T: Clone> Setting<T> {
    pub fn new(value: T) -> Self {
        Self {
            value,
            reader: Cell::default(),
        }
    }

    pub fn get(&self) -> T {
        self.value.clone()
    }

    /// The value. `changed` is marked when it is next set.
    pub fn read(&self, changed: &DirtyHandle) -> T {
        self.reader.set(Some(changed.clone()));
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
        if let Some(changed) = field.reader.take() {
            changed.mark();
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
