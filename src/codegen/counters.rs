//! What code counts of its own run, when a report asks for that.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::contract::Reason;
use crate::ir::{Block, Pos, Value};

/// What a counter counts.
#[derive(Clone, Copy, Debug)]
pub enum Counted {
    /// The entries of a block with so many instructions.
    Block(Block, usize),
    /// The deoptimizations at an instruction.
    Exit(Value, Pos, Reason),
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

    /// How many IR instructions the code has run so far.
    pub fn work(&self) -> u64 {
        let work = |(counted, count)| match counted {
            Counted::Block(_, instructions) => instructions as u64 * count,
            Counted::Exit(..) => 0,
        };
        self.read().map(work).sum()
    }
}
