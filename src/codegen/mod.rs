//! From IR to machine code, and what a runtime needs to run it.
//!
//! `lower` walks the graph and writes Cranelift's IR, with one file for each kind of operation. Cranelift then selects
//! instructions and allocates registers. The collector's stack maps (`references`) and the deoptimization exits
//! (`exits`) are ours.
//!
//! Code calls only through addresses that it loads, so it needs no relocation and no linker.

mod accesses;
mod arithmetic;
mod by_constant;
mod calls;
mod conditions;
mod convention;
mod cost;
mod counters;
mod emitter;
mod exits;
#[expect(unsafe_code, reason = "it frees executable memory")]
mod installed_stubs;
#[expect(unsafe_code, reason = "compiled code passes raw pointers")]
mod leaf_functions;
mod lower;
#[expect(unsafe_code, reason = "it maps executable memory")]
mod memory;
mod objects;
mod parking;
mod references;
mod slots;
mod stubs;
mod switch;
mod symbols;
mod vectors;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::StackSlot;
use cranelift_codegen::isa::TargetIsa;

pub(crate) use counters::{Counted, Counters};
pub use installed_stubs::InstalledStubs;
pub use memory::{CodeBlock, CodeMemory};
pub use stubs::Stubs;
pub(crate) use symbols::{CallTarget, Listing, Owner, Stretch, Symbol, function_name};

use self::lower::Lowered;
use self::references::SAFEPOINT_MARK;
use crate::analysis::{Cfg, Loops};
use crate::contract::{Budget, CompileError, Options};
pub use crate::contract::{
    CompiledCode, DeoptFrame, DeoptObject, DeoptState, Exit, Position, Reason, Recovered, Resume, Safepoint, Source,
};
use crate::ir::Graph;

/// An optimized graph, with all that lowering needs to know about it.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub graph: &'a Graph<'a>,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub options: &'a Options,
    pub isa: &'a dyn TargetIsa,
}

/// A method in Cranelift's IR.
pub(crate) struct Function {
    context: Context,
    lowered: Lowered,
}

/// What code is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Run,
    /// To run, and to count the blocks that it enters and the exits that it takes.
    Count,
    /// To be read in a listing, with stand-ins for its addresses.
    Show,
}

impl Function {
    /// It also pays for what [`Function::finish`] will cost.
    pub fn new(input: Input, purpose: Purpose, budget: &Budget) -> Result<Self, CompileError> {
        let mut context = Context::new();
        let lowered = lower::lower(input, purpose, budget, &mut context.func)?;
        cost::pay_for(&context.func, budget)?;
        Ok(Self { context, lowered })
    }

    /// Only for [`Purpose::Count`].
    pub fn counters(&self) -> Option<Counters> {
        self.lowered.counters.clone()
    }

    pub fn finish(mut self, Input { graph, isa, .. }: Input) -> Result<CompiledCode, CompileError> {
        let Lowered { safepoints: drafts, spill_area, exits, counters, .. } = self.lowered;
        let buffer = &assemble(&mut self.context, isa)?.buffer;
        let frame = buffer.frame_layout().ok_or_else(|| CompileError::new("Cranelift gave no frame layout"))?;
        let from_fp = |area: StackSlot, offset: u32| {
            (frame.stackslots[area].offset + offset) as i32 - frame.frame_to_fp_offset as i32
        };
        let locations = buffer.get_srclocs_sorted();
        let draft_at = |location: u32| drafts.get((location ^ SAFEPOINT_MARK) as usize);
        let safepoints = buffer.call_sites().filter_map(|call| {
            let around = locations.get(locations.partition_point(|range| range.end < call.ret_addr))?;
            let draft = draft_at(around.loc.bits()).filter(|_| around.start < call.ret_addr)?;
            let spills = draft.spills.iter().map(|&offset| from_fp(spill_area, offset));
            let locals =
                draft.locals.iter().flat_map(|(_, offsets)| offsets).map(|&offset| from_fp(exits.locals_area, offset));
            Some(Safepoint {
                return_offset: call.ret_addr,
                position: draft.position.map(|pos| pos.0),
                references: spills.chain(locals).collect(),
                locals: draft.locals.as_ref().map(|&(state, _)| (state, from_fp(exits.locals_area, 0))),
            })
        });
        Ok(CompiledCode {
            bytes: buffer.data().to_vec(),
            safepoints: safepoints.collect(),
            exits: exits.records,
            states: exits.states,
            positions: graph.positions.clone(),
            assumptions: graph.assumptions.clone(),
            counters: counters.iter().flat_map(Counters::cells).collect(),
        })
    }
}

fn assemble<'c>(
    context: &'c mut Context,
    isa: &dyn TargetIsa,
) -> Result<&'c cranelift_codegen::CompiledCode, CompileError> {
    let compiled = context.compile(isa, &mut ControlPlane::default());
    let code = compiled.map_err(|error| CompileError::new(format!("Cranelift: {:?}", error.inner)))?;
    if !code.buffer.relocs().is_empty() {
        return Err(CompileError::new("the processor lacks an instruction that the code needs"));
    }
    Ok(code)
}
