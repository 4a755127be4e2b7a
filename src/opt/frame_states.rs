//! Gives each instruction that can deoptimize the state of its checkpoint, and drops all other states.
//!
//! Calls and polls need a state only where the code can be invalidated, which is known once the passes
//! have made their assumptions. Without one they keep no values alive, and hide no stores.
//!
//! A frame that neither calls nor synchronizes could keep even a mutable field in a register to its end. So it need not
//! leave when a final field is written: it is enough that nothing enters its code again.

use super::Unit;
use crate::contract::CompileError;
use crate::contract::host::Assumption;
use crate::ir::{OnThrow, Op, Value};

pub fn attach(unit: &mut Unit) -> Result<(), CompileError> {
    let (cfg, graph, options) = (unit.cfg(), &mut unit.graph, unit.options);
    let insts = || cfg.order.iter().flat_map(|&block| &graph[block].insts);
    let is_leaf = !insts().any(|&inst| matches!(graph[inst].op, Op::Call(_) | Op::InitClass(_)));
    let sees_foreign_writes = insts().any(|&inst| graph.effects(inst).clobbers_all());
    let can_be_invalidated = graph.assumptions.iter().any(|assumption| match assumption {
        Assumption::UniqueTarget { .. } => true,
        Assumption::ConstantField { .. } => sees_foreign_writes,
    });
    graph.can_be_invalidated = can_be_invalidated;
    if sees_foreign_writes && !can_be_invalidated {
        graph.stop_assuming();
    }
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
