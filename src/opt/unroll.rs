//! Repeats the body of a small, hot innermost loop, so that several iterations share one poll and one
//! jump back. Each copy keeps its exits, so any loop qualifies, counted or not.

use rustc_hash::FxHashMap;

use super::Unit;
use super::duplicate::{Copies, Renaming, open_target};
use crate::ir::{Block, Cfg, Graph, Loop, Loops, Op, Terminator};

/// The most instructions in the unrolled loop.
const MOST_INSTRUCTIONS: usize = 48;
const MOST_COPIES: usize = 4;
/// A loop must repeat this often each time it is entered, by its profile.
const FEWEST_ITERATIONS: f32 = 16.0;

pub fn run(unit: &mut Unit) -> bool {
    let graph = &mut unit.graph;
    let cfg = Cfg::new(graph);
    let loops = Loops::new(graph, &cfg);
    let (mut copies, mut changed) = (Copies::default(), false);
    for lp in loops.all.iter().filter(|lp| lp.is_innermost) {
        let Some((entry, latch)) = loops.entry_and_latch(&cfg, lp) else { continue };
        let insts = || lp.blocks.iter().flat_map(|&block| &graph[block].insts).map(|&inst| &graph[inst]);
        let size = insts().filter(|inst| inst.op != Op::Narrow).count() + lp.blocks.len();
        let is_light = insts().all(|inst| {
            !matches!(inst.op, Op::Call(_) | Op::InitClass(_) | Op::Unresolved(_) | Op::Fail(_))
                && !inst.op.is_allocation()
        });
        let is_simple = lp.blocks[1..].iter().all(|&block| !cfg.closes_cycle(block));
        let is_hot = loops.frequency[lp.header] >= FEWEST_ITERATIONS * loops.frequency[entry].max(0.1);
        let factor = (MOST_INSTRUCTIONS / size).min(MOST_COPIES);
        if is_light && is_simple && is_hot && factor > 1 {
            unroll(graph, &mut copies, lp, latch, factor);
            unit.recorder.fired("unroll.loop");
            changed = true;
        }
    }
    if changed {
        copies.repair(graph);
    }
    changed
}

fn unroll(graph: &mut Graph, copies: &mut Copies, lp: &Loop, latch: Block, factor: usize) {
    // Each way out gets a block of its own, which is copied with the loop.
    let mut blocks = lp.blocks.clone();
    for &block in &lp.blocks {
        for index in 0..graph[block].end.targets.len() {
            if !lp.blocks.contains(&graph[block].end.targets[index]) {
                open_target(graph, block, index);
                blocks.push(graph[block].end.targets[index]);
            }
        }
    }
    let rounds: Vec<FxHashMap<Block, Block>> =
        (1..factor).map(|_| blocks.iter().map(|&block| (block, graph.add_block())).collect()).collect();
    for round in &rounds {
        let mut renaming = Renaming::default();
        for &block in &blocks {
            let copy = round[&block];
            for original in graph[block].params.clone() {
                let param = graph.add_param(copy, graph[original].ty, graph[original].pos);
                copies.define(&mut renaming, copy, original, param);
            }
            copies.copy_block(graph, &mut renaming, block, copy);
            graph[copy]
                .end
                .targets
                .iter_mut()
                .for_each(|target| *target = round.get(target).copied().unwrap_or(*target));
            graph[copy].insts = graph[copy].insts.iter().copied().filter(|&inst| graph[inst].op != Op::Poll).collect();
        }
    }
    let latches = [latch].into_iter().chain(rounds.iter().map(|round| round[&latch]));
    let headers = rounds.iter().map(|round| round[&lp.header]).chain([lp.header]);
    for (latch, header) in latches.zip(headers) {
        let end = &graph[latch].end;
        graph[latch].end = Terminator::jump(header, &end.args, end.pos);
    }
}
