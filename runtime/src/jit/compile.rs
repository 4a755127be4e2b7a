//! Runs the compiler on one method, and installs the code.

use std::fmt::Display;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use dexlift_compiler::codegen::{CodeMemory, CompiledCode, InstalledStubs};
use dexlift_compiler::host::MethodId;
use dexlift_compiler::report::{MethodReport, Verdict, one_line};
use dexlift_compiler::{Compiler, Entry, Options, Pass, Target};

use super::host::{CompilationHost, Knowledge};
use super::{Event, Installed, Jit, tiering};
use crate::classes::Method;
use crate::streams::Stream;

/// How often the program may break a compilation's assumptions before it is made without any.
const ATTEMPTS_WITH_ASSUMPTIONS: usize = 3;

/// The compiler, and the memory and the stubs that its code needs.
pub(super) struct Backend {
    compiler: Compiler,
    /// The same without escape analysis.
    allocating_compiler: Compiler,
    memory: CodeMemory,
    stubs: InstalledStubs,
}

impl Backend {
    fn start(jit: &Jit) -> io::Result<Self> {
        let compiler = Compiler::new(Target::Native, jit.options.clone()).map_err(io::Error::other)?;
        let memory = CodeMemory::new();
        // A system may allow one way of making code executable and deny another, so both are tried now.
        memory.publish(&[])?;
        let stubs = compiler.install_stubs(jit.vm.upcalls)?;
        jit.vm.classes.set_interpreter_entry(&stubs);
        for (name, code) in stubs.ranges() {
            name_for_perf(jit, code, format_args!("stub {name}"));
        }
        Ok(Self { allocating_compiler: compiler.without(Pass::Escape), compiler, memory, stubs })
    }
}

impl Jit {
    /// `None` until the first compilation.
    #[inline(always)]
    pub fn stubs(&self) -> Option<&InstalledStubs> {
        Some(&self.backend.get()?.as_ref()?.stubs)
    }
}

/// Refuses options that name a pass that does not exist.
pub(super) fn check_options(options: &Options) -> Result<(), String> {
    if options.disabled_passes.is_empty() {
        return Ok(());
    }
    Compiler::new(Target::Native, options.clone()).map(drop).map_err(|error| error.to_string())
}

/// Serves a request. If no code comes of it, the method stays interpreted for good.
pub(super) fn serve(jit: &Jit, method: MethodId, entry: Entry) {
    let refusal = "all code is interpreted, since this process cannot get executable memory";
    let start = || Backend::start(jit).inspect_err(|error| warn(jit, format_args!("{refusal}: {error}"))).ok();
    let method = jit.vm.classes.method(method);
    let is_allowed =
        !method.has_hook() && jit.settings.filter.as_ref().is_none_or(|filter| filter(&method.to_string()));
    let backend = if is_allowed { jit.backend.get_or_init(start).as_ref() } else { None };
    if !backend.is_some_and(|backend| Compilation { jit, backend, method, entry, report: None }.run()) {
        jit.state.lock().tier(method.id).refuse();
    }
}

struct Compilation<'a> {
    jit: &'a Jit,
    backend: &'a Backend,
    method: &'a Method,
    entry: Entry,
    /// That of the last attempt.
    report: Option<MethodReport>,
}

