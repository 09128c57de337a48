//! Declaring a class, with each of its properties written once.

use std::sync::{Arc, OnceLock};

use godot::obj::WithBaseField;
use godot::prelude::*;

use super::driver::Driven;
use super::problems::Problems;
use crate::scene::watch::DirtyHandle;

/// The field in which a node keeps its runtime, which is made when it is first needed.
pub type Slot = OnceLock<Arc<dyn Driven>>;

/// A class that [`class`] has declared.
pub trait Class: WithBaseField + Inherits<Object> {
    /// Its properties, as its runtime sees them.
    type Properties: Default;

    /// Copies and checks the properties. `changed` is marked when one is next set.
    fn properties(
        &self,
        changed: Option<&DirtyHandle>,
        problems: &mut Problems,
    ) -> Self::Properties;

    fn slot(&self) -> &Slot;
}

/// A [`Class`] that is a node.
pub trait NodeClass: Class + Inherits<Node> {}

impl<N: Class + Inherits<Node>> NodeClass for N {}

/// Declares a node's or a resource's class, and beside it a struct called `Properties`.
///
/// A property has its `#[export]`, its name, its [kind](super::property::Property), and one of:
///
/// | Form | It goes to | Its default is |
/// |---|---|---|
/// | `name: Kind = value` | `Properties::name` | `value` |
/// | `name: Kind => part.field` | That field of one of the `parts`, such as the core's settings | The part's |
macro_rules! class {
    (
        $(#[doc = $doc:tt])*
        #[class(base = $base:ident $(, parts = ($($part:ident: $part_type:ty),+))?)]
        pub struct $node:ident {$(
            $(#[$($attribute:tt)*])*
            $name:ident: $kind:ty $(= $default:expr)? $(=> $($place:ident $([$index:literal])?).+)?,
        )*}
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $node {
            $(
                $(#[$($attribute)*])*
                #[init(val = $crate::runtime::property::Setting::new(
                    <$kind as $crate::runtime::property::Property>::store(
                        $($default)? $(Properties::default().$($place $([$index])?).+)?
                    )
                ))]
                pub $name: $crate::runtime::property::Setting<
                    <$kind as $crate::runtime::property::Property>::Stored
                >,
            )*
            slot: $crate::runtime::class::Slot,
            base: Base<$base>,
        }

        #[derive(Default)]
        #[allow(dead_code, reason = "a property that goes to a part leaves an empty field")]
        pub struct Properties {
            $($(pub $part: $part_type,)+)?
            $(pub $name: $crate::runtime::class::class!(@type $kind $(, $default)?),)*
        }

        impl $crate::runtime::class::Class for $node {
            type Properties = Properties;

            fn properties(
                &self,
                changed: Option<&$crate::scene::watch::DirtyHandle>,
                problems: &mut $crate::runtime::problems::Problems,
            ) -> Properties {
                let mut all = Properties::default();
                $(
                    let stored = self.$name.watched_by(changed).get();
                    $crate::runtime::class::class!(@place all, $name $(, $($place $([$index])?).+)?) =
                        <$kind as $crate::runtime::property::Property>::load(stored, stringify!($name), problems);
                )*
                all
            }

            fn slot(&self) -> &$crate::runtime::class::Slot {
                &self.slot
            }
        }
    };
    (@type $kind:ty, $default:expr) => { <$kind as $crate::runtime::property::Property>::Value };
    (@type $kind:ty) => { () };
    (@place $all:ident, $name:ident) => { $all.$name };
    (@place $all:ident, $name:ident, $($place:tt)+) => { $all.$($place)+ };
}
pub(crate) use class;

/// Whether any of the named fields differs between two `Properties`.
macro_rules! differs {
    ($old:expr, $new:expr; $($($field:ident).+),+) => {
        $($old.$($field).+ != $new.$($field).+)||+
    };
}
pub(crate) use differs;
