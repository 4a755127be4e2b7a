//! Throwing and catching from Rust, and the exceptions that the VM itself throws.

use std::fmt::Display;

use dexlift_compiler::abi::{FailedCheck, TERMINATION};
use dexlift_compiler::host::ClassId;

use super::{Result, Thread, Thrown, native_stack};
use crate::classes::{Class, LinkError, Origin};
use crate::heap::Ref;

impl Thread<'_> {
    /// The exception being thrown, unless the thread is being terminated.
    pub fn pending(&self) -> Option<Ref> {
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

    /// Throws a new exception of a class such as `java/lang/IllegalStateException`. No constructor runs.
    #[cold]
    pub fn throw(&mut self, class: &str, message: impl Display) -> Thrown {
        self.throw_new(class, Some(&message.to_string()))
    }

    /// Throws a new exception with no message.
    #[cold]
    pub fn throw_bare(&mut self, class: &str) -> Thrown {
        self.throw_new(class, None)
    }

    #[cold]
    pub fn raise(&mut self, error: &LinkError) -> Thrown {
        self.throw_new(error.class, Some(&error.message))
    }

    #[inline]
    pub fn non_null(&mut self, object: Ref) -> Result<Ref> {
        if object.is_null() { Err(self.fail(FailedCheck::NullPointer, 0, 0)) } else { Ok(object) }
    }

    #[cold]
    pub fn not_owner(&mut self) -> Thrown {
        self.throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
    }

    /// Throws the exception of a failed check, given the operands that [`FailedCheck`] lists.
    #[cold]
    #[inline(never)]
    pub fn fail(&mut self, check: FailedCheck, a: u32, b: u32) -> Thrown {
        match check {
            FailedCheck::Bounds => {
                let message = format_args!("Index {} out of bounds for length {b}", a as i32);
                self.throw("java/lang/ArrayIndexOutOfBoundsException", message)
            }
            FailedCheck::DivisionByZero => self.throw("java/lang/ArithmeticException", "/ by zero"),
            FailedCheck::Cast => {
                let message = cast_message(self.class_of(Ref(a)), self.vm.class(ClassId(b)));
                self.throw("java/lang/ClassCastException", message)
            }
            FailedCheck::ArrayStore => self.throw("java/lang/ArrayStoreException", self.class_of(Ref(a)).java_name()),
            FailedCheck::NegativeSize => self.throw("java/lang/NegativeArraySizeException", a as i32),
            _ => self.null_pointer(),
        }
    }

    /// Records the instruction that failed in place of a message, which is worked out from it on demand.
    fn null_pointer(&mut self) -> Thrown {
        let site = self.current_instruction();
        self.throw_bare("java/lang/NullPointerException");
        // Making the exception may have thrown another.
        let class = self.vm.core_class("Ljava/lang/NullPointerException;");
        if let Some(((method, pc), thrown)) = site.zip(self.pending())
            && self.class_of(thrown).id == class.id
        {
            self.space().set_field(thrown, self.vm.core_field(class, "method"), method.0);
            self.space().set_field(thrown, self.vm.core_field(class, "nextPc"), pc + 1);
        }
        Thrown
    }

    #[cold]
    #[inline(never)]
    pub fn stack_overflow(&mut self) -> Thrown {
        if self.stack.use_reserve(true) {
            // The error's own class could not be initialized within the reserve, so nothing can be thrown.
            return self.terminated();
        }
        let limit = self.mutator.stack_limit();
        self.mutator.set_stack_limit(limit - native_stack::RESERVE);
        self.throw_bare("java/lang/StackOverflowError");
        self.mutator.set_stack_limit(limit);
        self.stack.use_reserve(false);
        Thrown
    }

    #[cold]
    #[inline(never)]
    pub fn out_of_memory(&mut self) -> Thrown {
        if self.is_out_of_memory {
            let spare = self.vm.last_out_of_memory.get().map(|root| root.get());
            return match spare {
                Some(spare) => self.throw_object(spare),
                None => self.terminated(),
            };
        }
        self.is_out_of_memory = true;
        let had_reserve = self.mutator.use_reserve(true);
        self.throw_new("java/lang/OutOfMemoryError", Some("Java heap space"));
        self.mutator.use_reserve(had_reserve);
        self.is_out_of_memory = false;
        self.keep_spare_error();
        Thrown
    }

    /// Keeps the first `OutOfMemoryError`, for which the heap's reserve always has room, to throw when it has none.
    fn keep_spare_error(&mut self) {
        let vm = self.vm;
        if vm.last_out_of_memory.get().is_none()
            && let Some(root) = self.pending().and_then(|error| vm.heap.new_root(error))
        {
            vm.last_out_of_memory.get_or_init(|| root);
        }
    }

    fn throw_new(&mut self, class: &str, message: Option<&str>) -> Thrown {
        self.mutator.set_exception(0);
        self.scoped(|t| t.new_throwable(class, message)).map_or(Thrown, |exception| self.throw_object(exception))
    }

    /// Does what `Throwable(String)` does.
    fn new_throwable(&mut self, class: &str, message: Option<&str>) -> Result<Ref> {
        let (vm, space) = (self.vm, self.space());
        let class = self.class(&format!("L{class};"))?;
        let exception = self.new_instance(class)?;
        let exception = self.root(exception);
        let throwable = vm.core_class("Ljava/lang/Throwable;");
        let field = |name| vm.core_field(throwable, name);
        if let Some(message) = message {
            let message = self.new_string(message)?;
            space.set_field(self.get(exception), field("detailMessage"), message);
        }
        let backtrace = self.capture_backtrace(None)?;
        let exception = self.get(exception);
        space.set_field(exception, field("backtrace"), backtrace);
        space.set_field(exception, field("cause"), exception);
        space.set_field(exception, field("suppresses"), 1u8);
        space.set_field(exception, field("traceIsWritable"), 1u8);
        Ok(exception)
    }
}

fn cast_message(from: &Class, to: &Class) -> String {
    let home = |class: &Class| match class.origin {
        Origin::App => "unnamed module of loader 'app'",
        Origin::Core | Origin::Jdk => "module java.base of loader 'bootstrap'",
    };
    let (a, b, a_home, b_home) = (from.java_name(), to.java_name(), home(from), home(to));
    let homes = if a_home == b_home {
        format!("{a} and {b} are in {a_home}")
    } else {
        format!("{a} is in {a_home}; {b} is in {b_home}")
    };
    format!("class {a} cannot be cast to class {b} ({homes})")
}
