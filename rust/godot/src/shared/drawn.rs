//! The transform that a node is drawn with in this frame.
//!
//! Under physics interpolation that is not `global_transform`. The engine's
//! `get_global_transform_interpolated()` is worked out before `_process`, so it misses a mouse-look
//! camera, or a body that an RPC turns. It is used as far down the tree as nothing has moved
//! since. Below that, the blend is made again here, from transforms noted when the tick began.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use boresight_core::geometry::blend;
use glam::Affine3A;
use godot::classes::Engine;
use godot::prelude::*;

use super::convert::Convert;
use super::frame::{Now, scene_tree};
use super::late;
use super::prefetch::prefetch_node;
use super::watch::Connections;

/// A node that stays in the tree, under the same parents, for as long as this is used.
pub struct Drawn {
    pub node: Gd<Node3D>,
    /// The node and its ancestors, top first. Empty until interpolation is seen.
    lineage: Box<[Rc<Note>]>,
}

impl Drawn {
    pub fn new<T: Inherits<Node3D>>(node: Gd<T>) -> Self {
        let mut drawn = Self {
            node: node.upcast(),
            lineage: Box::default(),
        };
        if scene_tree().is_some_and(|tree| tree.is_physics_interpolation_enabled()) {
            drawn.start_noting();
        }
        drawn
    }

    /// In a physics tick, this is the tick's own transform.
    pub fn transform(&mut self, now: Now) -> Affine3A {
        // One that was found while it was leaving is known to be gone only once it has left. No pass
        // runs in between, but a signal's handler may ask.
        if !late::is_watching() && !self.node.is_inside_tree() {
            return Affine3A::IDENTITY;
        }
        if !now.interpolating {
            let transform = self.node.get_global_transform();
            late::note(&self.node, now, || transform);
            return transform.convert();
        }
        late::note(&self.node, now, || self.node.get_global_transform());
        if self.lineage.is_empty() {
            self.start_noting();
        }
        let moved = |first: Option<usize>, (index, note): (usize, &Rc<Note>)| {
            first.or(note.look(now.frame).then_some(index))
        };
        let count = self.lineage.len();
        let first_moved = self.lineage.iter().enumerate().fold(None, moved);
        let (still, moved) = self.lineage.split_at(first_moved.unwrap_or(count));
        let above = still.last().map_or(Affine3A::IDENTITY, |note| {
            (note.node.clone().get_global_transform_interpolated()).convert()
        });
        moved.iter().fold(above, |above, note| note.drawn(above))
    }

    pub fn prefetch(&self) {
        prefetch_node(&self.node);
    }

    /// Follows `NOTIFICATION_RESET_PHYSICS_INTERPOLATION`.
    pub fn reset_interpolation(&self) {
        for note in &self.lineage {
            note.tick_start.set(note.node.get_transform());
        }
    }

    fn start_noting(&mut self) {
        let node = self.node.clone();
        let parent = |node: &Gd<Node3D>| node.get_parent()?.try_cast().ok();
        self.lineage = std::iter::successors(Some(node), parent)
            .map(Note::shared)
            .collect();
        self.lineage.reverse();
    }
}

/// What is known of one node's local transform. All who look at a node share its note.
struct Note {
    node: Gd<Node3D>,
    tick_start: Cell<Transform3D>,
    /// As it was when the engine worked out this frame's interpolation.
    cached: Cell<Transform3D>,
    latest: Cell<Transform3D>,
    looked_in: Cell<Option<u64>>,
}

impl Note {
    fn shared(node: Gd<Node3D>) -> Rc<Self> {
        NOTEBOOK.with_borrow_mut(|notebook| {
            let notes = &mut notebook.get_or_insert_with(Notebook::open).notes;
            let entry = notes.entry(node.instance_id()).or_default();
            entry.upgrade().unwrap_or_else(|| {
                let transform = Cell::new(node.get_transform());
                let note = Rc::new(Self {
                    node,
                    tick_start: transform.clone(),
                    cached: transform.clone(),
                    latest: transform,
                    looked_in: Cell::new(None),
                });
                *entry = Rc::downgrade(&note);
                note
            })
        })
    }

    /// Reads the transform, and says whether it has changed since the engine's interpolation.
    fn look(&self, frame: u64) -> bool {
        if self.looked_in.replace(Some(frame)) != Some(frame) {
            self.cached.set(self.latest.get());
        }
        self.latest.set(self.node.get_transform());
        self.latest != self.cached
    }

    fn drawn(&self, parent: Affine3A) -> Affine3A {
        // The engine has no cache for a node that has never moved, and draws its first move whole.
        let global = self.node.get_global_transform();
        if self.node.clone().get_global_transform_interpolated() == global {
            return global.convert();
        }
        let mut local = self.latest.get().convert();
        if self.node.is_physics_interpolated() {
            let fraction = Engine::singleton().get_physics_interpolation_fraction();
            local = blend(&self.tick_start.get().convert(), &local, fraction as f32);
        }
        if self.node.is_set_as_top_level() {
            local
        } else {
            parent * local
        }
    }
}

thread_local! {
    static NOTEBOOK: RefCell<Option<Notebook>> = const { RefCell::new(None) };
}

/// Keeps every note up to date, at the start and the end of each physics tick.
struct Notebook {
    notes: HashMap<InstanceId, Weak<Note>>,
    _on_tick: Option<Connections>,
}

impl Notebook {
    fn open() -> Self {
        let at_end = Callable::from_fn("note_tick_end", |_| Self::write(|note| &note.latest));
        let at_start = Callable::from_fn("note_tick_start", move |_| {
            Self::write(|note| &note.tick_start);
            at_end.call_deferred(&[]);
        });
        Self {
            notes: HashMap::new(),
            _on_tick: scene_tree().map(|tree| Connections::to(&tree, &["physics_frame"], at_start)),
        }
    }

    fn write(field: fn(&Note) -> &Cell<Transform3D>) {
        NOTEBOOK.with_borrow_mut(|notebook| {
            let Some(notebook) = notebook else { return };
            notebook.notes.retain(|_, note| {
                let note = note.upgrade().filter(|note| note.node.is_instance_valid());
                note.map(|note| field(&note).set(note.node.get_transform()))
                    .is_some()
            });
        });
    }
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    NOTEBOOK.take();
}
