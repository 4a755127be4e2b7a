//! Jumps, and the phis of their targets.

use smallvec::SmallVec;

use super::builder::{Builder, Registers};
use crate::bytecode::Pc;
use crate::ir::{Block, Kind, Transfer, Values};

/// For an entry at an inner loop: how many of the loops around it are peeled.
const MOST_PEELED_LOOPS: usize = 3;

/// Which copy of the bytecode is being built, for on-stack replacement.
///
/// An entry at an inner loop jumps into the middle of the outer loops, which would make them irreducible. So the rest
/// of the current outer iteration is peeled: a jump back to an outer header enters a fresh copy of the bytecode, in
/// which the loops nest properly.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Peeling {
    /// The rank of the earliest block that the copy has.
    pub first_rank: usize,
    depth: usize,
}

/// A block of the bytecode that has been reached but not built, with the registers that it starts with.
pub struct Pending {
    pub source: usize,
    pub copy: Peeling,
    pub block: Block,
    pub registers: Registers,
}

#[derive(Clone)]
pub struct Merge {
    block: Block,
    /// The registers that its parameters stand for.
    phis: SmallVec<[(usize, Kind); 4]>,
}

impl Builder<'_, '_> {
    /// Ends the current block with a jump to the bytecode at `target`.
    pub fn jump(&mut self, target: Pc) {
        let index = self.body.flow.block_at(target);
        let source = &self.body.flow.blocks[index];
        let mut copy = self.copy;
        if source.rank < copy.first_rank && copy.depth < MOST_PEELED_LOOPS {
            copy = Peeling { first_rank: source.rank, depth: copy.depth + 1 };
        }
        // An entry for on-stack replacement adds an edge that the bytecode lacks, so its target is a merge.
        let is_entered = source.rank == copy.first_rank && index != 0;
        if !source.is_merge && !is_entered {
            let block = self.graph.add_block();
            self.work.push(Pending { source: index, copy, block, registers: self.registers.clone() });
            return self.end(Transfer::Jump, &[], &[block]);
        }
        let merge = self.merges.get(&(index, copy)).cloned().unwrap_or_else(|| self.open_merge(index, copy));
        let args: Values = merge.phis.iter().map(|&(reg, kind)| self.equivalent(self.registers[reg], kind)).collect();
        self.end(Transfer::Jump, &args, &[merge.block]);
    }

    /// Makes the block of a merge, when the first jump reaches it, with a phi for each register that may differ.
    fn open_merge(&mut self, source: usize, copy: Peeling) -> Merge {
        let (start, slots) = (self.body.flow.blocks[source].pcs.start, self.body.types.at(source));
        let takes_exception = self.reads_exception(start);
        let live = self.live_before([start]);
        let live = live.members().chain(takes_exception.then_some(slots.len() - 1));
        let mut merge = Merge { block: self.graph.add_block(), phis: SmallVec::new() };
        let mut registers = vec![None; slots.len()];
        for (reg, ty) in live.filter_map(|reg| Some((reg, slots[reg].ty()?))) {
            // A register has a type only if each path assigns it, so a single assignment dominates the merge. That
            // does not hold for the copies of the bytecode that an entry at a loop makes.
            let is_same_everywhere = !self.body.is_reassigned[reg] && copy == Peeling::default();
            registers[reg] = self.registers[reg].filter(|_| is_same_everywhere).or_else(|| {
                merge.phis.push((reg, ty.kind));
                Some(self.graph.add_param(merge.block, ty, self.pos))
            });
        }
        self.work.push(Pending { source, copy, block: merge.block, registers });
        self.merges.insert((source, copy), merge.clone());
        merge
    }
}
