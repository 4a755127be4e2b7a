//! The contract between compiled code and a runtime: memory layouts and calls.
//!
//! # The space
//!
//! All that compiled code touches lies in one *space* of at most 4 GiB: objects, class and method
//! records, statics, roots and the card table. An [`Address`] is an offset into it, and a reference is
//! the address of an object, 0 for null. Only objects move. Where the space starts at the machine's
//! address 0, which is fastest, an address is a pointer.
//!
//! # Calls
//!
//! A method is called through [`MethodRecord::entry`], with the address of that record first. Its first
//! [`INT_REGISTER_ARGS`] ints, longs and references, and its first [`FLOAT_REGISTER_ARGS`] floats and
//! doubles, go in registers; the others go in [`ThreadContext::overflow_args`], in order. A callee that
//! throws stores the exception in [`ThreadContext::exception`] and returns.
//!
//! Whenever compiled code enters the runtime, [`ThreadContext::exit_frame`] leads to its frames.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use crate::bytecode::Storage;

/// An offset into the space.
pub type Address = u32;

/// Where an object keeps the address of its [`ClassRecord`].
pub const CLASS_OFFSET: u32 = 0;
/// Where an object keeps its lock word. Compiled code locks by swapping 0 for
/// [`ThreadContext::lock_word`], unlocks by swapping back, and leaves all other cases to the runtime.
pub const LOCK_OFFSET: u32 = 4;
/// If the host [counts holds](crate::host::Host::counts_holds), each further hold adds this to
/// [`ThreadContext::lock_word`], and compiled code swaps those words too.
pub const ONE_HOLD: u32 = 1 << 2;
/// The bits of a lock word that count the further holds.
pub const FURTHER_HOLDS: u32 = 255 * ONE_HOLD;
/// The bytes before an object's first field.
pub const HEADER_SIZE: u32 = 8;
/// Where an array keeps its length.
pub const LENGTH_OFFSET: u32 = 8;
/// Objects start at multiples of this, and their sizes are rounded up to it.
pub const OBJECT_ALIGNMENT: u32 = 8;
/// An object of at most this many bytes is young when its allocation returns, so stores into it need
/// no barrier until the next safepoint.
pub const ALWAYS_YOUNG_SIZE: u32 = 512;

/// Where the elements of an array start.
pub const fn elements_offset(element: Storage) -> u32 {
    if matches!(element, Storage::Long | Storage::Double) { 16 } else { 12 }
}

/// A card covers `1 << CARD_SHIFT` bytes. After storing a reference, compiled code sets a card to
/// [`DIRTY_CARD`]: that of the object's start for a field, and that of the element for an array.
/// Statics have no cards.
pub const CARD_SHIFT: u32 = 9;
/// The value of a card under which a reference was stored.
pub const DIRTY_CARD: u8 = 1;

/// How many ints, longs and references are passed in registers, receiver included.
pub const INT_REGISTER_ARGS: usize = 5;
/// How many floats and doubles are passed in registers.
pub const FLOAT_REGISTER_ARGS: usize = 8;
/// The most arguments that a method can have.
pub const MAX_ARGS: usize = crate::bytecode::limits::ARGUMENT_REGISTERS.most + 1;

/// Where an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentPlace {
    /// In this one of [`RegisterArgs::ints`].
    Int(usize),
    /// In this one of [`RegisterArgs::floats`].
    Float(usize),
    /// In this one of [`ThreadContext::overflow_args`].
    Overflow(usize),
}

/// The place of each argument of a method, given whether each is a float or a double.
#[inline(always)]
pub fn argument_places(is_float: impl Iterator<Item = bool>) -> impl Iterator<Item = ArgumentPlace> {
    let (mut ints, mut floats, mut overflow) = (0..INT_REGISTER_ARGS, 0..FLOAT_REGISTER_ARGS, 0);
    is_float.map(move |is_float| {
        let register =
            if is_float { floats.next().map(ArgumentPlace::Float) } else { ints.next().map(ArgumentPlace::Int) };
        register.unwrap_or_else(|| {
            overflow += 1;
            ArgumentPlace::Overflow(overflow - 1)
        })
    })
}

