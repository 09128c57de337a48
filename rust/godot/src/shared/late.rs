//! Redoing a skeleton's pass when something has moved after it.
//!
//! Deferred calls, timers and tweens run after the modifiers. A body that one of them turns would
//! be drawn with a pose that was made for where it was, and flick for a frame. So each pass notes
//! the nodes that it read, and they are looked at again at the very end of the frame. If one has
//! moved, and the modifier finds that it would show, the skeleton's pass is run once more.
//!
//! The engine's last act before it draws is to empty its delete queue. That is the only place
//! late enough, so the hook is an object that is queued in every frame, and refuses to be freed.

use std::cell::{Cell, RefCell};

use godot::classes::notify::ObjectNotification;
use godot::classes::{IObject, Skeleton3D};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::bones::update_now;
use super::flag::alarms;
use super::frame::{Now, scene_tree, tick};
use super::prefetch::prefetch_node;
use super::watch::Connections;
use crate::monitors;

/// A change in the result that is smaller than this may show a frame late. A second pass disturbs
/// modifiers that keep a history of their own, such as `SpringBoneSimulator3D`.
pub const NOTICEABLE: f32 = 1_f32.to_radians();

/// How many readings ahead a node is fetched from memory.
const LOOK_AHEAD: usize = 4;

/// Asks a modifier whether its pose is now noticeably wrong. If so, it returns its skeleton.
pub type Recheck = fn(InstanceId, Now) -> Option<Gd<Skeleton3D>>;

/// A node that a pass has read.
struct Reading {
    reader: (InstanceId, Recheck),
    node: Gd<Node3D>,
    transform: Transform3D,
    /// The physics tick in which it was read, if it was.
    tick: Option<u64>,
    /// A pass reads only nodes that are watched. While this count stands, they are all still there.
    alarms: u64,
}

#[derive(Default)]
struct Ledger {
    readings: Vec<Reading>,
    /// Where the running pass's next reading goes, if an earlier one of its own is there.
    place: usize,
    hook: Option<(Gd<BoresightFrameEnd>, Option<Connections>)>,
}

/// Where a modifier's readings begin, so that a second pass in a frame replaces the first one's.
#[derive(Default)]
pub struct Bookmark(Cell<usize>);

impl Ledger {
    fn open_at(&mut self, bookmark: &Bookmark, modifier: InstanceId) {
        let marked = self.readings.get(bookmark.0.get());
        if marked.is_none_or(|reading| reading.reader.0 != modifier) {
            bookmark.0.set(self.readings.len());
        }
        self.place = bookmark.0.get();
    }

    fn write(&mut self, mut reading: Reading) {
        match self.readings.get_mut(self.place) {
            Some(earlier) if earlier.reader.0 == reading.reader.0 => {
                reading.tick = reading.tick.or(earlier.tick);
                *earlier = reading;
            }
            _ => {
                self.place = self.readings.len();
                // Doubling could waste a twentieth of all that a crowd holds.
                if self.place == self.readings.capacity() {
                    self.readings.reserve_exact(self.place / 4 + 8);
                }
                self.readings.push(reading);
            }
        }
        self.place += 1;
    }
}

thread_local! {
    static LEDGER: RefCell<Ledger> = RefCell::default();
    static READER: Cell<Option<(InstanceId, Recheck)>> = const { Cell::new(None) };
    static REDOING: Cell<bool> = const { Cell::new(false) };
}

/// Runs a modifier's `pass`, noting each node that it reads through [`super::drawn::Drawn`].
pub fn watching<T>(
    modifier: InstanceId,
    bookmark: &Bookmark,
    recheck: Recheck,
    pass: impl FnOnce() -> T,
) -> T {
    LEDGER.with_borrow_mut(|ledger| ledger.open_at(bookmark, modifier));
    READER.set((!(REDOING.get() || is_editor_hint())).then_some((modifier, recheck)));
    let result = pass();
    READER.set(None);
    result
}

/// Whether a frame's own pass is running.
pub fn is_watching() -> bool {
    READER.get().is_some()
}

/// Drops the readings of the pass that is running, which has no use for them after all.
pub fn forget_readings() {
    if let Some((modifier, _)) = READER.get() {
        LEDGER.with_borrow_mut(|ledger| {
            while (ledger.readings.pop_if(|last| last.reader.0 == modifier)).is_some() {}
        });
    }
}

