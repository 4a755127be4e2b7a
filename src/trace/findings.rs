//! What became of an allocation, a call, a load, a store or a loop.

use super::{Cause, Stage};
use crate::ir::{Graph, Op, Pos, Ty, Value};

/// The kind of instruction that a remark is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Subject {
    /// The allocation of an object or an array.
    Allocation,
    /// A call, which stays unless it is inlined.
    Call,
    /// The load of a field or an element.
    Load,
    /// The store to a field or an element.
    Store,
    /// An innermost loop, which stays scalar unless it is vectorized.
    Loop,
}

impl Subject {
    /// All of them.
    pub const ALL: [Self; 5] = [Self::Allocation, Self::Call, Self::Load, Self::Store, Self::Loop];

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Allocation => "allocation",
            Self::Call => "call",
            Self::Load => "load",
            Self::Store => "store",
            Self::Loop => "loop",
        }
    }

    pub(super) fn of(op: Op) -> Option<Self> {
        match op {
            Op::Call(_) => Some(Self::Call),
            Op::Load(_) => Some(Self::Load),
            Op::Store(_) => Some(Self::Store),
            _ => op.is_allocation().then_some(Self::Allocation),
        }
    }
}

/// Enough of an instruction to name it, even after a pass has removed it.
#[derive(Clone, Copy)]
pub struct Mention {
    pub op: Op,
    pub pos: Pos,
    /// The type of the object that it allocates, or else of its first operand.
    pub object: Option<Ty>,
}

impl Mention {
    pub fn of(graph: &Graph, value: Value) -> Self {
        let inst = &graph[value];
        let object = if inst.op.is_allocation() { Some(inst.ty) } else { inst.args.first().map(|&arg| graph[arg].ty) };
        Self { op: inst.op, pos: inst.pos, object }
    }
}

pub struct Finding {
    pub subject: Subject,
    pub value: Value,
    pub inst: Mention,
    /// How often it is expected to run for each entry of the method.
    pub frequency: f32,
    pub fate: Fate,
}

pub enum Fate {
    Removed {
        by: Stage,
        /// A remaining allocation that may now make this one's object too, since escape analysis merged the two.
        stand_in: Option<Pos>,
    },
    Kept {
        cause: Cause,
        /// The instruction to blame.
        culprit: Option<Pos>,
        /// It is an allocation that escape analysis took off some of its paths.
        is_sunk: bool,
    },
}
