//! Finding a node's worker by the node's id, fast.
//!
//! In a crowd, waiting for a worker to arrive from memory takes longer than its maths. Nodes come
//! in much the same order in every frame, so each look-up has the next one's worker fetched.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::obj::InstanceId;
use rustc_hash::FxHashMap;

struct Entry {
    id: InstanceId,
    worker: Weak<dyn Any>,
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

thread_local! {
    static DIRECTORY: RefCell<Directory> = RefCell::default();
}

pub fn insert<T: 'static>(id: InstanceId, worker: &Rc<T>) {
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
            if let Some(next) = entries.get(entries[place].next) {
                prefetch(next.worker.as_ptr().cast(), next.size);
            }
            entries[place].worker.upgrade()?.downcast().ok()
        },
    )
}

#[cfg(target_arch = "x86_64")]
fn prefetch(start: *const i8, size: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    const LINE: usize = 64;
    // From a line earlier, where the reference counts may be.
    for offset in (0..size + 2 * LINE).step_by(LINE) {
        // SAFETY: a prefetch is only a hint, and is harmless at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(start.wrapping_sub(LINE).wrapping_add(offset)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_start: *const i8, _size: usize) {}
