//! Recognizes counted loops: `for (counter = start; counter + offset < limit; counter += step)`, in either direction.

use cranelift_entity::SecondaryMap;

use super::alias::split_offset;
use super::{Cfg, Loop, Loops};
use crate::ir::{Block, Graph, Kind, Op, Relation, Value};

/// Larger steps and offsets are rare, and leaving them out keeps all sums far from overflow.
pub const LARGEST_CONSTANT: i64 = 1 << 20;

/// The loop goes on only while `counter + offset <= limit + slack`, or `>=` if `step` is negative.
pub struct CountedLoop {
    pub entry: Block,
    pub latch: Block,
    pub counter: Value,
    pub start: Value,
    pub step: i64,
    pub offset: i64,
    pub limit: Value,
    /// Turns a strict test into an inclusive one: -1 for `<`, 1 for `>`, and 0 for `<=` and `>=`.
    pub slack: i64,
    /// In the blocks that this one dominates, the loop's test has passed.
    pub body: Block,
    /// The test, if it is a guard and not a branch. It is then in `body`, and has passed only for what follows it.
    pub guard: Option<Value>,
}

impl CountedLoop {
    pub fn find(
        graph: &Graph,
        cfg: &Cfg,
        loops: &Loops,
        homes: &SecondaryMap<Value, Block>,
        lp: &Loop,
    ) -> Option<Self> {
        let (entry, latch) = loops.entry_and_latch(cfg, lp)?;
        let recognize = |test: Value, stays_if: bool, body: Block, guard: Option<Value>| {
            let (Op::Test(Relation::Less), &[a, b]) = (graph[test].op, &graph[test].args[..]) else { return None };
            let is_left = loops.contains(lp, homes[graph.root(a)]);
            let (tested, limit) = if is_left { (a, graph.root(b)) } else { (b, graph.root(a)) };
            if graph.kind(tested) != Kind::Int || loops.contains(lp, homes[limit]) {
                return None;
            }
            let (counter, offset) = split_offset(graph, tested);
            let index = graph[lp.header].params.iter().position(|&param| Some(param) == counter)?;
            let (stepped, step) = split_offset(graph, graph[latch].end.args[index]);
            let (step, offset) = (i64::from(step), i64::from(offset));
            let is_toward_limit = if is_left == stays_if { step > 0 } else { step < 0 };
            let (start, slack) = (graph[entry].end.args[index], if stays_if { -step.signum() } else { 0 });
            let is_usable = stepped == counter && is_toward_limit && step.abs().max(offset.abs()) <= LARGEST_CONSTANT;
            is_usable.then_some(Self {
                entry,
                latch,
                counter: counter?,
                start,
                step,
                offset,
                limit,
                slack,
                body,
                guard,
            })
        };
        // Only a test that runs in every iteration bounds the counter.
        let certain = || lp.blocks.iter().copied().filter(|&block| cfg.dominates(block, latch));
        let by_branch = certain().filter(|&block| graph[block].end.is_branch()).find_map(|block| {
            let end = &graph[block].end;
            let [first, second] = [0, 1].map(|index| loops.contains(lp, end.targets[index]));
            (first != second).then(|| recognize(end.args[0], first, end.targets[usize::from(second)], None))?
        });
        by_branch.or_else(|| {
            certain().flat_map(|block| graph[block].insts.iter().map(move |&inst| (block, inst))).find_map(
                |(block, inst)| {
                    let Op::Guard { expect, .. } = graph[inst].op else { return None };
                    recognize(graph[inst].args[0], expect, block, Some(inst))
                },
            )
        })
    }
}
