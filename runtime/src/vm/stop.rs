//! Ending a call or a program early: by `System.exit`, a timeout or a [`Canceller`](super::Canceller).
//!
//! The end of a *program* terminates every thread. The end of a *call* terminates only the main thread, since later
//! calls need the others: a pool whose workers have vanished never runs a task again. The others go on a *leash*
//! instead. One that waits for something is let off. One that keeps running is thrown a `ThreadDeath`, which a pool
//! takes for a failed task, and is terminated if it still keeps running.

use std::time::Duration;

use super::{Result, Runtime, Thread, Thrown};
use crate::threads::{Leash, ThreadHandle};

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
pub(super) struct StopState {
    /// The first reason since the main thread last entered.
    pub reason: Option<Stop>,
    /// Why blocked output is no longer waited for.
    pub hurry: Option<Stop>,
    pub purpose: Purpose,
    /// The main thread, while it is inside the VM.
    pub main: Option<ThreadHandle>,
    /// The threads that have ended the call with `System.exit`, and wait for the next.
    exited: Vec<ThreadHandle>,
}

impl StopState {
    /// Forgets the last stop, as the main thread enters.
    pub fn start_afresh(&mut self, purpose: Purpose, main: ThreadHandle) {
        self.exited.iter().for_each(ThreadHandle::wake);
        *self = Self { purpose, main: Some(main), ..Self::default() };
    }

    /// Whether every thread must end.
    pub fn ends_program(&self) -> bool {
        self.reason.is_some() && self.purpose == Purpose::Program
    }
}

impl Runtime {
    pub(super) fn stop(&self, reason: Stop) {
        if !matches!(reason, Stop::Exit(_)) {
            self.hurry(reason);
        }
        let mut state = self.stop.lock();
        state.reason.get_or_insert(reason);
        if state.ends_program() {
            self.heap.terminate_all();
        } else {
            self.heap.leash_all();
            state.main.iter().for_each(ThreadHandle::terminate);
        }
        self.streams.wake_all();
    }

    /// Gives up on output that nobody takes.
    pub(super) fn hurry(&self, reason: Stop) {
        let mut state = self.stop.lock();
        state.hurry.get_or_insert(reason);
        self.streams.set_hurried(true);
    }

    /// Gives the threads on a leash a moment to reach its end, so that the next call does not see them at work.
    pub(super) fn await_leashed(&self) {
        let (count, pause) = LEASH_WAITS;
        (0..count).take_while(|_| self.heap.is_any_running_on_leash()).for_each(|_| std::thread::sleep(pause));
    }
}

impl Thread<'_> {
    /// Ends the call or the program with a status.
    pub fn exit(&mut self, status: i32) -> Thrown {
        let (vm, handle) = (self.vm, self.mutator.handle());
        vm.stop(Stop::Exit(status));
        if !self.is_spawned {
            handle.terminate();
        }
        // No handler runs after an exit. Only if another call comes does a pool need its worker back.
        vm.stop.lock().exited.push(handle);
        match self.mutator.wait_until(&mut self.stack, || vm.stop.lock().exited.is_empty()) {
            Ok(()) => self.throw_bare("java/lang/ThreadDeath"),
            Err(_) => self.terminated(),
        }
    }

    /// Why the thread is being terminated.
    pub fn stop_reason(&self) -> Stop {
        self.vm.stop.lock().reason.unwrap_or(Stop::Cancelled)
    }

    /// Counts a safepoint against the thread's leash, if it is on one.
    pub(super) fn pull_leash(&mut self) -> Result<()> {
        match self.mutator.pull_leash() {
            Leash::Slack => Ok(()),
            Leash::Taut => Err(self.throw_bare("java/lang/ThreadDeath")),
            Leash::Broken => Err(self.terminated()),
        }
    }

    /// Lets a terminated thread run again, unless the program has ended. The locks that it held become free.
    pub(super) fn revive(&mut self) -> Result<()> {
        let state = self.vm.stop.lock();
        if state.ends_program() {
            return Err(Thrown);
        }
        self.mutator.revive();
        Ok(())
    }
}