/// Runs a part of a pass whose readings need no second look.
pub fn unwatched<T>(part: impl FnOnce() -> T) -> T {
    let reader = READER.take();
    let result = part();
    READER.set(reader);
    result
}

/// `transform` gives the node's global transform, and is called only during a pass.
pub fn note(node: &Gd<Node3D>, now: Now, transform: impl FnOnce() -> Transform3D) {
    let Some(reader) = READER.get() else { return };
    LEDGER.with_borrow_mut(|ledger| {
        ledger.hook.get_or_insert_with(BoresightFrameEnd::install);
        ledger.write(Reading {
            reader,
            node: node.clone(),
            transform: transform(),
            tick: now.in_tick.then(tick),
            alarms: alarms(),
        });
    });
}

/// Call it for a node outside the skeleton that a pass has moved. The frame's last flush of
/// transforms to the renderer comes before a second pass.
pub fn flush_if_redoing(node: &Gd<Node3D>) {
    if REDOING.get() {
        flush(node.clone().upcast());
    }
}

fn flush(node: Gd<Node>) {
    if let Ok(mut spatial) = node.clone().try_cast::<Node3D>()
        && spatial.is_inside_tree()
    {
        spatial.force_update_transform();
    }
    if node.is_instance_valid() {
        let children = node.get_children_ex().include_internal(true).done();
        let ids: Vec<_> = children
            .iter_shared()
            .map(|child| child.instance_id())
            .collect();
        ids.into_iter()
            .filter_map(|id| Gd::try_from_instance_id(id).ok())
            .for_each(flush);
    }
}

fn end_frame() {
    let mut timer = monitors::time();
    let now = Now::get();
    let mut readings = LEDGER.with_borrow_mut(|ledger| std::mem::take(&mut ledger.readings));
    let mut asked = None;
    REDOING.set(true);
    for (index, reading) in readings.iter().enumerate() {
        if let Some(coming) = readings.get(index + LOOK_AHEAD) {
            prefetch_node(&coming.node);
        }
        let (modifier, recheck) = reading.reader;
        if asked != Some(modifier) && reading.is_outdated(now) {
            asked = Some(modifier);
            if let Some(skeleton) = recheck(modifier, now) {
                // The pass counts its own time.
                drop(timer);
                redo(skeleton);
                timer = monitors::time();
            }
        }
    }
    REDOING.set(false);
    // A skeleton that is posed only in ticks shows that pose until the next one.
    let tick = Some(tick());
    readings.retain(|reading| reading.tick == tick);
    LEDGER.with_borrow_mut(|ledger| ledger.readings = readings);
}

impl Reading {
    fn is_outdated(&self, now: Now) -> bool {
        (self.alarms == alarms() || self.node.is_instance_valid() && self.node.is_inside_tree())
            && (self.tick.is_some() && now.interpolating
                || self.node.get_global_transform() != self.transform)
    }
}

/// Runs the skeleton's pass now, with no time passing, and hands the result to the renderer.
pub fn redo(mut skeleton: Gd<Skeleton3D>) {
    update_now(&mut skeleton);
    if skeleton.is_instance_valid() {
        flush(skeleton.upcast());
    }
}

/// Lets go of the engine, before it ends or the library is unloaded.
pub fn shut_down() {
    if let Some((mut hook, _)) = LEDGER.take().hook {
        hook.bind_mut().retired = true;
        hook.free();
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = Object)]
struct BoresightFrameEnd {
    retired: bool,
    base: Base<Object>,
}

#[godot_api]
impl IObject for BoresightFrameEnd {
    fn on_notification(&mut self, what: ObjectNotification) {
        if what == ObjectNotification::PREDELETE && !self.retired {
            self.base_mut().cancel_free();
            end_frame();
        }
    }
}

impl BoresightFrameEnd {
    fn install() -> (Gd<Self>, Option<Connections>) {
        let hook = Self::new_alloc();
        let queued = hook.clone();
        let queue = Callable::from_fn("queue_frame_end", move |_| {
            if let Some(mut tree) = scene_tree() {
                tree.queue_delete(&queued);
            }
        });
        let connection = scene_tree().map(|tree| Connections::to(&tree, &["process_frame"], queue));
        (hook, connection)
    }
}
