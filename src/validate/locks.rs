//! Proves that removed and added locks leave every exit with the holds that the program has.

use std::collections::BTreeMap;

use super::memory::barrier;
use super::{Checked, Rewrite, require};
use crate::ir::{Graph, OnThrow, Op, Transfer, Value};

/// For each object, how many holds of the method's own the old graph has and the new one has.
type Holds = BTreeMap<Value, [i32; 2]>;

pub fn prove(rewrite: &Rewrite) -> Checked {
    let graph = rewrite.after;
    let mut at_start = graph.block_table(None::<Holds>);
    for &block in &rewrite.flow.order {
        let (mut holds, end) = (at_start[block].clone().unwrap_or_default(), &graph[block].end);
        let differs = |holds: &Holds| holds.values().any(|[old, new]| old != new);
        let is_kept_longer = |holds: &Holds| holds.values().any(|[old, new]| new > old);
        for &value in &graph[block].insts {
            let inst = rewrite.inst(value);
            if graph[value].state.is_some() {
                require(
                    restores(rewrite, value, &holds),
                    inst.pos,
                    "this exit leaves a lock held too often or too rarely",
                )?;
            }
            let is_present = [!rewrite.is_added(value), !rewrite.is_removed(value)];
            let may_wait = barrier(graph, &graph[value]).waits;
            require(!(may_wait && is_kept_longer(&holds)), inst.pos, "this may wait while a lock is kept longer")?;
            let unwinds =
                matches!(inst.op, Op::Call(_) | Op::InitClass(_) | Op::Unresolved(_) | Op::Fail(_) | Op::StackCheck)
                    && inst.on_throw == OnThrow::Unwind;
            require(!(unwinds && differs(&holds)), inst.pos, "an exception here would leave the wrong holds")?;
            if !matches!(inst.op, Op::Lock | Op::Unlock) {
                require(is_present == [true; 2], inst.pos, "this instruction is new or gone")?;
                continue;
            }
            let (object, change) = (graph.root(inst.args[0]), if inst.op == Op::Lock { 1 } else { -1 });
            let counts = holds.entry(object).or_default();
            // An unlock of what the method has not locked may fail, or release a hold under another name.
            let is_foreign = change < 0 && (0..2).any(|side| is_present[side] && counts[side] == 0);
            (0..2).filter(|&side| is_present[side] && !is_foreign).for_each(|side| counts[side] += change);
            require(counts[0] == 0 || counts[1] > 0, inst.pos, "this lock is not held where the program holds it")?;
            holds.retain(|_, counts| *counts != [0, 0]);
            require(!is_foreign || (is_present == [true; 2] && !differs(&holds)), inst.pos, "this unlock may fail")?;
        }
        let leaves = matches!(end.transfer, Transfer::Return | Transfer::Throw);
        require(!(leaves && differs(&holds)), end.pos, "the method ends with the wrong holds")?;
        for &target in &end.targets {
            require(
                !(rewrite.flow.goes_back(block, target) && is_kept_longer(&holds)),
                end.pos,
                "a lock is kept around a loop",
            )?;
            require(
                *at_start[target].get_or_insert_with(|| holds.clone()) == holds,
                end.pos,
                "paths merge with different holds",
            )?;
        }
    }
    Ok(())
}

/// Whether what the step has added to an instruction's state makes up the difference.
fn restores(rewrite: &Rewrite, inst: Value, holds: &Holds) -> bool {
    let mut missing: BTreeMap<_, _> = holds.iter().map(|(&object, [old, new])| (object, old - new)).collect();
    let mut count = |graph: &Graph, sign: i32| {
        for &(object, change) in graph[inst].state.iter().flat_map(|state| &state.holds) {
            *missing.entry(rewrite.after.root(object)).or_default() += sign * i32::from(change);
        }
    };
    count(rewrite.before, 1);
    count(rewrite.after, -1);
    missing.values().all(|&count| count == 0)
}
