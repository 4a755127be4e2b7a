//! Loop unswitching: makes a test that does not change in a loop once, and copies the loop for each outcome.
//!
//! ```text
//! loop { if t then a else b }    =>    if t then loop { a } else loop { b }
//! ```
//!
//! The checks and loads of `a` then run in every iteration of their loop, so they can be hoisted, predicated and
//! vectorized. The test has been computed ahead of the loop already, and branching on it early has no effect.

use super::Unit;
use super::tools::duplicate::{Copies, copy_body};
use crate::analysis::Loop;
use crate::ir::{Block, Graph, Op, Terminator};
use crate::trace::Event;

/// The most instructions in a loop that is copied, and in all those that one run copies.
const MOST_INSTRUCTIONS: usize = 60;
const MOST_GROWTH: usize = 240;
/// The branch must run this often each time that the loop is entered, and this often for each entry of the method.
const FEWEST_RUNS: f32 = 6.0;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops, graph) = (unit.cfg(), unit.loops(), &mut unit.graph);
    let (homes, mut copies, mut growth) = (cfg.homes(graph), Copies::default(), 0);
    let plan = |lp: &Loop| {
        let (entry, _) = loops.entry_and_latch(&cfg, lp).filter(|_| lp.is_innermost)?;
        let size = size(graph, lp).filter(|&size| size <= MOST_INSTRUCTIONS && growth + size <= MOST_GROWTH)?;
        let is_invariant = |&block: &Block| {
            graph[block].end.is_branch()
                && !loops.contains(lp, homes[graph[block].end.args[0]])
                && loops.frequency[block] >= FEWEST_RUNS * loops.frequency[entry].max(1.0)
        };
        let block = lp.blocks.iter().copied().find(is_invariant)?;
        growth += size;
        Some((entry, block, loops.probabilities(graph, block)[0]))
    };
    let plans: Vec<_> = loops.all.iter().zip(loops.all.iter().map(plan)).collect();
    for (lp, (entry, block, chance)) in plans.into_iter().filter_map(|(lp, plan)| Some((lp, plan?))) {
        let copy = copy_body(graph, &cfg, &mut copies, lp, 1).remove(0);
        let (test, jump) = (graph[block].end.args[0], graph[entry].end.clone());
        let ways = [(lp.header, block, 1), (copy[&lp.header], copy[&block], 0)].map(|(header, block, outcome)| {
            let way = graph.add_block();
            graph[way].end = Terminator::jump(header, &jump.args, jump.pos);
            graph[block].end.args[0] = graph.int(outcome);
            way
        });
        graph[entry].end = Terminator::branch(test, ways, chance, jump.pos);
        unit.trace.count(Event::UnswitchLoop);
    }
    if growth > 0 {
        copies.repair(graph);
    }
    growth > 0
}

/// `None` if the loop makes calls or throws, beside which a branch costs nothing.
fn size(graph: &Graph, lp: &Loop) -> Option<usize> {
    let ops = || lp.blocks.iter().flat_map(|&block| &graph[block].insts).map(|&inst| graph[inst].op);
    let counted = ops().filter(|op| !matches!(op, Op::Narrow | Op::Checkpoint));
    (!ops().any(|op| matches!(op, Op::Call(_) | Op::InitClass(_) | Op::Unresolved(_) | Op::Fail(_))))
        .then(|| counted.count() + lp.blocks.len())
}
