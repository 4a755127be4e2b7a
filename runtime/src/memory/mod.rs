//! The heap and the threads that use it: allocation, collection, safepoints, locks and waiting.
//!
//! It knows a class only by its [`Layout`], and a thread's frames only as [`Roots`].
//!
//! A thread is *running*, and may then hold references anywhere; or it is *stopped*, and has left all of them in roots.
//! It stops at a safepoint, while it blocks, and while it is outside the VM.
//!
//! Every access from Rust, the collector's too, is checked against the bounds of the [`Space`]. A wrong address can
//! spoil the guest's objects or panic, but cannot reach the host's memory.

mod allocation;
mod full;
mod generations;
mod groups;
mod heap;
#[cfg(test)]
mod heap_tests;
mod layout;
mod leash;
mod locks;
#[expect(unsafe_code, reason = "it maps memory")]
mod mapping;
mod metadata;
mod monitors;
#[expect(unsafe_code, reason = "compiled code shares a thread's context")]
mod mutator;
mod off_heap;
#[expect(unsafe_code, reason = "it reads the state of stopped threads")]
mod registry;
mod roots;
#[expect(unsafe_code, reason = "it reads and writes mapped memory")]
mod scalar;
#[expect(unsafe_code, reason = "it reads and writes mapped memory")]
mod space;
#[expect(unsafe_code, reason = "compiled code shares a thread's context")]
mod state;
mod stopped;
mod stress;
#[cfg(test)]
mod thread_tests;
mod tracked;
mod young;

use generations::{Block, Request};
pub use groups::Group;
use heap::Depth;
pub use heap::{Collection, Heap, HeapOptions, Observer};
pub use layout::{Layout, Strength, Tracking};
pub use leash::Leash;
pub use mapping::ZeroedWords;
pub use metadata::Root;
pub use mutator::{Local, Mutator, stack_pointer};
pub use registry::{MAX_THREADS, World};
pub use roots::{Ref, Roots, Visitor};
pub use scalar::Scalar;
pub use space::Space;
pub use state::{Activity, ThreadHandle};
use stress::Schedule;
pub use stress::Stress;
pub use tracked::Pending;

/// The thread has been asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminated;

/// The heap has no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

/// The thread does not hold the object's lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotOwner;
