//! Replaces the bounds checks of a counted loop with checks of the first and the last index, ahead of it.
//!
//! An index that is linear in the counter moves one way, so it is in bounds throughout if it is at both
//! ends. The ends are computed in 64 bits, where nothing wraps, and the counter is checked not to wrap
//! either. A failed predicate only starts the loop in the interpreter, as a hoisted guard does.

use cranelift_entity::SecondaryMap;

use super::Unit;
use crate::analysis::alias::split_offset;
use crate::analysis::counted_loop::{CountedLoop, LARGEST_CONSTANT};
use crate::analysis::{Cfg, Loop, Loops, Range};
use crate::contract::Reason;
use crate::contract::host::Constant;
use crate::ir::{Arith, Block, Graph, Kind, Math, Op, Pos, Relation, Value};
use crate::trace::Event;

/// How many operations deep an index is taken apart.
const MOST_DEPTH: u32 = 4;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops) = (unit.cfg(), unit.loops());
    let homes = cfg.homes(&unit.graph);
    let mut changed = false;
    for lp in &loops.all {
        if let Some(counted) = CountedLoop::find(&unit.graph, &cfg, &loops, &homes, lp) {
            let predicator = Predicator { cfg: &cfg, loops: &loops, homes: &homes, lp, counted };
            changed |= predicator.replace_checks(unit);
        }
    }
    changed
}

/// A sum of multiples of ints and longs, and a constant, with no wrapping.
#[derive(Clone, Default)]
struct Sum {
    terms: Vec<(Value, i64)>,
    constant: i64,
}

