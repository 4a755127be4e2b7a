//! Guest threads on threads of the system.

use std::time::Duration;

use super::thread::Idle;
use super::{Result, Runtime, Thread, native_stack};
use crate::heap::Ref;

impl Thread<'_> {
    /// Runs `Thread.runAndExit` on a new thread, whose `java.lang.Thread` is given. Every thread gets the same
    /// stacks, which cost only what is used, so the size that the program asks for is a hint that is not taken.
    pub fn spawn(&mut self, java_thread: Ref, id: u64, _stack_bytes: u64) -> Result<()> {
        let vm = self.vm;
        let start = || {
            let (mut idle, java_thread) = (Idle::new(vm, id)?, vm.heap.new_root(java_thread)?);
            // A stop that came before the thread existed has not reached it.
            if vm.stop.lock().is_some() {
                idle.mutator().handle().terminate();
            }
            let shared = vm.this.upgrade()?;
            let run = move || {
                let mut t = idle.enter(&shared);
                t.mutator.set_current_thread(java_thread.get());
                drop(java_thread);
                t.start_deopt_stress();
                // It reports its own uncaught exceptions, so only termination is left.
                let _ = t.call("java/lang/Thread.runAndExit()V", &[]);
                t.leave();
            };
            let builder = std::thread::Builder::new().stack_size(native_stack::GUEST_BYTES + native_stack::HEADROOM);
            builder.name(format!("guest-{id}")).spawn(run).ok()
        };
        let Some(handle) = start() else {
            let message = format_args!("unable to create native thread: the limit is {}", crate::threads::MAX_THREADS);
            return Err(self.throw("java/lang/OutOfMemoryError", message));
        };
        let mut spawned = vm.spawned.lock();
        spawned.retain(|handle| !handle.is_finished());
        spawned.push(handle);
        Ok(())
    }
}

impl Runtime {
    /// Waits for the threads that have been told to stop. One that waits for input is left to end by itself.
    pub(super) fn join_spawned(&self) {
        while let Some(handle) = { self.spawned.lock().pop() } {
            while !handle.is_finished() && !self.streams.is_read_by(handle.thread().id()) {
                std::thread::sleep(Duration::from_micros(50));
            }
            if handle.is_finished() {
                // A panic has been reported where it happened.
                let _ = handle.join();
            }
        }
    }
}
