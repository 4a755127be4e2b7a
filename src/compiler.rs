//! The entry point: it takes one method through every layer, from bytecode to machine code.

use std::io;
use std::time::Instant;

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use crate::codegen::{Function, Input, InstalledStubs, Stubs};
use crate::contract::abi::Upcalls;
use crate::contract::host::{Host, MethodId};
use crate::contract::{
    Budget, Checks, CompileError, CompiledCode, Entry, Inlining, MOST_STEPS, Options, Pass, pass_names,
};
use crate::ir::Graph;
use crate::opt::{self, Unit};
use crate::report::{Detail, Effort, MethodReport, Recorder, Verdict};
use crate::ssa::Bodies;
use crate::trace::{Stage, Trace};

/// The processor to compile for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// This machine, with all its extensions.
    #[default]
    Native,
    /// x86-64 with AVX2, on Linux.
    X86_64,
    /// AArch64 with atomic instructions, on Linux.
    Aarch64,
}

/// Compiles methods. Any number of threads may share one.
pub struct Compiler {
    isa: OwnedTargetIsa,
    options: Options,
}

impl Compiler {
    /// Fails if the target is not supported, or the options name a pass that does not exist.
    pub fn new(target: Target, options: Options) -> Result<Self, CompileError> {
        let passes = pass_names();
        if let Some(unknown) = options.disabled_passes.iter().find(|name| !passes.contains(&name.as_str())) {
            return Err(CompileError::new(format!(
                "there is no pass `{unknown}`; the passes are {}",
                passes.join(", ")
            )));
        }
        Ok(Self { isa: describe_target(target, options.self_check)?, options })
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// A compiler like this one that also leaves out a pass.
    pub fn without(&self, pass: Pass) -> Self {
        let mut options = self.options.clone();
        options.disable(pass);
        Self { isa: self.isa.clone(), options }
    }

    /// The code through which a runtime and compiled methods call each other.
    pub fn stubs(&self, upcalls: Upcalls) -> Stubs {
        Stubs::new(&*self.isa, upcalls).expect("the stubs use only what every target has")
    }

    /// As [`Compiler::stubs`], in executable memory of their own. Fails where the system denies that.
    pub fn install_stubs(&self, upcalls: Upcalls) -> io::Result<InstalledStubs> {
        InstalledStubs::new(self.isa.clone(), &self.stubs(upcalls))
    }

    /// Compiles a method whose code the host has verified. If that takes more than [`MOST_STEPS`], it tries once more
    /// with [less effort](Effort::Reduced), and then gives up.
    pub fn compile(&self, host: &dyn Host, method: MethodId, entry: Entry) -> Result<CompiledCode, CompileError> {
        self.compile_with_report(host, method, entry, Detail::default()).0
    }

    /// As [`Compiler::compile`], and tells what the compiler did.
    pub fn compile_with_report(
        &self,
        host: &dyn Host,
        method: MethodId,
        entry: Entry,
        detail: Detail,
    ) -> (Result<CompiledCode, CompileError>, MethodReport) {
        let start = Instant::now();
        let attempt = |options: &Options, effort| {
            let (mut recorder, budget) = (Recorder::new(host, method, entry, detail), Budget::new(MOST_STEPS));
            let mut unit = Unit::new(Graph::new(host, method), options, &budget, Trace::new(detail.remarks));
            if effort == Effort::Reduced {
                unit.graph.stop_assuming();
                unit.bodies = Bodies::without_speculation();
            }
            let code = self.run(&mut unit, entry, &mut recorder);
            let mut report = recorder.finish(&unit.graph, &unit.trace, start.elapsed());
            (report.steps, report.effort) = (budget.spent(), effort);
            let is_judged = options.validate && (code.is_ok() || unit.doubt.is_some_and(|it| it.1.is_refutation));
            report.verdict = is_judged.then(|| Verdict::new(&unit.graph, unit.doubt));
            (code, report)
        };
        let (code, report) = attempt(&self.options, Effort::Full);
        if code.is_ok() || report.steps <= MOST_STEPS {
            return (code, report);
        }
        let wasted = report.steps;
        drop(report);
        let (code, mut report) = attempt(&reduced(&self.options), Effort::Reduced);
        report.steps += wasted;
        (code, report)
    }

    fn run(&self, unit: &mut Unit, entry: Entry, recorder: &mut Recorder) -> Result<CompiledCode, CompileError> {
        opt::build(unit, entry, recorder)?;
        recorder.built(&unit.graph);
        opt::optimize(unit, recorder)?;
        recorder.optimized(&unit.graph, unit.trace.take_findings(&unit.graph, unit.options));
        opt::prepare_for_lowering(unit, recorder)?;

        let (graph, cfg, loops) = (&unit.graph, &*unit.cfg(), &*unit.loops());
        let input = Input { graph, cfg, loops, options: unit.options, isa: &*self.isa };
        let function = Function::new(input, recorder.purpose(), unit.budget)?;
        recorder.close_stage(Stage::Lower, None);
        recorder.keep_counters(input, function.counters());
        let code = function.finish(input)?;
        recorder.close_stage(Stage::Cranelift, None);
        recorder.assembled(input)?;
        Ok(code)
    }
}

/// The options for a method that has used up its budget. What grows fastest is the live values times the exits, so
/// checks throw in place; and no pass runs that copies code or makes values live for longer.
fn reduced(options: &Options) -> Options {
    let inlining = if options.inlining == Inlining::All { Inlining::Constructors } else { options.inlining };
    let mut options = Options { checks: Checks::Throw, inlining, ..options.clone() };
    let is_kept = |pass: &&Pass| matches!(pass, Pass::Simplify | Pass::Inline);
    Pass::ALL.iter().filter(|pass| !is_kept(pass)).for_each(|&pass| options.disable(pass));
    options
}

fn describe_target(target: Target, self_check: bool) -> Result<OwnedTargetIsa, CompileError> {
    let foreign = |triple, extension| {
        let mut builder = isa::lookup_by_name(triple).map_err(CompileError::new)?;
        builder.enable(extension).map_err(CompileError::new)?;
        Ok(builder)
    };
    let builder = match target {
        Target::Native => cranelift_native::builder().map_err(CompileError::new)?,
        Target::X86_64 => foreign("x86_64-unknown-linux-gnu", "haswell")?,
        Target::Aarch64 => foreign("aarch64-unknown-linux-gnu", "has_lse")?,
    };
    configure(builder, self_check)
}

/// Applies the settings that our code and its runtime rely on.
fn configure(mut builder: isa::Builder, self_check: bool) -> Result<OwnedTargetIsa, CompileError> {
    if matches!(builder.triple().architecture, target_lexicon::Architecture::Aarch64(_)) {
        // It is on for Apple silicon. A runtime finds a frame's safepoint by its return address, which must be plain.
        builder.set("sign_return_address", "false").map_err(CompileError::new)?;
    }
    let verify = if self_check { "true" } else { "false" };
    let mut flags = settings::builder();
    for (name, value) in [
        // Its optimizer would compute each value at its first use, and keep the operands in registers until then.
        ("opt_level", "none"),
        ("enable_pinned_reg", "true"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
        ("enable_table_access_spectre_mitigation", "false"),
        ("enable_verifier", verify),
    ] {
        flags.set(name, value).map_err(CompileError::new)?;
    }
    builder.finish(settings::Flags::new(flags)).map_err(CompileError::new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn return_addresses_are_not_signed_on_apple_silicon() {
        let mut builder = isa::lookup_by_name("aarch64-apple-darwin").unwrap();
        builder.enable("sign_return_address").unwrap();
        let flags = configure(builder, false).unwrap().isa_flags();
        assert_eq!(flags.iter().find(|flag| flag.name == "sign_return_address").unwrap().as_bool(), Some(false));
    }
}
