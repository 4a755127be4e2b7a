//! Inflated locks. A monitor that nobody holds or waits for is freed when the world next stops for the heap.

use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use dexlift_compiler::abi::{Address, LOCK_OFFSET};
use parking_lot::Mutex;

use super::locks::LockWord;
use super::state::ThreadState;
use super::{Activity, NotOwner, Ref, Space, Terminated, Visitor};

/// So many monitors may be made between two deflations.
const CROWD: usize = 1 << 16;

#[derive(Default)]
struct Queues {
    entering: VecDeque<Arc<ThreadState>>,
    waiting: VecDeque<Arc<ThreadState>>,
}

#[derive(Default)]
pub(super) struct Monitor {
    /// A thread's id, or 0.
    owner: AtomicU32,
    /// Only the owner uses this.
    further_holds: AtomicU32,
    pub(super) hash: AtomicU32,
    /// How many stopped threads are using the monitor.
    pins: AtomicU32,
    /// A release must wake a thread: some are entering, and none of those is awake.
    needs_wakeup: AtomicBool,
    queues: Mutex<Queues>,
}

/// Keeps a monitor inflated across safepoints.
pub(super) struct Pinned<'a>(&'a Monitor);

impl Deref for Pinned<'_> {
    type Target = Monitor;

    fn deref(&self) -> &Monitor {
        self.0
    }
}

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        self.0.pins.fetch_sub(1, SeqCst);
    }
}

/// Takes a thread out of a queue, and tells whether it was there.
fn withdraw(queue: &mut VecDeque<Arc<ThreadState>>, thread: &ThreadState) -> bool {
    queue.iter().position(|other| other.id() == thread.id()).and_then(|index| queue.remove(index)).is_some()
}

impl Monitor {
    pub(super) fn pin(&self) -> Pinned<'_> {
        self.pins.fetch_add(1, SeqCst);
        Pinned(self)
    }

    pub(super) fn is_held_by(&self, id: u32) -> bool {
        self.owner.load(Relaxed) == id
    }

    #[inline]
    pub(super) fn try_enter(&self, id: u32) -> bool {
        match self.owner.load(SeqCst) {
            0 => self.owner.compare_exchange(0, id, SeqCst, SeqCst).is_ok(),
            owner if owner == id => {
                self.further_holds.store(self.further_holds.load(Relaxed).saturating_add(1), Relaxed);
                true
            }
            _ => false,
        }
    }

    #[inline]
    pub(super) fn exit(&self, id: u32) -> Result<(), NotOwner> {
        if !self.is_held_by(id) {
            return Err(NotOwner);
        }
        match self.further_holds.load(Relaxed) {
            0 => self.release(),
            holds => self.further_holds.store(holds - 1, Relaxed),
        }
        Ok(())
    }

    #[inline]
    fn release(&self) {
        self.owner.store(0, SeqCst);
        if self.needs_wakeup.load(SeqCst) {
            self.wake_first();
        }
    }

    /// The thread stays in the queue. It asks for the next wakeup, whether it gets the lock or not.
    #[cold]
    fn wake_first(&self) {
        let queues = self.queues.lock();
        self.needs_wakeup.store(false, SeqCst);
        let first = queues.entering.front().cloned();
        drop(queues);
        first.inspect(|thread| thread.wake());
    }

    /// Frees the lock if its owner has ended without doing so.
    pub(super) fn release_if_abandoned(&self, has_ended: impl FnOnce(u32) -> bool) {
        let owner = self.owner.load(SeqCst);
        // No thread has this id, so whoever puts it in is alone in releasing the lock.
        if owner != 0 && has_ended(owner) && self.owner.compare_exchange(owner, u32::MAX, SeqCst, SeqCst).is_ok() {
            self.further_holds.store(0, Relaxed);
            self.release();
        }
    }

    /// Sleeps until the thread has the lock.
    pub(super) fn enter(&self, thread: &Arc<ThreadState>) -> Result<(), Terminated> {
        self.queues.lock().entering.push_back(Arc::clone(thread));
        self.enter_from_queue(thread)
    }

    fn enter_from_queue(&self, thread: &ThreadState) -> Result<(), Terminated> {
        thread.set_activity(Activity::Blocked);
        let mut result = thread.sleep(None, || {
            self.needs_wakeup.store(true, SeqCst);
            self.try_enter(thread.id())
        });
        // The lock may be free only because the same termination cut its owner's work short.
        if result.is_ok() && thread.is_terminated.load(SeqCst) {
            self.release();
            result = Err(Terminated);
        }
        thread.set_activity(Activity::Running);
        let mut queues = self.queues.lock();
        withdraw(&mut queues.entering, thread);
        self.needs_wakeup.store(!queues.entering.is_empty(), SeqCst);
        drop(queues);
        if result.is_err() {
            self.wake_first();
        }
        result
    }

    /// Tells whether the thread was notified.
    pub(super) fn wait(&self, thread: &Arc<ThreadState>, deadline: Option<Instant>) -> Result<bool, Terminated> {
        thread.is_notified.store(false, SeqCst);
        self.queues.lock().waiting.push_back(Arc::clone(thread));
        let further_holds = self.further_holds.swap(0, Relaxed);
        self.release();
        // Termination shows again in the attempt to enter.
        _ = thread.wait(deadline, || thread.is_notified.load(SeqCst) || thread.is_interrupted.load(SeqCst));
        let mut queues = self.queues.lock();
        let is_notified = !withdraw(&mut queues.waiting, thread);
        if !is_notified {
            queues.entering.push_back(Arc::clone(thread));
        }
        drop(queues);
        self.enter_from_queue(thread)?;
        self.further_holds.store(further_holds, Relaxed);
        Ok(is_notified)
    }

    /// Notified threads sleep on until the lock is released, since they could do nothing without it.
    pub(super) fn notify(&self, all: bool) {
        let Queues { entering, waiting } = &mut *self.queues.lock();
        for thread in waiting.drain(..if all { waiting.len() } else { waiting.len().min(1) }) {
            thread.is_notified.store(true, SeqCst);
            thread.set_activity(Activity::Blocked);
            entering.push_back(thread);
            self.needs_wakeup.store(true, SeqCst);
        }
    }
}