/// In [`ThreadContext::exception`]: the thread must stop, and no handler may run.
pub const TERMINATION: Address = 1;

/// The state of one thread, which the pinned register points to. A runtime may keep more behind it.
#[repr(C)]
pub struct ThreadContext {
    /// The next free address of the allocation buffer, which is zeroed.
    pub alloc_top: u64,
    /// The end of the allocation buffer.
    pub alloc_end: u64,
    /// A method that makes calls runs [`RuntimeCall::StackCheck`] if it is entered with the stack
    /// pointer below this. Setting it to `usize::MAX` asks for a safepoint.
    pub stack_limit: AtomicUsize,
    /// While this is not zero, loops run [`RuntimeCall::Poll`].
    pub poll: AtomicU32,
    /// The exception being thrown, [`TERMINATION`], or 0. A root.
    pub exception: Address,
    /// The lock word of an object that this thread holds once, and that has no hash.
    pub lock_word: u32,
    /// The reference to this thread's `java.lang.Thread`. A root.
    pub current_thread: Address,
    /// Under [`Options::stress_deopt`](crate::Options), each exit that is passed subtracts one, and is
    /// taken if the count is then zero or less. The runtime sets it again.
    pub stress_countdown: i32,
    /// The machine address of the space.
    pub space: usize,
    /// The machine address of the stub that calls [`Upcalls::runtime_call`].
    pub runtime_stub: usize,
    /// The frame pointer of the stub through which compiled code last entered the runtime. A nested call overwrites it,
    /// so the runtime must copy it on entry.
    pub exit_frame: usize,
    /// Where the stub leaves the result of a [`RuntimeCall`].
    pub result: u64,
    /// Arguments that did not fit in registers, each in the low bytes of its slot. A [`RuntimeCall`] and its
    /// operands reach their stub in the first slots.
    pub overflow_args: [u64; MAX_ARGS],
}

/// How many superclasses have a slot of their own in [`ClassRecord::supers`].
pub const PRIMARY_SUPERS: usize = 8;
/// How many slots of [`ClassRecord::supers`] cache the answers for all other types.
pub const SECONDARY_SUPERS: usize = 32;
/// The size of [`ClassRecord::interface_cache`].
pub const INTERFACE_CACHE_SIZE: usize = 64;
/// [`ClassRecord::init_state`] of a class whose initializer has finished.
pub const INITIALIZED: u32 = 1;

/// What compiled code knows of a class. Its address is the class's [`ClassId`](crate::host::ClassId).
/// The virtual table follows it: one `u32` for each slot, the address of a [`MethodRecord`].
#[repr(C, align(8))]
pub struct ClassRecord {
    /// [`INITIALIZED`], or any other value.
    pub init_state: AtomicU32,
    /// The reference to its `java.lang.Class`, or 0 until that is made. A root.
    pub mirror: AtomicU32,
    /// For an array of references, the record of its component class; else 0.
    pub component: Address,
    /// The index in other classes' `supers` that says whether they are subtypes of this class.
    pub super_slot: u32,
    /// `supers[t.super_slot] == t` proves that this class is a subtype of `t`. In the first
    /// [`PRIMARY_SUPERS`] slots anything else disproves it. In the others `t | 1` disproves it, and
    /// anything else calls for [`RuntimeCall::IsSubtype`].
    pub supers: [AtomicU32; PRIMARY_SUPERS + SECONDARY_SUPERS],
    /// Recent interface calls: the interface method in the high half, its target in the low half.
    pub interface_cache: [AtomicU64; INTERFACE_CACHE_SIZE],
}

/// What compiled code knows of a method. Its address is the method's [`MethodId`](crate::host::MethodId).
#[repr(C)]
pub struct MethodRecord {
    /// Compiled code, or the stub that calls [`Upcalls::call_method`].
    pub entry: AtomicUsize,
}

