//! The part of a thread that other threads can reach.

use std::cell::UnsafeCell;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};
use std::time::Instant;

use dexlift_compiler::abi::{MAX_ARGS, ThreadContext};
use parking_lot::{Condvar, Mutex};

use super::{Ref, Roots, Terminated};

/// What belongs to a thread while it runs, and to whoever has stopped the world while it does not.
pub(super) struct Private {
    pub(super) owner: *mut (),
    pub(super) locals: Vec<Ref>,
    /// The roots that the thread stopped with.
    pub(super) frames: Option<NonNull<dyn Roots>>,
    /// Where the machine's stack stood when the thread entered, and how far it had grown when it last stopped.
    pub(super) stack_start: usize,
    pub(super) stack_bytes: usize,
    /// The bytes of all its buffers and objects, less what it left unused in buffers that it has retired.
    pub(super) taken_bytes: u64,
}

/// What a thread is doing, as the guest sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Activity {
    /// None of the others.
    Running,
    /// It waits to take a lock.
    Blocked,
    /// It is parked, or waits for a notification, with no time limit.
    Waiting,
    /// It sleeps, is parked or waits, with a time limit.
    TimedWaiting,
}

#[repr(C)]
pub(super) struct ThreadState {
    /// First, so that its address is the state's. Its fields that are not atomic are as [`Private`].
    pub(super) context: UnsafeCell<ThreadContext>,
    pub(super) private: UnsafeCell<Private>,
    /// What lock words call it. Only the thread itself changes this, under the registry's lock.
    pub(super) id: AtomicU32,
    /// How many safepoints are left of its leash; 0 if it is on none.
    pub(super) leash: AtomicU32,
    pub(super) is_running: AtomicBool,
    pub(super) is_terminated: AtomicBool,
    pub(super) is_interrupted: AtomicBool,
    pub(super) is_notified: AtomicBool,
    pub(super) activity: AtomicU8,
    pub(super) has_permit: AtomicBool,
    /// Something that the thread may be waiting for has changed.
    is_woken: Mutex<bool>,
    wakeup: Condvar,
}

// SAFETY: the cells are used by one thread at a time, as `Private` says; `is_running` hands them over.
unsafe impl Sync for ThreadState {}
// SAFETY: roots are `Send`, and `owner` is only handed back.
unsafe impl Send for ThreadState {}

impl ThreadState {
    pub(super) fn new(id: u32, space: usize) -> Self {
        let context = ThreadContext {
            alloc_top: 0,
            alloc_end: 0,
            stack_limit: AtomicUsize::new(0),
            poll: AtomicU32::new(0),
            exception: 0,
            lock_word: super::locks::held_once_by(id),
            current_thread: 0,
            stress_countdown: 0,
            space,
            runtime_stub: 0,
            exit_frame: 0,
            result: 0,
            overflow_args: [0; MAX_ARGS],
        };
        let private = Private {
            owner: std::ptr::null_mut(),
            locals: Vec::new(),
            frames: None,
            stack_start: 0,
            stack_bytes: 0,
            taken_bytes: 0,
        };
        Self {
            context: UnsafeCell::new(context),
            private: UnsafeCell::new(private),
            id: AtomicU32::new(id),
            leash: AtomicU32::new(0),
            is_running: AtomicBool::new(false),
            is_terminated: AtomicBool::new(false),
            is_interrupted: AtomicBool::new(false),
            is_notified: AtomicBool::new(false),
            activity: AtomicU8::new(Activity::Running as u8),
            has_permit: AtomicBool::new(false),
            is_woken: Mutex::new(false),
            wakeup: Condvar::new(),
        }
    }

    #[inline(always)]
    pub(super) fn id(&self) -> u32 {
        self.id.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn poll(&self) -> &AtomicU32 {
        // SAFETY: the field is atomic, and nothing borrows the whole context mutably.
        unsafe { &(*self.context.get()).poll }
    }

    pub(super) fn stack_limit(&self) -> &AtomicUsize {
        // SAFETY: as for `poll`.
        unsafe { &(*self.context.get()).stack_limit }
    }

    pub(super) fn request_poll(&self) {
        self.poll().store(1, SeqCst);
        self.stack_limit().store(usize::MAX, SeqCst);
    }

    /// Gives up the allocation buffer.
    ///
    /// # Safety
    /// The caller is this thread and running, or has stopped the world.
    pub(super) unsafe fn retire_buffer(&self) {
        let context = self.context.get();
        // SAFETY: the caller's promise.
        unsafe {
            (*self.private.get()).taken_bytes -= (*context).alloc_end - (*context).alloc_top;
            ((*context).alloc_top, (*context).alloc_end) = (0, 0);
        }
    }

    pub(super) fn wake(&self) {
        *self.is_woken.lock() = true;
        self.wakeup.notify_one();
    }

    /// As `sleep`, and tells the guest so.
    pub(super) fn wait(&self, deadline: Option<Instant>, is_ready: impl FnMut() -> bool) -> Result<(), Terminated> {
        self.set_activity(if deadline.is_some() { Activity::TimedWaiting } else { Activity::Waiting });
        let result = self.sleep(deadline, is_ready);
        self.leash.store(0, SeqCst);
        self.set_activity(Activity::Running);
        result
    }

    pub(super) fn set_activity(&self, activity: Activity) {
        self.activity.store(activity as u8, SeqCst);
    }

    /// Sleeps until `is_ready`, which is asked again after each wake, or until the deadline.
    pub(super) fn sleep(
        &self,
        deadline: Option<Instant>,
        mut is_ready: impl FnMut() -> bool,
    ) -> Result<(), Terminated> {
        loop {
            if self.is_terminated.load(SeqCst) {
                return Err(Terminated);
            }
            if is_ready() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(());
            }
            let mut is_woken = self.is_woken.lock();
            if !*is_woken {
                match deadline {
                    Some(deadline) => _ = self.wakeup.wait_until(&mut is_woken, deadline),
                    None => self.wakeup.wait(&mut is_woken),
                }
            }
            *is_woken = false;
        }
    }
}

/// A way to reach a thread from any other.
#[derive(Clone)]
pub struct ThreadHandle(pub(super) Arc<ThreadState>);

impl ThreadHandle {
    /// Makes the thread's safepoints and waits fail, until it is revived.
    pub fn terminate(&self) {
        self.0.is_terminated.store(true, SeqCst);
        self.0.request_poll();
        self.0.wake();
    }

    /// Whether the thread has been told to stop.
    pub fn is_terminated(&self) -> bool {
        self.0.is_terminated.load(SeqCst)
    }

    /// Makes the thread test the condition that it waits for.
    pub fn wake(&self) {
        self.0.wake();
    }

    /// Ends the thread's present or next parking.
    pub fn unpark(&self) {
        if !self.0.has_permit.swap(true, SeqCst) {
            self.0.wake();
        }
    }

    /// While this is set, the thread does not park, sleep or wait for a notification.
    pub fn set_interrupted(&self, is_interrupted: bool) {
        self.0.is_interrupted.store(is_interrupted, SeqCst);
        self.0.wake();
    }

    /// What the thread is doing.
    pub fn activity(&self) -> Activity {
        use Activity::*;
        [Running, Blocked, Waiting, TimedWaiting][usize::from(self.0.activity.load(SeqCst))]
    }

    pub(super) fn request_poll(&self) {
        self.0.request_poll();
    }
}
