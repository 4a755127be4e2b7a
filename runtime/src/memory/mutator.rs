//! A thread's own view of itself: its context, its local roots, its safepoints and its waits.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

use dexlift_compiler::abi::{Address, MAX_ARGS, ThreadContext};

use super::state::{Private, ThreadState};
use super::{Heap, Ref, Roots, Schedule, Space, Terminated, ThreadHandle, World};
use crate::random::Random;

/// A root on a thread's own stack of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local(u32);

/// A thread that uses a heap. Every method that takes roots is a safepoint.
pub struct Mutator {
    pub(super) heap: Arc<Heap>,
    pub(super) state: Arc<ThreadState>,
    is_inside: bool,
    stack_limit: usize,
    seed: u64,
    name: Option<u64>,
    pub(super) hashes: Random,
    pub(super) schedule: Option<Schedule>,
    pub(super) may_use_reserve: bool,
}

/// The fields of a [`ThreadContext`] that only its own thread uses while that runs.
pub struct OwnContext<'a> {
    pub(super) alloc_top: &'a mut u64,
    pub(super) alloc_end: &'a mut u64,
    exception: &'a mut Address,
    current_thread: &'a mut Address,
    lock_word: &'a mut u32,
    pub stress_countdown: &'a mut i32,
    pub runtime_stub: &'a mut usize,
    pub overflow_args: &'a mut [u64; MAX_ARGS],
}

/// The time when a wait ends; `None` if it never does.
pub(super) fn deadline(timeout: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(timeout?)
}

/// Near enough to the stack pointer.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// While this lives, other threads may visit the roots that it was made with.
struct Published<'a>(&'a ThreadState);

impl<'a> Published<'a> {
    fn new(thread: &'a ThreadState, roots: &'a mut dyn Roots) -> Self {
        // SAFETY: the thread is running, so the cell is its own. The lifetime that is erased outlasts the guard.
        unsafe {
            let frames = std::mem::transmute::<NonNull<dyn Roots + 'a>, NonNull<dyn Roots>>(NonNull::from(roots));
            let private = &mut *thread.private.get();
            private.frames = Some(frames);
            // Rounded down, so that the schedule of a shallow program does not depend on how the VM was built.
            private.stack_bytes = private.stack_start.saturating_sub(stack_pointer()) >> 16 << 16;
        }
        Self(thread)
    }
}

impl Drop for Published<'_> {
    fn drop(&mut self) {
        // SAFETY: the thread is running again.
        unsafe { (*self.0.private.get()).frames = None }
    }
}

/// Makes a stopped thread run again, even if it unwinds.
struct Resume<'a>(&'a Mutator);

impl Drop for Resume<'_> {
    fn drop(&mut self) {
        self.0.heap.threads.start_running(&self.0.state);
    }
}

impl Mutator {
    /// Adds a thread, which starts outside; `None` if there are too many. The seed picks its identity hashes.
    pub fn new(heap: &Arc<Heap>, hash_seed: u64) -> Option<Self> {
        let state = heap.threads.add(heap.space().base())?;
        // Its first poll finds out whether the heap is under stress.
        state.request_poll();
        Some(Self {
            heap: Arc::clone(heap),
            state,
            is_inside: false,
            stack_limit: 0,
            seed: hash_seed,
            name: None,
            hashes: Random::new(hash_seed),
            schedule: None,
            may_use_reserve: false,
        })
    }

    /// Lets [`Heap::thread`] find this thread by a name, for as long as it exists.
    pub fn set_name(&mut self, name: u64) {
        self.heap.threads.set_name(&self.state, self.name.replace(name), name);
    }

    /// Starts to run, once no collection is under way.
    pub fn enter(&mut self) {
        self.heap.threads.start_running(&self.state);
        self.is_inside = true;
        self.private().stack_start = stack_pointer();
    }

    /// Stops, with no roots but its locals and its context, until it enters again.
    pub fn leave(&mut self) {
        self.is_inside = false;
        self.heap.threads.stop_running(&self.state);
    }

    /// The heap that it uses.
    pub fn heap(&self) -> &Arc<Heap> {
        &self.heap
    }

    /// The heap's memory.
    #[inline]
    pub fn space(&self) -> &Space {
        self.heap.space()
    }

    /// A way for other threads to reach this one.
    pub fn handle(&self) -> ThreadHandle {
        ThreadHandle(Arc::clone(&self.state))
    }

    /// The context for compiled code. Its address never changes.
    #[inline(always)]
    pub fn context_ptr(&self) -> *mut ThreadContext {
        Arc::as_ptr(&self.state).cast_mut().cast()
    }

