//! Into compiled code, and from it back into the runtime.
//!
//! Compiled code checks nothing that the verifier has proved. It relies on each reference, in an argument or in the
//! heap, being null or an object of the declared type.

use dexlift_compiler::Entry;
use dexlift_compiler::abi::{
    Address, ArgumentPlace, FailedCheck, RegisterArgs, RuntimeCall, ThreadContext, Upcalls, argument_places,
};
use dexlift_compiler::bytecode::{Pc, Storage};
use dexlift_compiler::host::{ClassId, MethodId};

use super::invoke::{self, Arguments};
use super::{Result, Thread, Thrown, deopt, native_stack};
use crate::classes::{Method, Prepared, Target};
use crate::jit::{ExitFrame, Installed, copy_slots};
use crate::memory::{Mutator, Ref};

pub(crate) const UPCALLS: Upcalls = Upcalls { runtime_call, call_method };

fn is_float(storage: Storage) -> bool {
    matches!(storage, Storage::Float | Storage::Double)
}

#[inline(always)]
fn places(params: &[Storage]) -> impl Iterator<Item = ArgumentPlace> {
    argument_places(params.iter().copied().map(is_float))
}

/// Calls the method's compiled code; `None` if it has none.
#[inline]
pub(super) fn call_if_compiled(
    t: &mut Thread<'_>,
    method: &Method,
    prepared: &Prepared,
    args: &[u64],
) -> Option<Result<u64>> {
    let (entry, mut registers) = (method.compiled_entry()?, RegisterArgs::default());
    for (place, &bits) in places(&prepared.params).zip(args) {
        match place {
            ArgumentPlace::Int(index) => registers.ints[index] = bits,
            ArgumentPlace::Float(index) => registers.floats[index] = bits,
            ArgumentPlace::Overflow(index) => t.mutator.context().overflow_args[index] = bits,
        }
    }
    // SAFETY: the entry is this method's code. No sweep has freed it since it was read, as there was no safepoint.
    Some(unsafe { enter(t, entry, method.id, &registers, prepared.result) })
}

/// Runs code that was compiled for a loop, from the registers of an interpreted frame of its method.
pub(super) fn call_loop(t: &mut Thread<'_>, code: &Installed, frame: &[u32]) -> Result<u64> {
    let method = t.classes.method(code.method);
    let count = method.body().map(|body| usize::from(body.registers));
    assert!(matches!(code.entry, Entry::Loop(_)) && count == Some(frame.len()), "the code is for another frame");
    let mut registers = RegisterArgs::default();
    registers.ints[0] = frame.as_ptr().expose_provenance() as u64;
    // SAFETY: the code is borrowed, and reads as many registers as there are.
    unsafe { enter(t, code.address(), method.id, &registers, method.proto.result.storage()) }
}

/// # Safety
/// `entry` is installed code of the method, and `args` is what that code takes.
#[inline(always)]
unsafe fn enter(
    t: &mut Thread<'_>,
    entry: usize,
    method: MethodId,
    args: &RegisterArgs,
    result: Option<Storage>,
) -> Result<u64> {
    let stubs = t.vm.jit.stubs().expect("the stubs come before any other code");
    *t.mutator.context().runtime_stub = stubs.runtime_call();
    let (context, this) = (t.mutator.context_ptr(), std::ptr::from_mut(t));
    // SAFETY: the caller's promise. Upcalls reach the thread only through `this`, and nothing else uses it until the
    // call returns.
    let bits = unsafe {
        (*this).mutator.set_owner(this.cast());
        stubs.enter()(context, entry, method.0, args, result.is_some_and(is_float))
    };
    if t.mutator.exception() == 0 { Ok(bits) } else { Err(Thrown) }
}

/// The thread that is running compiled code, and the frame of the stub through which that has called.
///
/// # Safety
/// `context` is the one that [`enter`] passed on, in an upcall that has just begun. Neither result outlives the upcall.
#[inline(always)]
unsafe fn calling_thread<'a>(context: *mut ThreadContext) -> (&'a mut Thread<'a>, ExitFrame) {
    // SAFETY: `enter` has lent the thread out through its context, and the stub has just recorded its frame.
    unsafe { (&mut *Mutator::owner_of(context).cast(), ExitFrame::new((*context).exit_frame)) }
}

/// Runs something while the frames of the compiled caller can be found. An exception stays in the context.
#[inline(always)]
fn above<'vm>(t: &mut Thread<'vm>, exit_frame: ExitFrame, action: impl FnOnce(&mut Thread<'vm>) -> Result<u64>) -> u64 {
    t.stack.push_compiled(exit_frame);
    let bits = action(t).unwrap_or(0);
    t.stack.pop();
    bits
}

