//! Pays in advance for the parts of Cranelift's work that grow faster than its input. Nearly all of that is in the
//! register allocator.

use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Function, ValueDef};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::contract::{Budget, CompileError, Work};

/// In a function with fewer blocks times values, none of this is worth counting.
const NEGLIGIBLE: usize = 1 << 19;
/// How many pairs of blocks cost as much as one live value. A chain of phis becomes one live range, which the
/// allocator walks again each time it splits that.
const BLOCK_PAIRS_PER_LIVE_VALUE: usize = 384;
/// The same for pairs of jumps that pass arguments to one block, as the cases of a switch or the exits do.
const JUMP_PAIRS_PER_LIVE_VALUE: usize = 64;

pub fn pay_for(function: &Function, budget: &Budget) -> Result<(), CompileError> {
    let dfg = &function.dfg;
    if dfg.num_blocks() * dfg.num_values() < NEGLIGIBLE {
        return Ok(());
    }
    budget.spend(Work::LiveValue, dfg.num_blocks().pow(2) / BLOCK_PAIRS_PER_LIVE_VALUE)?;
    let cfg = ControlFlowGraph::with_function(function);
    for merge in function.layout.blocks().filter(|&block| dfg.num_block_params(block) > 0) {
        budget.spend(Work::LiveValue, cfg.pred_iter(merge).count().pow(2) / JUMP_PAIRS_PER_LIVE_VALUE)?;
    }
    pay_for_live_values(function, &cfg, budget)
}

/// Follows each value from its uses back to its definition, and pays for each block on the way.
fn pay_for_live_values(function: &Function, cfg: &ControlFlowGraph, budget: &Budget) -> Result<(), CompileError> {
    let (dfg, layout) = (&function.dfg, &function.layout);
    let home = |value| match dfg.value_def(value) {
        ValueDef::Param(block, _) => Some(block),
        definition => layout.inst_block(definition.inst()?),
    };
    let (mut uses, mut calls) = (Vec::new(), SecondaryMap::<_, usize>::new());
    for block in layout.blocks() {
        calls[block] = layout.block_insts(block).filter(|&inst| dfg.insts[inst].opcode().is_call()).count();
        budget.spend(Work::Call, calls[block])?;
        let used = layout.block_insts(block).flat_map(|inst| dfg.inst_values(inst));
        uses.extend(used.filter(|&value| home(value) != Some(block)).map(|value| (value, block)));
    }
    uses.sort_unstable();
    let (mut last_live, mut pending) = (SecondaryMap::<_, PackedOption<_>>::new(), Vec::new());
    for (value, block) in uses {
        let (home, mut blocks, mut calls_passed) = (home(value), 0, 0);
        pending.push(block);
        while let Some(block) = pending.pop() {
            if Some(block) != home && std::mem::replace(&mut last_live[block], value.into()) != value.into() {
                blocks += 1;
                calls_passed += calls[block];
                pending.extend(cfg.pred_iter(block).map(|pred| pred.block));
            }
        }
        budget.spend(Work::LiveValue, blocks)?;
        budget.spend(Work::ValueAcrossCall, calls_passed)?;
    }
    Ok(())
}
