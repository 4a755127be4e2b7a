//! Why a pass left an instruction in place.

use crate::ir::{Op, Pos};

/// What an explanation is about, at some position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Allocation,
    Load,
    Store,
    Call,
}

/// An instruction that is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    pub op: Op,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The object is this operand of the instruction, or is reachable from that operand.
    Escapes {
        at: Culprit,
        operand: usize,
    },
    Returned(Pos),
    Thrown(Pos),
    /// Where control merges, the object shares a variable with something that cannot be virtual.
    Merged(Pos),
    /// The collector must see the object.
    Tracked,
    /// The array's length is not a small constant.
    Length,
    /// The analysis ran out of budget.
    Budget,
    /// The instruction may change the cell between its last access and the load.
    Clobbered(Culprit),
    /// The instruction may read the cell before it is overwritten.
    Observed(Culprit),
    Volatile,
    NotInlined(&'static str),
}
