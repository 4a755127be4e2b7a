//! Gives each instruction that can deoptimize the state of its checkpoint, and drops all other states.
//!
//! Calls and polls need a state only where the code can be invalidated, which is known once inlining
//! has made its assumptions. Without one they keep no values alive, and hide no stores.

use super::Unit;
use crate::CompileError;
use crate::ir::{OnThrow, Op, Value};

pub fn attach(unit: &mut Unit) -> Result<(), CompileError> {
    let (cfg, graph, options) = (unit.cfg(), &mut unit.graph, unit.options);
    let can_be_invalidated = !graph.assumptions.is_empty();
    let insts = || cfg.order.iter().flat_map(|&block| &graph[block].insts);
    let is_leaf = !insts().any(|&inst| matches!(graph[inst].op, Op::Call(_) | Op::InitClass(_)));
    // The checkpoint at the end of each block, unless a side effect has made it stale.
    let mut at_end = graph.block_table(None::<Value>);
    let mut finished = Vec::new();
    for &block in &cfg.order {
        let incoming = cfg.preds(block).iter().map(|&pred| at_end[pred]);
        let mut current = incoming.reduce(|a, b| a.filter(|_| a == b)).flatten();
        for inst in graph[block].insts.clone() {
            let effects = graph.effects(inst);
            match graph[inst].op {
                Op::Checkpoint => {
                    current = Some(inst);
                    finished.push(inst);
                }
                Op::StackCheck if is_leaf => graph.remove(inst),
                Op::Poll | Op::StackCheck if !can_be_invalidated => {}
                _ if graph[inst].state.is_some() => {
                    let is_needed = can_be_invalidated || options.debuggable || graph[inst].on_throw == OnThrow::Deopt;
                    graph[inst].state.take_if(|_| !is_needed);
                }
                _ if effects.can_deopt => {
                    let checkpoint = current.ok_or_else(|| CompileError::new(format!("{inst} has no checkpoint")))?;
                    graph[inst].state = graph[checkpoint].state.clone();
                }
                _ => {}
            }
            current = current.filter(|_| !effects.is_observable);
        }
        at_end[block] = current;
    }
    finished.into_iter().for_each(|checkpoint| graph.remove(checkpoint));
    Ok(())
}
