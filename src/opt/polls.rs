//! Puts a safepoint poll at each loop's header, so that other threads can stop this one.
//!
//! An innermost loop that makes no calls needs none if it soon ends by itself: if it walks an array, or counts to a
//! small number.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Unit;
use crate::analysis::alias::split_offset;
use crate::analysis::counted_loop::{CountedLoop, LARGEST_CONSTANT};
use crate::analysis::{Cfg, Loop, Loops, Range};
use crate::ir::{Arith, Block, Graph, Location, Op, Value};
use crate::trace::Event;

const MOST_UNPOLLED_ITERATIONS: i64 = 1 << 16;

pub fn insert(unit: &mut Unit) {
    if !unit.cfg().has_cycles() {
        return;
    }
    let (cfg, loops, graph) = (unit.cfg(), unit.loops(), &mut unit.graph);
    let homes = cfg.homes(graph);
    let inspector = LoopInspector { graph, cfg: &cfg, loops: &loops, homes: &homes };
    let mut short = EntitySet::new();
    for lp in loops
        .all
        .iter()
        .filter(|lp| inspector.has_quick_iterations(lp) && (inspector.walks_array(lp) || inspector.counts_few(lp)))
    {
        short.insert(lp.header);
        unit.trace.count(Event::PollsLeftOut);
    }
    for block in cfg.headers().filter(|&block| !short.contains(block)) {
        let checkpoint = graph[block].insts.iter().position(|&inst| graph[inst].op == Op::Checkpoint);
        let pos = checkpoint.map_or(graph[block].end.pos, |index| graph[graph[block].insts[index]].pos);
        let poll = graph.create(Op::Poll, &[], pos);
        graph[block].insts.insert(checkpoint.map_or(0, |index| index + 1), poll);
    }
}

struct LoopInspector<'a> {
    graph: &'a Graph<'a>,
    cfg: &'a Cfg,
    loops: &'a Loops,
    homes: &'a SecondaryMap<Value, Block>,
}

impl LoopInspector<'_> {
    /// Whether one iteration takes a short time.
    fn has_quick_iterations(&self, lp: &Loop) -> bool {
        let graph = self.graph;
        let can_take_long = |&inst: &Value| {
            matches!(
                graph[inst].op,
                Op::Call(_) | Op::CopyElements(_) | Op::FillElements(_) | Op::NewArray(_) | Op::NewArrayLike | Op::Lock
            )
        };
        lp.blocks[1..].iter().all(|&block| !self.cfg.closes_cycle(block))
            && !lp.blocks.iter().flat_map(|&block| &graph[block].insts).any(can_take_long)
    }

    /// Whether each iteration accesses an element at an index that moves by a constant.
    fn walks_array(&self, lp: &Loop) -> bool {
        let graph = self.graph;
        let Some((_, latch)) = self.loops.entry_and_latch(self.cfg, lp) else { return false };
        let steps = |value: Value| {
            let counter = split_offset(graph, value).0;
            graph[lp.header].params.iter().position(|&param| Some(param) == counter).is_some_and(|index| {
                let (stepped, step) = split_offset(graph, graph[latch].end.args[index]);
                stepped == counter && (1..=LARGEST_CONSTANT).contains(&i64::from(step).abs())
            })
        };
        let is_fixed = |value: Value| !self.loops.contains(lp, self.homes[graph.root(value)]);
        let moves = |index: Value| match (graph.def(index).op, &graph.def(index).args[..]) {
            (Op::Arith(Arith::Add), &[a, b]) => (steps(a) && is_fixed(b)) || (steps(b) && is_fixed(a)),
            _ => steps(index),
        };
        let certain = lp.blocks.iter().filter(|&&block| self.cfg.dominates(block, latch));
        certain.flat_map(|&block| &graph[block].insts).any(|&inst| {
            matches!(graph[inst].op, Op::Load(Location::Element(_)) | Op::Store(Location::Element(_)))
                && moves(graph[inst].args[1])
        })
    }

    fn counts_few(&self, lp: &Loop) -> bool {
        CountedLoop::find(self.graph, self.cfg, self.loops, self.homes, lp).is_some_and(|counted| {
            let (start, limit) = (Range::of(self.graph, counted.start), Range::of(self.graph, counted.limit));
            let distance = if counted.step > 0 { limit.1 - start.0 } else { start.1 - limit.0 };
            let is_far_from_wrapping = |bound: &i64| bound.abs() < i64::from(i32::MAX) - 2 * LARGEST_CONSTANT;
            distance <= MOST_UNPOLLED_ITERATIONS
                && [start.0, start.1, limit.0, limit.1].iter().all(is_far_from_wrapping)
        })
    }
}
