//! Finding a node's worker by the node's id, fast.
//!
//! Nodes come in much the same order in every frame. So one pass can have the worker after the next
//! fetched from memory, and the next worker, which is there by then, can ask for its nodes.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::obj::InstanceId;
use rustc_hash::FxHashMap;

use super::prefetch::prefetch;

const COUNTS: usize = 2 * size_of::<usize>();

/// What the directory holds.
pub trait Listed: Any {
    /// Asks for the memory that its next turn will read.
    fn prefetch(&self);
}

struct Entry {
    id: InstanceId,
    worker: Weak<dyn Listed>,
    size: usize,
    /// The place of the entry that was last asked for after this one.
    next: usize,
}

#[derive(Default)]
struct Directory {
    entries: Vec<Entry>,
    places: FxHashMap<InstanceId, usize>,
    /// The place of the entry that was asked for last.
    last: usize,
}

impl Directory {
    /// The entries that are expected to be asked for from now on.
    fn upcoming(&self) -> impl Iterator<Item = &Entry> {
        let next = |entry: &&Entry| self.entries.get(entry.next);
        std::iter::successors(self.entries.get(self.last), next).skip(1)
    }
}

thread_local! {
    static DIRECTORY: RefCell<Directory> = RefCell::default();
}

pub fn insert<T: Listed>(id: InstanceId, worker: &Rc<T>) {
    let worker = Rc::downgrade(worker);
    DIRECTORY.with_borrow_mut(|directory| {
        directory.places.insert(id, directory.entries.len());
        let (size, next) = (size_of::<T>(), 0);
        directory.entries.push(Entry {
            id,
            worker,
            size,
            next,
        });
    });
}

pub fn remove(id: InstanceId) {
    // The directory is gone already if the thread is ending.
    let _ = DIRECTORY.try_with(|directory| {
        let Directory {
            entries, places, ..
        } = &mut *directory.borrow_mut();
        if let Some(place) = places.remove(&id) {
            entries.swap_remove(place);
            places.extend(entries.get(place).map(|moved| (moved.id, place)));
        }
    });
}

pub fn find<T: 'static>(id: InstanceId) -> Option<Rc<T>> {
    DIRECTORY.with_borrow_mut(
        |Directory {
             entries,
             places,
             last,
         }| {
            let expected = entries.get(*last).map(|entry| entry.next);
            let expected = expected.filter(|&place| entries.get(place).is_some_and(|e| e.id == id));
            let place = expected.or_else(|| places.get(&id).copied())?;
            if let Some(previous) = entries.get_mut(std::mem::replace(last, place)) {
                previous.next = place;
            }
            (entries[place].worker.upgrade()? as Rc<dyn Any>)
                .downcast()
                .ok()
        },
    )
}

/// Has the worker after the next one brought into the cache.
pub fn prefetch_worker() {
    DIRECTORY.with_borrow(|directory| {
        if let Some(entry) = directory.upcoming().nth(1) {
            // The reference counts lie just before it.
            let start = entry.worker.as_ptr().cast::<u8>().wrapping_sub(COUNTS);
            prefetch(start, COUNTS + entry.size);
        }
    });
}

/// Has the next worker's nodes brought into the cache.
pub fn prefetch_nodes() {
    let next = DIRECTORY.with_borrow(|directory| directory.upcoming().next()?.worker.upgrade());
    if let Some(next) = next {
        next.prefetch();
    }
}
