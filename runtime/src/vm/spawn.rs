//! Guest threads on threads of the system.

use super::thread::Idle;
use super::{Result, Runtime, Thread, Value, native_stack};
use crate::heap::Ref;

/// A program that asks for a larger stack gets this much.
const MAX_STACK_BYTES: u64 = 1 << 30;

impl Thread<'_> {
    /// Runs `Thread.run` on a new thread, whose `java.lang.Thread` is given. Its stacks cost only what is
    /// used, so it gets the usual ones unless it asks for more.
    pub fn spawn(&mut self, java_thread: Ref, id: u64, stack_bytes: u64) -> Result<()> {
        let (vm, stack_bytes) = (self.vm, stack_bytes.min(MAX_STACK_BYTES).next_multiple_of(1 << 16) as usize);
        let start = || {
            let (mut idle, java_thread) = (Idle::new(vm, id, stack_bytes)?, vm.heap.new_root(java_thread)?);
            idle.mutator().set_name(id);
            // A stop that came before the thread existed has not reached it.
            if vm.stop.lock().ends_program() {
                idle.mutator().handle().terminate();
            }
            let (shared, native_bytes) = (vm.this.upgrade()?, native_stack::GUEST_BYTES.max(stack_bytes));
            let run = move || {
                let mut t = idle.enter(&shared, native_stack::here() - native_bytes);
                t.is_spawned = true;
                t.mutator.set_current_thread(java_thread.get());
                drop(java_thread);
                // It reports its own uncaught exceptions, so only termination is left.
                let _ = t.run_to_end();
                t.leave();
            };
            let builder = std::thread::Builder::new().stack_size(native_bytes + native_stack::HEADROOM);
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

    fn run_to_end(&mut self) -> Result<()> {
        let this = |t: &Self| Value::Ref(t.mutator.current_thread());
        let uncaught = match self.call("java/lang/Thread.run()V", &[this(self)]) {
            Ok(_) => Ref::NULL,
            // A thread that was terminated alone ends like any other, since others may be waiting for that.
            Err(_) => self.catch().or_else(|_| self.revive().map(|()| Ref::NULL))?,
        };
        self.call("java/lang/Thread.exit(Ljava/lang/Throwable;)V", &[this(self), Value::Ref(uncaught)]).map(drop)
    }
}

impl Runtime {
    /// Waits for the threads that have been told to stop.
    pub(super) fn join_spawned(&self) {
        while let Some(handle) = { self.spawned.lock().pop() } {
            // A panic has been reported where it happened.
            let _ = handle.join();
        }
    }
}
