//! Into compiled code, and from it back into the runtime.

use dexlift_compiler::abi::{
    Address, ArgumentPlace, FailedCheck, RegisterArgs, RuntimeCall, ThreadContext, Upcalls, argument_places,
};
use dexlift_compiler::bytecode::{Pc, Storage};
use dexlift_compiler::host::{ClassId, MethodId};
use smallvec::SmallVec;

use crate::heap::Ref;
use crate::threads::Mutator;
use crate::vm::{Activation, Prepared, Result, Thread, Thrown};

pub(super) const UPCALLS: Upcalls = Upcalls { runtime_call, call_method };

fn is_float(storage: Storage) -> bool {
    matches!(storage, Storage::Float | Storage::Double)
}

#[inline(always)]
fn places(params: &[Storage]) -> impl Iterator<Item = ArgumentPlace> {
    argument_places(params.iter().copied().map(is_float))
}

impl Thread<'_> {
    /// Calls a method's compiled code, which is at `entry`.
    #[inline]
    pub fn call_compiled(&mut self, entry: usize, method: MethodId, prepared: &Prepared, args: &[u64]) -> Result<u64> {
        let mut registers = RegisterArgs::default();
        for (place, &bits) in places(&prepared.params).zip(args) {
            match place {
                ArgumentPlace::Int(index) => registers.ints[index] = bits,
                ArgumentPlace::Float(index) => registers.floats[index] = bits,
                // SAFETY: only this thread uses this field of its context.
                ArgumentPlace::Overflow(index) => unsafe { (*self.mutator.context_ptr()).overflow_args[index] = bits },
            }
        }
        self.enter_code(entry, method, &registers, prepared.result)
    }

    /// Runs code that was compiled for a loop, from the given registers.
    pub(super) fn call_loop(&mut self, entry: usize, method: MethodId, frame: &[u32]) -> Result<u64> {
        let mut registers = RegisterArgs::default();
        registers.ints[0] = frame.as_ptr().expose_provenance() as u64;
        self.enter_code(entry, method, &registers, self.vm.method(method).proto.result.storage())
    }

    #[inline(always)]
    fn enter_code(
        &mut self,
        entry: usize,
        method: MethodId,
        args: &RegisterArgs,
        result: Option<Storage>,
    ) -> Result<u64> {
        let Some(Ok(backend)) = self.vm.jit.backend.get() else { unreachable!("the stubs come before any other code") };
        let (context, this) = (self.mutator.context_ptr(), std::ptr::from_mut(self));
        // SAFETY: the entry is installed code for these arguments, which no sweep frees
        // before its frame is on the stack, as there is no safepoint on the way. Upcalls reach this thread only
        // through `this`, and nothing else uses it until the call returns.
        let bits = unsafe {
            (*this).mutator.set_owner(this.cast());
            (*context).runtime_stub = backend.stubs.runtime_call();
            let enter = backend.stubs.enter();
            enter(context, entry, method.0, args, result.is_some_and(is_float))
        };
        if self.mutator.exception() == 0 { Ok(bits) } else { Err(Thrown) }
    }

    /// Whether the exit that is being taken was forced by stress. If so, counts down anew from `next`.
    pub(super) fn take_forced_exit(&mut self, next: impl FnOnce() -> i32) -> bool {
        // SAFETY: only this thread uses this field of its context.
        let countdown = unsafe { &mut (*self.mutator.context_ptr()).stress_countdown };
        let is_forced = self.vm.options.stress_deopt && *countdown <= 0;
        if is_forced {
            *countdown = next();
        }
        is_forced
    }

    /// Runs something while the frames of the compiled caller can be found. An exception stays in the context.
    #[inline(always)]
    fn above(&mut self, exit_frame: usize, action: impl FnOnce(&mut Self) -> Result<u64>) -> u64 {
        let mark = self.stack.push_mark(Activation::Compiled(exit_frame));
        let bits = action(self).unwrap_or(0);
        self.stack.pop(mark);
        bits
    }

    /// Serves the calls that are safepoints, except deoptimization.
    fn serve(&mut self, call: RuntimeCall, [a, b, c]: [u32; 3]) -> Result<u64> {
        let vm = self.vm;
        let allocated = |object: std::result::Result<Ref, _>| Ok(object.map_or(0, |object| object.0.into()));
        match call {
            RuntimeCall::NewInstance => allocated(self.mutator.new_instance(ClassId(a), &mut self.stack)),
            RuntimeCall::NewArray => allocated(self.mutator.new_array(ClassId(a), b, &mut self.stack)),
            RuntimeCall::StackCheck if self.native_stack_left().is_none() => Err(self.stack_overflow()),
            RuntimeCall::StackCheck | RuntimeCall::Poll => self.safepoint().map(|()| 0),
            RuntimeCall::InitializeClass => self.initialize(vm.class(ClassId(a))).map(|()| 0),
            // Termination lasts, so the interpreter meets it again.
            RuntimeCall::Lock => Ok(self.mutator.lock(Ref(a), &mut self.stack).is_ok().into()),
            RuntimeCall::FindInterfaceTarget => self.select(ClassId(a), MethodId(b)).map(|target| target.id.0.into()),
            RuntimeCall::ThrowFailedCheck => Err(self.fail(failed_check(a), b, c)),
            RuntimeCall::ThrowUnresolved => Err(self.throw_unresolved(MethodId(a), b)),
            _ => unreachable!("{call:?} is served elsewhere"),
        }
    }

    fn throw_unresolved(&mut self, method: MethodId, pc: Pc) -> Thrown {
        let (vm, method) = (self.vm, self.vm.method(method));
        match vm.code(method).ok().and_then(|code| vm.link_error(method, &code.insns[pc as usize])) {
            Some(error) => self.raise(&error),
            // What resolves can have failed only for want of a constant.
            None => self.out_of_memory(),
        }
    }
}

