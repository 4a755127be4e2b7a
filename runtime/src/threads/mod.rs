//! Threads as the heap sees them: allocation, safepoints, locks and waiting.
//!
//! A thread is *running*, and may then hold references anywhere; or it is *stopped*, and has left all of them
//! in roots. It stops at a safepoint, while it blocks, and while it is outside the VM.

mod allocation;
mod leash;
mod locks;
mod monitors;
mod mutator;
mod registry;
mod state;
#[cfg(test)]
mod tests;

pub use leash::Leash;
pub(crate) use monitors::Monitors;
pub use mutator::{Local, Mutator, stack_pointer};
pub(crate) use registry::Registry;
pub use registry::{MAX_THREADS, World};
pub use state::{Activity, ThreadHandle};

/// The thread has been asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminated;

/// The heap has no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

/// The thread does not hold the object's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotOwner;