impl Compilation<'_> {
    /// Returns whether code was installed.
    fn run(mut self) -> bool {
        let (jit, start) = (self.jit, Instant::now());
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            // The program may break an assumption while the code that relies on it is being made.
            let mut attempts = (0..).map(|number| self.attempt(number < ATTEMPTS_WITH_ASSUMPTIONS));
            attempts.find(|outcome| *outcome != Ok(false)).transpose()
        }));
        jit.counters.compile_us.fetch_add(start.elapsed().as_micros() as u64, Ordering::Relaxed);
        let outcome = outcome.unwrap_or_else(|panic| Err(self.report_panic(&*panic)));
        let counter = if outcome.is_ok() { &jit.counters.compiled_methods } else { &jit.counters.bailouts };
        counter.fetch_add(1, Ordering::Relaxed);
        if let (Err(reason), Some(observer)) = (&outcome, &jit.settings.observer) {
            let report = jit.settings.report.and(self.report.as_ref());
            observer(Event::Bailout { method: &self.method.reference(), reason, report });
        }
        outcome.is_ok()
    }

    /// Returns false if an assumption no longer holds once the code is ready.
    fn attempt(&mut self, may_assume: bool) -> Result<bool, String> {
        if self.method.has_hook() {
            return Err("it has been hooked".to_owned());
        }
        let start = Instant::now();
        let (jit, backend, method, entry) = (self.jit, self.backend, self.method.id, self.entry);
        let (presumed, allocates_in_place, epoch) = {
            let mut state = jit.state.lock();
            (state.tier(method).presumed_failures(), state.tier(method).allocates_in_place, state.epoch)
        };
        let compiler = if allocates_in_place { &backend.allocating_compiler } else { &backend.compiler };
        let flag = jit.code.new_flag(&jit.vm.heap).ok_or("no memory for metadata")?;
        let host = CompilationHost::with(jit, Some(Knowledge { presumed, may_assume, flag: flag.address }));
        host.start(self.method);
        let (code, report) =
            compiler.compile_with_report(&host, method, entry, jit.settings.report.unwrap_or_default());
        if let Some(verdict) = &report.verdict {
            jit.counters.verdicts.lock().add(verdict);
            if !matches!(verdict, Verdict::Proved) {
                warn(jit, format_args!("{}: {}", report.title(), one_line(verdict)));
            }
        }
        self.report = Some(report);

        let mut records = code.map_err(|error| error.to_string())?;
        let observed = jit.settings.observer.is_some().then(|| records.clone());
        let block = backend.memory.publish(&std::mem::take(&mut records.bytes));
        let (constants, pins) = host.into_roots();
        let installed = Arc::new(Installed {
            method,
            entry,
            block: block.map_err(|error| format!("no memory for code: {error}"))?,
            flag: (!records.assumptions.is_empty()).then_some(flag),
            records,
            _constants: constants,
            groups: pins.keys().copied().collect(),
            is_seen: AtomicBool::new(false),
        });
        let is_installed = tiering::install(jit, &installed, epoch);
        if is_installed {
            self.announce(&installed, observed.as_ref(), start);
        }
        Ok(is_installed)
    }

    fn announce(&self, installed: &Installed, code: Option<&CompiledCode>, start: Instant) {
        let Self { jit, method, entry, .. } = *self;
        let range = installed.address()..installed.address() + installed.block.size();
        match entry {
            Entry::Call => name_for_perf(jit, range, method),
            Entry::Loop(pc) => name_for_perf(jit, range, format_args!("{method} at loop {pc}")),
        }
        if let Some((observer, code)) = jit.settings.observer.as_ref().zip(code) {
            let (heat, report) = (jit.vm.classes.body(method.id).heat(), jit.settings.report.and(self.report.as_ref()));
            observer(Event::Compiled { method: &method.reference(), entry, code, time: start.elapsed(), heat, report });
        }
    }

    fn report_panic(&self, panic: &(dyn std::any::Any + Send)) -> String {
        let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        let reason = format!("the compiler has a bug: {}", text.unwrap_or("it panicked"));
        warn(self.jit, format_args!("{} stays interpreted, as {reason}", self.method.to_string().escape_debug()));
        reason
    }
}

fn warn(jit: &Jit, message: impl Display) {
    // With standard error gone, there is nobody to tell.
    let _ = jit.vm.streams.write(Stream::Err, format!("dexlift: {message}\n").as_bytes(), &|| false);
}

/// Adds a line to the file in which `perf` looks for the names of generated code.
fn name_for_perf(jit: &Jit, code: Range<usize>, name: impl Display) {
    if jit.settings.perf_map {
        let line = format!("{:x} {:x} {}\n", code.start, code.len(), name.to_string().escape_debug());
        let file = OpenOptions::new().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()));
        // A profile without names is no reason to stop the program.
        let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
    }
}
