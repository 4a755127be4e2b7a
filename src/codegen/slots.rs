//! The part of the frame that the collector and the exits read: an array of `u64` slots.
//!
//! A reference keeps one slot for as long as it lives, so an exit need not copy those that a call has stored already.
//! A life is measured in blocks, in reverse postorder, and values whose lives do not meet share a slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;

use crate::analysis::{Cfg, Liveness};
use crate::ir::{Graph, Value};

pub const SLOT_SIZE: u32 = 8;

pub struct Slots {
    /// The ranks of the first and the last block in which each reference is live.
    lives: SecondaryMap<Value, (u32, u32)>,
    owned: SecondaryMap<Value, Option<u32>>,
    /// The references' slots, each with the end of its last owner's life.
    taken: BinaryHeap<Reverse<(u32, u32)>>,
    /// Those that each exit fills anew.
    scratch: Vec<u32>,
}

impl Slots {
    pub fn new(graph: &Graph, cfg: &Cfg, liveness: &Liveness) -> Self {
        let mut lives = graph.value_table((0, 0));
        for &block in &cfg.order {
            let rank = cfg.rank(block);
            graph[block].params.iter().chain(&graph[block].insts).for_each(|&value| lives[value] = (rank, rank));
            liveness.live_in(block).iter().for_each(|&value| lives[value].1 = rank);
        }
        Self { lives, owned: graph.value_table(None), taken: BinaryHeap::new(), scratch: Vec::new() }
    }

    fn count(&self) -> u32 {
        (self.taken.len() + self.scratch.len()) as u32
    }

    pub fn of_reference(&mut self, value: Value) -> u32 {
        if let Some(slot) = self.owned[value] {
            return slot;
        }
        let (first, last) = self.lives[value];
        let is_free = self.taken.peek().is_some_and(|&Reverse((end, _))| end < first);
        let slot = is_free.then(|| self.taken.pop()).flatten().map_or(self.count(), |Reverse((_, slot))| slot);
        self.taken.push(Reverse((last, slot)));
        *self.owned[value].insert(slot)
    }

    /// The slot for an exit's number with this index.
    pub fn scratch(&mut self, index: usize) -> u32 {
        while self.scratch.len() <= index {
            self.scratch.push(self.count());
        }
        self.scratch[index]
    }
}