impl Sum {
    fn constant(constant: i64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    fn of(graph: &Graph, value: Value) -> Self {
        graph
            .as_integer(value)
            .map_or_else(|| Self { terms: vec![(graph.root(value), 1)], constant: 0 }, Self::constant)
    }

    fn plus(mut self, other: &Self, times: i64) -> Self {
        self.constant += other.constant * times;
        for &(value, factor) in &other.terms {
            match self.terms.iter_mut().find(|term| term.0 == value) {
                Some(term) => term.1 += factor * times,
                None => self.terms.push((value, factor * times)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }

    fn is_never_negative(&self, graph: &Graph) -> bool {
        let least = |&(value, factor): &(Value, i64)| {
            let Range(low, high) = (graph.kind(value) == Kind::Int).then(|| Range::of(graph, value))?;
            Some((low * factor).min(high * factor))
        };
        self.terms.iter().map(least).sum::<Option<i64>>().is_some_and(|least| least + self.constant >= 0)
    }

    fn emit(&self, graph: &mut Graph, block: Block, pos: Pos) -> Value {
        let mut sum = graph.constant(Constant::Long(self.constant));
        for &(mut value, factor) in &self.terms {
            if graph.kind(value) == Kind::Int {
                value = graph.append(block, Op::Math(Math::Convert(Kind::Long)), &[value], pos);
            }
            let size = graph.constant(Constant::Long(factor.abs()));
            let term = graph.append(block, Op::Arith(Arith::Mul), &[value, size], pos);
            sum = graph.append(block, Op::Arith(if factor > 0 { Arith::Add } else { Arith::Sub }), &[sum, term], pos);
        }
        sum
    }
}

struct Predicator<'a> {
    cfg: &'a Cfg,
    loops: &'a Loops,
    homes: &'a SecondaryMap<Value, Block>,
    lp: &'a Loop,
    counted: CountedLoop,
}

impl Predicator<'_> {
    fn is_invariant(&self, graph: &Graph, value: Value) -> bool {
        !self.loops.contains(self.lp, self.homes[graph.root(value)])
    }

    /// An int as a sum in the counter and in invariants, equal to it in its low 32 bits.
    fn linear(&self, graph: &Graph, value: Value, depth: u32) -> Option<Sum> {
        let inst = graph.def(value);
        if graph.root(value) == self.counted.counter || self.is_invariant(graph, value) {
            return Some(Sum::of(graph, value));
        }
        let Op::Arith(op) = inst.op else { return None };
        let operand = |index: usize| self.linear(graph, inst.args[index], depth.checked_sub(1)?);
        let sum = match (op, graph.as_integer(inst.args[1])) {
            (Arith::Add, _) => operand(0)?.plus(&operand(1)?, 1),
            (Arith::Sub, _) => operand(0)?.plus(&operand(1)?, -1),
            (Arith::Mul, Some(factor)) => Sum::default().plus(&operand(0)?, factor),
            (Arith::Shl, Some(distance)) => Sum::default().plus(&operand(0)?, 1 << (distance & 31)),
            _ => return None,
        };
        sum.terms
            .iter()
            .map(|term| term.1)
            .chain([sum.constant])
            .all(|number| number.abs() <= LARGEST_CONSTANT)
            .then_some(sum)
    }

    /// The furthest value of the counter that passes the test. For a loop that runs at all, it is reached.
    fn last_passing(&self, graph: &mut Graph, start: &Sum, pos: Pos) -> Sum {
        let CountedLoop { entry, step, offset, limit, slack, .. } = self.counted;
        let bound = self.start_or_limit(graph, limit).plus(&Sum::constant(slack - offset), 1);
        if step.abs() == 1 {
            return bound;
        }
        // With one more step in it, the distance is not negative for a loop that just fails to run.
        let distance = bound.plus(start, -1).plus(&Sum::constant(step), 1).emit(graph, entry, pos);
        let stride = graph.constant(Constant::Long(step));
        let iterations = graph.append(entry, Op::Arith(Arith::Div), &[distance, stride], pos);
        start.clone().plus(&Sum::of(graph, iterations), step).plus(&Sum::constant(step), -1)
    }

    /// `length - 1` is taken apart, since it cannot wrap and often cancels.
    fn start_or_limit(&self, graph: &Graph, value: Value) -> Sum {
        match split_offset(graph, value) {
            (Some(base), offset @ ..0) if Range::of(graph, base).0 >= 0 => {
                Sum::of(graph, base).plus(&Sum::constant(offset.into()), 1)
            }
            _ => Sum::of(graph, value),
        }
    }

    fn replace_checks(&self, unit: &mut Unit) -> bool {
        let (counted, mut changed) = (&self.counted, false);
        for &block in self.lp.blocks.iter().filter(|&&block| self.cfg.dominates(block, counted.latch)) {
            let mut is_tested =
                self.cfg.dominates(counted.body, block) && !(block == counted.body && counted.guard.is_some());
            for inst in unit.graph[block].insts.clone() {
                is_tested |= counted.guard == Some(inst);
                if let Some((index, length)) =
                    self.bounds_check(&unit.graph, inst).filter(|_| unit.may_hoist_guard(inst))
                {
                    self.replace_check(&mut unit.graph, inst, index, length, is_tested);
                    unit.trace.count(Event::PredicateCheck);
                    changed = true;
                }
            }
        }
        changed
    }

    fn bounds_check(&self, graph: &Graph, inst: Value) -> Option<(Sum, Value)> {
        let Op::Guard { expect: true, .. } = graph[inst].op else { return None };
        let test = &graph[graph[inst].args[0]];
        let (Op::Test(Relation::Below), &[index, length]) = (test.op, &test.args[..]) else { return None };
        let index = self.linear(graph, index, MOST_DEPTH).filter(|_| self.is_invariant(graph, length))?;
        index.terms.iter().any(|term| term.0 == self.counted.counter).then_some((index, length))
    }

    fn replace_check(&self, graph: &mut Graph, guard: Value, index: Sum, length: Value, is_tested: bool) {
        let CountedLoop { entry, counter, step, offset, .. } = self.counted;
        let (pos, start) = (graph[guard].pos, self.start_or_limit(graph, self.counted.start));
        let last = self.last_passing(graph, &start, pos);
        let beyond = last.clone().plus(&Sum::constant(step), 1);
        let scale = index.terms.iter().find(|term| term.0 == counter).map_or(0, |term| term.1);
        let index_at =
            |at: &Sum| index.clone().plus(&Sum { terms: vec![(counter, 1)], constant: 0 }, -scale).plus(at, scale);
        let room_above = |index: &Sum| Sum::of(graph, length).plus(index, -1).plus(&Sum::constant(1), -1);
        // Ahead of the test, a check also runs for the value that fails it, and at least once.
        let (first, end) = (index_at(&start), index_at(if is_tested { &last } else { &beyond }));
        let (low, high) = if (scale > 0) == (step > 0) { (&first, &end) } else { (&end, &first) };
        let mut conditions = vec![low.clone(), room_above(high)];
        if !is_tested {
            conditions.extend([first.clone(), room_above(&first)]);
        }
        let fits_int = |value: &Sum, offset: i64, direction: i64| {
            let edge = i64::from(if direction > 0 { i32::MAX } else { i32::MIN });
            Sum::default().plus(&Sum::constant(edge - offset).plus(value, -1), direction.signum())
        };
        conditions.extend([
            fits_int(&beyond, 0, step),
            fits_int(&beyond, offset, step),
            fits_int(&start, offset, offset),
        ]);
        conditions.retain(|condition| !condition.is_never_negative(graph));
        for condition in conditions {
            let (value, zero) = (condition.emit(graph, entry, pos), graph.constant(Constant::Long(0)));
            let is_negative = graph.append(entry, Op::Test(Relation::Less), &[value, zero], pos);
            graph.append(entry, Op::Guard { expect: false, reason: Reason::LoopPredicate }, &[is_negative], pos);
        }
        match graph[guard].args.get(1).copied() {
            Some(subject) => (graph[guard].op, graph[guard].args) = (Op::Narrow, [subject][..].into()),
            None => graph.remove(guard),
        }
    }
}
