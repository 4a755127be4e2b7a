//! Brings the graph back to its normal form after a pass:
//!
//! - A branch on a constant becomes a jump, and what follows an instruction that never completes is cut off.
//! - A phi with only one distinct input is replaced by that input.
//! - A block is joined with its only predecessor, and jumps skip merges that only pass values on.
//! - Each loop has one preheader and one latch.
//! - Operands point at the replacements of removed values, and dead code is deleted.

use super::dead_code;
use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Kind, OnThrow, Op, Terminator, Transfer, Value};

/// Gives the order and the predecessors of the blocks that are left.
pub fn run(graph: &mut Graph) -> Cfg {
    let mut cfg = fold_terminators(graph);
    // A phi that turns out to be a constant may decide another branch.
    while remove_trivial_phis(graph, &cfg) {
        cfg = fold_terminators(graph);
    }
    if join_blocks(graph, &cfg) {
        cfg = Cfg::without_dominators(graph);
    }
    if cfg.headers().any(|header| cfg.preds(header).len() > 2) {
        give_loops_one_entry_and_latch(graph);
        cfg = Cfg::without_dominators(graph);
        remove_trivial_phis(graph, &cfg);
    }
    dead_code::sweep(graph, &cfg);
    cfg
}

fn fold_terminators(graph: &mut Graph) -> Cfg {
    let cfg = Cfg::without_dominators(graph);
    let mut lost_edges = false;
    for &block in &cfg.order {
        lost_edges |= fold_terminator(graph, block);
    }
    if lost_edges { Cfg::without_dominators(graph) } else { cfg }
}

/// Simplifies the end of one block, and tells whether that may have removed an edge.
fn fold_terminator(graph: &mut Graph, block: Block) -> bool {
    if let Some(index) = graph[block].insts.iter().position(|&inst| graph.never_completes(inst)) {
        graph[block].insts.truncate(index + 1);
        let lost = if graph[graph[block].insts[index]].on_throw == OnThrow::Catch {
            let normal = graph[block].end.targets[0];
            std::mem::take(&mut graph[normal]).end
        } else {
            std::mem::take(&mut graph[block].end)
        };
        return !lost.targets.is_empty();
    }
    let end = &graph[block].end;
    let still_throws = || graph[block].insts.last().is_some_and(|&last| graph[last].on_throw == OnThrow::Catch);
    let only_target = match end.transfer {
        Transfer::Try if !still_throws() => Some(end.targets[0]),
        Transfer::Branch { .. } | Transfer::Switch(_) => graph.as_int(end.args[0]).and_then(|key| end.target_for(key)),
        _ => None,
    };
    if let Some(target) = only_target {
        graph[block].end = Terminator::jump(target, &[], end.pos);
    }
    only_target.is_some()
}

/// Tells whether a phi became a constant.
fn remove_trivial_phis(graph: &mut Graph, cfg: &Cfg) -> bool {
    let (mut changed, mut found_constant) = (true, false);
    let mut blocks: Vec<_> = cfg.order[1..].iter().copied().filter(|&block| !graph[block].params.is_empty()).collect();
    while std::mem::take(&mut changed) {
        for &block in &blocks {
            for index in 0..graph[block].params.len() {
                let phi = graph[block].params[index];
                if let Some(replacement) = graph[phi].renames() {
                    // It has been replaced already. This compresses the chain of replacements, which nested loops make
                    // long.
                    graph.replace(phi, replacement);
                } else if graph[phi].op == Op::Phi
                    && let Some(input) = only_input(graph, cfg, block, index)
                {
                    let (ty, pos) = (graph[phi].ty, graph[phi].pos);
                    if graph[input].ty.meet(ty, graph.host) == graph[input].ty {
                        graph.replace(phi, input);
                    } else {
                        let narrow = graph.create(Op::Narrow, &[input], pos);
                        graph.sharpen(narrow, ty);
                        graph[block].insts.insert(0, narrow);
                        graph.replace(phi, narrow);
                    }
                    found_constant |= graph.as_int(input).is_some();
                    changed = true;
                }
            }
        }
        // Alternating the direction removes the phis of nested loops from the inside out, in few sweeps.
        blocks.reverse();
    }
    found_constant
}

/// The one value that a phi receives besides itself, under whatever names.
fn only_input(graph: &Graph, cfg: &Cfg, block: Block, index: usize) -> Option<Value> {
    let phi = graph[block].params[index];
    let mut inputs = cfg.inputs(graph, block, index).filter(|&input| graph.root(input) != phi);
    let first = inputs.next()?;
    inputs.try_fold(first, |common, input| match graph.root(input) {
        _ if input == common => Some(common),
        root => (root == graph.root(first)).then_some(root),
    })
}

