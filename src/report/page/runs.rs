//! How often the parts of one piece of code have run, by its own counters.

use rustc_hash::FxHashMap;

use crate::codegen::Counted;
use crate::contract::Reason;
use crate::ir::{Block, Pos, Value};
use crate::report::{MethodReport, Outcome, Remark};

/// A way out of the code that was taken.
pub struct TakenExit {
    pub inst: Value,
    pub pos: Pos,
    pub reason: Reason,
    pub count: u64,
}

#[derive(Default)]
pub struct Runs {
    /// The blocks of the last step.
    pub blocks: FxHashMap<Block, u64>,
    pub exits: Vec<TakenExit>,
    /// The instructions that have a remark and stay.
    kept: FxHashMap<Value, u64>,
}

impl Runs {
    /// `None` if the code does not count.
    pub fn of(report: &MethodReport) -> Option<Self> {
        let mut runs = Self::default();
        for (counted, count) in report.counters.as_ref()?.read() {
            match counted {
                Counted::Block(block, _) => drop(runs.blocks.insert(block, count)),
                Counted::Exit(..) if count == 0 => {}
                Counted::Exit(inst, pos, reason) => runs.exits.push(TakenExit { inst, pos, reason, count }),
            }
        }
        runs.kept = report.remarks.iter().filter(|remark| stays(remark)).map(|remark| (remark.value, 0)).collect();
        // Loops are unrolled after the remarks are made, so an instruction's copies count for it.
        let originals: FxHashMap<_, _> = report.backdrop.copies.iter().copied().collect();
        let lowered = report.passes.iter().rev().find_map(|pass| pass.graph.as_ref())?;
        for view in &lowered.blocks {
            for inst in view.lines.iter().filter_map(|line| line.value) {
                let mut lineage = std::iter::successors(Some(inst), |copy| originals.get(copy).copied());
                if let Some(remarked) = lineage.find(|value| runs.kept.contains_key(value)) {
                    *runs.kept.entry(remarked).or_default() += runs.blocks[&view.block];
                }
            }
        }
        Some(runs)
    }

    /// `None` for what was removed.
    pub fn of_remark(&self, remark: &Remark) -> Option<u64> {
        stays(remark).then(|| self.kept[&remark.value])
    }
}

pub fn stays(remark: &Remark) -> bool {
    matches!(remark.outcome, Outcome::Kept(_))
}

impl TakenExit {
    pub fn message(&self) -> String {
        let event = match self.reason {
            Reason::NullCheck => "a reference was null",
            Reason::BoundsCheck => "an index was out of bounds, or a length negative",
            Reason::ZeroCheck => "a divisor was zero",
            Reason::CastCheck => "a cast or an array store failed",
            Reason::UntakenBranch => "a branch went the way that it had never gone",
            Reason::UnexpectedClass => "an object had a class that the profile had not seen",
            Reason::LoopPredicate => "a check that stands for all iterations of a loop failed",
            Reason::CallReturn => "a call threw where none had, or the code was invalidated during it",
            Reason::Safepoint => "the code was invalidated, or the runtime could not allocate, lock or unlock",
            Reason::Unlinked => "a class was not loaded yet",
        };
        format!("the code left for the interpreter: {event}")
    }
}
