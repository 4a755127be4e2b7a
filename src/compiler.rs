//! The door to the compiler: one method in, machine code out.

use std::fmt;
use std::time::Instant;

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use crate::Options;
use crate::abi::Upcalls;
use crate::bytecode::Pc;
use crate::codegen::{CompiledCode, Function, Stubs};
use crate::host::{Host, MethodId};
use crate::ir::Graph;
use crate::opt::{self, Unit};
use crate::report::{Detail, MethodReport, Recorder};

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

/// Where compiled code starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// At the method's start, with its arguments.
    Call,
    /// At the target of a branch, with the registers of a frame that the interpreter has been running.
    Loop(Pc),
}

/// Why a compiler could not be made, or gave up on a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError(String);

impl CompileError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CompileError {}

/// Compiles methods. Any number of threads may share one.
pub struct Compiler {
    isa: OwnedTargetIsa,
    options: Options,
}

impl Compiler {
    /// Fails if the target is not supported, or the options name a pass that does not exist.
    pub fn new(target: Target, options: Options) -> Result<Self, CompileError> {
        let passes = opt::pass_names();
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

    /// The code through which a runtime and compiled methods call each other.
    pub fn stubs(&self, upcalls: Upcalls) -> Stubs {
        Stubs::new(&*self.isa, upcalls).expect("the stubs use only what every target has")
    }

    /// Compiles a method whose code the host has verified.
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
        let recorder = Recorder::new(host, method, entry, detail);
        let mut unit = Unit::new(Graph::new(host, method), &self.options, recorder);
        let code = self.run(&mut unit, entry);
        (code, unit.recorder.finish(&unit.graph, start.elapsed()))
    }

    fn run(&self, unit: &mut Unit, entry: Entry) -> Result<CompiledCode, CompileError> {
        opt::build_and_optimize(unit, entry)?;
        let function = Function::new(&unit.graph, &self.options, &*self.isa, unit.recorder.purpose());
        unit.recorder.step("lower", None);
        let code = function.finish(&unit.graph, &*self.isa)?;
        unit.recorder.step("cranelift", None);
        unit.recorder.assembled(&unit.graph, &self.options, &*self.isa)?;
        Ok(code)
    }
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
