//! `dexlift compile`

use std::io::{BufWriter, Write};
use std::time::Duration;

use super::arguments::{Arch, Compile, Emit};
use super::inputs::create;
use super::output::{Stdout, printable};
use super::verify::readable_methods;
use super::{Failure, Result, parallel};
use crate::compiler::report::{Counts, Detail, MethodReport};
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
        methods.retain(|method| matches(pattern, method));
        if methods.is_empty() {
            return Err(Failure::new(format_args!("no method with code matches `{pattern}`")));
        }
    }
    let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match &arguments.output {
        Some(path) => Box::new(create(path)?),
        None => Box::new(Stdout),
    });
    let stats_file = arguments.execution.stats_file()?;
    let mut totals = Totals::default();
    let work = |method: &Method| compile_one(&inspector, &compiler, method, arguments.emit);
    parallel::for_each("Compiling", &methods, work, |(text, verdict), progress| {
        totals.add(&verdict);
        match (text.is_empty(), progress.is_hidden() || arguments.output.is_some()) {
            (true, _) => Ok(()),
            (false, true) => Ok(out.write_all(text.as_bytes())?),
            (false, false) => Ok(progress.suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?),
        }
    })?;
    if arguments.emit == Emit::Summary {
        totals.write(&mut out)?;
    }
    out.flush()?;
    stats_file.write(&totals.stats())?;
    Ok(status)
}

/// Whether one of the method's two names contains the pattern.
fn matches(pattern: &str, method: &Method) -> bool {
    let contains =
        |name: &str| pattern.split('*').try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some();
    contains(&method.to_string()) || contains(&format!("{}.{}", method.class().java_name(), method.name()))
}

enum Verdict {
    Compiled { code_bytes: usize, report: Box<MethodReport> },
    Bailout,
    Rejected,
}

/// The text to print for a method, and how it fared.
fn compile_one(inspector: &Inspector<'_>, compiler: &Compiler, method: &Method, emit: Emit) -> (String, Verdict) {
    let mut detail = Detail::default();
    (detail.ir, detail.clif, detail.asm) = (emit == Emit::Ir, emit == Emit::Clif, emit == Emit::Asm);
    let (text, verdict) = match inspector.compile(compiler, method, detail) {
        Err(reason) if emit == Emit::Json => {
            let line = serde_json::json!({ "method": method.to_string(), "status": "rejected", "reason": reason });
            (format!("{line}\n"), Verdict::Rejected)
        }
        Err(reason) => (format!("rejected: {reason}\n"), Verdict::Rejected),
        Ok((code, mut report)) => {
            let listing = report.ir.take().or(report.clif.take()).or(report.asm.take());
            let text = match (&code, listing) {
                _ if emit == Emit::Json => report.json(&code) + "\n",
                (Err(error), _) => format!("bailout: {method}: {error}\n"),
                (Ok(_), Some(listing)) => format!("; {method}\n{}\n\n", listing.trim_end()),
                (Ok(_), None) => String::new(),
            };
            let compiled = |code_bytes| Verdict::Compiled { code_bytes, report: Box::new(report) };
            (text, code.map(|code| code.bytes.len()).map_or(Verdict::Bailout, compiled))
        }
    };
    (printable(&text), verdict)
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
}

impl Totals {
    fn add(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Compiled { code_bytes, report } => {
                self.compiled += 1;
                self.code_bytes += code_bytes;
                self.time += report.time;
                self.before += report.before;
                self.after += report.after;
            }
            Verdict::Bailout => self.bailouts += 1,
            Verdict::Rejected => self.rejected += 1,
        }
    }

    fn write(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Self { compiled, bailouts, rejected, code_bytes, time, before, after } = self;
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
