//! Where in the engine's loop a call is made.

use std::cell::Cell;

use godot::classes::Engine;
use godot::prelude::*;

use super::live::{Live, Worker};

/// The present moment of the main loop.
#[derive(Clone, Copy, PartialEq)]
pub struct Now {
    /// The frame that is being prepared. Its physics ticks have the same number.
    pub frame: u64,
    /// Whether this is inside a physics tick.
    pub in_tick: bool,
    /// Whether nodes are about to be drawn somewhere between two ticks.
    pub interpolating: bool,
}

impl Now {
    pub fn get() -> Self {
        thread_local! {
            static INTERPOLATION: Cell<Option<(u64, bool)>> = const { Cell::new(None) };
        }
        let engine = Engine::singleton();
        let (frame, in_tick) = (engine.get_process_frames(), engine.is_in_physics_frame());
        let interpolation = match INTERPOLATION.get() {
            Some((read_in, enabled)) if read_in == frame => enabled,
            _ => scene_tree().is_some_and(|tree| tree.is_physics_interpolation_enabled()),
        };
        INTERPOLATION.set(Some((frame, interpolation)));
        Self {
            frame,
            in_tick,
            interpolating: interpolation && !in_tick,
        }
    }
}

/// The number of the physics tick that is running, or ran last.
pub fn tick() -> u64 {
    Engine::singleton().get_physics_frames()
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// Runs a method at the end of a physics tick, when every body has moved.
#[derive(Default)]
pub struct EndOfTick(Option<Callable>);

impl EndOfTick {
    /// Call it during the tick, always with the same `node` and `method`.
    pub fn request<W: Worker>(&mut self, node: &Gd<W::Node>, method: fn(&mut W)) {
        self.call(node, move |node| method(&mut Live::of(node).get()));
    }

    /// The same for a `callback` that takes the node itself, with nothing borrowed.
    pub fn call<N: GodotClass>(&mut self, node: &Gd<N>, callback: impl Fn(&mut Gd<N>) + 'static) {
        let callable = self.0.get_or_insert_with(|| {
            let mut this = node.clone();
            Callable::from_linked_fn("end_of_tick", node, move |_| callback(&mut this))
        });
        callable.call_deferred(&[]);
    }
}
