//! The budget of one attempt to compile a method.
//!
//! Work is counted, never timed, so that a method fares the same in every run. Each stage pays for what it is about
//! to walk or has just made, at a price that reflects its time and memory. Cranelift cannot be interrupted, so it is
//! paid in advance, by the size of its input.

use std::cell::Cell;

use super::CompileError;

/// The steps that one attempt may take.
pub const MOST_STEPS: u64 = 1 << 26;

/// What is counted.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    /// An instruction, a block or an entry of a frame state, in one stage of the optimizer.
    Node,
    /// A variable, an object or a cell that escape analysis copies, merges or describes.
    VirtualState,
    /// An entry of a frame state or of a list of live references, as lowering passes it.
    Record,
    /// An instruction for Cranelift, or an argument of one of its jumps.
    Instruction,
    /// A value that is live into one of Cranelift's blocks. The register allocator keeps a range for each.
    LiveValue,
    /// A call in Cranelift's input, which takes many registers.
    Call,
    /// A value that is live across such a call, where its range is split.
    ValueAcrossCall,
}

impl Work {
    fn steps(self) -> u64 {
        match self {
            Self::Node => 1,
            Self::VirtualState => 4,
            Self::Record => 4,
            Self::Instruction => 100,
            Self::LiveValue => 8,
            Self::Call => 600,
            Self::ValueAcrossCall => 24,
        }
    }
}

pub(crate) struct Budget {
    spent: Cell<u64>,
    most: u64,
}

impl Budget {
    pub fn new(most: u64) -> Self {
        Self { spent: Cell::new(0), most }
    }

    /// Fails once the budget is used up. It then stands at one step past its end, whatever the price was.
    pub fn spend(&self, work: Work, count: usize) -> Result<(), CompileError> {
        self.spent.update(|spent| (spent + work.steps() * count as u64).min(self.most + 1));
        if self.spent() <= self.most {
            return Ok(());
        }
        Err(CompileError::new(format_args!("the limit on the work of a compilation is {} steps", self.most)))
    }

    /// Runs a search that may give up by itself, with a budget of its own. What it spends counts here too.
    pub fn lend<T>(&self, most: u64, search: impl FnOnce(&Self) -> T) -> T {
        let part = Self::new(most.min(self.most.saturating_sub(self.spent())));
        let outcome = search(&part);
        self.spent.update(|spent| spent + part.spent());
        outcome
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }
}
