//! Proves that each branch and guard that `simplify` has decided can only go that way.

use super::facts::Facts;
use super::flow::Point;
use super::{Checked, Rewrite, require};
use crate::ir::{Arith, Op, Pos, Value};

pub fn prove(rewrite: &Rewrite) -> Checked {
    let (before, after) = (rewrite.before, rewrite.after);
    for &block in &rewrite.flow.order {
        let mut point = Point { block, index: 0 };
        for &inst in &before[block].insts {
            if let Op::Guard { expect, .. } = before[inst].op {
                let outcome = match after[inst].op {
                    Op::Guard { .. } => after.never_completes(inst).then_some(!expect),
                    _ => Some(expect),
                };
                // A null check may have become part of the cast before it, which that guard's name then shows.
                let name = after.resolve(inst);
                let is_merged = name != inst && is_null_test(rewrite, inst) && is_cast_of_object(rewrite, name);
                if let Some(outcome) = outcome.filter(|_| !is_merged) {
                    prove_outcome(rewrite, point, before[inst].args[0], outcome, before[inst].pos)?;
                }
            }
            point = rewrite.flow.definition(inst).unwrap_or(point);
        }
        let (old, new) = (&before[block].end, &after[block].end);
        if let Some(target) =
            new.args.first().and_then(|&test| new.target_for(after.as_int(test)?)).filter(|_| old.is_branch())
        {
            prove_outcome(rewrite, Point::end_of(after, block), old.args[0], target == old.targets[0], old.pos)?;
        }
    }
    Ok(())
}

fn is_null_test(rewrite: &Rewrite, guard: Value) -> bool {
    let (graph, test) = (rewrite.before, rewrite.before.def(rewrite.before[guard].args[0]));
    matches!((graph[guard].op, test.op), (Op::Guard { expect: false, .. }, Op::Test(_)))
        && graph[test.args[1]].ty.is_null()
}

fn is_cast_of_object(rewrite: &Rewrite, name: Value) -> bool {
    let graph = rewrite.after;
    matches!(graph[name].op, Op::Guard { expect: true, .. })
        && matches!(graph.def(graph[name].args[0]).op, Op::InstanceOf(_))
}

fn prove_outcome(rewrite: &Rewrite, point: Point, mut test: Value, mut outcome: bool, pos: Pos) -> Checked {
    let graph = rewrite.after;
    if let Some(number) = graph.as_int(test) {
        return require((number != 0) == outcome, pos, "this test is folded the wrong way");
    }
    let mut facts = Facts::at(rewrite, point)?;
    if let (Op::Arith(Arith::Xor), &[negated, one]) = (graph.def(test).op, &graph.def(test).args[..])
        && graph.as_int(one) == Some(1)
        && facts.is_flag(negated)
    {
        (test, outcome) = (negated, !outcome);
    }
    require(facts.imply(test, outcome), pos, "nothing decides this test")
}
