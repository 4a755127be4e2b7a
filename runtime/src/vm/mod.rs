//! The virtual machine: what its threads share, what each holds, and how calls pass between Rust and guest code.

mod config;
mod exceptions;
mod heap_text;
mod invoke;
mod machine;
mod native;
mod native_stack;
mod objects;
mod render;
mod spawn;
mod stack;
mod stop;
mod strings;
mod thread;
mod traces;
mod value;
mod watchdog;

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

use dexlift_compiler::Options;
use dexlift_compiler::bytecode::Program;
use dexlift_compiler::host::ClassId;
use parking_lot::Mutex;

pub(crate) use config::{Config, HostMethod};
pub use config::{JdkChoice, Mode, Stats, Tiering};
pub(crate) use invoke::Prepared;
pub use machine::Canceller;
pub(crate) use machine::Machine;
pub(crate) use native::{Native, NativeFn, natives};
pub(crate) use stack::{Activation, Frame, Stack};
pub(crate) use stop::{Purpose, Stop};
pub(crate) use thread::Thread;
pub(crate) use value::Value;

use crate::classes::{ClassTable, Sources};
use crate::heap::{Heap, Root, Space, Stress};
use crate::jit::Jit;
use crate::streams::Streams;

/// An exception, or the thread's termination, is pending in its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thrown;

pub(crate) type Result<T> = std::result::Result<T, Thrown>;

/// All that the threads of one VM share.
pub(crate) struct Runtime {
    pub heap: Arc<Heap>,
    pub program: Program,
    pub streams: Streams,
    pub classes: ClassTable,
    pub sources: Sources,
    pub jit: Jit,
    pub options: Options,
    pub started: Instant,
    pub zip_streams: Mutex<crate::natives::ZipStreams>,
    /// For the threads that it starts.
    pub this: Weak<Runtime>,
    known: OnceLock<objects::Known>,
    mirrors: OnceLock<(ClassId, u32)>,
    strings: Mutex<strings::Interned>,
    /// Thrown when there is no room even for a new one.
    last_out_of_memory: OnceLock<Root>,
    gc_stress: Option<Stress>,
    stop: Mutex<stop::StopState>,
    /// Set once the core library can run.
    is_started: OnceLock<()>,
    spawned: Mutex<Vec<std::thread::JoinHandle<()>>>,
    next_serial: AtomicU32,
}

impl Runtime {
    #[inline(always)]
    pub fn space(&self) -> &Space {
        self.heap.space()
    }
}
