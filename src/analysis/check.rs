//! The IR verifier: checks the rules that every pass must keep. `Options::self_check` runs it after each step.

use std::hash::{Hash, Hasher};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHasher;

use super::Cfg;
use crate::ir::{Block, Graph, Kind, OnThrow, Op, Transfer, Value};

/// Says which rule a graph breaks, if any.
pub fn check(graph: &Graph) -> Result<(), String> {
    let cfg = Cfg::new(graph);
    let mut places = SecondaryMap::<Value, Option<(Block, usize)>>::new();
    for &block in &cfg.order {
        for (index, &value) in graph[block].params.iter().chain(&graph[block].insts).enumerate() {
            if places[value].replace((block, index)).is_some() {
                return Err(format!("{value} is defined twice"));
            }
        }
    }
    let reaches = |used: Value, block: Block, index: usize| match places[used] {
        _ if graph[used].op.floats() => true,
        Some((home, defined)) if home == block => defined < index,
        Some((home, _)) if graph[used].on_throw == OnThrow::Catch => cfg.dominates(graph[home].end.targets[0], block),
        Some((home, _)) => cfg.dominates(home, block),
        None => false,
    };
    for &block in &cfg.order {
        for (&value, index) in graph[block].insts.iter().zip(graph[block].params.len()..) {
            if let Some(used) = graph[value].uses().find(|&used| !reaches(used, block, index)) {
                return Err(format!("{value} in {block} uses {used}, which does not dominate it"));
            }
            check_inst(graph, block, value).map_err(|fault| format!("{value} in {block} {fault}"))?;
        }
        if let Some(used) = graph[block].end.args.iter().find(|&&used| !reaches(used, block, usize::MAX)) {
            return Err(format!("the end of {block} uses {used}, which does not dominate it"));
        }
        check_end(graph, &cfg, block).map_err(|fault| format!("the end of {block} {fault}"))?;
    }
    Ok(())
}

/// A hash of the blocks and instructions that can be reached. It tells whether a step has changed them, and costs far less
/// than a copy.
pub fn fingerprint(graph: &Graph) -> u64 {
    let mut hasher = FxHasher::default();
    for &block in &Cfg::without_dominators(graph).order {
        (block, &graph[block]).hash(&mut hasher);
        graph[block].params.iter().chain(&graph[block].insts).for_each(|&value| graph[value].hash(&mut hasher));
    }
    hasher.finish()
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

fn check_inst(graph: &Graph, block: Block, value: Value) -> Result<(), &'static str> {
    let inst = &graph[value];
    require(!matches!(inst.op, Op::Removed | Op::Phi) && !inst.op.floats(), "does not belong in a block")?;
    require(inst.uses().all(|used| graph.kind(used) != Kind::Void), "uses an instruction that has no value")?;
    require(inst.args.iter().all(|&arg| !matches!(graph[arg].op, Op::Virtual(_))), "uses a virtual object")?;
    let ends_try = graph[block].insts.last() == Some(&value) && graph[block].end.transfer == Transfer::Try;
    require((inst.on_throw == OnThrow::Catch) == ends_try, "and its block disagree about a handler")?;
    if let Some(state) = &inst.state {
        let live: usize = state.frame.chain().iter().map(|frame| frame.live).sum();
        require(live == state.registers.len(), "has a frame state of the wrong size")?;
        let is_missing =
            |used: Value| matches!(graph[used].op, Op::Virtual(index) if index as usize >= state.objects.len());
        require(!state.values().any(is_missing), "has a frame state that lacks an object")?;
    }
    let kinds = inst.args.iter().map(|&arg| graph.kind(arg));
    require(kinds.eq(graph.operand_kinds(value)), "has operands of the wrong kinds")
}

fn check_end(graph: &Graph, cfg: &Cfg, block: Block) -> Result<(), &'static str> {
    let end = &graph[block].end;
    require(end.weights.is_empty() || end.weights.len() == end.targets.len(), "has the wrong number of weights")?;
    if end.is_jump() {
        let kinds = |values: &[Value]| values.iter().map(|&value| graph.kind(value)).collect::<Vec<_>>();
        return require(kinds(&end.args) == kinds(&graph[end.targets[0]].params), "passes the wrong arguments");
    }
    let is_private = |&target: &Block| graph[target].params.is_empty() && cfg.preds(target).len() == 1;
    require(end.targets.iter().all(is_private), "has a critical edge")?;
    if end.transfer == Transfer::Try {
        let first = graph[end.targets[1]].insts.first();
        require(first.is_some_and(|&first| graph[first].op == Op::Catch), "has a handler that takes no exception")?;
    }
    Ok(())
}
