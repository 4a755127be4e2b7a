//! Runs the compiler on one method, and installs the code.

use std::fs::OpenOptions;
use std::io::Write;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use dexlift_compiler::codegen::{CodeBlock, CodeMemory, CompiledCode, InstalledStubs};
use dexlift_compiler::host::MethodId;
use dexlift_compiler::report::MethodReport;
use dexlift_compiler::{Compiler, Entry, Options, Pass, Target};

use super::Event;
use super::code_map::Installed;
use super::host::{CompilationHost, Knowledge};
use super::transitions::UPCALLS;
use crate::streams::Stream;
use crate::vm::Runtime;

/// The stack of a thread that is made to compile.
pub(super) const COMPILER_STACK: usize = 64 << 20;
/// A guest thread with this much of its stack left compiles on that.
const ENOUGH_STACK: usize = 4 << 20;
/// How often the program may break a compilation's assumptions before it is made without any.
const ATTEMPTS_WITH_ASSUMPTIONS: usize = 3;

/// The compiler, and the memory and the stubs that its code needs.
pub(super) struct Backend {
    compiler: Compiler,
    /// The same without escape analysis.
    allocating_compiler: Compiler,
    memory: CodeMemory,
    pub stubs: InstalledStubs,
}

/// Refuses options that name a pass that does not exist.
pub(super) fn check_options(options: &Options) -> Result<(), String> {
    if options.disabled_passes.is_empty() {
        return Ok(());
    }
    new_compiler(options.clone()).map(drop)
}

fn new_compiler(options: Options) -> Result<Compiler, String> {
    Compiler::new(Target::Native, options).map_err(|error| error.to_string())
}

fn publish(memory: &CodeMemory, bytes: &[u8]) -> Result<CodeBlock, String> {
    memory.publish(bytes).map_err(|error| format!("no memory for code: {error}"))
}

impl Runtime {
    fn start_backend(&self) -> Result<Backend, String> {
        let compiler = new_compiler(self.options.clone())?;
        let stubs = compiler.install_stubs(UPCALLS).map_err(|error| format!("no memory for code: {error}"))?;
        self.set_interpreter_entry(stubs.call_method());
        for (name, code) in stubs.ranges() {
            self.name_for_perf(code, format_args!("stub {name}"));
        }
        Ok(Backend { allocating_compiler: compiler.without(Pass::Escape), compiler, memory: CodeMemory::new(), stubs })
    }

    /// Compiles for a guest thread that waits, and that has this much of its stack left.
    pub(super) fn compile_now(&self, method: MethodId, entry: Entry, stack_left: usize) {
        let compile = || self.compile_and_install(method, entry);
        let compile_on_new_stack = || {
            let builder = std::thread::Builder::new().stack_size(COMPILER_STACK);
            std::thread::scope(|scope| builder.spawn_scoped(scope, compile).is_ok())
        };
        if stack_left >= ENOUGH_STACK || !compile_on_new_stack() {
            compile();
        }
    }

    /// Serves a request. The calling thread must hold up no collection.
    pub(super) fn compile_and_install(&self, method: MethodId, entry: Entry) {
        let (jit, _turn) = (&self.jit, self.jit.turn.lock());
        let is_allowed = jit.filter.as_ref().is_none_or(|filter| filter(&self.method(method).to_string()));
        let is_installed = is_allowed && {
            let (start, mut report) = (Instant::now(), None);
            let outcome = catch_unwind(AssertUnwindSafe(|| self.try_to_compile(method, entry, &mut report)));
            jit.counters.compile_us.fetch_add(start.elapsed().as_micros() as u64, Ordering::Relaxed);
            let outcome = outcome.unwrap_or_else(|panic| Err(self.report_panic(method, &*panic)));
            let counter = if outcome.is_ok() { &jit.counters.compiled_methods } else { &jit.counters.bailouts };
            counter.fetch_add(1, Ordering::Relaxed);
            if let (Err(reason), Some(observer)) = (&outcome, &jit.observer) {
                let report = jit.report.and(report.as_ref());
                observer(Event::Bailout { method: &self.method(method).reference(), reason, report });
            }
            outcome.is_ok()
        };
        if !is_installed {
            jit.state.lock().tier(method).refuse();
        }
    }

