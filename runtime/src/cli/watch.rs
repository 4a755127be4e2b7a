//! What `run` tells of a real run: a log as it goes, and reports on its compiled code once it is over.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use parking_lot::Mutex;

use super::Result;
use super::arguments::{Emit, Inputs};
use super::output::create;
use super::reports::{Document, ReportOptions};
use crate::compiler::bytecode::MethodRef;
use crate::compiler::codegen::CompiledCode;
use crate::compiler::report::{MethodReport, one_line};
use crate::{Builder, Event, Tiering};

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct WatchOptions {
    /// After the run, report on the code that it compiled, hottest first
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    /// Write that report to FILE instead of standard error
    #[arg(short, long, value_name = "FILE", requires = "emit", required_if_eq("emit", "html"))]
    output: Option<PathBuf>,
    /// Report only on methods whose name contains PATTERN; `*` stands for any text
    #[arg(long, value_name = "PATTERN", requires = "emit")]
    method: Option<String>,
    /// Log compilations, deoptimizations and collections to FILE (`-` for standard error)
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportOptions,
}

type Sink = Box<dyn Write + Send>;

fn sink(path: Option<&Path>) -> Result<Sink> {
    Ok(match path.filter(|&path| path != Path::new("-")) {
        Some(path) => Box::new(create(path)?),
        None => Box::new(io::stderr()),
    })
}

/// One piece of installed code.
struct Compiled {
    report: MethodReport,
    code: CompiledCode,
    /// How many times the method had been compiled before, for the same entry.
    predecessors: usize,
}

/// What a run has compiled, and what it could not.
#[derive(Default)]
struct Compilations {
    installed: Vec<Compiled>,
    /// By [`MethodReport::title`].
    counts: HashMap<String, usize>,
    failures: Vec<(MethodRef, String)>,
}

struct Log {
    out: Sink,
    /// The first failure to write, which is reported at the end.
    outcome: io::Result<()>,
    /// How often each exit was taken.
    deoptimizations: HashMap<String, u64>,
}

/// What the VM's threads add to.
#[derive(Default)]
struct Record {
    log: Option<Log>,
    compiled: Option<Compilations>,
}

pub struct Watcher<'a> {
    options: &'a WatchOptions,
    record: Arc<Mutex<Record>>,
    report: Option<(Document, Sink)>,
}

impl<'a> Watcher<'a> {
    /// Opens the files, so that a bad path is refused before the program runs.
    pub fn new(options: &'a WatchOptions, inputs: &Inputs) -> Result<Self> {
        let open = |emit| -> Result<_> {
            Ok((Document::new(emit, &options.reports, inputs)?, sink(options.output.as_deref())?))
        };
        let log = options.log.as_deref().map(|path| sink(Some(path))).transpose()?;
        let log = log.map(|out| Log { out, outcome: Ok(()), deoptimizations: HashMap::new() });
        let record = Record { log, compiled: options.emit.map(|_| Compilations::default()) };
        Ok(Self { options, record: Arc::new(Mutex::new(record)), report: options.emit.map(open).transpose()? })
    }

    /// A watched program waits for the compiler, so that it compiles the same in every run.
    pub fn attach(&self, builder: Builder) -> Builder {
        if self.options.emit.is_none() && self.options.log.is_none() {
            return builder;
        }
        let (record, mut detail) = (self.record.clone(), self.options.emit.map(Emit::detail).unwrap_or_default());
        detail.work = self.options.emit.is_some();
        let builder = builder.tiering(Tiering { background: false, ..Tiering::default() });
        builder.report(detail).observer(move |event| record.lock().hear(event))
    }

