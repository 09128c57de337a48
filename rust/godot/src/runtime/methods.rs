//! The methods that every node offers to scripts.

use boresight_core::snapshot;
use godot::prelude::*;

use super::problems::Problem;
use super::{Run, Runtime, RuntimeNode, lifecycle};

/// Ties a node's class to its [`Runtime`], which it keeps in a field `runtime: Slot<_>`, and gives
/// it `get_setup_problems()`, `reset()`, `save_state()` and `load_state()`. Doc comments after the
/// two names are added to the help of `reset()`.
macro_rules! node_methods {
    ($node:ident, $runtime:ty $(, $(#[doc = $reset:tt])*)?) => {
        impl $crate::runtime::RuntimeNode for $node {
            type Runtime = $runtime;

            fn slot(&self) -> &$crate::runtime::Slot<$runtime> {
                &self.runtime
            }
        }

        #[godot_api(secondary)]
        impl $node {
            /// What is wrong with the set-up, with the fix for each. Empty when all is well.
            #[func(gd_self)]
            pub fn get_setup_problems(this: Gd<Self>) -> PackedStringArray {
                $crate::runtime::methods::setup_problems(&this)
            }

            /// Drops all history, for a respawn or a teleport.
            $($(#[doc = $reset])*)?
            #[func(gd_self)]
            pub fn reset(this: Gd<Self>) {
                $crate::runtime::Run::run(&this, $crate::runtime::Runtime::reset);
            }

            /// All history, for [method load_state]. Other nodes are named by their paths.
            #[func(gd_self)]
            fn save_state(this: Gd<Self>) -> PackedByteArray {
                $crate::runtime::methods::save_state(&this)
            }

            /// Goes back to what [method save_state] returned. Anything else is refused: it returns
            /// false, and nothing changes.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> bool {
                $crate::runtime::methods::load_state(&this, &bytes)
            }
        }
    };
}
pub(crate) use node_methods;

pub fn setup_problems<N: RuntimeNode>(node: &Gd<N>) -> PackedStringArray {
    node.run(|runtime, cx| {
        let mut messages = lifecycle::problems(runtime, cx).about(&node.clone().upcast());
        messages.extend_array(&runtime.linked_problems());
        messages
    })
}

pub fn save_state<N: RuntimeNode>(node: &Gd<N>) -> PackedByteArray {
    node.run(|runtime, _| snapshot::save(&runtime.save()).into())
}

pub fn load_state<N: RuntimeNode>(node: &Gd<N>, bytes: &PackedByteArray) -> bool {
    let state = snapshot::load(bytes.as_slice()).map_err(|refusal| {
        Problem::new(format!(
            "load_state() changed nothing, because {refusal}. Pass it what save_state() returned."
        ))
    });
    node.run(|runtime, cx| (cx.checked(state).map(|it| runtime.restore(it, cx))).is_some())
}
