//! `dexlift compile`

use std::cmp::Reverse;
use std::io::{BufWriter, Write};
use std::time::Duration;

use super::arguments::{Arch, Compile, Emit};
use super::output::{Stdout, create, note};
use super::reports::Document;
use super::verify::readable_methods;
use super::{Failure, Result, parallel};
use crate::compiler::report::{Counts, MethodReport, Verdict, Verdicts, one_line};
use crate::compiler::{Compiler, Target};
use crate::{Inspector, Method, Mode, Stats};

pub fn compile(arguments: &Compile) -> Result<u8> {
    let target = match arguments.target {
        None => Target::Native,
        Some(Arch::X86_64) => Target::X86_64,
        Some(Arch::Aarch64) => Target::Aarch64,
    };
    let compiler = Compiler::new(target, arguments.execution.compiler_options()).map_err(Failure::new)?;
    let vm = arguments.inputs.builder()?.mode(Mode::Interpret).build()?;
    let inspector = vm.inspector();
    let (mut methods, status) = readable_methods(&inspector);
    if let Some(pattern) = &arguments.method {
        methods.retain(|method| method.reference().matches(pattern));
        if methods.is_empty() {
            return Err(Failure::new(format_args!("no method with code matches `{pattern}`")));
        }
    }
    let mut document = Document::new(arguments.emit, &arguments.reports, &arguments.inputs)?;
    let size = |method: &Method| inspector.size(method).unwrap_or(0);
    if arguments.emit == Emit::Html {
        methods.sort_by_cached_key(|method| Reverse(size(method)));
        document.choose(&mut methods, "largest");
    }
    let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match &arguments.output {
        Some(path) => Box::new(create(path)?),
        None => Box::new(Stdout),
    });
    let stats_file = arguments.execution.stats_file()?;
    out.write_all(document.start().as_bytes())?;
    let mut totals = Totals::default();
    let work = |method: &Method| (compile_one(&inspector, &compiler, method, arguments.emit), size(method));
    parallel::for_each("Compiling", &methods, work, |((line, fate), size), progress| {
        totals.add(&fate);
        if let Fate::Compiled { report, .. } | Fate::Bailout(report) = &fate
            && let Some(verdict) = &report.verdict
        {
            totals.verdicts.add(verdict);
            if !matches!(verdict, Verdict::Proved) {
                progress.suspend(|| note(&format!("{}: {}", report.title(), one_line(verdict))));
            }
        }
        let text = match (arguments.emit, &fate) {
            (Emit::Summary | Emit::Json, _) => line.map(|line| one_line(line) + "\n").unwrap_or_default(),
            (Emit::Html, Fate::Compiled { report, .. }) => document.add(report, &format!("bytecode size {size}")),
            (_, Fate::Compiled { report, .. }) => document.add(report, ""),
            _ => {
                progress.suspend(|| note(&one_line(line.unwrap_or_default())));
                String::new()
            }
        };
        match (text.is_empty(), progress.is_hidden() || arguments.output.is_some()) {
            (true, _) => Ok(()),
            (false, true) => Ok(out.write_all(text.as_bytes())?),
            (false, false) => Ok(progress.suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?),
        }
    })?;
    out.write_all(document.finish().as_bytes())?;
    if arguments.emit == Emit::Summary {
        totals.write(&mut out)?;
    }
    out.flush()?;
    stats_file.write(&totals.stats())?;
    Ok(arguments.execution.tell_verdicts(|| totals.verdicts, status))
}

enum Fate {
    Compiled { code_bytes: usize, report: Box<MethodReport> },
    Bailout(Box<MethodReport>),
    Rejected,
}

/// The method's line of JSON or of the summary, and how it fared.
fn compile_one(inspector: &Inspector<'_>, compiler: &Compiler, method: &Method, emit: Emit) -> (Option<String>, Fate) {
    match inspector.compile(compiler, method, emit.detail()) {
        Err(reason) if emit == Emit::Json => {
            let line = serde_json::json!({ "method": method.to_string(), "status": "rejected", "reason": reason });
            (Some(line.to_string()), Fate::Rejected)
        }
        Err(reason) => (Some(format!("rejected: {reason}")), Fate::Rejected),
        Ok((code, report)) => {
            let line = match &code {
                _ if emit == Emit::Json => Some(report.json(&code)),
                Err(error) => Some(format!("bailout: {method}: {error}")),
                Ok(_) => None,
            };
            match code {
                Ok(code) => (line, Fate::Compiled { code_bytes: code.bytes.len(), report: Box::new(report) }),
                Err(_) => (line, Fate::Bailout(Box::new(report))),
            }
        }
    }
}

#[derive(Default)]
struct Totals {
    compiled: u64,
    bailouts: u64,
    rejected: u64,
    code_bytes: usize,
    time: Duration,
    before: Counts,
    after: Counts,
    verdicts: Verdicts,
}

impl Totals {
    fn add(&mut self, fate: &Fate) {
        match fate {
            Fate::Compiled { code_bytes, report } => {
                self.compiled += 1;
                self.code_bytes += code_bytes;
                self.time += report.time;
                self.before += report.before;
                self.after += report.after;
            }
            Fate::Bailout(_) => self.bailouts += 1,
            Fate::Rejected => self.rejected += 1,
        }
    }

    fn write(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Self { compiled, bailouts, rejected, code_bytes, time, before, after, .. } = self;
        writeln!(out, "{compiled} methods compiled, {bailouts} bailouts, {rejected} rejected")?;
        writeln!(out, "{code_bytes} bytes of code in {time:.1?} of compiler time\n")?;
        writeln!(out, "{:12}{:>10}{:>16}", "", "as built", "after passes")?;
        let row = |counts: &Counts| {
            [counts.loads(), counts.stores(), counts.allocations(), counts.branches, counts.init_checks]
        };
        let names = ["loads", "stores", "allocations", "branches", "init checks"];
        names
            .iter()
            .zip(row(before))
            .zip(row(after))
            .try_for_each(|((name, before), after)| writeln!(out, "{name:12}{before:10}{after:16}"))
    }

    fn stats(&self) -> Stats {
        Stats {
            compiled_methods: self.compiled,
            bailouts: self.bailouts,
            compile_us: self.time.as_micros() as u64,
            ..Stats::default()
        }
    }
}
