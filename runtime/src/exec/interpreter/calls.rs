//! Calls that the interpreter makes.

use dexlift_compiler::bytecode::{Reg, Width};

use crate::classes::Method;
use crate::decoded::Body;
use crate::exec::frame::Frame;
use crate::exec::invoke::{self, Arguments};
use crate::exec::{Result, Thread};

/// How a call went on.
pub(super) enum Called<'vm> {
    /// The callee is interpreted, and this is its frame.
    Entered(Frame<'vm>),
    Returned(u64),
}

#[inline(always)]
pub(super) fn call<'vm>(
    t: &mut Thread<'vm>,
    caller: Frame<'vm>,
    method: &'vm Method,
    args: &[Reg],
) -> Result<Called<'vm>> {
    if let Some(body) = method.body()
        && method.compiled_entry().is_none()
        && !method.has_hook()
        && !body.calls.tick()
        && !t.mutator.poll_requested()
    {
        return enter(t, caller, body, args);
    }
    call_slowly(t, caller, method, args)
}

#[inline(always)]
fn enter<'vm>(t: &mut Thread<'vm>, caller: Frame<'vm>, body: &'vm Body, args: &[Reg]) -> Result<Called<'vm>> {
    let Some(callee) = t.stack.push_frame(body) else { return Err(t.stack_overflow()) };
    for (index, &source) in args.iter().enumerate() {
        callee.set_slot(body.first_argument + index as Reg, caller.slot(source));
    }
    Ok(Called::Entered(callee))
}

/// The arguments stay in the caller's frame, where they are roots, for as long as there can be a safepoint.
#[inline(never)]
fn call_slowly<'vm>(t: &mut Thread<'vm>, caller: Frame<'vm>, method: &'vm Method, args: &[Reg]) -> Result<Called<'vm>> {
    let is_first = method.prepared().is_none();
    let prepared = invoke::prepare(t, method)?;
    if let Some(body) = method.body().filter(|_| method.compiled_entry().is_none() && !method.has_hook()) {
        t.poll()?;
        if is_first {
            body.calls.tick();
        }
        if body.calls.is_ringing() {
            t.vm.jit.on_hot_call(&mut t.mutator, &mut t.stack, body);
        }
        if method.compiled_entry().is_none() {
            return enter(t, caller, body, args);
        }
    }
    let (mut bits, mut registers) = (Arguments::new(), args);
    for param in &prepared.params {
        bits.push(caller.bits(registers[0], param.width()));
        registers = &registers[1 + usize::from(param.width() == Width::Wide)..];
    }
    invoke::run(t, method, prepared, &bits).map(Called::Returned)
}