fn join_blocks(graph: &mut Graph, cfg: &Cfg) -> bool {
    let mut changed = false;
    for &block in &cfg.order {
        while let Some(&next) = graph[block].end.targets.first().filter(|_| graph[block].end.is_jump()) {
            if cfg.preds(next).len() > 1 {
                break;
            }
            let next = std::mem::take(&mut graph[next]);
            graph[block].insts.extend(next.insts);
            graph[block].end = next.end;
            changed = true;
        }
    }
    // Later blocks come first, so that a jump skips a whole chain of empty merges at once.
    for &block in cfg.order.iter().rev() {
        changed |= skip_empty_merge(graph, cfg, block);
    }
    changed
}

/// Jump threading: redirects a jump past a merge that only passes values on to another merge.
fn skip_empty_merge(graph: &mut Graph, cfg: &Cfg, block: Block) -> bool {
    let (Transfer::Jump, &[merge]) = (&graph[block].end.transfer, &graph[block].end.targets[..]) else { return false };
    let (Transfer::Jump, &[target]) = (&graph[merge].end.transfer, &graph[merge].end.targets[..]) else { return false };
    let is_empty = || graph[merge].insts.iter().all(|&inst| matches!(graph[inst].op, Op::Checkpoint | Op::Removed));
    if cfg.closes_cycle(merge) || cfg.closes_cycle(target) || !is_empty() {
        return false;
    }
    let passed = |&arg: &Value| {
        let arg = graph.resolve(arg);
        graph[merge].params.iter().position(|&param| param == arg).map_or(arg, |index| graph[block].end.args[index])
    };
    graph[block].end.args = graph[merge].end.args.iter().map(passed).collect();
    graph[block].end.targets[0] = target;
    true
}

fn give_loops_one_entry_and_latch(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    for &header in &cfg.order {
        let (latches, entries): (Vec<_>, Vec<_>) =
            cfg.preds(header).iter().partition(|&&pred| cfg.dominates(header, pred));
        for preds in [&entries, &latches].into_iter().filter(|preds| preds.len() > 1 && !latches.is_empty()) {
            let merge = merge_ahead_of(graph, header);
            preds.iter().for_each(|&pred: &Block| graph[pred].end.targets[0] = merge);
        }
    }
}

/// A new block that takes the same values as `target`, has the same checkpoint, and jumps there.
fn merge_ahead_of(graph: &mut Graph, target: Block) -> Block {
    let (merge, params) = (graph.add_block(), graph[target].params.clone());
    let copy = |&param: &Value| match graph[param].op {
        Op::Phi => graph.add_param(merge, graph[param].ty, graph[param].pos),
        _ => graph.add_param(merge, graph.kind(graph.resolve(param)).into(), graph[param].pos),
    };
    let args: Vec<_> = params.iter().map(copy).collect();
    copy_opening_checkpoint(graph, target, merge, &args);
    graph[merge].end = Terminator::jump(target, &args, graph[target].end.pos);
    merge
}

/// Appends to `block` a copy of the checkpoint that `merge` opens with, in which `args` replace the phis of `merge`.
/// Tells whether there is such a checkpoint.
pub fn copy_opening_checkpoint(graph: &mut Graph, merge: Block, block: Block, args: &[Value]) -> bool {
    let first = graph[merge].insts.iter().find(|&&inst| !matches!(graph[inst].op, Op::Narrow | Op::Removed));
    let Some(&checkpoint) = first.filter(|&&first| graph[first].op == Op::Checkpoint) else { return false };
    let copy = graph.duplicate(checkpoint);
    let mut state = graph[copy].state.take().expect("a checkpoint has a state");
    state.update_values(|value| {
        let root = graph.root(value);
        graph[merge].params.iter().position(|&param| param == root).map_or(root, |index| args[index])
    });
    graph[copy].state = Some(state);
    graph[block].insts.push(copy);
    true
}

/// Points all operands at their roots, and drops the `narrow`s. That loses what ties a load to its checks, so nothing
/// may be moved afterwards.
pub fn erase_names(graph: &mut Graph) {
    let cfg = Cfg::without_dominators(graph);
    let insts: Vec<_> = cfg.order.iter().flat_map(|&block| graph[block].insts.iter().copied()).collect();
    for &inst in &insts {
        graph[inst].args = graph[inst].args.iter().map(|&arg| graph.root(arg)).collect();
    }
    for &block in &cfg.order {
        graph[block].end.args = graph[block].end.args.iter().map(|&arg| graph.root(arg)).collect();
        graph[block].insts = graph[block].insts.iter().copied().filter(|&inst| graph[inst].op != Op::Narrow).collect();
    }
    for inst in insts {
        if let Op::Guard { .. } = graph[inst].op {
            graph[inst].args.truncate(1);
            graph[inst].ty = Kind::Void.into();
        }
    }
}
