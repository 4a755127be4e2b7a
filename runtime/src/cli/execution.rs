//! From the options for execution to a VM's settings, and back to its counters.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::arguments::{Checks, Execution, Inline, Mode, Stress};
use super::output::create;
use super::{Failure, Result};
use crate::compiler::report::Verdicts;
use crate::compiler::{self, Options};
use crate::{Builder, Stats, Vm};

impl Execution {
    pub fn compiler_options(&self) -> Options {
        let (optimizer, mut options) = (&self.optimizer, Options::default());
        options.disabled_passes.clone_from(&optimizer.disable);
        options.never_inline.clone_from(&optimizer.never_inline);
        options.inlining = match optimizer.inline {
            Inline::All => compiler::Inlining::All,
            Inline::Constructors => compiler::Inlining::Constructors,
            Inline::None => compiler::Inlining::None,
        };
        options.checks = match optimizer.checks {
            Checks::Deopt => compiler::Checks::Deopt,
            Checks::Throw => compiler::Checks::Throw,
        };
        options.debuggable = optimizer.debuggable;
        options.self_check = optimizer.self_check;
        options.validate = optimizer.validate;
        options.stress_deopt = self.stress.contains(&Stress::Deopt);
        options
    }

    pub fn configure(&self, builder: Builder) -> Result<Builder> {
        let mode = match self.mode {
            None | Some(Mode::Tiered) => crate::Mode::Tiered,
            Some(Mode::Interpret) => crate::Mode::Interpret,
            Some(Mode::Compile) => crate::Mode::Compile,
        };
        let mut builder =
            self.surroundings.configure(builder)?.mode(mode).options(self.compiler_options()).perf_map(self.perf_map);
        builder = builder.stress_gc(self.stress.contains(&Stress::Gc)).seed(self.seed);
        if let Some(bytes) = self.max_heap {
            builder = builder.max_heap(bytes);
        }
        if let Some(timeout) = self.timeout {
            builder = builder.timeout(timeout);
        }
        let read = |path: &PathBuf| fs::read_to_string(path).map_err(|error| Failure::about(path, error));
        let listed = self.compile_only.as_ref().map(read).transpose()?;
        let listed: Option<HashSet<String>> = listed.map(|text| text.lines().map(str::to_owned).collect());
        let log = self.log_compiled.as_deref().map(create).transpose()?;
        if listed.is_some() || log.is_some() {
            builder = builder.compile_filter(move |method| {
                let is_allowed = listed.as_ref().is_none_or(|listed| listed.contains(method));
                if let Some(mut log) = log.as_ref().filter(|_| is_allowed) {
                    log.write_all(format!("{method}\n").as_bytes()).ok();
                }
                is_allowed
            });
        }
        Ok(builder)
    }

    /// Opens the file for the counters, so that a bad path is refused before any work is done.
    pub fn stats_file(&self) -> Result<StatsFile> {
        Ok(StatsFile(self.stats.as_deref().map(create).transpose()?))
    }

    /// Under `--validate`, prints the totals. A refutation turns a status of success into one of failure.
    pub fn tell_verdicts(&self, verdicts: impl FnOnce() -> Verdicts, status: u8) -> u8 {
        let Some(verdicts) = self.optimizer.validate.then(verdicts) else { return status };
        writeln!(io::stderr(), "{verdicts}").ok();
        status.max((verdicts.refuted > 0).into())
    }

    /// Does `work`, which a signal may end, then writes the counters whatever came of it.
    pub fn with_stats(&self, mut vm: Vm, work: impl FnOnce(&mut Vm) -> Result<u8>) -> Result<u8> {
        let file = self.stats_file()?;
        super::signals::forward_to(vm.canceller())?;
        let outcome = work(&mut vm);
        if self.stats.is_some() {
            file.write(&vm.stats())?;
        }
        let outcome = outcome.map(|status| self.tell_verdicts(|| vm.stats().verdicts, status));
        // The process is about to end, which is quicker than stopping its threads and freeing its memory.
        vm.canceller().remove_private_files();
        std::mem::forget(vm);
        outcome
    }
}

pub struct StatsFile(Option<File>);

impl StatsFile {
    pub fn write(self, stats: &Stats) -> Result<()> {
        let counters = serde_json::json!({
            "compiled_methods": stats.compiled_methods,
            "bailouts": stats.bailouts,
            "deopts": stats.deopts,
            "osr_entries": stats.osr_entries,
            "allocated_bytes": stats.allocated_bytes,
            "collections": stats.collections,
            "compile_us": stats.compile_us,
        });
        Ok(self.0.map_or(Ok(()), |mut file| file.write_all(format!("{counters}\n").as_bytes()))?)
    }
}
