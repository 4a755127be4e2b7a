//! What each operation does besides giving its value. This is the only table of effects, and every pass asks it.

use super::{Graph, Location, Op, Value};

/// A part of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heap {
    #[default]
    Nothing,
    /// The one cell that the operands name.
    Cell(Location),
    /// Any cells of a family.
    Family(Location),
    Everything,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Heap,
    pub writes: Heap,
    /// Whoever catches the exception can read everything.
    pub can_throw: bool,
    /// It may deoptimize, and the interpreter can then read everything.
    pub can_deopt: bool,
    /// It is a safepoint, so objects can move.
    pub can_collect: bool,
    /// Other threads' stores become visible.
    pub acquires: bool,
    /// This thread's stores become visible.
    pub releases: bool,
    /// It must not be moved, or merged with an equal instruction.
    pub is_pinned: bool,
    /// It stays even if its value is unused.
    pub is_required: bool,
    /// It is a side effect: the interpreter must not run it again, so a new checkpoint must follow.
    pub is_observable: bool,
}

impl Effects {
    /// Its value depends on its operands alone.
    pub fn is_pure(self) -> bool {
        self == Self::default()
    }

    /// After it, any mutable cell may hold another value.
    pub fn clobbers_all(self) -> bool {
        self.acquires || self.writes == Heap::Everything
    }

    /// Every store before it must have happened.
    pub fn observes_all(self) -> bool {
        self.releases || self.can_throw || self.reads == Heap::Everything
    }
}

/// What an instruction does with a reference among its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandUse {
    /// It tests, renames or accesses the object, and keeps no reference to it.
    Inspected,
    Locked,
    /// It writes the reference to a field or an element.
    Stored,
    /// Anything else: the reference may turn up under another name.
    Captured,
}

impl Op {
    pub fn operand_use(self, index: usize) -> OperandUse {
        match self {
            Self::Store(location) if index == location.operand_count() => OperandUse::Stored,
            Self::Store(_)
            | Self::Load(_)
            | Self::Length
            | Self::Mirror
            | Self::Narrow
            | Self::Guard { .. }
            | Self::Publish
            | Self::Test(_)
            | Self::InstanceOf(_)
            | Self::CanCast(_)
            | Self::CanStore
            | Self::HasClass(_)
            | Self::SameClass => OperandUse::Inspected,
            Self::Lock | Self::Unlock => OperandUse::Locked,
            Self::Removed
            | Self::Const(_)
            | Self::Virtual(_)
            | Self::Phi
            | Self::Arith(_)
            | Self::Math(_)
            | Self::Foreign(_)
            | Self::Compare(_)
            | Self::Select
            | Self::CurrentThread
            | Self::Checkpoint
            | Self::Poll
            | Self::StackCheck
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
            | Self::New(_)
            | Self::NewArray(_)
            | Self::NewArrayLike
            | Self::Fence
            | Self::KeepAlive
            | Self::Call(_)
            | Self::InitClass(_)
            | Self::Unresolved(_)
            | Self::Fail(_)
            | Self::Catch => OperandUse::Captured,
        }
    }
}

impl Graph<'_> {
    #[inline]
    pub fn effects(&self, value: Value) -> Effects {
        let pure = Effects::default();
        let pinned = Effects { is_pinned: true, ..pure };
        let required = Effects { is_required: true, ..pinned };
        let observable = Effects { is_observable: !self[value].is_setup, ..required };
        let safepoint = Effects { can_deopt: true, can_collect: true, ..required };
        let allocation = Effects { is_required: false, ..safepoint };
        let everything = Effects { reads: Heap::Everything, writes: Heap::Everything, ..observable };
        let atomic = Effects { acquires: true, releases: true, ..everything };

        match self[value].op {
            Op::Removed
            | Op::Const(_)
            | Op::Virtual(_)
            | Op::Arith(_)
            | Op::Math(_)
            | Op::Foreign(_)
            | Op::Compare(_)
            | Op::Test(_)
            | Op::Select
            | Op::InstanceOf(_)
            | Op::CanCast(_)
            | Op::CanStore
            | Op::HasClass(_)
            | Op::SameClass
            | Op::Length
            | Op::CurrentThread => pure,
            Op::Phi | Op::Narrow | Op::FrameSlot(..) | Op::Mirror | Op::Reduced(..) => pinned,
            Op::Vectors(_) => everything,
            Op::Checkpoint | Op::KeepAlive => required,
            Op::Guard { .. } => Effects { can_deopt: true, ..required },
            Op::Poll => safepoint,
            Op::StackCheck => Effects { can_throw: true, ..safepoint },
            Op::Load(location) if self.is_volatile(location) => {
                Effects { reads: Heap::Cell(location), acquires: true, ..required }
            }
            Op::Load(location) => Effects { reads: Heap::Cell(location), ..pure },
            Op::Store(location) => {
                Effects { writes: Heap::Cell(location), releases: self.is_volatile(location), ..observable }
            }
            Op::RawLoad { is_volatile: true, .. } => Effects { reads: Heap::Everything, acquires: true, ..required },
            Op::RawLoad { is_volatile: false, .. } => Effects { reads: Heap::Everything, ..pinned },
            Op::RawStore { is_volatile, .. } => Effects { releases: is_volatile, ..everything },
            Op::CompareExchange(_) | Op::Exchange(_) | Op::FetchAdd(_) | Op::Fence => atomic,
            Op::CopyElements(storage) | Op::FillElements(storage) => {
                let elements = Heap::Family(Location::Element(storage));
                Effects { reads: elements, writes: elements, ..observable }
            }
            Op::New(_) if self[value].is_tracked => Effects { is_observable: true, ..safepoint },
            Op::New(_) | Op::NewArray(_) | Op::NewArrayLike => allocation,
            Op::Publish => Effects { releases: true, ..required },
            Op::Lock => Effects { acquires: true, is_observable: observable.is_observable, ..safepoint },
            Op::Unlock => Effects { releases: true, can_deopt: true, ..observable },
            Op::Call(_) | Op::InitClass(_) | Op::Unresolved(_) => {
                Effects { can_throw: true, can_deopt: true, can_collect: true, ..atomic }
            }
            Op::Fail(_) => Effects { can_throw: true, is_observable: true, ..safepoint },
            Op::Catch => observable,
        }
    }
}
