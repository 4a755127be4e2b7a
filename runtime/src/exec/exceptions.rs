//! Throwing and catching from Rust, and the exceptions that the VM itself throws.

use std::fmt::Display;

use dexlift_compiler::abi::{FailedCheck, TERMINATION};
use dexlift_compiler::host::ClassId;

use super::{Result, Thread, Thrown, native_stack, traces};
use crate::classes::{Known, KnownField, LinkError};
use crate::memory::Ref;

impl Thread<'_> {
    /// The exception being thrown, unless the thread is being terminated.
    pub(super) fn pending(&self) -> Option<Ref> {
        Some(Ref(self.mutator.exception())).filter(|exception| exception.0 > TERMINATION)
    }

    /// Takes the pending exception. Termination cannot be taken.
    pub fn catch(&mut self) -> Result<Ref> {
        let exception = self.pending().ok_or(Thrown)?;
        self.mutator.set_exception(0);
        Ok(exception)
    }

    pub fn throw_object(&mut self, exception: Ref) -> Thrown {
        self.mutator.set_exception(exception.0);
        Thrown
    }

    /// Throws a new exception. No constructor runs.
    #[cold]
    pub fn throw(&mut self, class: Known, message: impl Display) -> Thrown {
        throw_new(self, class, Some(&message.to_string()))
    }

    /// Throws a new exception with no message.
    #[cold]
    pub fn throw_bare(&mut self, class: Known) -> Thrown {
        throw_new(self, class, None)
    }

    #[cold]
    pub fn raise(&mut self, error: &LinkError) -> Thrown {
        self.note_cause(error);
        let message = self.classes.sources.platform.link_message(error);
        throw_new(self, error.class, Some(message.as_ref().unwrap_or(&error.message)))
    }

    #[inline]
    pub fn non_null(&mut self, object: Ref) -> Result<Ref> {
        if object.is_null() { Err(self.fail(FailedCheck::NullPointer, 0, 0)) } else { Ok(object) }
    }

    #[cold]
    pub fn not_owner(&mut self) -> Thrown {
        self.throw(Known::IllegalMonitorStateException, "current thread is not owner")
    }

    /// Throws the exception of a failed check, given the operands that [`FailedCheck`] lists.
    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, check: FailedCheck, a: u32, b: u32) -> Thrown {
        let (classes, platform) = (self.classes, self.classes.sources.platform);
        let numbers = || platform.check_message(check, a as i32, b as i32);
        match check {
            FailedCheck::NullPointer => throw_null_pointer(self),
            FailedCheck::Bounds => self.throw(Known::ArrayIndexOutOfBoundsException, numbers()),
            FailedCheck::DivisionByZero => self.throw(Known::ArithmeticException, numbers()),
            FailedCheck::NegativeSize => self.throw(Known::NegativeArraySizeException, numbers()),
            FailedCheck::Cast => {
                let (from, to) = (self.class_of(Ref(a)), classes.class(ClassId(b)));
                self.note_doubt(from, to);
                self.throw(Known::ClassCastException, platform.cast_message(from, to))
            }
            FailedCheck::ArrayStore => self.throw(
                Known::ArrayStoreException,
                platform.store_message(self.class_of(Ref(a)), self.class_of(Ref(b))),
            ),
            _ => unreachable!("the runtime has no exception for {check:?}"),
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn stack_overflow(&mut self) -> Thrown {
        if self.stack.use_reserve(true) {
            // The error's own class could not be initialized within the reserve, so nothing can be thrown.
            return self.terminated();
        }
        let limit = self.mutator.stack_limit();
        self.mutator.set_stack_limit(limit - native_stack::RESERVE);
        self.throw_bare(Known::StackOverflowError);
        self.mutator.set_stack_limit(limit);
        self.stack.use_reserve(false);
        Thrown
    }

    #[cold]
    #[inline(never)]
    pub fn out_of_memory(&mut self) -> Thrown {
        let (heap, spare) = (&self.vm.heap, &self.vm.spare_out_of_memory);
        if self.is_out_of_memory {
            return match spare.get() {
                Some(spare) => self.throw_object(spare.get()),
                None => self.terminated(),
            };
        }
        self.is_out_of_memory = true;
        let had_reserve = self.mutator.use_reserve(true);
        self.throw(Known::OutOfMemoryError, "Java heap space");
        self.mutator.use_reserve(had_reserve);
        self.is_out_of_memory = false;
        // The heap's reserve always has room for the first error, which is kept for when it has none.
        if spare.get().is_none()
            && let Some(root) = self.pending().and_then(|error| heap.new_root(error))
        {
            spare.get_or_init(|| root);
        }
        Thrown
    }
}

/// Records the instruction that failed in place of a message, which is worked out from it on demand.
fn throw_null_pointer(t: &mut Thread<'_>) -> Thrown {
    let site = traces::current_instruction(t);
    t.throw_bare(Known::NullPointerException);
    // Making the exception may have thrown another.
    if let Some(((method, pc), thrown)) = site.zip(t.pending())
        && t.class_of(thrown).is(Known::NullPointerException)
    {
        t.space().set_field(thrown, t.classes.offset(KnownField::NullPointerMethod), method.0);
        t.space().set_field(thrown, t.classes.offset(KnownField::NullPointerNextPc), pc + 1);
    }
    Thrown
}

fn throw_new(t: &mut Thread<'_>, class: Known, message: Option<&str>) -> Thrown {
    t.mutator.set_exception(0);
    t.scoped(|t| new_throwable(t, class, message)).map_or(Thrown, |exception| t.throw_object(exception))
}

/// Does what `Throwable(String)` does.
fn new_throwable(t: &mut Thread<'_>, class: Known, message: Option<&str>) -> Result<Ref> {
    let (classes, space) = (t.classes, t.space());
    let class = classes.known(class).map_err(|error| t.raise(&error))?;
    let exception = t.new_instance(class).map(|exception| t.root(exception))?;
    if let Some(message) = message {
        let message = t.new_string(message)?;
        space.set_field(t.get(exception), classes.offset(KnownField::Message), message);
    }
    let backtrace = traces::capture(t, None, traces::MAX_DEPTH)?;
    let exception = t.get(exception);
    space.set_field(exception, classes.offset(KnownField::Backtrace), backtrace);
    space.set_field(exception, classes.offset(KnownField::Cause), exception);
    space.set_field(exception, classes.offset(KnownField::Suppresses), 1u8);
    space.set_field(exception, classes.offset(KnownField::TraceIsWritable), 1u8);
    Ok(exception)
}