/// A request from compiled code, with up to three operands. Each is a safepoint, unless it is described as a leaf. Only
/// those that are said to throw or to terminate set [`ThreadContext::exception`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[non_exhaustive]
pub enum RuntimeCall {
    /// `(class)`: a zeroed instance, registered if it is finalizable; or 0 if memory has run out.
    NewInstance,
    /// `(class, length)`: a zeroed array; or 0 if memory has run out. The length is not negative.
    NewArray,
    /// `()`: stops for a safepoint. May set [`TERMINATION`].
    Poll,
    /// `()`: throws `StackOverflowError` if the stack is full, else does as `Poll` does.
    StackCheck,
    /// `(class)`: initializes the class, as its first use does. May throw.
    InitializeClass,
    /// `(object)`: takes the lock, and returns 1; or returns 0 without it, to have the interpreter try.
    Lock,
    /// `(object)`: a leaf. Releases the lock and returns 1, or returns 0 if the thread does not hold it.
    Unlock,
    /// `(class, supertype)`: a leaf. Returns 1 or 0, and caches the answer in [`ClassRecord::supers`].
    IsSubtype,
    /// `(class, interface method)`: returns the target and caches it, or throws the linkage error.
    FindInterfaceTarget,
    /// `(kind, a, b)`: throws the exception of a [`FailedCheck`].
    ThrowFailedCheck,
    /// `(method, pc)`: throws the error of an instruction that the host could not resolve.
    ThrowUnresolved,
    /// `(exit, values)`: deoptimizes. `values` points at the exit's `u64` slots. The runtime rebuilds the
    /// frames, runs them to the end, and returns the method's result or throws; the compiled frame then
    /// returns that. That frame has no live references, and no place in a stack trace.
    Deoptimize,
}

/// The exception of a check that throws in compiled code, with the operands of its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
#[non_exhaustive]
pub enum FailedCheck {
    /// `()`
    NullPointer,
    /// `(index, length)`
    Bounds,
    /// `()`
    DivisionByZero,
    /// `(object, class)`
    Cast,
    /// `(value, array)`
    ArrayStore,
    /// `(length)`
    NegativeSize,
}

impl FailedCheck {
    /// The descriptor of the exception's class.
    pub fn exception(self) -> &'static str {
        match self {
            Self::NullPointer => "Ljava/lang/NullPointerException;",
            Self::Bounds => "Ljava/lang/ArrayIndexOutOfBoundsException;",
            Self::DivisionByZero => "Ljava/lang/ArithmeticException;",
            Self::Cast => "Ljava/lang/ClassCastException;",
            Self::ArrayStore => "Ljava/lang/ArrayStoreException;",
            Self::NegativeSize => "Ljava/lang/NegativeArraySizeException;",
        }
    }
}

/// The register arguments of a call. Narrow values lie in the low bytes; the rest of a slot is arbitrary,
/// except that references are zero-extended.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct RegisterArgs {
    /// Ints, longs and references.
    pub ints: [u64; INT_REGISTER_ARGS],
    /// Floats and doubles.
    pub floats: [u64; FLOAT_REGISTER_ARGS],
}

/// The two functions through which compiled code enters the runtime. Neither may unwind.
#[derive(Clone, Copy)]
pub struct Upcalls {
    /// Serves a [`RuntimeCall`].
    pub runtime_call: unsafe extern "C" fn(*mut ThreadContext, RuntimeCall, u64, u64, u64) -> u64,
    /// Runs a method that has no compiled code, given its record's address, and returns its result's bits. The caller
    /// does not keep the arguments as roots, so the runtime must make them its own before any safepoint.
    pub call_method: unsafe extern "C" fn(*mut ThreadContext, Address, *const RegisterArgs) -> u64,
}

/// The stub through which a runtime enters compiled code: the context, the entry, the method's record, the
/// arguments, and whether the result is a float or a double. It returns the result's bits.
///
/// Code compiled for a loop takes one argument: the machine address of the frame's registers as `u32`s,
/// a wide value with its low half first. It reads them before any safepoint.
pub type EnterStub = unsafe extern "C" fn(*mut ThreadContext, usize, Address, *const RegisterArgs, bool) -> u64;
