//! A stack for guest code that runs on one of the embedder's threads. The size of that thread's own stack cannot be
//! known on every host, and may be tiny.

use corosensei::stack::{DefaultStack, Stack};

use crate::exec::native_stack::{GUEST_BYTES, HEADROOM};
use crate::exec::{Idle, Runtime, Thread};

pub(super) struct OwnStack(DefaultStack);

impl OwnStack {
    pub fn new() -> Option<Self> {
        DefaultStack::new(GUEST_BYTES + HEADROOM).ok().map(Self)
    }

    /// Runs something as a guest thread, on the calling thread of the system.
    pub fn run<T>(&mut self, vm: &Runtime, idle: Idle, action: impl FnOnce(&mut Thread<'_>) -> T) -> (Idle, T) {
        let limit = self.0.limit().get() + HEADROOM;
        corosensei::on_stack(&mut self.0, || idle.run(vm, limit, action))
    }
}
