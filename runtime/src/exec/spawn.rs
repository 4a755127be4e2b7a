//! Guest threads on threads of the system.

use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

use parking_lot::Mutex;

use super::{Idle, Result, Runtime, Thread, Value, native_stack};
use crate::classes::{Known, KnownMethod};
use crate::memory::{MAX_THREADS, Ref};

/// A program that asks for a larger stack gets this much.
const MAX_STACK_BYTES: u64 = 1 << 30;

/// The threads that the guest has started.
#[derive(Default)]
pub(crate) struct Threads {
    handles: Mutex<Vec<JoinHandle<()>>>,
    serials: AtomicU32,
}

impl Threads {
    pub(super) fn next_serial(&self) -> u32 {
        // The word that says which thread initializes a class has no room for higher numbers.
        self.serials.fetch_add(1, Ordering::Relaxed) % (1 << 31)
    }

    /// Waits for all of them. They must have been told to stop.
    pub fn join(&self) {
        while let Some(handle) = { self.handles.lock().pop() } {
            // A panic has been reported where it happened.
            let _ = handle.join();
        }
    }
}

/// Runs `Thread.run` on a new thread, whose `java.lang.Thread` is given. Its stacks cost only what is used, so it gets
/// the usual ones unless it asks for more.
pub fn spawn(t: &mut Thread<'_>, java_thread: Ref, id: u64, stack_bytes: u64) -> Result<()> {
    let stack_bytes = stack_bytes.min(MAX_STACK_BYTES).next_multiple_of(1 << 16) as usize;
    let Some(handle) = start(t.vm, java_thread, id, stack_bytes) else {
        let message = format_args!("unable to create native thread: the limit is {MAX_THREADS}");
        return Err(t.throw(Known::OutOfMemoryError, message));
    };
    let mut handles = t.vm.threads.handles.lock();
    handles.retain(|handle| !handle.is_finished());
    handles.push(handle);
    Ok(())
}

fn start(vm: &Runtime, java_thread: Ref, id: u64, stack_bytes: usize) -> Option<JoinHandle<()>> {
    let (mut idle, java_thread) = (Idle::new(vm, id, stack_bytes)?, vm.heap.new_root(java_thread)?);
    idle.mutator.set_name(id);
    // A stop that came before the thread existed has not reached it.
    if vm.stopper.ends_program() {
        idle.mutator.handle().terminate();
    }
    let (vm, native_bytes) = (vm.this.upgrade()?, native_stack::GUEST_BYTES.max(stack_bytes));
    let run = move || {
        idle.run(&vm, native_stack::here() - native_bytes, |t| {
            t.is_spawned = true;
            t.mutator.set_current_thread(java_thread.get());
            drop(java_thread);
            // It reports its own uncaught exceptions, so only termination is left.
            let _ = run_to_end(t);
        });
    };
    let builder = std::thread::Builder::new().stack_size(native_bytes + native_stack::HEADROOM);
    builder.name(format!("guest-{id}")).spawn(run).ok()
}

/// Runs a virtual thread to its end on the calling one. The switch is made here, since compiled code takes the current
/// thread for constant.
pub fn carry(t: &mut Thread<'_>, java_thread: Ref, id: u64, own_id: u64) -> Result<()> {
    let carrier = t.root(t.mutator.current_thread());
    t.mutator.set_current_thread(java_thread);
    t.mutator.set_name(id);
    let outcome = t.call(KnownMethod::MountThread, &[Value::Ref(java_thread)]).and_then(|_| run_to_end(t));
    t.mutator.set_current_thread(t.get(carrier));
    t.mutator.set_name(own_id);
    t.mutator.handle().set_interrupted(false);
    outcome
}

fn run_to_end(t: &mut Thread<'_>) -> Result<()> {
    let this = |t: &Thread<'_>| Value::Ref(t.mutator.current_thread());
    let uncaught = match t.call(KnownMethod::RunThread, &[this(t)]) {
        Ok(_) => Ref::NULL,
        // A thread that was terminated alone ends like any other, since others may be waiting for that.
        Err(_) => t.catch().or_else(|_| t.vm.stopper.revive(&mut t.mutator).map(|()| Ref::NULL))?,
    };
    t.call(KnownMethod::ExitThread, &[this(t), Value::Ref(uncaught)]).map(drop)
}
