//! Writes the code between a loop's preheader and its header.
//!
//! ```text
//! entry:   if the first limit is less than one step then merge(the phis' first values) else vector
//! vector:  count = the least of all limits, or 0 if accesses overlap
//!          done = vectors count, ..
//!          jump merge(the phis' values after `done` iterations)
//! merge:   jump header
//! ```

use super::body::Linear;
use super::carried::Carried;
use super::lanes::Scalar;
use super::limits::{Limit, Overlap};
use super::plan::Plan;
use crate::ir::{Arith, Block, Graph, Op, Pos, Relation, Terminator, Value};
use crate::opt::tools::sum::Sum;

/// How likely a loop is too short for one step.
const SHORT_CHANCE: f32 = 0.2;

struct Writer<'a, 'h> {
    graph: &'a mut Graph<'h>,
    block: Block,
    pos: Pos,
}

pub fn emit(graph: &mut Graph, Plan { header, entry, kernel, scalars, carried, limits, overlaps }: Plan) {
    let (firsts, pos) = (graph[entry].end.args.clone(), graph[header].end.pos);
    let [skip, vector, merge] = [(); 3].map(|()| graph.add_block());
    let phis = graph[header].params.clone();
    let merged: Vec<_> = phis.iter().map(|&phi| graph.add_param(merge, graph[phi].ty, pos)).collect();
    graph[merge].end = Terminator::jump(header, &merged, pos);
    graph[skip].end = Terminator::jump(merge, &firsts, pos);

    let lanes = graph.int(kernel.lanes() as i32);
    let mut out = Writer { graph, block: entry, pos };
    let mut count = out.iterations(&limits[0]);
    let is_short = out.emit(Op::Test(Relation::Less), &[count, lanes]);
    out.graph[entry].end = Terminator::branch(is_short, [skip, vector], SHORT_CHANCE, pos);

    out.block = vector;
    for limit in &limits[1..] {
        let iterations = out.iterations(limit);
        count = out.emit(Op::Arith(Arith::Min), &[count, iterations]);
    }
    for overlap in &overlaps {
        let overlaps = out.overlaps(overlap);
        count = out.count_if(overlaps, false, count);
    }
    let operands: Vec<_> = [count].into_iter().chain(scalars.iter().map(|scalar| out.scalar(scalar))).collect();
    let kernel = out.graph.kernels.push(kernel);
    let done = out.emit(Op::Vectors(kernel), &operands);
    let lasts: Vec<_> = carried.iter().zip(firsts).map(|(carried, first)| out.after(carried, first, done)).collect();
    out.graph[vector].end = Terminator::jump(merge, &lasts, pos);
}

impl Writer<'_, '_> {
    fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        self.graph.append(self.block, op, args, self.pos)
    }

    fn int(&mut self, sum: &Sum) -> Value {
        sum.emit_int(self.graph, self.block, self.pos)
    }

    fn scalar(&mut self, scalar: &Scalar) -> Value {
        match scalar {
            Scalar::Value(value) => *value,
            Scalar::Constant(constant) => self.graph.constant(*constant),
            Scalar::Int(sum) => self.int(sum),
        }
    }

    /// `count` if the test has this outcome, and else 0.
    fn count_if(&mut self, test: Value, outcome: bool, count: Value) -> Value {
        let zero = self.graph.int(0);
        self.emit(Op::Select, &if outcome { [test, count, zero] } else { [test, zero, count] })
    }

    fn iterations(&mut self, limit: &Limit) -> Value {
        match limit {
            Limit::Bound { relation, operands, outcome, iterations } => {
                let operands = operands.each_ref().map(|operand| self.int(operand));
                let (test, iterations) = (self.emit(Op::Test(*relation), &operands), self.int(iterations));
                self.count_if(test, *outcome, iterations)
            }
            Limit::Array(array, index) => {
                let length = self.emit(Op::Length, &[*array]);
                let length = Linear { first: Sum::of(self.graph, length), stride: 0 };
                let bound = Limit::bound(Relation::Below, [index.clone(), length], true);
                self.iterations(&bound.expect("an index moves by one at most"))
            }
            &Limit::Invariant(test, outcome) => {
                let all = self.graph.int(i32::MAX);
                self.count_if(test, outcome, all)
            }
        }
    }

    fn overlaps(&mut self, Overlap { arrays, distance }: &Overlap) -> Value {
        let are_same = self.emit(Op::Test(Relation::Equal), arrays);
        let Some((distance, reach)) = distance else { return are_same };
        let operands = [self.int(distance), self.graph.int(*reach)];
        let is_near = self.emit(Op::Test(Relation::Below), &operands);
        self.emit(Op::Arith(Arith::And), &[are_same, is_near])
    }

    /// What a phi that starts as `first` holds after `done` iterations, which may be none.
    fn after(&mut self, carried: &Carried, first: Value, done: Value) -> Value {
        let advanced = |from: Sum, stride: i32| from.plus(&Sum::of(self.graph, done), stride.into());
        let last = match carried {
            &Carried::Counter(stride) => return self.int(&advanced(Sum::of(self.graph, first), stride)),
            &Carried::Invariant(value) => value,
            Carried::Linear(Linear { first, stride }) => {
                self.int(&advanced(first.clone().plus(&Sum::constant((*stride).into()), -1), *stride))
            }
            &Carried::Total(index) => self.emit(Op::Reduced(index as u32, self.graph.kind(first)), &[done]),
        };
        self.emit(Op::Select, &[done, last, first])
    }
}