    pub fn finish(self) -> Result<()> {
        let Record { log, compiled } = std::mem::take(&mut *self.record.lock());
        log.map(Log::finish).transpose()?;
        let Some(((mut document, out), compiled)) = self.report.zip(compiled) else { return Ok(()) };
        let Compilations { installed, counts, failures } = compiled;
        let mut compiled: Vec<_> = installed.into_iter().map(|code| (code.report.work().unwrap_or(0), code)).collect();
        let total = compiled.iter().map(|(work, _)| work).sum::<u64>().max(1) as f64;
        let is_wanted = |method: &MethodRef| self.options.method.as_ref().is_none_or(|pattern| method.matches(pattern));
        compiled.retain(|(_, code)| is_wanted(&code.report.method));
        compiled.sort_by_key(|&(work, _)| Reverse(work));
        document.choose(&mut compiled, "hottest");
        let mut out = BufWriter::new(out);
        out.write_all(document.start().as_bytes())?;
        if self.options.emit == Some(Emit::Summary) {
            writeln!(out, "  work  allocations   loads  stores  method")?;
        }
        for (work, Compiled { report, code, predecessors }) in &compiled {
            let (share, left) = (100.0 * *work as f64 / total, report.after);
            match self.options.emit {
                Some(Emit::Json) => writeln!(out, "{}", report.json(&Ok(code.clone())))?,
                Some(Emit::Summary) => {
                    let (allocations, loads, stores) = (left.allocations(), left.loads(), left.stores());
                    writeln!(out, "{share:5.1}%  {allocations:11} {loads:7} {stores:7}  {}", report.title())?
                }
                _ => {
                    let mut note = format!("{share:.1}% of the work");
                    if let count @ 2.. = counts[&report.title()] {
                        note += &format!(", compilation {} of {count}", predecessors + 1);
                    }
                    out.write_all(document.add(report, &note).as_bytes())?
                }
            }
        }
        for (method, reason) in failures.iter().filter(|(method, _)| is_wanted(method)) {
            document.add_failure(method, reason);
        }
        out.write_all(document.finish().as_bytes())?;
        Ok(out.flush()?)
    }
}

impl Record {
    fn hear(&mut self, event: Event<'_>) {
        if let Some(log) = &mut self.log {
            log.hear(event);
        }
        if let Some(compiled) = &mut self.compiled {
            compiled.hear(event);
        }
    }
}

impl Compilations {
    fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Compiled { code, report: Some(report), .. } => {
                let count = self.counts.entry(report.title()).or_default();
                self.installed.push(Compiled { report: report.clone(), code: code.clone(), predecessors: *count });
                *count += 1;
            }
            Event::Bailout { method, reason, .. } => self.failures.push((method.clone(), reason.into())),
            _ => {}
        }
    }
}

impl Log {
    fn write(&mut self, kind: &str, text: impl ToString) {
        if self.outcome.is_ok() {
            self.outcome = self.out.write_all(format!("{kind:12}{}\n", one_line(text)).as_bytes());
        }
    }

    fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Compiled { report: Some(report), .. } => self.write("compiled", report.title()),
            Event::Compiled { method, .. } => self.write("compiled", method),
            Event::Bailout { method, reason, .. } => self.write("gave-up", format_args!("{method}: {reason}")),
            Event::Invalidated { method, by } => self.write("invalidated", format_args!("{method} by {by}")),
            Event::Deoptimized { method, place, reason, is_forced } => {
                let forced = if is_forced { " (forced by stress)" } else { "" };
                let exit = format!("{} at {place}{forced} in {method}", reason.name());
                if !self.deoptimizations.contains_key(&exit) {
                    self.write("deoptimized", &exit);
                }
                *self.deoptimizations.entry(exit).or_default() += 1;
            }
            Event::Collected(collection) => {
                let depth = if collection.is_full { "full" } else { "young" };
                let (before, after) = (collection.bytes_before >> 10, collection.bytes_after >> 10);
                self.write("collected", format_args!("{depth}, {before}K to {after}K"));
            }
        }
    }

    fn finish(mut self) -> io::Result<()> {
        let mut exits: Vec<_> = self.deoptimizations.drain().map(|(exit, count)| (Reverse(count), exit)).collect();
        exits.sort();
        for (Reverse(count), exit) in exits {
            self.write("total", format_args!("{count} x {exit}"));
        }
        self.outcome
    }
}
