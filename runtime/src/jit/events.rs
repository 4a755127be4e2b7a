//! What a VM tells whoever watches it.

use std::sync::Arc;
use std::time::Duration;

use dexlift_compiler::Entry;
use dexlift_compiler::bytecode::{MethodRef, Type};
use dexlift_compiler::codegen::{CompiledCode, Reason};
use dexlift_compiler::report::{MethodReport, Place, Verdicts};

use crate::memory::Collection;

/// Hears of each event, on the thread where it happens.
pub(crate) type Observer = Arc<dyn Fn(Event<'_>) + Send + Sync>;

/// Something that the compiler or the collector did.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// New code was installed.
    #[non_exhaustive]
    Compiled {
        /// The method.
        method: &'a MethodRef,
        /// Where the code starts.
        entry: Entry,
        /// The code.
        code: &'a CompiledCode,
        /// How long the compilation took.
        time: Duration,
        /// The calls and backward branches that the interpreter had run in the method.
        heat: u64,
        /// What the compiler did, if the VM was asked for reports.
        report: Option<&'a MethodReport>,
    },
    /// The compiler gave up on a method, which stays interpreted.
    #[non_exhaustive]
    Bailout {
        /// The method.
        method: &'a MethodRef,
        /// Why.
        reason: &'a str,
        /// How far it came, if the VM was asked for reports.
        report: Option<&'a MethodReport>,
    },
    /// Compiled code left for the interpreter.
    #[non_exhaustive]
    Deoptimized {
        /// The method that was compiled.
        method: &'a MethodRef,
        /// The instruction to blame, which may have been inlined from another method.
        place: &'a Place,
        /// The kind of exit.
        reason: Reason,
        /// Stress forced the exit.
        is_forced: bool,
    },
    /// A new class, or a write to a final field, broke an assumption of a method's code.
    #[non_exhaustive]
    Invalidated {
        /// The method that was compiled.
        method: &'a MethodRef,
        /// The new class, or the one that declares the field.
        by: &'a Type,
    },
    /// Garbage was collected.
    Collected(&'a Collection),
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
    /// What the validator has found, under [`Options::validate`](dexlift_compiler::Options).
    pub verdicts: Verdicts,
}
