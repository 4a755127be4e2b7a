//! The scalar loop, as the vectorizer sees it.

use cranelift_entity::SecondaryMap;

use super::Result;
use crate::analysis::alias::split_offset;
use crate::analysis::counted_loop::LARGEST_CONSTANT;
use crate::analysis::{Cfg, Loop, Loops};
use crate::bytecode::Storage;
use crate::ir::{Arith, Block, Graph, Kind, Location, Op, Relation, Value};
use crate::opt::tools::sum::Sum;
use crate::trace::{Hindrance, Mention};

const MOST_INSTRUCTIONS: usize = 120;
/// This bounds the paths through the body too.
const MOST_BRANCHES: usize = 8;

/// An int to which each iteration adds the same constant, modulo 2^32.
#[derive(Clone, PartialEq)]
pub struct Linear {
    /// Its value in the first iteration, in terms of values from before the loop.
    pub first: Sum,
    pub stride: i32,
}

/// A branch out of the loop, or a guard.
#[derive(Clone, Copy)]
pub struct Exit {
    pub block: Block,
    pub test: Value,
    pub stays_if: bool,
}

/// A value that tests pick.
pub enum Choice {
    Value(Value),
    /// The test, and what it picks if it holds and if not.
    Either(Value, Box<[Choice; 2]>),
}

pub struct Body<'a> {
    pub graph: &'a Graph<'a>,
    pub cfg: &'a Cfg,
    loops: &'a Loops,
    pub homes: &'a SecondaryMap<Value, Block>,
    pub lp: &'a Loop,
    pub entry: Block,
    pub latch: Block,
    /// The loads and stores of elements, in program order.
    pub accesses: Vec<Value>,
    pub exits: Vec<Exit>,
}

impl<'a> Body<'a> {
    pub fn new(
        graph: &'a Graph<'a>,
        cfg: &'a Cfg,
        loops: &'a Loops,
        homes: &'a SecondaryMap<Value, Block>,
        lp: &'a Loop,
    ) -> Result<Self> {
        let (entry, latch) = loops.entry_and_latch(cfg, lp).ok_or(Hindrance::Shape)?;
        let mut body = Self { graph, cfg, loops, homes, lp, entry, latch, accesses: Vec::new(), exits: Vec::new() };
        lp.blocks.iter().try_for_each(|&block| body.read(block))?;
        let size: usize = lp.blocks.iter().map(|&block| graph[block].insts.len()).sum();
        let branches = lp.blocks.iter().filter(|&&block| graph[block].end.is_branch()).count();
        match body.accesses.is_empty() {
            true => Err(Hindrance::NoArray),
            false if size > MOST_INSTRUCTIONS || branches > MOST_BRANCHES => Err(Hindrance::TooLarge),
            false => Ok(body),
        }
    }

    fn read(&mut self, block: Block) -> Result<()> {
        let (graph, end) = (self.graph, &self.graph[block].end);
        for &inst in &graph[block].insts {
            match graph[inst].op {
                Op::Guard { expect, .. } => {
                    self.exits.push(Exit { block, test: graph[inst].args[0], stays_if: expect })
                }
                op if matches!(op.location(), Some(Location::Element(storage)) if storage != Storage::Reference) => {
                    self.accesses.push(inst);
                }
                Op::Poll => {}
                // What has no effect is in the way only if the kernel needs its value.
                op if !graph.effects(inst).is_required && !op.is_allocation() => {}
                _ => return Err(Hindrance::Operation(self.mention(inst))),
            }
        }
        if !(end.is_jump() || end.is_branch()) || (block != self.lp.header && self.cfg.closes_cycle(block)) {
            return Err(Hindrance::Shape);
        }
        if let Some(leaving) = end.targets.iter().position(|&target| !self.contains(target)) {
            self.exits.push(Exit { block, test: end.args[0], stays_if: leaving == 1 });
        }
        Ok(())
    }

    pub fn mention(&self, inst: Value) -> Mention {
        Mention::of(self.graph, inst)
    }

    pub fn contains(&self, block: Block) -> bool {
        self.loops.contains(self.lp, block)
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        !self.contains(self.homes[self.graph.root(value)])
    }

    /// Whether each whole iteration runs the block.
    pub fn is_certain(&self, block: Block) -> bool {
        self.cfg.dominates(block, self.latch)
    }

