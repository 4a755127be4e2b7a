//! The list of threads, and how one of them stops all others.
//!
//! A thread sets `is_running` and then reads `is_stopping`; the thread that stops the world does the reverse.
//! Both are sequentially consistent, so at least one sees the other.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};

use super::locks::MAX_THREAD_ID;
use super::state::{ThreadHandle, ThreadState};
use super::{Roots, Visitor};

/// The most threads that a VM can have at once, its own included.
pub const MAX_THREADS: usize = 4096;

#[derive(Default)]
struct Threads {
    list: Vec<Arc<ThreadState>>,
    ids: FxHashSet<u32>,
    last_id: u32,
    named: FxHashMap<u64, Arc<ThreadState>>,
    /// What threads that have gone allocated.
    departed_bytes: u64,
}

impl Threads {
    /// Ids are reused as late as can be, since a terminated thread leaves its id in lock words.
    fn new_id(&mut self) -> u32 {
        loop {
            self.last_id = self.last_id % MAX_THREAD_ID + 1;
            if self.ids.insert(self.last_id) {
                return self.last_id;
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Registry {
    threads: Mutex<Threads>,
    /// Written only under the lock.
    is_stopping: AtomicBool,
    one_stopped: Condvar,
    resumed: Condvar,
}

impl Registry {
    pub(super) fn add(&self, space: usize) -> Option<Arc<ThreadState>> {
        let mut threads = self.threads.lock();
        if threads.list.len() == MAX_THREADS {
            return None;
        }
        let thread = Arc::new(ThreadState::new(threads.new_id(), space));
        threads.list.push(Arc::clone(&thread));
        Some(thread)
    }

    /// Gives the calling thread another id, so that its old one belongs to nobody.
    pub(super) fn renew_id(&self, thread: &ThreadState) {
        let mut threads = self.threads.lock();
        let old = thread.id.swap(threads.new_id(), SeqCst);
        threads.ids.remove(&old);
    }

    /// Removes the calling thread.
    pub(super) fn remove(&self, thread: &ThreadState, name: Option<u64>) {
        let mut threads = self.threads.lock();
        if let Some(name) = name {
            threads.named.remove(&name);
        }
        threads.list.retain(|other| other.id() != thread.id());
        threads.ids.remove(&thread.id());
        // SAFETY: the caller is the thread, and a stopped world holds the lock, so it cannot look.
        threads.departed_bytes += unsafe {
            thread.retire_buffer();
            (*thread.private.get()).taken_bytes
        };
        self.one_stopped.notify_one();
    }

    pub(super) fn set_name(&self, thread: &Arc<ThreadState>, old: Option<u64>, name: u64) {
        let mut threads = self.threads.lock();
        if let Some(old) = old {
            threads.named.remove(&old);
        }
        threads.named.insert(name, Arc::clone(thread));
    }

    pub(super) fn find(&self, name: u64) -> Option<ThreadHandle> {
        self.threads.lock().named.get(&name).cloned().map(ThreadHandle)
    }

    pub(super) fn contains(&self, id: u32) -> bool {
        self.threads.lock().ids.contains(&id)
    }

    /// Must not be called with the world stopped.
    pub(super) fn all(&self) -> Vec<ThreadHandle> {
        self.threads.lock().list.iter().cloned().map(ThreadHandle).collect()
    }

    /// Must not be called with the world stopped.
    pub(super) fn terminate_all(&self) {
        // The list stays locked, so no thread can end and leave its locks to one that has not been told yet.
        let threads = self.threads.lock();
        threads.list.iter().cloned().map(ThreadHandle).for_each(|thread| thread.terminate());
    }

    /// Must not be called with the world stopped.
    pub(super) fn leash_all(&self) {
        self.all().iter().for_each(ThreadHandle::leash);
    }

    /// Must not be called with the world stopped.
    pub(super) fn is_any_running_on_leash(&self) -> bool {
        self.all().iter().any(ThreadHandle::is_running_on_leash)
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.is_stopping.load(SeqCst)
    }

    pub(super) fn stop_running(&self, thread: &ThreadState) {
        thread.is_running.store(false, SeqCst);
        if self.is_stopping() {
            let _threads = self.threads.lock();
            self.one_stopped.notify_one();
        }
    }

    pub(super) fn start_running(&self, thread: &ThreadState) {
        thread.is_running.store(true, SeqCst);
        if self.is_stopping() {
            self.wait_for_resumption(&mut self.threads.lock(), thread);
        }
    }

    fn wait_for_resumption(&self, threads: &mut MutexGuard<'_, Threads>, thread: &ThreadState) {
        thread.is_running.store(false, SeqCst);
        self.one_stopped.notify_one();
        self.resumed.wait_while(threads, |_| self.is_stopping());
        thread.is_running.store(true, SeqCst);
    }

    /// Stops all threads but the caller, whose frames must be published. If another thread is doing so
    /// already, waits for that to end instead.
    pub(super) fn stop_others(&self, caller: &ThreadState) -> Option<World<'_>> {
        let mut threads = self.threads.lock();
        if self.is_stopping() {
            self.wait_for_resumption(&mut threads, caller);
            return None;
        }
        self.is_stopping.store(true, SeqCst);
        let is_other_running =
            |thread: &&Arc<ThreadState>| thread.id() != caller.id() && thread.is_running.load(SeqCst);
        let mut active_threads = 1;
        for other in threads.list.iter().filter(is_other_running) {
            other.request_poll();
            active_threads += 1;
        }
        self.one_stopped
            .wait_while(&mut threads, |threads| threads.list.iter().any(|thread| is_other_running(&thread)));
        Some(World { registry: self, threads, active_threads })
    }
}

/// Proof that no other thread runs. They go on when it is dropped.
pub struct World<'a> {
    registry: &'a Registry,
    threads: MutexGuard<'a, Threads>,
    active_threads: usize,
}

impl World<'_> {
    /// Shows the roots that each thread stopped with, the caller's too.
    pub fn visit_frames(&mut self, mut visit: impl FnMut(&mut dyn Roots)) {
        for thread in &self.threads.list {
            // SAFETY: the thread is stopped, inside a call that has borrowed these roots mutably.
            if let Some(mut frames) = unsafe { (*thread.private.get()).frames } {
                // SAFETY: as above.
                visit(unsafe { frames.as_mut() });
            }
        }
    }

    /// The roots that a named thread stopped with.
    pub fn frames_of(&mut self, name: u64) -> Option<&mut dyn Roots> {
        // SAFETY: as in `visit_frames`.
        unsafe { Some((*self.threads.named.get(&name)?.private.get()).frames?.as_mut()) }
    }

    pub(super) fn visit_roots(&mut self, visitor: &mut Visitor<'_>) {
        self.visit_frames(|frames| frames.visit(visitor));
        for thread in &self.threads.list {
            let context = thread.context.get();
            // SAFETY: the thread is stopped.
            unsafe {
                visitor(&mut (*context).exception);
                visitor(&mut (*context).current_thread);
                (*thread.private.get()).locals.visit(visitor);
            }
        }
    }

    /// The size of all threads' frames.
    pub(super) fn frame_bytes(&mut self) -> usize {
        // SAFETY: the threads are stopped.
        let mut bytes = self.threads.list.iter().map(|thread| unsafe { (*thread.private.get()).stack_bytes }).sum();
        self.visit_frames(|frames| bytes += frames.frame_bytes());
        bytes
    }

    pub(super) fn retire_buffers(&mut self) {
        // SAFETY: the threads are stopped.
        self.threads.list.iter().for_each(|thread| unsafe { thread.retire_buffer() });
    }

    pub(super) fn allocated_bytes(&mut self) -> u64 {
        self.retire_buffers();
        // SAFETY: the threads are stopped.
        let taken = self.threads.list.iter().map(|thread| unsafe { (*thread.private.get()).taken_bytes });
        self.threads.departed_bytes + taken.sum::<u64>()
    }

    /// How many threads were running when the world was stopped.
    pub(super) fn active_threads(&self) -> usize {
        self.active_threads
    }

    /// Makes every thread that waits test its condition.
    pub(super) fn wake_all(&self) {
        self.threads.list.iter().for_each(|thread| thread.wake());
    }
}

impl Drop for World<'_> {
    fn drop(&mut self) {
        self.registry.is_stopping.store(false, SeqCst);
        self.registry.resumed.notify_all();
    }
}
