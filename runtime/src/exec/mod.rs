//! Running guest code: threads and their stacks, the interpreter, and the ways into and out of compiled code.
//!
//! These call each other by their nature: the interpreter enters compiled code, which deoptimizes into the
//! interpreter, and either may run a class's initializer. [`Thread`] offers what all of them, and the natives, need:
//! roots, allocation, exceptions and calls. Everything else is a plain function in the file of its subject.

mod deopt;
mod exceptions;
mod frame;
mod initialize;
mod interpreter;
mod invoke;
mod linking;
mod locals;
mod native;
pub(crate) mod native_stack;
mod objects;
mod osr;
pub(crate) mod spawn;
mod stack;
pub(crate) mod stop;
mod thread;
pub(crate) mod traces;
#[expect(unsafe_code, reason = "it calls machine code, and is called by it")]
mod transitions;
mod value;

use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

pub(crate) use native::{HostBody, Native, NativeFn, Natives, natives};
pub(crate) use stop::{Purpose, Stop, Stopper};
pub(crate) use thread::{Idle, Thread};
pub(crate) use transitions::UPCALLS;
pub(crate) use value::Value;

use crate::classes::Classes;
use crate::files::Files;
use crate::gaps::Influences;
use crate::jit::Jit;
use crate::memory::{Heap, Root};
use crate::objects::Interned;
use crate::streams::Streams;

/// An exception, or the thread's termination, is pending in its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thrown;

pub(crate) type Result<T> = std::result::Result<T, Thrown>;

/// The parts that the threads of one VM share. It has no behaviour of its own.
pub(crate) struct Runtime {
    pub heap: Arc<Heap>,
    pub classes: Arc<Classes>,
    pub interned: Arc<Interned>,
    pub streams: Arc<Streams>,
    pub files: Files,
    /// What the running call or program has depended on.
    pub influences: Influences,
    pub jit: Arc<Jit>,
    pub natives: Natives,
    pub stopper: Stopper,
    pub threads: spawn::Threads,
    pub started: Instant,
    /// Thrown when there is no room even for a new one.
    pub spare_out_of_memory: OnceLock<Root>,
    /// For the threads that it starts.
    pub this: Weak<Runtime>,
}
