//! Counts with an int where a loop counts with a long and indexes an array by it. The other loop passes know only int
//! counters.
//!
//! ```text
//! for (long i = start; i < n; i++)            guard that start and n fit in an int, with room for one step
//!     load a[(int) i]                   =>    for (int j = (int) start; j < (int) n; j++) load a[j]
//! ```
//!
//! The counter moves towards the limit, and passes it by one step at most. So it fits in an int throughout.

use cranelift_entity::SecondaryMap;

use crate::analysis::counted_loop::LARGEST_CONSTANT;
use crate::analysis::{Cfg, Loop, Loops};
use crate::contract::Reason;
use crate::contract::host::Constant;
use crate::ir::{Arith, Block, Graph, Kind, Math, Op, Relation, Value};
use crate::opt::Unit;
use crate::trace::Event;

/// The start and the limit must be closer to zero than this.
const REACH: i64 = i32::MAX as i64 - 4 * LARGEST_CONSTANT;

struct LongCounter {
    entry: Block,
    latch: Block,
    /// Its place among the header's phis.
    index: usize,
    step: i32,
    /// The loop's test, the block that has it, and the limit among its operands.
    test: Value,
    block: Block,
    limit: Value,
}

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops) = (unit.cfg(), unit.loops());
    let (homes, mut changed) = (cfg.homes(&unit.graph), false);
    for lp in loops.all.iter().filter(|lp| lp.is_innermost) {
        if let Some(counter) = find(&unit.graph, &cfg, &loops, &homes, lp)
            && unit.may_hoist_guard(counter.test)
        {
            narrow(&mut unit.graph, lp.header, &counter);
            unit.trace.count(Event::PredicateLongCounter);
            changed = true;
        }
    }
    changed
}

fn find(graph: &Graph, cfg: &Cfg, loops: &Loops, homes: &SecondaryMap<Value, Block>, lp: &Loop) -> Option<LongCounter> {
    let (entry, latch) = loops.entry_and_latch(cfg, lp)?;
    let insts = || lp.blocks.iter().flat_map(|&block| &graph[block].insts).map(|&inst| &graph[inst]);
    insts().find(|inst| matches!(inst.op, Op::Guard { reason: Reason::BoundsCheck, .. }))?;
    lp.blocks.iter().filter(|&&block| graph[block].end.is_branch() && cfg.dominates(block, latch)).find_map(|&block| {
        let (end, test) = (&graph[block].end, graph[block].end.args[0]);
        let [stays_if, stays_else] = [0, 1].map(|index| loops.contains(lp, end.targets[index]));
        let (Op::Test(Relation::Less), &[a, b]) = (graph[test].op, &graph[test].args[..]) else { return None };
        let is_left = loops.contains(lp, homes[a]);
        let (tested, limit) = if is_left { (a, b) } else { (b, a) };
        if stays_if == stays_else || graph.kind(a) != Kind::Long || loops.contains(lp, homes[limit]) {
            return None;
        }
        let index = (graph[lp.header].params.iter().zip(&graph[latch].end.args))
            .position(|(&phi, &next)| tested == phi || tested == next)?;
        let (phi, next) = (graph[lp.header].params[index], &graph[graph[latch].end.args[index]]);
        let step =
            (next.op == Op::Arith(Arith::Add) && next.args[0] == phi).then(|| graph.as_integer(next.args[1]))??;
        let is_toward_limit = if is_left == stays_if { step > 0 } else { step < 0 };
        let is_usable = is_toward_limit && step.unsigned_abs() <= LARGEST_CONSTANT as u64;
        is_usable.then_some(LongCounter { entry, latch, index, step: step as i32, test, block, limit })
    })
}

fn narrow(
    graph: &mut Graph,
    header: Block,
    &LongCounter { entry, latch, index, step, test, block, limit }: &LongCounter,
) {
    let (pos, phi, next) = (graph[test].pos, graph[header].params[index], graph[latch].end.args[index]);
    let [start, narrow_limit] = [graph[entry].end.args[index], limit].map(|long| {
        let [reach, span] = [REACH, 2 * REACH].map(|number| graph.constant(Constant::Long(number)));
        let shifted = graph.append(entry, Op::Arith(Arith::Add), &[long, reach], pos);
        let fits = graph.append(entry, Op::Test(Relation::Below), &[shifted, span], pos);
        graph.append(entry, Op::Guard { expect: true, reason: Reason::LoopPredicate }, &[fits], pos);
        graph.append(entry, Op::Math(Math::Convert(Kind::Int)), &[long], pos)
    });
    let (counter, step) = (graph.add_param(header, Kind::Int.into(), pos), graph.int(step));
    let stepped = graph.create(Op::Arith(Arith::Add), &[counter, step], pos);
    let [wide, wide_next] =
        [counter, stepped].map(|int| graph.create(Op::Math(Math::Convert(Kind::Long)), &[int], pos));
    graph[header].insts.insert_many(0, [wide, stepped, wide_next]);
    graph[entry].end.args.push(start);
    graph[latch].end.args.push(stepped);
    let as_int = |&long: &Value| [(phi, counter), (next, stepped)].iter().find(|it| it.0 == long).map(|it| it.1);
    let operands: Vec<_> = graph[test].args.iter().map(|long| as_int(long).unwrap_or(narrow_limit)).collect();
    graph[block].end.args[0] = graph.append(block, Op::Test(Relation::Less), &operands, pos);
    graph.replace(phi, wide);
    graph.replace(next, wide_next);
}
