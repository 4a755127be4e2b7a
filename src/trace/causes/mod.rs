//! Why an allocation, a call, a load or a store is still in the optimized graph.
//!
//! The inliner and the vectorizer state their own reasons. For the rest, what a pass saw when it gave up would mislead, since later passes
//! remove much of that. So the cause is searched once, in the final graph, with the same effects and alias analysis
//! that the passes use. It always names an instruction that is really there.

mod accesses;
mod allocations;
mod search;

pub use self::search::{Refusals, Search};
use super::Mention;
use crate::analysis::shapes::Obstacle;
use crate::contract::Pass;
use crate::ir::Pos;

/// A cause, and the instruction to blame for it.
type Explanation = (Cause, Option<Pos>);

/// An `overwriter` is the store that would make another dead; `None` is the same store in the next iteration.
#[derive(Clone, Copy)]
pub enum Cause {
    SwitchedOff(Pass),
    NotInlined(NotInlined),
    NotVectorized(Hindrance),

    Debuggable,
    Escapes(Escape),
    /// What needed the object in the heap was removed after escape analysis had run.
    FreedTooLate,

    Volatile,
    /// The search gave up after so many steps.
    Unknown {
        steps: usize,
    },
    /// The cell may have changed since an earlier access; `None` is the same load in the last iteration.
    Clobbered {
        by: Mention,
        how: Clobber,
        since: Option<Mention>,
    },
    /// No earlier access is known to touch the cell.
    FirstAccess {
        object_varies: bool,
        index_varies: bool,
    },
    /// The load is invariant, but runs too rarely to be hoisted, or depends on a check in its loop.
    NotHoisted,
    LoadedOnSomePaths {
        earlier: Mention,
    },
    MissedLoad {
        earlier: Mention,
    },

    /// An instruction may read the cell, or else may let other code run or see it.
    Observed {
        by: Mention,
        reads: bool,
        overwriter: Option<Pos>,
    },
    Initializes,
    LastStore,
    OverwrittenOnSomePaths {
        overwriter: Option<Pos>,
    },
    NeededByExit(Mention),
    MissedStore {
        overwriter: Option<Pos>,
    },
}

#[derive(Clone, Copy)]
pub enum Clobber {
    /// It makes the stores of other threads visible.
    Acquires,
    MayAlias,
    WritesAnything,
}

#[derive(Clone, Copy)]
pub enum NotInlined {
    PassIsOff,
    Refused(Refusal),
    /// The call, or its target, appeared only after the inliner's last look.
    TooLate,
}

/// Why the inliner left a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    SwitchedOff,
    VirtualCallsSwitchedOff,
    Excluded,
    Cold,
    NoBytecode,
    TooDeep,
    Recursive,
    LongLoops,
    LargeMachineCode,
    TooLarge,
    CallerTooLarge,
    Megamorphic,
    UnknownTarget,
}

/// Why the vectorizer left a loop.
#[derive(Clone, Copy)]
pub enum Hindrance {
    /// It has a switch, a handler or a second way in.
    Shape,
    TooLarge,
    Short,
    NoArray,
    /// Vectors cannot do this instruction.
    Operation(Mention),
    /// The array of this access is not known ahead of the loop.
    Array(Mention),
    /// The index of this access does not move by one.
    Index(Mention),
    ConditionalStore(Mention),
    /// A store, and an access that reaches its element soon after.
    Dependence(Mention, Mention),
    /// An iteration needs a result of the one before.
    Carried,
    FloatOrder,
}

impl Hindrance {
    pub(super) fn culprit(self) -> Option<Pos> {
        match self {
            Self::Operation(inst)
            | Self::Array(inst)
            | Self::Index(inst)
            | Self::ConditionalStore(inst)
            | Self::Dependence(inst, _) => Some(inst.pos),
            Self::Shape | Self::TooLarge | Self::Short | Self::NoArray | Self::Carried | Self::FloatOrder => None,
        }
    }
}

/// How an object reaches a use that needs it in the heap.
#[derive(Clone, Copy)]
pub struct Escape {
    /// The new object that it is stored in, if the use is one of that object or of another around it.
    pub holder: Option<Holder>,
    /// A merge with other references on the way.
    pub through_merge: Option<Pos>,
    pub by: EscapingUse,
}

#[derive(Clone, Copy)]
pub struct Holder {
    pub allocation: Mention,
    /// The use is one of this object itself.
    pub is_outermost: bool,
}

#[derive(Clone, Copy)]
pub enum EscapingUse {
    NeverVirtual(Obstacle),
    Returned(Pos),
    Thrown(Pos),
    Stored(Mention),
    /// A pending store of this instruction's frame state would store it.
    StoredOnExit(Mention),
    /// The receiver has the number 0, and the first parameter 1.
    Argument {
        call: Mention,
        number: usize,
        why: NotInlined,
    },
    VariableIndex(Pos),
    Operand(Mention),
    Merged {
        with: Rival,
        at: Pos,
        is_loop: bool,
    },
}

/// What else flows into a phi that an object flows into.
#[derive(Clone, Copy)]
pub enum Rival {
    Null,
    New(Mention),
    Phi,
    InHeap,
}
