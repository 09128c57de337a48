//! The kinds of property: how each is stored, checked and handed to a runtime.

use std::cell::Cell;

use glam::Vec3;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};

use super::problems::Problems;
use crate::scene::convert::Convert;
use crate::scene::watch::DirtyHandle;

/// A kind of property.
pub trait Property {
    /// What scripts and the inspector see.
    type Stored;
    /// What a runtime gets.
    type Value;

    /// Converts the property called `name`, and notes what is wrong with it.
    fn load(stored: Self::Stored, name: &str, problems: &mut Problems) -> Self::Value;

    fn store(value: Self::Value) -> Self::Stored;
}

/// A number that must be finite and not negative.
pub struct Amount;

/// Physics layers.
pub struct Layers;

impl Property for Amount {
    type Stored = f32;
    type Value = f32;

    fn load(stored: f32, name: &str, problems: &mut Problems) -> f32 {
        problems.check_amount(name, stored);
        stored
    }

    fn store(value: f32) -> f32 {
        value
    }
}

/// Implements [`Property`] for kinds that need no check.
macro_rules! unchecked {
    ($($kind:ty: $stored:ty => $value:ty, $load:expr, $store:expr;)*) => {$(
        impl Property for $kind {
            type Stored = $stored;
            type Value = $value;

            fn load(stored: $stored, _name: &str, _problems: &mut Problems) -> $value {
                $load(stored)
            }

            fn store(value: $value) -> $stored {
                $store(value)
            }
        }
    )*};
    ($($kind:ty),*) => {
        unchecked! { $($kind: $kind => $kind, std::convert::identity, std::convert::identity;)* }
    };
}

unchecked!(
    bool,
    f32,
    Vector2,
    Vector3,
    GString,
    NodePath,
    PackedStringArray,
    PackedFloat32Array
);

// Asking the engine whether a value is empty is a call, and asking an `Option` is free.
unchecked! {
    Layers: i64 => u32, |it| it as u32, i64::from;
    Vec3: Vector3 => Vec3, Vector3::convert, Vec3::convert;
    Option<NodePath>: NodePath => Self,
        |it| Some(it).filter(|it: &NodePath| !it.is_empty()), Option::unwrap_or_default;
    Option<StringName>: StringName => Self,
        |it| Some(it).filter(|it: &StringName| !it.is_empty()), Option::unwrap_or_default;
    Option<Callable>: Callable => Self,
        |it| Some(it).filter(|it: &Callable| !it.is_null()),
        |it: Self| it.unwrap_or_else(Callable::invalid);
}

/// A resource, or an array of them, which a runtime shares with the node.
pub struct Shared<T>(T);

impl<T> Property for Shared<T> {
    type Stored = T;
    type Value = T;

    fn load(stored: T, _name: &str, _problems: &mut Problems) -> T {
        stored
    }

    fn store(value: T) -> T {
        value
    }
}

/// Makes an enum a [`Property`] that is stored as a number. The variants count from 0, and each is
/// given with the name of the constant that scripts know it by.
macro_rules! choice {
    ($kind:ident { $($variant:ident = $constant:ident),+ $(,)? }) => {
        const _: () = {
            use $crate::runtime::{problems::Problems, property::Property};
            const VARIANTS: &[$kind] = &[$($kind::$variant),+];

            impl Property for $kind {
                type Stored = i64;
                type Value = Self;

                fn load(stored: i64, name: &str, problems: &mut Problems) -> Self {
                    problems.check_choice(name, stored, &[$(stringify!($constant)),+]);
                    *VARIANTS.get(stored as usize).unwrap_or(&VARIANTS[0])
                }

                fn store(value: Self) -> i64 {
                    VARIANTS.iter().take_while(|&&it| it != value).count() as i64
                }
            }
        };
    };
}
pub(crate) use choice;

/// The field that holds a property. It tells the node's runtime when it changes.
pub struct Setting<T> {
    value: T,
    reader: Cell<Option<DirtyHandle>>,
}

impl<T> Setting<T> {
    pub fn new(value: T) -> Self {
        Self {
            value,
            reader: Cell::default(),
        }
    }

    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.value.clone()
    }

    /// Has `changed` marked when it is next set.
    pub fn watched_by(&self, changed: Option<&DirtyHandle>) -> &Self {
        self.reader.set(changed.cloned());
        self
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
