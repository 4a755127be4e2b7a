//! Loop predication: replaces the bounds checks of a counted loop with checks of the first and the last index, ahead of
//! it.
//!
//! ```text
//! for (i = start; i < n; i++)            guard start + 1 >= 0
//!     guard 0 <= i + 1 < length    =>    guard n < length
//!     load a[i + 1]                      for (i = start; i < n; i++) load a[i + 1]
//! ```
//!
//! An index that is linear in the counter moves one way, so it is in bounds throughout if it is at both ends. The ends
//! are computed in 64 bits, where nothing wraps, and further guards check that the counter does not wrap either. A
//! failed guard only starts the loop in the interpreter, as a hoisted one does.

mod long_counters;

use cranelift_entity::SecondaryMap;

pub use self::long_counters::run as narrow_counters;
use super::Unit;
use super::tools::sum::Sum;
use crate::analysis::alias::split_offset;
use crate::analysis::counted_loop::CountedLoop;
use crate::analysis::{Cfg, Loop, Loops, Range};
use crate::contract::Reason;
use crate::contract::host::Constant;
use crate::ir::{Arith, Block, Graph, Op, Pos, Relation, Value};
use crate::trace::Event;

/// If the profile shows fewer iterations, the guards ahead of a loop cost more than the checks in it.
const FEWEST_ITERATIONS: f32 = 4.0;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops) = (unit.cfg(), unit.loops());
    let (homes, is_profiled) = (cfg.homes(&unit.graph), unit.graph.is_profiled());
    let mut changed = false;
    for lp in &loops.all {
        if let Some(counted) = CountedLoop::find(&unit.graph, &cfg, &loops, &homes, lp)
            && !(is_profiled && loops.frequency[lp.header] < FEWEST_ITERATIONS * loops.frequency[counted.entry])
        {
            let predicator = Predicator { cfg: &cfg, loops: &loops, homes: &homes, lp, counted };
            changed |= predicator.replace_checks(unit);
        }
    }
    changed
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

    /// The last value of the counter that passes the loop's test.
    fn last_passing(&self, graph: &mut Graph, start: &Sum, pos: Pos) -> Sum {
        let CountedLoop { entry, step, offset, limit, slack, .. } = self.counted;
        let bound = self.start_or_limit(graph, limit).plus(&Sum::constant(slack - offset), 1);
        if step.abs() == 1 {
            return bound;
        }
        // Adding one step keeps the distance from being negative where the loop runs zero times, so the division rounds
        // the right way.
        let distance = bound.plus(start, -1).plus(&Sum::constant(step), 1).emit(graph, entry, pos);
        let stride = graph.constant(Constant::Long(step));
        let iterations = graph.append(entry, Op::Arith(Arith::Div), &[distance, stride], pos);
        start.clone().plus(&Sum::of(graph, iterations), step).plus(&Sum::constant(step), -1)
    }

    /// The loop's start or limit as an expression. `length - 1` is taken apart, since it cannot wrap and often cancels
    /// against the array's length.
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

    /// The index and the length of a bounds check whose index is linear in the counter.
    fn bounds_check(&self, graph: &Graph, inst: Value) -> Option<(Sum, Value)> {
        let Op::Guard { expect: true, .. } = graph[inst].op else { return None };
        let test = &graph[graph[inst].args[0]];
        let (Op::Test(Relation::Below), &[index, length]) = (test.op, &test.args[..]) else { return None };
        let is_term = |value: Value| value == self.counted.counter || self.is_invariant(graph, value);
        let index = Sum::linear(graph, index, &is_term).filter(|_| self.is_invariant(graph, length))?;
        index.terms.iter().any(|term| term.0 == self.counted.counter).then_some((index, length))
    }

    /// Emits guards in the preheader, each of the form `expression >= 0`, and turns the check into a `narrow`.
    /// `is_tested` tells whether the check comes after the loop's test.
    fn replace_check(&self, graph: &mut Graph, guard: Value, index: Sum, length: Value, is_tested: bool) {
        let CountedLoop { entry, counter, step, offset, .. } = self.counted;
        let (pos, start) = (graph[guard].pos, self.start_or_limit(graph, self.counted.start));
        let last = self.last_passing(graph, &start, pos);
        let beyond = last.clone().plus(&Sum::constant(step), 1);
        let scale = index.terms.iter().find(|term| term.0 == counter).map_or(0, |term| term.1);
        let index_at =
            |at: &Sum| index.clone().plus(&Sum { terms: vec![(counter, 1)], constant: 0 }, -scale).plus(at, scale);
        let room_above = |index: &Sum| Sum::of(graph, length).plus(index, -1).plus(&Sum::constant(1), -1);
        // A check that comes before the loop's test also runs for the counter that fails the test, and runs at least
        // once.
        let (first, end) = (index_at(&start), index_at(if is_tested { &last } else { &beyond }));
        let (low, high) = if (scale > 0) == (step > 0) { (&first, &end) } else { (&end, &first) };
        let mut conditions = vec![low.clone(), room_above(high)];
        if !is_tested {
            conditions.extend([first.clone(), room_above(&first)]);
        }
        // `value + offset` has not passed the end of the ints in this direction.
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
