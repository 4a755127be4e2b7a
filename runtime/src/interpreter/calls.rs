//! Calls that the interpreter makes.

use dexlift_compiler::bytecode::{Reg, Width};
use smallvec::SmallVec;

use super::Body;
use crate::classes::Method;
use crate::vm::{Frame, Result, Thread};

/// How a call went on.
pub(super) enum Called {
    /// The callee is interpreted, and this is its frame.
    Entered(Frame),
    Returned(u64),
}

#[inline(always)]
pub(super) fn call<'vm>(t: &mut Thread<'vm>, caller: Frame, method: &'vm Method, args: &[Reg]) -> Result<Called> {
    if let Some(body) = method.body()
        && method.compiled_entry().is_none()
        && !body.calls.tick()
        && !t.mutator.poll_requested()
    {
        return enter(t, caller, body, args);
    }
    call_slowly(t, caller, method, args)
}

#[inline(always)]
fn enter<'vm>(t: &mut Thread<'vm>, caller: Frame, body: &'vm Body, args: &[Reg]) -> Result<Called> {
    let Some(callee) = t.stack.push_interpreted(body) else { return Err(t.stack_overflow()) };
    for (index, &source) in args.iter().enumerate() {
        callee.set_slot(body.first_argument + index as Reg, caller.slot(source));
    }
    Ok(Called::Entered(callee))
}

/// The arguments stay in the caller's frame, where they are roots, for as long as there can be a safepoint.
#[inline(never)]
fn call_slowly<'vm>(t: &mut Thread<'vm>, caller: Frame, method: &'vm Method, args: &[Reg]) -> Result<Called> {
    let is_first = method.prepared.get().is_none();
    let prepared = t.prepare(method)?;
    if let Some(body) = method.body().filter(|_| method.compiled_entry().is_none()) {
        t.poll()?;
        if is_first {
            body.calls.tick();
        }
        if body.calls.is_ringing() {
            t.on_hot_call(body);
        }
        if method.compiled_entry().is_none() {
            return enter(t, caller, body, args);
        }
    }
    let mut bits = SmallVec::<[u64; 8]>::new();
    let mut registers = args;
    for param in &prepared.params {
        bits.push(caller.bits(registers[0], param.width()));
        registers = &registers[1 + usize::from(param.width() == Width::Wide)..];
    }
    t.call_with_bits(method, prepared, &bits).map(Called::Returned)
}
