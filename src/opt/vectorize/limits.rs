//! How many iterations the vector loop may do: until a counter reaches a bound, and none if accesses overlap.

use super::Result;
use super::body::{Body, Exit, Linear};
use super::lanes::Access;
use crate::ir::{Op, Relation, Value};
use crate::opt::tools::sum::Sum;
use crate::trace::Hindrance;

/// How many pairs of accesses may be tested ahead of one loop.
const MOST_OVERLAP_TESTS: usize = 12;

#[derive(PartialEq)]
pub enum Limit {
    /// If the first iteration's `operands` make `relation` give `outcome`, so many iterations do. A number that does not
    /// fit in an int comes out negative, which is safe.
    Bound { relation: Relation, operands: [Sum; 2], outcome: bool, iterations: Sum },
    /// The index stays inside the array.
    Array(Value, Linear),
    /// A test from before the loop has this outcome.
    Invariant(Value, bool),
}

impl Limit {
    /// The limit that keeps the vector loop from reaching an exit, if its test does not depend on elements.
    pub fn of_exit(body: &Body, Exit { block, test, stays_if }: Exit) -> Option<Self> {
        let inst = body.graph.def(test);
        // An exit on a rare path may be due in most iterations. Only a bounds check is unlikely to be.
        if !body.is_certain(block) && inst.op != Op::Test(Relation::Below) {
            return None;
        }
        if body.is_invariant(test) {
            return Some(Self::Invariant(body.graph.root(test), stays_if));
        }
        let Op::Test(relation) = inst.op else { return None };
        Self::bound(relation, [body.linear(inst.args[0])?, body.linear(inst.args[1])?], stays_if)
    }

    pub fn bound(relation: Relation, [a, b]: [Linear; 2], outcome: bool) -> Option<Self> {
        let (gap, one) = (b.first.clone().plus(&a.first, -1), Sum::constant(1));
        let iterations = match (relation, outcome, a.stride, b.stride) {
            (_, _, 0, 0) => Sum::constant(i32::MAX.into()),
            (Relation::Less, true, 1, 0) | (Relation::Less, true, 0, -1) | (Relation::Below, true, 1, 0) => gap,
            (Relation::Less, false, -1, 0) | (Relation::Less, false, 0, 1) => one.plus(&gap, -1),
            (Relation::Below, true, -1, 0) => one.plus(&a.first, 1),
            (Relation::Equal, false, 1, 0) | (Relation::Equal, false, 0, -1) => gap,
            (Relation::Equal, false, -1, 0) | (Relation::Equal, false, 0, 1) => Sum::default().plus(&gap, -1),
            _ => return None,
        };
        Some(Self::Bound { relation, operands: [a.first, b.first], outcome, iterations })
    }
}

/// Two accesses that a step would make in the wrong order, if their arrays are the same.
#[derive(PartialEq)]
pub struct Overlap {
    pub arrays: [Value; 2],
    /// If this is given, they do so only when the int is unsigned-less than the number.
    pub distance: Option<(Sum, i32)>,
}

/// A step loads first, and then stores in program order. That is wrong if a store reaches an element which a later
/// iteration of the same step loads, or writes with a store that comes earlier in the body.
pub fn overlaps(body: &Body, accesses: &[Access], lanes: i32) -> Result<Vec<Overlap>> {
    let (graph, mut found) = (body.graph, Vec::new());
    let rank = |access: &Access| body.accesses.iter().position(|&inst| inst == access.inst);
    let is_store = |access: &Access| matches!(graph[access.inst].op, Op::Store(_));
    for store in accesses.iter().filter(|access| is_store(access)) {
        let comes_first = |other: &&Access| !is_store(other) || rank(other) < rank(store);
        for other in accesses.iter().filter(comes_first) {
            let arrays = [store.array, other.array].map(|array| graph.root(array));
            let are_both_new = arrays[0] != arrays[1] && arrays.iter().all(|&array| graph[array].op.is_allocation());
            if graph[store.inst].op.location() != graph[other.inst].op.location() || are_both_new {
                continue;
            }
            // By how many iterations the store is ahead. A load after it must see it in the same iteration too.
            let nearest = i32::from(rank(other) < rank(store));
            let ahead = store.index.first.clone().plus(&other.index.first, -1);
            let ahead = Sum::constant((-nearest).into()).plus(&ahead, store.index.stride.into());
            let distance = (store.index.stride == other.index.stride).then_some((ahead, lanes - nearest));
            let overlap = match distance {
                Some((ahead, reach)) if ahead.terms.is_empty() && !(0..reach).contains(&(ahead.constant as i32)) => {
                    continue;
                }
                _ => Overlap { arrays, distance: distance.filter(|(ahead, _)| !ahead.terms.is_empty()) },
            };
            if arrays[0] == arrays[1] && overlap.distance.is_none() {
                return Err(Hindrance::Dependence(body.mention(store.inst), body.mention(other.inst)));
            }
            found.extend((!found.contains(&overlap)).then_some(overlap));
        }
    }
    if found.len() <= MOST_OVERLAP_TESTS { Ok(found) } else { Err(Hindrance::TooLarge) }
}
