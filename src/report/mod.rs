//! What a compilation did, for people and for tools.

mod assembly;
mod c1visualizer;
mod counts;
mod decode;
#[cfg(feature = "disassembly")]
mod disassemblers;
mod ir_text;
mod page;
mod phrase;
mod place;
mod recorder;
mod remarks;
mod runs;
mod snapshot;
mod sources;
mod verdict;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub use c1visualizer::{c1visualizer_header, c1visualizer_method};
pub use counts::Counts;
pub use page::Page;
pub use place::Place;
pub(crate) use recorder::Recorder;
pub use remarks::{Outcome, Remark, RemarkPrinter};
pub use runs::Executed;
use serde_json::json;
pub use sources::Sources;
pub use verdict::{Objection, Verdict, Verdicts};

use self::assembly::Row;
use self::place::Places;
use self::runs::{Census, Runs};
use self::snapshot::{Backdrop, Snapshot};
use crate::bytecode::MethodRef;
pub use crate::bytecode::text::{is_control, one_line};
use crate::contract::{CompileError, CompiledCode, named_enum};
use crate::trace::Stage;
pub use crate::trace::Subject;

/// What a report holds besides counts and times. Each costs time only when it is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detail {
    /// [`MethodReport::ir`]
    pub ir: bool,
    /// [`MethodReport::clif`]
    pub clif: bool,
    /// [`MethodReport::asm`]. Without the feature `disassembly`, it makes the compilation fail.
    pub asm: bool,
    /// [`PassRun::ir`]
    pub passes: bool,
    /// [`MethodReport::remarks`]
    pub remarks: bool,
    /// The graph after each step, for [`c1visualizer_method`] and [`Page`].
    pub graphs: bool,
    /// [`MethodReport::work`] and [`MethodReport::executed`]. The code itself counts, which slows it down.
    pub work: bool,
}

impl Detail {
    /// What [`Page`] shows: machine code too, if the feature `disassembly` is on.
    pub fn for_page() -> Self {
        Self { asm: cfg!(feature = "disassembly"), remarks: true, graphs: true, ..Self::default() }
    }
}

/// One run of one step of the compiler.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassRun {
    /// The name of a step of the pass table, such as `lse-dead-stores`, which starts with one of the
    /// [`pass_names`](crate::pass_names); or `ssa`, `frame-states`, `erase-names`, `lower` or `cranelift`.
    pub name: &'static str,
    /// How long it took, with the clean-up after it.
    pub time: Duration,
    /// The IR after it.
    pub ir: Option<String>,
    stage: Stage,
    graph: Option<Arc<Snapshot>>,
}

/// What the compiler did with one method.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MethodReport {
    /// The method.
    pub method: Arc<MethodRef>,
    /// The loop at which the code starts, unless it starts with the method.
    pub loop_entry: Option<Place>,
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
    /// The counted work of the whole compilation. One attempt may take [`MOST_STEPS`](crate::MOST_STEPS).
    pub steps: u64,
    /// Which attempt the rest of the report describes.
    pub effort: Effort,
    /// Under [`Options::validate`](crate::Options), unless the compiler has given up for another reason.
    pub verdict: Option<Verdict>,
    /// The IR that `after` counts.
    pub ir: Option<String>,
    /// Cranelift's IR, with names in the place of addresses.
    pub clif: Option<String>,
    /// The annotated machine code, with names in the place of addresses.
    pub asm: Option<String>,
    /// What became of the instructions that `after` counts, and of those that were removed before.
    pub remarks: Vec<Remark>,
    rows: Vec<Row>,
    backdrop: Backdrop,
    census: Option<Census>,
}

impl MethodReport {
    /// The method's name, and the loop at which its code starts, as one line.
    pub fn title(&self) -> String {
        one_line(match &self.loop_entry {
            Some(place) => format!("{} from the loop at {place}", self.method),
            None => self.method.to_string(),
        })
    }

    /// How many IR instructions the code has run so far.
    pub fn work(&self) -> Option<u64> {
        self.executed().map(|executed| executed.instructions)
    }

    /// The same, by kind.
    pub fn executed(&self) -> Option<Executed> {
        Runs::of(self).map(|runs| runs.total)
    }

    /// The method's line of `dexlift compile --emit json`.
    pub fn json(&self, result: &Result<CompiledCode, CompileError>) -> String {
        let method = self.method.to_string();
        let micros = |stage: Stage| -> u64 {
            self.passes.iter().filter(|run| run.stage == stage).map(|run| run.time.as_micros() as u64).sum()
        };
        let mut line = match result {
            Ok(code) => json!({
                "method": method,
                "status": "compiled",
                "code_bytes": code.bytes.len(),
                "compile_us": self.time.as_micros() as u64,
                "lowering_us": micros(Stage::Lower),
                "cranelift_us": micros(Stage::Cranelift),
                "steps": self.steps,
                "effort": self.effort.name(),
                "before": self.before.json(),
                "after": self.after.json(),
            }),
            Err(error) => {
                json!({ "method": method, "status": "bailout", "reason": error.to_string(), "steps": self.steps })
            }
        };
        if let Some(verdict) = &self.verdict {
            line["verdict"] = verdict.name().into();
        }
        if let Some(executed) = self.executed() {
            line["executed"] = executed.json();
        }
        one_line(line)
    }
}

named_enum! {
    /// How hard the compiler has tried.
    #[non_exhaustive]
    pub enum Effort {
        /// As the options say.
        Full = "full",
        /// With no speculation and few passes, since the first attempt used up its budget.
        Reduced = "reduced",
    }
}

/// An estimate, to three digits.
fn rounded(frequency: f32) -> f64 {
    format!("{frequency:.2e}").parse().unwrap_or_default()
}
