//! A guest thread, as the interpreter and natives see it.

use std::sync::atomic::Ordering;

use dexlift_compiler::abi::TERMINATION;
use dexlift_compiler::bytecode::Type;

use super::{Result, Runtime, Stack, Thrown};
use crate::classes::Class;
use crate::heap::{Ref, Space};
use crate::jit::Rebuilt;
use crate::streams::{IsStopped, Streams};
use crate::threads::{Local, Mutator};

pub(crate) struct Thread<'vm> {
    pub vm: &'vm Runtime,
    pub mutator: Mutator,
    pub stack: Stack,
    /// Tells it from the VM's other threads.
    pub serial: u32,
    /// A class and a method that stack traces show as the outermost frame.
    pub(super) caller: Option<(String, String)>,
    /// The guest started it. The others are lent by the embedder.
    pub(super) is_spawned: bool,
    /// It is making an `OutOfMemoryError`.
    pub(super) is_out_of_memory: bool,
    /// The frames that code compiled for a loop has left for the interpreter that entered it.
    pub handed_back: Option<Rebuilt>,
}

/// A thread while it runs nothing. It borrows nothing, so it can be kept, or sent to another thread of the system.
pub(super) struct Idle {
    mutator: Mutator,
    stack: Stack,
    serial: u32,
    caller: Option<(String, String)>,
}

impl Idle {
    /// `None` if there are too many threads, or there is no memory for one more.
    pub fn new(vm: &Runtime, hash_seed: u64, stack_bytes: usize) -> Option<Self> {
        let (mutator, stack) = (Mutator::new(&vm.heap, hash_seed)?, Stack::new(vm, stack_bytes).ok()?);
        // The states of classes leave the highest numbers no room.
        let serial = vm.next_serial.fetch_add(1, Ordering::Relaxed) % (1 << 31);
        Some(Self { mutator, stack, serial, caller: None })
    }

    pub fn mutator(&mut self) -> &mut Mutator {
        &mut self.mutator
    }

    /// Starts to run on the calling thread's stack, in which guest code may reach down to `stack_limit`.
    pub fn enter(self, vm: &Runtime, stack_limit: usize) -> Thread<'_> {
        let Self { mut mutator, stack, serial, caller } = self;
        mutator.enter();
        mutator.set_stack_limit(stack_limit);
        Thread { vm, mutator, stack, serial, caller, is_spawned: false, is_out_of_memory: false, handed_back: None }
    }
}

impl<'vm> Thread<'vm> {
    pub(super) fn leave(self) -> Idle {
        let Self { mut mutator, stack, serial, caller, .. } = self;
        mutator.set_exception(0);
        mutator.truncate_locals(0);
        mutator.leave();
        Idle { mutator, stack, serial, caller }
    }

    #[inline(always)]
    pub fn space(&self) -> &'vm Space {
        self.vm.space()
    }

    /// Keeps an object until the running native, or the enclosing [`Thread::scoped`], returns.
    #[inline]
    pub fn root(&mut self, object: Ref) -> Local {
        self.mutator.push_local(object)
    }

    #[inline]
    pub fn get(&self, local: Local) -> Ref {
        self.mutator.local(local)
    }

    /// Drops the locals that `action` makes.
    #[inline(always)]
    pub fn scoped<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.mutator.local_count();
        let outcome = action(self);
        self.mutator.truncate_locals(count);
        outcome
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> &'vm Class {
        self.vm.class(self.space().class_of(object))
    }

    /// A safepoint.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        if self.mutator.poll_requested() { self.safepoint() } else { Ok(()) }
    }

    pub fn safepoint(&mut self) -> Result<()> {
        self.mutator.safepoint(&mut self.stack).map_err(|_| self.terminated())?;
        self.pull_leash()
    }

    /// Runs something that may wait, and touches no object.
    pub fn blocking<T>(&mut self, action: impl FnOnce() -> T) -> T {
        self.mutator.blocking(&mut self.stack, action)
    }

    /// Waits for the standard streams. `action` is given the test that ends its wait.
    pub fn with_streams<T>(&mut self, action: impl FnOnce(&Streams, IsStopped<'_>) -> T) -> Result<T> {
        let (streams, handle) = (&self.vm.streams, self.mutator.handle());
        let outcome = self.blocking(|| action(streams, &|| handle.is_terminated()));
        if handle.is_terminated() { Err(self.terminated()) } else { Ok(outcome) }
    }

    /// Starts to unwind this thread, past all handlers.
    pub fn terminated(&mut self) -> Thrown {
        self.mutator.set_exception(TERMINATION);
        Thrown
    }

    pub fn set_caller(&mut self, caller: Option<(String, String)>) {
        self.caller = caller;
    }

    /// Starts to stress the collector, if the VM was made to. Compiled code is under stress from the first.
    pub fn start_stress(&mut self) {
        if let Some(stress) = self.vm.gc_stress {
            self.vm.heap.start_stress(stress);
        }
    }

    /// Waits for the threads that are no daemons, and runs the shutdown hooks.
    pub fn finish(&mut self) -> Result<()> {
        self.call("java/lang/Thread.awaitOthers()V", &[])?;
        let shutdown = self.vm.loaded(&Type::new("Ljava/lang/Shutdown;"));
        if shutdown.is_some_and(|class| self.vm.is_initialized(class)) {
            self.call("java/lang/Shutdown.runHooks()V", &[])?;
        }
        Ok(())
    }
}