    /// What a phi of the header receives on entry, and from the back edge.
    pub fn inputs(&self, phi: Value) -> Option<[Value; 2]> {
        let index = self.graph[self.lp.header].params.iter().position(|&param| param == phi)?;
        Some([self.entry, self.latch].map(|block| self.graph[block].end.args[index]))
    }

    /// The start and the step of a phi that counts.
    fn counter(&self, phi: Value) -> Option<(Value, i64)> {
        let [start, next] = self.inputs(phi).filter(|_| self.graph.kind(phi) == Kind::Int)?;
        let (base, step) = split_offset(self.graph, next);
        (base == Some(phi) && i64::from(step).abs() <= LARGEST_CONSTANT).then_some((start, step.into()))
    }

    pub fn linear(&self, value: Value) -> Option<Linear> {
        let is_term = |term: Value| self.is_invariant(term) || self.counter(term).is_some();
        let sum = (self.graph.kind(value) == Kind::Int).then(|| Sum::linear(self.graph, value, &is_term))??;
        let mut linear = Linear { first: Sum::constant(sum.constant), stride: 0 };
        for (term, factor) in sum.terms {
            let (start, step) = self.counter(term).unwrap_or((term, 0));
            linear.first = linear.first.plus(&Sum::of(self.graph, start), factor);
            linear.stride = linear.stride.wrapping_add((step * factor) as i32);
        }
        Some(linear)
    }

    /// What a select, or a phi inside the body, chooses from.
    pub fn choice(&self, value: Value) -> Option<Choice> {
        let (graph, merge) = (self.graph, self.homes[value]);
        if let (Op::Select, &[test, yes, no]) = (graph[value].op, &graph[value].args[..]) {
            return Some(Choice::Either(test, Box::new([yes, no].map(Choice::Value))));
        }
        let index = graph[merge].params.iter().position(|&phi| phi == value).filter(|_| merge != self.lp.header)?;
        self.choice_after(self.cfg.idom(merge)?, merge, index)
    }

    /// The input of a merge's phi on the paths from `block`; `None` if none of them leads there.
    fn choice_after(&self, block: Block, merge: Block, index: usize) -> Option<Choice> {
        let end = &self.graph[block].end;
        let follow = |next: Block| {
            let may_arrive = self.contains(next) && next != self.lp.header;
            may_arrive.then(|| self.choice_after(next, merge, index))?
        };
        match end.targets[..] {
            [next] if next == merge => Some(Choice::Value(end.args[index])),
            [yes, no] => match [yes, no].map(follow) {
                [Some(yes), Some(no)] => Some(Choice::Either(end.args[0], Box::new([yes, no]))),
                [yes, no] => yes.or(no),
            },
            _ => follow(end.targets[0]),
        }
    }

    /// A value as arithmetic on two operands. A choice of the lesser or the greater of two integers counts too.
    pub fn arithmetic(&self, value: Value) -> Option<(Arith, Value, Value)> {
        let graph = self.graph;
        if let (Op::Arith(op), &[a, b]) = (graph[value].op, &graph[value].args[..]) {
            return Some((op, a, b));
        }
        let Choice::Either(test, picks) = self.choice(value)? else { return None };
        let (Op::Test(Relation::Less), &[a, b], [Choice::Value(yes), Choice::Value(no)]) =
            (graph[test].op, &graph[test].args[..], *picks)
        else {
            return None;
        };
        let [a, b, yes, no] = [a, b, yes, no].map(|operand| graph.root(operand));
        match (yes, no) {
            _ if graph.kind(a).is_float() => None,
            picks if picks == (a, b) => Some((Arith::Min, a, b)),
            picks => (picks == (b, a)).then_some((Arith::Max, a, b)),
        }
    }

    /// Tests with outcomes that hold whenever the block runs. Those that each iteration passes are left out.
    pub fn conditions(&self, block: Block) -> impl Iterator<Item = (Value, bool)> {
        let dominators = std::iter::successors(Some(block), |&below| self.cfg.idom(below));
        dominators.take_while(|&above| !self.is_certain(above)).filter_map(|above| {
            let &[pred] = self.cfg.preds(above) else { return None };
            let end = &self.graph[pred].end;
            end.is_branch().then(|| (end.args[0], end.targets[0] == above))
        })
    }
}
