//! The operations.

use super::kernel::KernelId;
use super::{FieldId, Kind};
use crate::bytecode::{CompareKind, Storage};
use crate::contract::Reason;
use crate::contract::abi::FailedCheck;
use crate::contract::host::{Callee, ClassId, Constant};

/// Arithmetic on two operands, as Java defines it. An integer divisor is never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    MulHigh,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    RotateLeft,
    Min,
    Max,
}

impl Arith {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::MulHigh | Self::And | Self::Or | Self::Xor | Self::Min | Self::Max)
    }
}

/// Arithmetic on one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Neg,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    LeadingZeros,
    TrailingZeros,
    BitCount,
    ReverseBytes,
    /// Java's cast to this kind.
    Convert(Kind),
    /// The same bits as this kind.
    Reinterpret(Kind),
    /// The int that a field of this narrow storage gives back after a store of the operand.
    Truncate(Storage),
}

/// A comparison. There is no `NotEqual` or `Greater`: a branch swaps its targets or the operands instead, so value
/// numbering finds tests that are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Less,
    /// Only for floats, where it is not the opposite of a swapped `Less`.
    LessOrEqual,
    /// Unsigned `Less`.
    Below,
}

/// A family of memory cells: one field in all objects, or all elements of one type. Cells of different families never
/// overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// No operands.
    Static(FieldId),
    /// One operand: the object.
    Field(FieldId),
    /// Two operands: the array and the index.
    Element(Storage),
}

impl Location {
    pub fn operand_count(self) -> usize {
        match self {
            Self::Static(_) => 0,
            Self::Field(_) => 1,
            Self::Element(_) => 2,
        }
    }
}

/// What an instruction does. Operands are given in parentheses. Tests give the int 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// What is left of a removed instruction.
    Removed,
    Const(Constant),
    /// Only in a frame state: its object with this index.
    Virtual(u32),
    /// A parameter of a block.
    Phi,

    Arith(Arith),
    Math(Math),
    /// A pure C function of one or two doubles.
    Foreign(usize),
    /// `(a, b)`: -1, 0 or 1.
    Compare(CompareKind),
    /// `(a, b)`
    Test(Relation),
    /// `(test, if true, if false)`
    Select,

    /// `(reference)`: true for an instance, false for null.
    InstanceOf(ClassId),
    /// `(reference)`: true for an instance, and for null.
    CanCast(ClassId),
    /// `(array, reference)`: the array accepts it.
    CanStore,
    /// `(object)`: its class is exactly this.
    HasClass(ClassId),
    /// `(object, object)`: their classes are the same.
    SameClass,
    /// `(object)`: its `java.lang.Class`, or null if that has not been made.
    Mirror,
    /// `(array)`
    Length,
    CurrentThread,

    /// `(value)`: the same value under a new name, whose type may rest on the branches that lead here.
    Narrow,
    /// `(test)` or `(test, value)`: deoptimizes unless the test gives `expect`; then as `Narrow`.
    Guard {
        expect: bool,
        reason: Reason,
    },
    /// Holds the frame state at which the guards and allocations after it resume. It emits no code.
    Checkpoint,
    /// A safepoint poll: lets other threads stop this one.
    Poll,
    /// Throws if the stack is full; else as `Poll`.
    StackCheck,

    /// The operands of the location.
    Load(Location),
    /// The operands of the location, then the value.
    Store(Location),
    /// `(object, offset)`
    RawLoad {
        storage: Storage,
        is_volatile: bool,
    },
    /// `(object, offset, value)`
    RawStore {
        storage: Storage,
        is_volatile: bool,
    },
    /// `(object, offset, expected, new)`
    CompareExchange(Storage),
    /// `(object, offset, new)`
    Exchange(Storage),
    /// `(object, offset, delta)`
    FetchAdd(Storage),
    /// `(source, position, destination, position, length)`, all checked.
    CopyElements(Storage),
    /// `(value, position, array, length)`, all checked. The elements are not references.
    FillElements(Storage),
    /// `(count, the kernel's other operands..)`: does at most `count` iterations of a loop with vectors, and gives how
    /// many it has done. All their elements are in bounds.
    Vectors(KernelId),
    /// `(vectors)`: the total of that instruction's reduction with this index.
    Reduced(u32, Kind),
    /// The `u32` at this index of the interpreter's frame, given by `(pointer)`, as this kind.
    FrameSlot(u32, Kind),

    New(ClassId),
    /// `(length)`, which is not negative.
    NewArray(ClassId),
    /// `(length, array)`: an array of references with the class of another.
    NewArrayLike,
    /// `(object)`: the barrier at the end of a constructor. A thread that finds the object sees its final fields set.
    Publish,
    Fence,
    /// `(reference)`
    KeepAlive,
    /// `(object)`
    Lock,
    /// `(object)`. One that a pass has added cannot fail, and has no frame state.
    Unlock,

    /// The receiver is not null.
    Call(Callee),
    InitClass(ClassId),
    /// An instruction that names something missing. It throws, but is compiled as if it could return this kind.
    Unresolved(Kind),
    /// Throws the exception of a check, given the operands of its message.
    Fail(FailedCheck),
    /// Takes the pending exception. It opens the handler of a throwing instruction.
    Catch,
}

