//! What a VM is made from, and what it reports.

use std::io::{Read, Write};
use std::sync::Arc;

use dexlift_compiler::Options;
use dexlift_compiler::bytecode::{Jdk, MethodRef, Program};
use dexlift_compiler::report::Detail;

use super::{Result, Thread, Value};
use crate::jit::{Filter, Observer};

/// When methods are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Interpret, then compile what is hot.
    #[default]
    Tiered,
    /// Never compile. This is the reference.
    Interpret,
    /// Compile every method before its first call.
    Compile,
}

/// When [`Mode::Tiered`] finds a method hot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tiering {
    /// A method is compiled once this many calls have been interpreted.
    pub call_threshold: u32,
    /// A method, or the loop that it is in, is compiled once it has branched backward this often.
    pub loop_threshold: u32,
    /// Compile on a thread of the VM's own. Otherwise the caller waits, and a run is the same every time.
    pub background: bool,
    /// After this many failed speculations a method keeps its code, whatever happens.
    pub max_recompilations: u32,
}

impl Default for Tiering {
    fn default() -> Self {
        Self { call_threshold: 2_000, loop_threshold: 20_000, background: true, max_recompilations: 32 }
    }
}

/// What a VM has done since it started up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Compilations whose code was installed.
    pub compiled_methods: u64,
    /// Verified methods that the compiler gave up on.
    pub bailouts: u64,
    /// How often compiled code left for the interpreter.
    pub deopts: u64,
    /// How often the interpreter entered compiled code at a loop.
    pub osr_entries: u64,
    /// The bytes of all objects that were allocated.
    pub allocated_bytes: u64,
    /// Garbage collections.
    pub collections: u64,
    /// The time spent compiling, in microseconds.
    pub compile_us: u64,
}

/// Where classes outside the core library come from.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum JdkChoice {
    /// The machine's JDK, looked for when a class is first needed.
    #[default]
    Find,
    /// No JDK: only the core library.
    None,
    /// This JDK.
    Use(Arc<Jdk>),
}

/// Takes the receiver first. Its result must be of the method's type.
pub(crate) type HostBody = Arc<dyn Fn(&mut Thread<'_>, &[Value]) -> Result<Value> + Send + Sync>;

/// The embedder's code for a method of the program, which may be native or missing, as its class may be.
#[derive(Clone)]
pub(crate) struct HostMethod {
    pub method: MethodRef,
    pub is_static: bool,
    pub body: HostBody,
}

#[derive(Default)]
pub(crate) struct Config {
    pub program: Program,
    pub jdk: JdkChoice,
    pub mode: Mode,
    pub options: Options,
    pub tiering: Tiering,
    pub stress_gc: bool,
    /// Stress fires at nearly every chance, whatever that costs.
    pub stress_always: bool,
    /// An exit that stress forces retires its code.
    pub stress_recompile: bool,
    pub seed: u64,
    pub max_heap: Option<u64>,
    /// For each stream, `None` is the process's own.
    pub stdout: Option<Box<dyn Write + Send>>,
    pub stderr: Option<Box<dyn Write + Send>>,
    pub stdin: Option<Box<dyn Read + Send>>,
    pub host_methods: Vec<HostMethod>,
    /// Name compiled code for `perf`.
    pub perf_map: bool,
    /// Is asked before each compilation, with a name such as `La/B;->f(I)I`. A refused method stays interpreted.
    pub compile_filter: Option<Filter>,
    pub observer: Option<Observer>,
    /// Gives the observer a report of each compilation.
    pub report: Option<Detail>,
}
