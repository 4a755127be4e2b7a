//! On-stack replacement: an interpreted frame that is in a hot loop moves into code compiled for that loop.

use smallvec::SmallVec;

use super::frame::Frame;
use super::{Result, Thread, deopt, native_stack, transitions};

/// What happened at a backward branch.
pub(super) enum LoopOutcome {
    /// Compiled code has run the method to its end. The frame is still on the stack.
    Returned(u64),
    /// The top frame goes on at its instruction, with this for a `move-result`.
    Interpret(u64),
}

/// The top frame has branched backward, and either its loops are hot or a poll is due.
#[cold]
pub(super) fn on_back_edge<'vm>(t: &mut Thread<'vm>, frame: Frame<'vm>) -> Result<LoopOutcome> {
    t.poll()?;
    let code = t.vm.jit.on_back_edge(&mut t.mutator, &mut t.stack, frame.body, frame.pc());
    let Some(code) = code.filter(|_| !native_stack::is_full(&t.mutator)) else { return Ok(LoopOutcome::Interpret(0)) };
    t.vm.jit.count_loop_entry();
    let registers: SmallVec<[u32; 32]> = (0..frame.body.registers).map(|register| frame.get(register)).collect();
    t.stack.replace_top_frame();
    let outcome = transitions::call_loop(t, &code, &registers);
    match t.handed_back.take() {
        Some(rebuilt) => {
            t.stack.pop();
            deopt::push_rebuilt(t, rebuilt).map(LoopOutcome::Interpret)
        }
        None => outcome.map(LoopOutcome::Returned),
    }
}