#[derive(Default)]
struct Table {
    /// Each monitor in use, and its object.
    in_use: Vec<(u32, Address)>,
    free: Vec<u32>,
    /// How many were in use after the last deflation.
    busy: usize,
}

/// All monitors. They never move, and are found by index without a lock.
#[derive(Default)]
pub(super) struct Monitors {
    /// Segment `n` holds `1 << n` monitors.
    segments: [OnceLock<Box<[Monitor]>>; 30],
    table: Mutex<Table>,
    is_crowded: AtomicBool,
}

impl Monitors {
    #[inline]
    pub(super) fn get(&self, index: u32) -> &Monitor {
        let segment = (index + 1).ilog2();
        let monitors =
            self.segments[segment as usize].get_or_init(|| (0..1 << segment).map(|_| Monitor::default()).collect());
        &monitors[(index + 1 - (1 << segment)) as usize]
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.is_crowded.load(Relaxed)
    }

    /// The index of the object's monitor, which takes over what the lock word held.
    pub(super) fn inflate(&self, object: Ref, cell: &AtomicU32) -> u32 {
        loop {
            let word = cell.load(Acquire);
            let (owner, further_holds, hash) = match LockWord::decode(word) {
                LockWord::Inflated { index } => return index,
                LockWord::Thin { owner, further_holds } => (owner, further_holds, 0),
                LockWord::Free { hash } => (0, 0, hash),
            };
            let mut table = self.table.lock();
            let index = table.free.pop().unwrap_or(table.in_use.len() as u32);
            let monitor = self.get(index);
            monitor.owner.store(owner, Relaxed);
            monitor.further_holds.store(further_holds, Relaxed);
            monitor.hash.store(hash, Relaxed);
            if cell.compare_exchange(word, LockWord::Inflated { index }.encode(), SeqCst, Relaxed).is_ok() {
                table.in_use.push((index, object.0));
                self.is_crowded.store(table.in_use.len() > 2 * table.busy + CROWD, Relaxed);
                return index;
            }
            table.free.push(index);
        }
    }

    /// The world must be stopped.
    pub(super) fn deflate_idle(&self, space: &Space) {
        let Table { in_use, free, busy } = &mut *self.table.lock();
        in_use.retain(|&(index, object)| {
            let monitor = self.get(index);
            let is_busy = monitor.pins.load(SeqCst) != 0 || monitor.owner.load(SeqCst) != 0;
            if !is_busy {
                space.store(object + LOCK_OFFSET, LockWord::Free { hash: monitor.hash.load(Relaxed) }.encode());
                free.push(index);
            }
            is_busy
        });
        *busy = in_use.len();
        self.is_crowded.store(false, Relaxed);
    }

    /// The objects of monitors in use are roots.
    pub(super) fn visit_objects(&self, visitor: &mut Visitor<'_>) {
        self.table.lock().in_use.iter_mut().for_each(|(_, object)| visitor(object));
    }

    /// Frees the locks that a thread held when it ended.
    pub(super) fn release_all_of(&self, id: u32) {
        for &(index, _) in &self.table.lock().in_use {
            self.get(index).release_if_abandoned(|owner| owner == id);
        }
    }
}