    /// The context, whose plain fields no other thread touches while this one is inside and not in a safepoint.
    #[inline(always)]
    fn own_context(&self) -> *mut ThreadContext {
        self.assert_inside();
        self.context_ptr()
    }

    /// The parts of the context that the runtime shares with compiled code.
    #[inline(always)]
    pub fn context(&mut self) -> OwnContext<'_> {
        let context = self.own_context();
        // SAFETY: see `own_context`. The thread cannot reach a safepoint while it is borrowed.
        unsafe {
            OwnContext {
                alloc_top: &mut (*context).alloc_top,
                alloc_end: &mut (*context).alloc_end,
                exception: &mut (*context).exception,
                current_thread: &mut (*context).current_thread,
                lock_word: &mut (*context).lock_word,
                stress_countdown: &mut (*context).stress_countdown,
                runtime_stub: &mut (*context).runtime_stub,
                overflow_args: &mut (*context).overflow_args,
            }
        }
    }

    #[inline(always)]
    fn assert_inside(&self) {
        assert!(self.is_inside, "the thread has not entered");
    }

    #[inline(always)]
    pub(super) fn private(&mut self) -> &mut Private {
        self.assert_inside();
        // SAFETY: the thread is running, and cannot reach a safepoint while it is borrowed.
        unsafe { &mut *self.state.private.get() }
    }

    #[inline(always)]
    fn locals(&self) -> &[Ref] {
        self.assert_inside();
        // SAFETY: as for `private`.
        unsafe { &(*self.state.private.get()).locals }
    }

    /// Sets what [`Self::owner_of`] returns.
    pub fn set_owner(&mut self, owner: *mut ()) {
        self.private().owner = owner;
    }

    /// What the mutator with this context was last given as its owner.
    ///
    /// # Safety
    /// `context` is the [`Self::context_ptr`] of a live mutator, which the calling thread uses.
    #[inline(always)]
    pub unsafe fn owner_of(context: *mut ThreadContext) -> *mut () {
        // SAFETY: the context is the first field of a `ThreadState`.
        unsafe { (*(*context.cast::<ThreadState>()).private.get()).owner }
    }

    /// The exception being thrown, the termination marker, or 0.
    #[inline(always)]
    pub fn exception(&self) -> Address {
        // SAFETY: see `own_context`.
        unsafe { (*self.own_context()).exception }
    }

    /// Sets the exception being thrown.
    #[inline(always)]
    pub fn set_exception(&mut self, exception: Address) {
        *self.context().exception = exception;
    }

    /// The thread's `java.lang.Thread`.
    #[inline]
    pub fn current_thread(&self) -> Ref {
        // SAFETY: see `own_context`.
        Ref(unsafe { (*self.own_context()).current_thread })
    }

    /// Sets the thread's `java.lang.Thread`.
    pub fn set_current_thread(&mut self, thread: Ref) {
        *self.context().current_thread = thread.0;
    }

    /// The lowest stack pointer with which a method may be entered.
    #[inline]
    pub fn stack_limit(&self) -> usize {
        self.stack_limit
    }

    /// Sets the stack's limit, without losing a request for a safepoint.
    pub fn set_stack_limit(&mut self, limit: usize) {
        self.stack_limit = limit;
        self.state.stack_limit().store(limit, SeqCst);
        if self.state.poll().load(SeqCst) != 0 {
            self.state.request_poll();
        }
    }

    /// Keeps an object alive, and follows it, until the local is dropped.
    #[inline]
    pub fn push_local(&mut self, object: Ref) -> Local {
        let locals = &mut self.private().locals;
        locals.push(object);
        Local(locals.len() as u32 - 1)
    }

    /// The object in a local.
    #[inline]
    pub fn local(&self, local: Local) -> Ref {
        self.locals()[local.0 as usize]
    }

    /// How many locals there are.
    #[inline]
    pub fn local_count(&self) -> usize {
        self.locals().len()
    }

    /// Drops all but the first `count` locals.
    #[inline]
    pub fn truncate_locals(&mut self, count: usize) {
        self.private().locals.truncate(count);
    }

    /// Drops a local and all later ones, and returns its object.
    #[inline]
    pub fn pop_local(&mut self, local: Local) -> Ref {
        let object = self.local(local);
        self.truncate_locals(local.0 as usize);
        object
    }

    /// Whether the thread should call [`Self::safepoint`].
    #[inline(always)]
    pub fn poll_requested(&self) -> bool {
        self.state.poll().load(Relaxed) != 0
    }

    /// Lets whoever has asked for it stop this thread.
    pub fn safepoint(&mut self, roots: &mut impl Roots) -> Result<(), Terminated> {
        if self.schedule().is_some_and(Schedule::is_due_at_poll) {
            self.collect_for_stress(roots, true);
        }
        // Requests set their reason first and the poll after it, so none is lost between these steps.
        if !self.schedule.as_ref().is_some_and(Schedule::wants_polls) {
            self.state.poll().store(0, SeqCst);
            self.set_stack_limit(self.stack_limit);
        }
        if self.heap.threads.is_stopping() {
            self.blocking(roots, || {});
        }
        if self.state.is_terminated.load(SeqCst) {
            self.state.request_poll();
            return Err(Terminated);
        }
        Ok(())
    }

    pub(super) fn schedule(&mut self) -> Option<&mut Schedule> {
        if self.schedule.is_none() {
            self.schedule = self.heap.schedule(self.seed);
        }
        self.schedule.as_mut()
    }

    pub(super) fn collect_for_stress(&mut self, roots: &mut dyn Roots, at_poll: bool) {
        if let Some(mut schedule) = self.schedule.take() {
            self.try_with_world(roots, |heap, world| schedule.collect(heap, world, at_poll));
            self.schedule = Some(schedule);
            self.state.request_poll();
        }
    }

    /// Lets a thread that was terminated, and has no frames left, run again. The locks that it held become free.
    pub fn revive(&mut self) {
        self.unleash();
        if self.state.is_terminated.swap(false, SeqCst) {
            let old = self.state.id();
            self.heap.threads.renew_id(&self.state);
            *self.context().lock_word = super::locks::held_once_by(self.state.id());
            self.heap.monitors.release_all_of(old);
            self.set_exception(0);
        }
    }

    /// Runs something that may take long and does not touch objects. Collections go ahead meanwhile.
    pub fn blocking<T>(&mut self, roots: &mut impl Roots, action: impl FnOnce() -> T) -> T {
        self.stopped(roots, |_, _| action())
    }

    pub(super) fn stopped<T>(
        &mut self,
        roots: &mut dyn Roots,
        action: impl FnOnce(&Heap, &Arc<ThreadState>) -> T,
    ) -> T {
        self.assert_inside();
        let _published = Published::new(&self.state, roots);
        self.heap.threads.stop_running(&self.state);
        let _resume = Resume(self);
        action(&self.heap, &self.state)
    }

    /// Runs something while no other thread does. It must not wait for one, or add, list or terminate threads.
    pub fn stop_the_world<T>(&mut self, roots: &mut impl Roots, action: impl FnOnce(&mut World<'_>) -> T) -> T {
        self.assert_inside();
        let _published = Published::new(&self.state, roots);
        loop {
            if let Some(mut world) = self.heap.threads.stop_others(&self.state) {
                return action(&mut world);
            }
        }
    }

    /// As `stop_the_world`, but gives up if another thread has stopped it first.
    pub(super) fn try_with_world<T>(
        &mut self,
        roots: &mut dyn Roots,
        action: impl FnOnce(&Heap, &mut World<'_>) -> T,
    ) -> Option<T> {
        self.assert_inside();
        let _published = Published::new(&self.state, roots);
        self.heap.threads.stop_others(&self.state).map(|mut world| action(&self.heap, &mut world))
    }

    /// Blocks until a condition holds. It is tested again after each [`ThreadHandle::wake`], and must not
    /// touch objects.
    pub fn wait_until(&mut self, roots: &mut impl Roots, is_ready: impl FnMut() -> bool) -> Result<(), Terminated> {
        self.stopped(roots, |_, thread| thread.sleep(None, is_ready))
    }

    /// Blocks until the thread is unparked or interrupted, or the time is up.
    pub fn park(&mut self, timeout: Option<Duration>, roots: &mut impl Roots) -> Result<(), Terminated> {
        self.stopped(roots, |_, thread| {
            thread
                .wait(deadline(timeout), || thread.has_permit.swap(false, SeqCst) || thread.is_interrupted.load(SeqCst))
        })
    }

    /// Blocks until the thread is interrupted, or the time is up.
    pub fn sleep(&mut self, time: Duration, roots: &mut impl Roots) -> Result<(), Terminated> {
        self.stopped(roots, |_, thread| thread.wait(deadline(Some(time)), || thread.is_interrupted.load(SeqCst)))
    }
}

impl Drop for Mutator {
    fn drop(&mut self) {
        self.heap.threads.remove(&self.state, self.name);
        self.heap.monitors.release_all_of(self.state.id());
    }
}