unsafe extern "C" fn runtime_call(context: *mut ThreadContext, call: RuntimeCall, a: u64, b: u64, c: u64) -> u64 {
    // SAFETY: only the stub calls this, for code that `enter` runs.
    let (t, exit_frame) = unsafe { calling_thread(context) };
    match call {
        RuntimeCall::Unlock => t.mutator.unlock(Ref(a as u32)).is_ok().into(),
        RuntimeCall::IsSubtype => t.classes.is_subtype_id(ClassId(a as u32), ClassId(b as u32)).into(),
        RuntimeCall::Deoptimize => {
            let code = t.vm.jit.code.caller(&exit_frame);
            // SAFETY: the exit passes the slots that it has filled for its state.
            let slots = unsafe { copy_slots(b as usize, code.records.exit(a as u32).2) };
            above(t, exit_frame, |t| deopt::deoptimize(t, &code, a as u32, slots))
        }
        _ => above(t, exit_frame, |t| serve(t, call, [a as u32, b as u32, c as u32])),
    }
}

unsafe extern "C" fn call_method(context: *mut ThreadContext, method: Address, args: *const RegisterArgs) -> u64 {
    // SAFETY: only the stub calls this, with the registers that it has saved, for code that `enter` runs.
    let ((t, exit_frame), registers) = unsafe { (calling_thread(context), &*args) };
    above(t, exit_frame, |t| {
        let method = t.classes.method(MethodId(method));
        // Most natives take only a few ints and references, whose registers are their arguments as they stand.
        if let Some(prepared @ Prepared { target: Target::Native(_), .. }) = method.prepared()
            && let Some(args) = registers.ints.get(..prepared.params.len())
            && !prepared.params.iter().copied().any(is_float)
        {
            return invoke::run(t, method, prepared, args);
        }
        let (mut bits, mut unprepared) = (Arguments::new(), None);
        let params = method.prepared().map_or_else(|| &**unprepared.insert(method.params()), |it| &it.params);
        for place in places(params) {
            bits.push(match place {
                ArgumentPlace::Int(index) => registers.ints[index],
                ArgumentPlace::Float(index) => registers.floats[index],
                ArgumentPlace::Overflow(index) => t.mutator.context().overflow_args[index],
            });
        }
        let prepared = invoke::prepare_keeping(t, method, &mut bits)?;
        invoke::count_and_run(t, method, prepared, &mut bits)
    })
}

/// Serves the calls that are safepoints, except deoptimization.
fn serve(t: &mut Thread<'_>, call: RuntimeCall, [a, b, c]: [u32; 3]) -> Result<u64> {
    let allocated = |object: std::result::Result<Ref, _>| Ok(object.map_or(0, |object| object.0.into()));
    match call {
        RuntimeCall::NewInstance => allocated(t.mutator.new_instance(ClassId(a), &mut t.stack)),
        RuntimeCall::NewArray => allocated(t.mutator.new_array(ClassId(a), b, &mut t.stack)),
        RuntimeCall::StackCheck if native_stack::is_full(&t.mutator) => Err(t.stack_overflow()),
        RuntimeCall::StackCheck | RuntimeCall::Poll => t.safepoint().map(|()| 0),
        RuntimeCall::InitializeClass => t.initialize(t.classes.class(ClassId(a))).map(|()| 0),
        // Termination lasts, so the interpreter meets it again.
        RuntimeCall::Lock => Ok(t.mutator.lock(Ref(a), &mut t.stack).is_ok().into()),
        RuntimeCall::FindInterfaceTarget => invoke::select(t, ClassId(a), MethodId(b)).map(|target| target.id.0.into()),
        RuntimeCall::ThrowFailedCheck => Err(t.fail(failed_check(a), b, c)),
        RuntimeCall::ThrowUnresolved => Err(throw_unresolved(t, MethodId(a), b)),
        _ => unreachable!("{call:?} is served elsewhere"),
    }
}

fn throw_unresolved(t: &mut Thread<'_>, method: MethodId, pc: Pc) -> Thrown {
    let (classes, method) = (t.classes, t.classes.method(method));
    match classes.code(method).ok().and_then(|code| classes.resolver(method).link_error(&code.insns[pc as usize])) {
        Some(error) => t.raise(&error),
        None => unreachable!("an instruction that may link later deoptimizes"),
    }
}

fn failed_check(number: u32) -> FailedCheck {
    use FailedCheck::{ArrayStore, Bounds, Cast, DivisionByZero, NegativeSize, NullPointer};
    let mut checks = [NullPointer, Bounds, DivisionByZero, Cast, ArrayStore, NegativeSize].into_iter();
    checks.find(|&check| check as u32 == number).expect("compiled code names a check")
}
