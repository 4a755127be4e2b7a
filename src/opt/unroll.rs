//! Loop unrolling, for small innermost loops.
//!
//! - *Flattening* puts all iterations of a loop with a small constant count ahead of it. `simplify` then folds their
//!   tests, and the loop itself becomes unreachable.
//! - A hot loop's body is *repeated* inside the loop, so that several iterations share one poll and one back edge.
//!
//! ```text
//!                          flattened:  test; body; test; body; test; loop { test; body }
//! loop { test; body }
//!                          repeated:   loop { test; body; test; body }
//! ```
//!
//! Each copy keeps its exit test, so neither form depends on the count being right.

use super::Unit;
use crate::analysis::counted_loop::CountedLoop;
use crate::analysis::{Cfg, Loop};
use crate::ir::{Block, Graph, Location, Op, Value};
use crate::opt::tools::duplicate::{BodyCopy, Copies, copy_body};
use crate::trace::Event;

/// The most instructions in the unrolled loop.
const MOST_INSTRUCTIONS: usize = 48;
const MOST_COPIES: usize = 4;
const MOST_FLATTENED_ITERATIONS: usize = 8;
const MOST_FLATTENED_INSTRUCTIONS: usize = 160;
/// A loop must repeat this often each time it is entered, by its profile.
const FEWEST_ITERATIONS: f32 = 16.0;

/// Flattens the short loops that index a new array. With constant indexes, escape analysis can remove the array.
pub fn flatten_over_new_arrays(unit: &mut Unit) -> bool {
    flatten(unit, |graph, inst| {
        let (Op::Load(Location::Element(_)) | Op::Store(Location::Element(_))) = graph[inst].op else { return false };
        let (array, index) = (graph.def(graph[inst].args[0]), graph[inst].args[1]);
        matches!(array.op, Op::NewArray(_)) && graph.as_int(array.args[0]).is_some() && graph.as_int(index).is_none()
    })
}

pub fn flatten_short(unit: &mut Unit) -> bool {
    flatten(unit, |_, _| true)
}

fn flatten(unit: &mut Unit, gains: fn(&Graph, Value) -> bool) -> bool {
    let (cfg, loops, graph) = (unit.cfg(), unit.loops(), &mut unit.graph);
    let homes = cfg.homes(graph);
    let plan = |lp: &Loop| {
        let counted = CountedLoop::find(graph, &cfg, &loops, &homes, lp)?;
        let (start, limit) = (graph.as_integer(counted.start)?, graph.as_integer(counted.limit)?);
        // One more copy holds the test that fails.
        let count = (limit + counted.slack - counted.offset - start) / counted.step + 2;
        let count = usize::try_from(count).ok().filter(|count| (1..=MOST_FLATTENED_ITERATIONS + 1).contains(count))?;
        let is_worthwhile = lp.blocks.iter().flat_map(|&block| &graph[block].insts).any(|&inst| gains(graph, inst));
        (is_worthwhile && (count - 1) * size(graph, &cfg, lp)? <= MOST_FLATTENED_INSTRUCTIONS)
            .then_some((counted, count))
    };
    let plans: Vec<_> = loops.all.iter().filter_map(|lp| Some((lp, plan(lp)?))).collect();
    let mut copies = Copies::default();
    for (lp, (counted, count)) in &plans {
        let bodies = copy_body(graph, &cfg, &mut copies, lp, *count);
        chain(graph, counted.entry, &bodies, lp.header, counted.latch);
        unit.trace.count(Event::UnrollFlattened);
    }
    if !plans.is_empty() {
        copies.repair(graph);
    }
    !plans.is_empty()
}

/// The number of instructions in a loop; `None` if it holds another loop, a call or an allocation, beside which the
/// back edge costs nothing.
fn size(graph: &Graph, cfg: &Cfg, lp: &Loop) -> Option<usize> {
    let ops = || lp.blocks.iter().flat_map(|&block| &graph[block].insts).map(|&inst| graph[inst].op);
    let is_heavy =
        |op: Op| matches!(op, Op::Call(_) | Op::InitClass(_) | Op::Unresolved(_) | Op::Fail(_)) || op.is_allocation();
    let is_light = !ops().any(is_heavy) && lp.blocks[1..].iter().all(|&block| !cfg.closes_cycle(block));
    is_light.then(|| ops().filter(|op| !matches!(op, Op::Narrow | Op::Checkpoint)).count() + lp.blocks.len())
}

pub fn repeat_hot(unit: &mut Unit) -> bool {
    let (cfg, loops, graph) = (unit.cfg(), unit.loops(), &mut unit.graph);
    let (mut copies, mut changed) = (Copies::default(), false);
    for lp in &loops.all {
        let Some(((entry, latch), size)) = loops.entry_and_latch(&cfg, lp).zip(size(graph, &cfg, lp)) else { continue };
        let is_hot = loops.frequency[lp.header] >= FEWEST_ITERATIONS * loops.frequency[entry].max(0.1);
        let factor = (MOST_INSTRUCTIONS / size).min(MOST_COPIES);
        if is_hot && factor > 1 && !unit.vector_tails.contains(lp.header) {
            let bodies = copy_body(graph, &cfg, &mut copies, lp, factor - 1);
            chain(graph, latch, &bodies, lp.header, latch);
            unit.trace.count(Event::UnrollLoop);
            changed = true;
        }
    }
    if changed {
        copies.repair(graph);
    }
    changed
}

/// Links the copies in a row: the jump that ends `first` enters the first copy, and the last copy's latch goes to the
/// original header.
fn chain(graph: &mut Graph, first: Block, bodies: &[BodyCopy], header: Block, latch: Block) {
    let sources = [first].into_iter().chain(bodies.iter().map(|body| body[&latch]));
    let targets = bodies.iter().map(|body| body[&header]).chain([header]);
    sources.zip(targets).for_each(|(source, target)| graph[source].end.targets[0] = target);
}
