//! How often the parts of one piece of code have run, by its own counters.

use std::ops::AddAssign;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{MethodReport, Outcome, Remark};
use crate::analysis::Cfg;
use crate::codegen::{Counted, Counters};
use crate::contract::Reason;
use crate::ir::{Block, Graph, Op, Pos, Transfer, Value};

/// How many IR instructions of each kind some code has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Executed {
    /// Those of all kinds.
    pub instructions: u64,
    /// Loads of fields, statics and elements.
    pub loads: u64,
    /// Stores to those.
    pub stores: u64,
    /// Ifs and switches.
    pub branches: u64,
    /// Guards.
    pub checks: u64,
    /// Entries of monitors.
    pub locks: u64,
    /// Calls of methods.
    pub calls: u64,
    /// Allocations of instances and arrays.
    pub allocations: u64,
    /// The size of all those.
    pub bytes: u64,
}

impl Executed {
    /// Each count with its name in JSON.
    pub fn named(self) -> [(&'static str, u64); 9] {
        let Self { instructions, loads, stores, branches, checks, locks, calls, allocations, bytes } = self;
        [
            ("instructions", instructions),
            ("loads", loads),
            ("stores", stores),
            ("branches", branches),
            ("checks", checks),
            ("locks", locks),
            ("calls", calls),
            ("allocations", allocations),
            ("bytes", bytes),
        ]
    }

    pub(super) fn json(self) -> serde_json::Value {
        self.named().into_iter().map(|(name, count)| (name.to_owned(), json!(count))).collect()
    }

    fn count(&mut self, member: &Member, runs: u64) {
        self.instructions += runs;
        self.bytes += runs * u64::from(member.instance_size);
        let kind = match member.op {
            Op::Load(_) => &mut self.loads,
            Op::Store(_) => &mut self.stores,
            Op::Guard { .. } => &mut self.checks,
            Op::Lock => &mut self.locks,
            Op::Call(_) => &mut self.calls,
            op if op.is_allocation() => &mut self.allocations,
            _ => return,
        };
        *kind += runs;
    }
}

impl AddAssign for Executed {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.loads += other.loads;
        self.stores += other.stores;
        self.branches += other.branches;
        self.checks += other.checks;
        self.locks += other.locks;
        self.calls += other.calls;
        self.allocations += other.allocations;
        self.bytes += other.bytes;
    }
}

/// An instruction of the lowered graph.
#[derive(Clone, Debug)]
struct Member {
    op: Op,
    instance_size: u32,
}

/// The counters of a piece of code, and what they stand for.
#[derive(Clone, Debug)]
pub struct Census {
    counters: Counters,
    /// The instructions of each block, and whether it ends in a branch.
    blocks: FxHashMap<Block, (Vec<(Value, Member)>, bool)>,
    /// The instruction that has each one's remark. Loops are unrolled after the remarks are made.
    remarked: FxHashMap<Value, Value>,
}

impl Census {
    pub fn new(graph: &Graph, cfg: &Cfg, counters: Counters, remarks: &[Remark]) -> Self {
        let mut remarked: FxHashMap<_, _> =
            remarks.iter().filter(|remark| stays(remark)).map(|remark| (remark.value, remark.value)).collect();
        for &(copy, original) in &graph.copies {
            if let Some(&first) = remarked.get(&original) {
                remarked.entry(copy).or_insert(first);
            }
        }
        let member = |&inst: &Value| {
            let op = graph[inst].op;
            let instance_size = if let Op::New(class) = op { graph.host.class(class).instance_size } else { 0 };
            (inst, Member { op, instance_size })
        };
        let block = |&block: &Block| {
            let branches = matches!(graph[block].end.transfer, Transfer::Branch { .. } | Transfer::Switch(_));
            (block, (graph[block].insts.iter().map(member).collect(), branches))
        };
        Self { counters, blocks: cfg.order.iter().map(block).collect(), remarked }
    }
}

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
    pub total: Executed,
    /// For the instructions that have a remark and stay.
    kept: FxHashMap<Value, Executed>,
}

impl Runs {
    /// `None` if the code does not count.
    pub fn of(report: &MethodReport) -> Option<Self> {
        let (census, mut runs) = (report.census.as_ref()?, Self::default());
        let add = |runs: &mut Self, inst: Value, change: &dyn Fn(&mut Executed)| {
            change(&mut runs.total);
            census.remarked.get(&inst).into_iter().for_each(|&first| change(runs.kept.entry(first).or_default()));
        };
        for (counted, count) in census.counters.read() {
            match counted {
                Counted::Block(block) => {
                    let (members, branches) = &census.blocks[&block];
                    members.iter().for_each(|(inst, member)| add(&mut runs, *inst, &|sum| sum.count(member, count)));
                    runs.total.branches += count * u64::from(*branches);
                    runs.blocks.insert(block, count);
                }
                Counted::Bytes(inst) => add(&mut runs, inst, &|sum| sum.bytes += count),
                Counted::Exit(..) if count == 0 => {}
                Counted::Exit(inst, pos, reason) => runs.exits.push(TakenExit { inst, pos, reason, count }),
            }
        }
        Some(runs)
    }

    /// What a remark's instruction has done; `None` for what was removed.
    pub fn of_remark(&self, remark: &Remark) -> Option<Executed> {
        stays(remark).then(|| self.kept.get(&remark.value).copied().unwrap_or_default())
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
            Reason::UnexpectedLength => "a new array had a length that the profile had not seen",
            Reason::LoopPredicate => "a check that stands for all iterations of a loop failed",
            Reason::CallReturn => "a call threw where none had, or the code was invalidated during it",
            Reason::Safepoint => "the code was invalidated, or the runtime could not allocate, lock or unlock",
            Reason::Unlinked => "a class was not loaded yet",
        };
        format!("the code left for the interpreter: {event}")
    }
}
