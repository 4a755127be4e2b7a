//! Code sinking: moves arithmetic down to the block that needs it, if that runs less often.
//!
//! ```text
//! x = mul a, b                        if rare then b1 else b2
//! if rare then b1 else b2       =>    b1: x = mul a, b; use x
//! b1: use x
//! ```
//!
//! A value moves to a block that its own block dominates, and that dominates all its uses, so its operands are the same
//! there.
//!
//! The pass also copies each hoisted comparison back to its branch. The processor must compare there in any case, and
//! the register allocator should see that the operands are live. Value numbering would undo this, so it must not
//! follow.

use cranelift_entity::SecondaryMap;

use super::Unit;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Block, Graph, Kind, Op, Value, Values};
use crate::trace::Event;

/// A value moves if its new block runs less than this share as often as its old one.
const MOST_SHARE: f32 = 0.5;
/// How many dominators of a value's uses are considered.
const MOST_CANDIDATES: usize = 32;

pub fn run(unit: &mut Unit) -> bool {
    let (cfg, loops) = (unit.cfg(), unit.loops());
    let repeated = repeat_comparisons(unit, &cfg, &loops);
    sink(unit, &cfg, &loops) | repeated
}

fn repeat_comparisons(unit: &mut Unit, cfg: &Cfg, loops: &Loops) -> bool {
    let (graph, mut changed) = (&mut unit.graph, false);
    let homes = cfg.homes(graph);
    for &block in cfg.order.iter().filter(|&&block| loops.header(block).is_some()) {
        let mut local = |graph: &mut Graph, test: Value| {
            if !matches!(graph[test].op, Op::Test(_)) || loops.header(homes[test]) == loops.header(block) {
                return test;
            }
            let copy = graph.duplicate(test);
            graph[block].insts.push(copy);
            unit.trace.count(Event::ScheduleComparison);
            changed = true;
            copy
        };
        for inst in std::mem::take(&mut graph[block].insts) {
            if matches!(graph[inst].op, Op::Guard { .. } | Op::Select) {
                graph[inst].args[0] = local(graph, graph[inst].args[0]);
            }
            graph[block].insts.push(inst);
        }
        if graph[block].end.is_branch() {
            graph[block].end.args[0] = local(graph, graph[block].end.args[0]);
        }
    }
    changed
}

/// Walks backward, so that a value is placed after all its users are.
fn sink(unit: &mut Unit, cfg: &Cfg, loops: &Loops) -> bool {
    let graph = &mut unit.graph;
    let mut needs = Needs { cfg, blocks: graph.value_table(None) };
    // What each block receives, last first.
    let mut arrivals = graph.block_table(Values::new());
    for &block in &cfg.order {
        graph[block].end.args.iter().for_each(|&arg| needs.add(arg, block));
    }
    for &block in cfg.order.iter().rev() {
        let mut staying = Values::with_capacity(graph[block].insts.len());
        for &inst in graph[block].insts.iter().rev() {
            let latest = needs.blocks[inst].filter(|&latest| latest != block && is_movable(graph, inst));
            let target = latest.and_then(|latest| rarest_block(cfg, loops, block, latest));
            graph[inst].uses().for_each(|used| needs.add(used, target.unwrap_or(block)));
            target.map_or(&mut staying, |target| &mut arrivals[target]).push(inst);
        }
        staying.reverse();
        graph[block].insts = staying;
    }
    let mut changed = false;
    for &block in cfg.order.iter().filter(|&&block| !arrivals[block].is_empty()) {
        let start = usize::from(graph[block].insts.first().is_some_and(|&first| graph[first].op == Op::Catch));
        graph[block].insts.insert_many(start, arrivals[block].iter().rev().copied());
        arrivals[block].iter().for_each(|_| unit.trace.count(Event::ScheduleValue));
        changed = true;
    }
    changed
}

/// For each value, the nearest block that dominates all the uses seen so far.
struct Needs<'a> {
    cfg: &'a Cfg,
    blocks: SecondaryMap<Value, Option<Block>>,
}

impl Needs<'_> {
    fn add(&mut self, value: Value, user: Block) {
        self.blocks[value] = Some(self.blocks[value].map_or(user, |other| self.cfg.common_dominator(user, other)));
    }
}

/// What has a reference among its operands stays, since moving it would keep that object alive for longer.
fn is_movable(graph: &Graph, inst: Value) -> bool {
    graph.effects(inst).is_pure() && graph[inst].args.iter().all(|&arg| graph.kind(arg) != Kind::Ref)
}

fn rarest_block(cfg: &Cfg, loops: &Loops, home: Block, latest: Block) -> Option<Block> {
    let frequency = &loops.frequency;
    let between = std::iter::successors(Some(latest), |&block| cfg.idom(block)).take_while(|&block| block != home);
    let rarest = between.take(MOST_CANDIDATES).min_by(|&a, &b| frequency[a].total_cmp(&frequency[b]));
    rarest.filter(|&block| frequency[block] < MOST_SHARE * frequency[home])
}