fn failed_check(number: u32) -> FailedCheck {
    use FailedCheck::{ArrayStore, Bounds, Cast, DivisionByZero, NegativeSize, NullPointer};
    let mut checks = [NullPointer, Bounds, DivisionByZero, Cast, ArrayStore, NegativeSize].into_iter();
    checks.find(|&check| check as u32 == number).expect("compiled code names a check")
}

/// The thread that is running compiled code, and the frame pointer of the stub through which that has called.
///
/// # Safety
/// `context` is the one that `enter_code` passed on, and that call has not returned.
#[inline(always)]
unsafe fn calling_thread<'a>(context: *mut ThreadContext) -> (&'a mut Thread<'a>, usize) {
    // SAFETY: `enter_code` has lent the thread out through its context.
    unsafe { (&mut *Mutator::owner_of(context).cast(), (*context).exit_frame) }
}

unsafe extern "C" fn runtime_call(context: *mut ThreadContext, call: RuntimeCall, a: u64, b: u64, c: u64) -> u64 {
    // SAFETY: only the stub calls this, for code that `enter_code` runs.
    let (t, exit_frame) = unsafe { calling_thread(context) };
    match call {
        RuntimeCall::Unlock => t.mutator.unlock(Ref(a as u32)).is_ok().into(),
        RuntimeCall::IsSubtype => t.vm.is_subtype_id(ClassId(a as u32), ClassId(b as u32)).into(),
        RuntimeCall::Deoptimize => {
            // SAFETY: the exit's state names only slots that the exit has filled, and its frame is still there.
            let slots =
                |index: u32| unsafe { std::ptr::with_exposed_provenance::<u64>(b as usize).add(index as usize).read() };
            t.above(exit_frame, |t| t.deoptimize(exit_frame, a as u32, &slots))
        }
        _ => t.above(exit_frame, |t| t.serve(call, [a as u32, b as u32, c as u32])),
    }
}

unsafe extern "C" fn call_method(context: *mut ThreadContext, method: Address, args: *const RegisterArgs) -> u64 {
    // SAFETY: only the stub calls this, with the registers that it has saved, for code that `enter_code` runs.
    let ((t, exit_frame), registers) = unsafe { (calling_thread(context), &*args) };
    t.above(exit_frame, |t| {
        let method = t.vm.method(MethodId(method));
        let prepared = t.prepare(method)?;
        let mut bits = SmallVec::<[u64; 8]>::new();
        for place in places(&prepared.params) {
            bits.push(match place {
                ArgumentPlace::Int(index) => registers.ints[index],
                ArgumentPlace::Float(index) => registers.floats[index],
                // SAFETY: only this thread uses this field of its context.
                ArgumentPlace::Overflow(index) => unsafe { (*context).overflow_args[index] },
            });
        }
        t.call_counted(method, &mut bits)
    })
}
