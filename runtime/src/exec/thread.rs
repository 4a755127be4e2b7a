//! A guest thread, as the interpreter and natives see it: its roots and its safepoints.

use dexlift_compiler::abi::TERMINATION;
use dexlift_compiler::host::ClassId;

use super::deopt::Rebuilt;
use super::stack::{self, Stack};
use super::traces::Caller;
use super::{Result, Runtime, Thrown};
use crate::classes::{Class, Classes, Field, Known};
use crate::memory::{Leash, Local, Mutator, Ref, Space, ZeroedWords};
use crate::streams::{IsStopped, Streams};

pub(crate) struct Thread<'vm> {
    pub vm: &'vm Runtime,
    /// Those of `vm`.
    pub classes: &'vm Classes,
    pub mutator: Mutator,
    pub stack: Stack<'vm>,
    /// What stack traces show below the real frames, innermost first.
    pub pretended_callers: Vec<Caller>,
    /// The classes whose initializers it is running, outermost first, as far as later calls must hear of their gaps.
    pub(super) initializing: Vec<ClassId>,
    /// Tells it from the VM's other threads.
    pub(super) serial: u32,
    /// The guest started it. The others are lent by the embedder.
    pub(super) is_spawned: bool,
    /// It is making an `OutOfMemoryError`.
    pub(super) is_out_of_memory: bool,
    /// The frames that code compiled for a loop has left for the interpreter that entered it.
    pub(super) handed_back: Option<Rebuilt>,
}

/// A thread while it runs nothing. It borrows nothing, so it can be kept, or sent to another thread of the system.
pub(crate) struct Idle {
    pub mutator: Mutator,
    slots: ZeroedWords,
    serial: u32,
}

impl Idle {
    /// `None` if there are too many threads, or there is no memory for one more.
    pub fn new(vm: &Runtime, hash_seed: u64, stack_bytes: usize) -> Option<Self> {
        let (mutator, slots) = (Mutator::new(&vm.heap, hash_seed)?, stack::new_slots(stack_bytes).ok()?);
        Some(Self { mutator, slots, serial: vm.threads.next_serial() })
    }

    /// Runs something as this thread, on the caller's stack, in which guest code may reach down to `stack_limit`.
    pub fn run<T>(self, vm: &Runtime, stack_limit: usize, action: impl FnOnce(&mut Thread<'_>) -> T) -> (Self, T) {
        let Self { mut mutator, slots, serial } = self;
        mutator.enter();
        mutator.set_stack_limit(stack_limit);
        let mut thread = Thread {
            vm,
            classes: &vm.classes,
            mutator,
            stack: Stack::new(&slots, vm),
            pretended_callers: Vec::new(),
            initializing: Vec::new(),
            serial,
            is_spawned: false,
            is_out_of_memory: false,
            handed_back: None,
        };
        let outcome = action(&mut thread);
        let mut mutator = thread.mutator;
        mutator.set_exception(0);
        mutator.truncate_locals(0);
        mutator.leave();
        drop(thread.stack);
        (Self { mutator, slots, serial }, outcome)
    }
}

impl<'vm> Thread<'vm> {
    #[inline(always)]
    pub fn space(&self) -> &'vm Space {
        self.classes.space()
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
        self.classes.class(self.space().class_of(object))
    }

    /// A safepoint, if one has been asked for.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        if self.mutator.poll_requested() { self.safepoint() } else { Ok(()) }
    }

    pub(super) fn safepoint(&mut self) -> Result<()> {
        self.mutator.safepoint(&mut self.stack).map_err(|_| self.terminated())?;
        match self.mutator.pull_leash() {
            Leash::Slack => Ok(()),
            Leash::Taut => Err(self.throw_bare(Known::ThreadDeath)),
            Leash::Broken => Err(self.terminated()),
        }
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

    /// Returns once no thread can run code that takes the field for constant. Whoever writes a field other than
    /// through bytecode, or hands out the means to, calls this first. This is a safepoint.
    pub fn distrust(&mut self, field: &Field) {
        self.vm.jit.distrust(&mut self.mutator, &mut self.stack, field);
    }

    /// Starts to unwind this thread, past all handlers.
    pub fn terminated(&mut self) -> Thrown {
        self.mutator.set_exception(TERMINATION);
        Thrown
    }
}
