//! What code counts of its own run, when a report asks for that.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::contract::Reason;
use crate::ir::{Block, Pos, Value};

/// What a counter counts.
#[derive(Clone, Copy, Debug)]
pub enum Counted {
    /// The entries of a block.
    Block(Block),
    /// The deoptimizations at an instruction.
    Exit(Value, Pos, Reason),
    /// The bytes that an instruction has allocated for arrays.
    Bytes(Value),
}

/// The counters that one piece of code adds to. Threads that race may lose some of their counts.
#[derive(Clone, Debug, Default)]
pub struct Counters(Vec<(Counted, Arc<AtomicU64>)>);

impl Counters {
    /// Gives the machine address of a new counter.
    pub fn add(&mut self, counted: Counted) -> usize {
        self.0.push_mut((counted, Arc::default())).1.as_ptr() as usize
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Arc<AtomicU64>> {
        self.0.iter().map(|(_, cell)| cell.clone())
    }

    pub fn read(&self) -> impl Iterator<Item = (Counted, u64)> {
        self.0.iter().map(|(counted, count)| (*counted, count.load(Ordering::Relaxed)))
    }
}
