//! What a compilation did, for people and for tools.

mod assembly;
mod cause;
mod counts;
mod recorder;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use cause::{Cause, Culprit, Subject};
pub use counts::Counts;
pub(crate) use recorder::Recorder;
use serde_json::json;

use crate::CompileError;
use crate::bytecode::MethodRef;
use crate::codegen::CompiledCode;

/// What a report holds besides counts and times. Each costs time only when it is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detail {
    /// [`MethodReport::ir`]
    pub ir: bool,
    /// [`MethodReport::clif`]
    pub clif: bool,
    /// [`MethodReport::asm`]
    pub asm: bool,
    /// [`PassRun::ir`]
    pub passes: bool,
}

/// One run of one step of the compiler.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassRun {
    /// A name from [`pass_names`](crate::pass_names), or `ssa`, `frame-states`, `erase-names`, `lower` or `cranelift`.
    pub name: &'static str,
    /// How long it took, with the clean-up after it.
    pub time: Duration,
    /// The IR after it.
    pub ir: Option<String>,
}

/// What the compiler did with one method.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MethodReport {
    /// The method.
    pub method: Arc<MethodRef>,
    /// What the IR held as it was built.
    pub before: Counts,
    /// What it held after the passes, ahead of loop unrolling and lowering.
    pub after: Counts,
    /// The steps, in order.
    pub passes: Vec<PassRun>,
    /// How often each optimization fired, by names such as `escape.merged`.
    pub events: BTreeMap<&'static str, u32>,
    /// The time of the whole compilation.
    pub time: Duration,
    /// The IR that `after` counts.
    pub ir: Option<String>,
    /// Cranelift's IR.
    pub clif: Option<String>,
    /// The machine code.
    pub asm: Option<String>,
}

impl MethodReport {
    /// The method's line of `dexlift compile --emit json`.
    pub fn json(&self, result: &Result<CompiledCode, CompileError>) -> String {
        let method = self.method.to_string();
        let cranelift: Duration = self.passes.iter().filter(|run| run.name == "cranelift").map(|run| run.time).sum();
        let line = match result {
            Ok(code) => json!({
                "method": method,
                "status": "compiled",
                "code_bytes": code.bytes.len(),
                "compile_us": self.time.as_micros() as u64,
                "cranelift_us": cranelift.as_micros() as u64,
                "before": self.before.json(),
                "after": self.after.json(),
            }),
            Err(error) => json!({ "method": method, "status": "bailout", "reason": error.to_string() }),
        };
        line.to_string()
    }
}
