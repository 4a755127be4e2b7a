//! What a runtime must know about a piece of machine code: its safepoints and its exits.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::DeoptState;
use super::host::{Assumption, Failures, MethodId};
use crate::bytecode::Pc;

/// A compiled method. The code is position-independent.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompiledCode {
    /// The machine code; the entry is its first byte.
    pub bytes: Vec<u8>,
    /// Every call that can be a safepoint, in ascending order of `return_offset`.
    pub safepoints: Vec<Safepoint>,
    /// The exits, indexed by the operand of [`RuntimeCall::Deoptimize`](crate::abi::RuntimeCall::Deoptimize).
    pub exits: Vec<Exit>,
    /// The frame states that exits and safepoints refer to.
    pub states: Vec<DeoptState>,
    /// The tree of inlined calls that positions refer to.
    pub positions: Vec<Position>,
    /// What the code relies on.
    pub assumptions: Vec<Assumption>,
    /// What the code adds to under [`Detail::work`](crate::report::Detail). Keep them while the code can run.
    pub counters: Vec<Arc<AtomicU64>>,
}

impl CompiledCode {
    /// The safepoint whose call returns to this offset in the code.
    pub fn safepoint_at(&self, return_offset: u32) -> Option<&Safepoint> {
        let index = self.safepoints.binary_search_by_key(&return_offset, |safepoint| safepoint.return_offset);
        index.ok().map(|index| &self.safepoints[index])
    }

    /// The exit with this number, the instruction that it blames, and the frames that it leaves to the interpreter.
    pub fn exit(&self, number: u32) -> (Exit, Position, &DeoptState) {
        let exit = self.exits[number as usize];
        (exit, self.positions[exit.position as usize], &self.states[exit.state as usize])
    }

    /// The bytecode frames at a position, innermost first.
    pub fn frames_at(&self, position: u32) -> impl Iterator<Item = &Position> {
        std::iter::successors(self.positions.get(position as usize), |inner| {
            inner.caller.map(|caller| &self.positions[caller as usize])
        })
    }
}

/// An instruction, in the compiled method or in one inlined into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The method that holds the instruction.
    pub method: MethodId,
    /// The instruction.
    pub pc: Pc,
    /// The position of the inlined call, as an index into [`CompiledCode::positions`].
    pub caller: Option<u32>,
}

/// A call during which objects may move and the stack may be walked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Safepoint {
    /// The offset in the code that the call returns to.
    pub return_offset: u32,
    /// Where the frame stands, as an index into [`CompiledCode::positions`]; `None` while it deoptimizes.
    pub position: Option<u32>,
    /// The offsets from the frame pointer of the `u32` slots that hold live references, or 0.
    pub references: Box<[i32]>,
    /// Under [`Options::debuggable`](crate::Options), for calls that can throw: an index into
    /// [`CompiledCode::states`], and the offset from the frame pointer of that state's `u64` slots.
    /// The references among them are listed in `references` too.
    pub locals: Option<(u32, i32)>,
}

/// Why compiled code left for the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// A reference was null.
    NullCheck,
    /// An index was out of bounds, or a length negative.
    BoundsCheck,
    /// A divisor was zero.
    ZeroCheck,
    /// A cast or an array store failed.
    CastCheck,
    /// A branch went the way that it had never gone.
    UntakenBranch,
    /// An object had a class that the profile had not seen.
    UnexpectedClass,
    /// A new array had a length that the profile had not seen.
    UnexpectedLength,
    /// A check that stands for all iterations of a loop failed.
    LoopPredicate,
    /// A call threw where none had, or the code was invalidated while it ran.
    CallReturn,
    /// The code was invalidated at a safepoint, or the runtime could not allocate, lock or unlock.
    Safepoint,
    /// An instruction names a class that was not loaded yet. The runtime should compile the method again.
    Unlinked,
}

impl Reason {
    /// What the runtime should record at the exit's position before it compiles the method again; `None` if no
    /// speculation has failed. After `CallReturn`, `THREW` applies only if an exception is pending.
    pub fn failure(self) -> Option<Failures> {
        match self {
            Self::NullCheck | Self::BoundsCheck | Self::ZeroCheck | Self::CastCheck => Some(Failures::CHECK),
            Self::UntakenBranch => Some(Failures::BRANCH),
            Self::UnexpectedClass | Self::UnexpectedLength => Some(Failures::TYPE),
            Self::LoopPredicate => Some(Failures::HOISTED),
            Self::CallReturn => Some(Failures::THREW),
            Self::Safepoint | Self::Unlinked => None,
        }
    }

    /// The name in logs and listings.
    pub fn name(self) -> &'static str {
        match self {
            Self::NullCheck => "null-check",
            Self::BoundsCheck => "bounds-check",
            Self::ZeroCheck => "zero-check",
            Self::CastCheck => "cast-check",
            Self::UntakenBranch => "untaken-branch",
            Self::UnexpectedClass => "unexpected-class",
            Self::UnexpectedLength => "unexpected-length",
            Self::LoopPredicate => "loop-predicate",
            Self::CallReturn => "call-return",
            Self::Safepoint => "safepoint",
            Self::Unlinked => "unlinked",
        }
    }
}

/// One way out of compiled code.
///
/// If an exception is pending, the innermost frame throws it at its `pc`; the exception is
/// [`TERMINATION`](crate::abi::TERMINATION), or comes from the instruction there. Otherwise that frame
/// goes on as [`DeoptState::resume`] says. Each outer frame waits in the call at its `pc`.
///
/// Under stress, an exit taken with [`stress_countdown`](crate::abi::ThreadContext::stress_countdown) at
/// zero or less is no failed speculation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Exit {
    /// Why it is taken.
    pub reason: Reason,
    /// The instruction to blame, as an index into [`CompiledCode::positions`]. The state may lie before it.
    pub position: u32,
    /// An index into [`CompiledCode::states`].
    pub state: u32,
}
