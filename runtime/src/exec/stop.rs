//! Ending a call or a program early: by `System.exit`, a timeout, a signal or the embedder's wish.
//!
//! The end of a *program* terminates every thread. The end of a *call* terminates only the main thread, since later
//! calls need the others: a pool whose workers have vanished never runs a task again. The others go on a *leash*
//! instead. One that waits for something is let off. One that keeps running is thrown a `ThreadDeath`, which a pool
//! takes for a failed task, and is terminated if it still keeps running.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::{Result, Thread, Thrown};
use crate::classes::Known;
use crate::memory::{Heap, Mutator, ThreadHandle};
use crate::streams::Streams;

/// How often, and for how long each time, the end of a call waits for the threads on a leash.
const LEASH_WAITS: (u32, Duration) = (200, Duration::from_millis(1));

/// Why guest code was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The program called `System.exit` with this status.
    Exit(i32),
    Timeout,
    Cancelled,
}

/// What the main thread was entered for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// One of many calls.
    #[default]
    Call,
    /// A whole program.
    Program,
}

#[derive(Default)]
struct State {
    /// The first reason since the main thread last entered.
    reason: Option<Stop>,
    /// Why blocked output is no longer waited for.
    hurry: Option<Stop>,
    purpose: Purpose,
    /// The main thread, while it is inside the VM.
    main: Option<ThreadHandle>,
    /// The threads that have ended the call with `System.exit`, and wait for the next.
    exited: Vec<ThreadHandle>,
}

impl State {
    fn ends_program(&self) -> bool {
        self.reason.is_some() && self.purpose == Purpose::Program
    }
}

/// Stops the threads of a VM, on behalf of any thread.
pub(crate) struct Stopper {
    state: Mutex<State>,
    /// The main thread was last entered for a whole program. Start-up asks this while `state` is locked.
    is_program: AtomicBool,
    heap: Arc<Heap>,
    streams: Arc<Streams>,
}

impl Stopper {
    pub fn new(heap: Arc<Heap>, streams: Arc<Streams>) -> Self {
        Self { state: Mutex::default(), is_program: AtomicBool::new(false), heap, streams }
    }

    /// The main thread enters, and the last stop is forgotten. No stop comes before `prepare` has returned.
    pub fn begin(&self, main: &mut Thread<'_>, purpose: Purpose, prepare: impl FnOnce(&mut Thread<'_>)) {
        let mut state = self.state.lock();
        state.exited.iter().for_each(ThreadHandle::wake);
        *state = State { purpose, main: Some(main.mutator.handle()), ..State::default() };
        self.is_program.store(purpose == Purpose::Program, Ordering::Relaxed);
        self.streams.set_hurried(false);
        main.mutator.revive();
        prepare(main);
    }

    /// The main thread has left. Waits for the output, and fails if a stop has made it give up on that.
    pub fn end(&self) -> std::result::Result<(), Stop> {
        if self.reason().is_some() {
            // The next call should not see runaway threads still at work.
            let (count, pause) = LEASH_WAITS;
            (0..count).take_while(|_| self.heap.is_any_running_on_leash()).for_each(|_| std::thread::sleep(pause));
        }
        let is_written = self.streams.drain();
        let mut state = self.state.lock();
        state.main = None;
        state.hurry.filter(|_| !is_written).map_or(Ok(()), Err)
    }

    pub fn stop(&self, reason: Stop) {
        let mut state = self.state.lock();
        state.reason.get_or_insert(reason);
        if state.ends_program() {
            self.heap.terminate_all();
        } else {
            self.heap.leash_all();
            state.main.iter().for_each(ThreadHandle::terminate);
        }
        // An exit is an orderly end, so its output is waited for.
        if !matches!(reason, Stop::Exit(_)) {
            state.hurry.get_or_insert(reason);
            self.streams.set_hurried(true);
        }
        self.streams.wake_all();
    }

    /// Says that the next stop will end the whole program, for this reason, and stops waiting for blocked output.
    /// Returns whether the main thread is inside the VM.
    pub fn announce_end(&self, reason: Stop) -> bool {
        let mut state = self.state.lock();
        state.purpose = Purpose::Program;
        state.hurry.get_or_insert(reason);
        self.streams.set_hurried(true);
        state.main.is_some()
    }

    /// The first reason to stop since the main thread last entered.
    pub fn reason(&self) -> Option<Stop> {
        self.state.lock().reason
    }

    /// What the main thread was last entered for.
    pub fn purpose(&self) -> Purpose {
        if self.is_program.load(Ordering::Relaxed) { Purpose::Program } else { Purpose::Call }
    }

    /// Whether every thread must end.
    pub(super) fn ends_program(&self) -> bool {
        self.state.lock().ends_program()
    }

    /// Lets a terminated thread run again, unless the program has ended. The locks that it held become free.
    pub fn revive(&self, mutator: &mut Mutator) -> Result<()> {
        let state = self.state.lock();
        if state.ends_program() {
            return Err(Thrown);
        }
        mutator.revive();
        Ok(())
    }
}

/// Ends the call or the program with a status.
pub fn exit(t: &mut Thread<'_>, status: i32) -> Thrown {
    let (stopper, handle) = (&t.vm.stopper, t.mutator.handle());
    if !t.is_spawned {
        handle.terminate();
    }
    stopper.state.lock().exited.push(handle);
    stopper.stop(Stop::Exit(status));
    // No handler runs after an exit. Only if another call comes does a pool need its worker back.
    match t.mutator.wait_until(&mut t.stack, || stopper.state.lock().exited.is_empty()) {
        Ok(()) => t.throw_bare(Known::ThreadDeath),
        Err(_) => t.terminated(),
    }
}