/// The groups of operations that passes tell apart, besides by their [effects](super::effects).
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Floating,
    /// A test that takes any operands.
    Test,
    /// A test that looks into its first operand.
    ObjectTest,
    /// Any other operation that reads from its first operand.
    ObjectRead,
    Allocation,
    Other,
}

impl Op {
    #[inline]
    fn group(self) -> Group {
        match self {
            Self::Const(_) | Self::Virtual(_) => Group::Floating,
            Self::Test(_) | Self::InstanceOf(_) | Self::CanCast(_) => Group::Test,
            Self::CanStore | Self::HasClass(_) | Self::SameClass => Group::ObjectTest,
            Self::Length | Self::Mirror | Self::Load(Location::Field(_) | Location::Element(_)) => Group::ObjectRead,
            Self::New(_) | Self::NewArray(_) | Self::NewArrayLike => Group::Allocation,
            Self::Load(Location::Static(_))
            | Self::Removed
            | Self::Phi
            | Self::Arith(_)
            | Self::Math(_)
            | Self::Foreign(_)
            | Self::Compare(_)
            | Self::Select
            | Self::CurrentThread
            | Self::Narrow
            | Self::Guard { .. }
            | Self::Checkpoint
            | Self::Poll
            | Self::StackCheck
            | Self::Store(_)
            | Self::RawLoad { .. }
            | Self::RawStore { .. }
            | Self::CompareExchange(_)
            | Self::Exchange(_)
            | Self::FetchAdd(_)
            | Self::CopyElements(_)
            | Self::FillElements(_)
            | Self::Vectors(_)
            | Self::Reduced(..)
            | Self::FrameSlot(..)
            | Self::Publish
            | Self::Fence
            | Self::KeepAlive
            | Self::Lock
            | Self::Unlock
            | Self::Call(_)
            | Self::InitClass(_)
            | Self::Unresolved(_)
            | Self::Fail(_)
            | Self::Catch => Group::Other,
        }
    }

    /// Whether it reads from its first operand, which must be a non-null object of the right class.
    pub fn dereferences(self) -> bool {
        matches!(self.group(), Group::ObjectTest | Group::ObjectRead)
    }

    /// Whether it gives the int 0 or 1, which a branch or a guard can take.
    pub fn is_test(self) -> bool {
        matches!(self.group(), Group::Test | Group::ObjectTest)
    }

    pub fn is_allocation(self) -> bool {
        self.group() == Group::Allocation
    }

    /// What it reads or writes, if it is a load or a store.
    pub fn location(self) -> Option<Location> {
        if let Self::Load(location) | Self::Store(location) = self { Some(location) } else { None }
    }

    /// Whether it belongs to no block.
    pub fn floats(self) -> bool {
        self.group() == Group::Floating
    }
}