    fn report_panic(&self, method: MethodId, panic: &(dyn std::any::Any + Send)) -> String {
        let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        let reason = format!("the compiler has a bug: {}", text.unwrap_or("it panicked"));
        let warning =
            format!("dexlift: {} stays interpreted, as {reason}\n", self.method(method).to_string().escape_debug());
        // With standard error gone, there is nobody to tell.
        let _ = self.streams.write(Stream::Err, warning.as_bytes(), &|| false);
        reason
    }

    fn try_to_compile(&self, method: MethodId, entry: Entry, kept: &mut Option<MethodReport>) -> Result<(), String> {
        let jit = &self.jit;
        let backend = jit.backend.get_or_init(|| self.start_backend()).as_ref()?;
        let (presumed, compiler) = {
            let mut state = jit.state.lock();
            let tier = state.tier(method);
            (
                tier.presumed_failures(),
                if tier.allocates_in_place { &backend.allocating_compiler } else { &backend.compiler },
            )
        };
        for attempt in 0.. {
            let start = Instant::now();
            let flag = jit.code.new_flag(&self.heap).ok_or("no memory for metadata")?;
            let may_assume = attempt < ATTEMPTS_WITH_ASSUMPTIONS;
            let host = CompilationHost::with(self, Some(Knowledge { presumed, may_assume, flag: flag.address }));
            let (code, report) = compiler.compile_with_report(&host, method, entry, jit.report.unwrap_or_default());
            let report = kept.insert(report);
            let code = code.map_err(|error| error.to_string())?;
            let observed = jit.observer.is_some().then(|| code.clone());
            let block = publish(&backend.memory, &code.bytes)?;
            let mut records = code;
            records.bytes = Vec::new();
            let flag = (!records.assumptions.is_empty()).then_some(flag);
            let installed = Arc::new(Installed {
                method,
                entry,
                block,
                records,
                _constants: host.into_constants(),
                flag,
                is_seen: AtomicBool::new(false),
            });
            if self.install(&installed) {
                self.announce(&installed, observed.as_ref(), report, start);
                break;
            }
        }
        Ok(())
    }

    /// Fails if an assumption no longer holds.
    fn install(&self, code: &Arc<Installed>) -> bool {
        let mut state = self.jit.state.lock();
        let holds = state.assumptions.depend(self, code);
        if holds {
            self.activate(&mut state, code);
        }
        holds
    }

    fn announce(&self, installed: &Installed, code: Option<&CompiledCode>, report: &MethodReport, start: Instant) {
        let (method, entry) = (self.method(installed.method), installed.entry);
        let range = installed.block.address()..installed.block.address() + installed.block.size();
        match entry {
            Entry::Call => self.name_for_perf(range, format_args!("{method}")),
            Entry::Loop(pc) => self.name_for_perf(range, format_args!("{method} at loop {pc}")),
        }
        if let Some((observer, code)) = self.jit.observer.as_ref().zip(code) {
            let (heat, report) = (self.body_of(method.id).heat(), self.jit.report.map(|_| report));
            observer(Event::Compiled { method: &method.reference(), entry, code, time: start.elapsed(), heat, report });
        }
    }

    /// Adds a line to the file in which `perf` looks for the names of generated code.
    fn name_for_perf(&self, code: Range<usize>, name: std::fmt::Arguments<'_>) {
        if self.jit.perf_map {
            let line = format!("{:x} {:x} {}\n", code.start, code.len(), name.to_string().escape_debug());
            let file =
                OpenOptions::new().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()));
            // A profile without names is no reason to stop the program.
            let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        }
    }
}
