//! Which registers are read again, before each instruction.

use smallvec::{SmallVec, smallvec};

use super::bytecode_blocks::{Flow, live_handlers};
use crate::bytecode::{Code, Pc};

/// How many words [`LiveRegisters::within_budget`] may write.
const BUDGET: usize = 1 << 22;

/// The registers that a later instruction may read, before each instruction of a method. Compiled code keeps only
/// these, so an interpreter that drops the others lets objects die at the same points. A wide value counts as its low
/// register.
pub struct LiveRegisters {
    words: usize,
    bits: Vec<u64>,
}

impl LiveRegisters {
    /// For verified code. `None` if the method is so large that the answer would take long.
    pub fn within_budget(code: &Code) -> Option<Self> {
        Self::solve(code, &Flow::new(code), BUDGET)
    }

    pub(crate) fn new(code: &Code, flow: &Flow) -> Self {
        Self::solve(code, flow, usize::MAX).expect("there is no budget to run out of")
    }

    /// Sweeps backward over the blocks until nothing changes.
    fn solve(code: &Code, flow: &Flow, mut budget: usize) -> Option<Self> {
        let words = usize::from(code.registers).div_ceil(64);
        budget = budget.checked_sub(words * code.insns.len())?;
        let mut live = Self { words, bits: vec![0; words * code.insns.len()] };
        let mut set = vec![0; words];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            budget = budget.checked_sub(live.bits.len())?;
            for block in flow.order.iter().rev().map(|&block| &flow.blocks[block]) {
                set.fill(0);
                block.successors.iter().for_each(|&next| live.add_to(&mut set, flow.blocks[next].pcs.start));
                for pc in block.pcs.clone().rev() {
                    let insn = &code.insns[pc as usize];
                    if let Some(reg) = insn.destination() {
                        set[usize::from(reg / 64)] &= !(1 << (reg % 64));
                    }
                    insn.for_each_source(|reg| set[usize::from(reg / 64)] |= 1 << (reg % 64));
                    if !block.handlers.is_empty() && insn.can_throw() {
                        live_handlers(code, pc).iter().for_each(|handler| live.add_to(&mut set, handler.target));
                    }
                    let stored = &mut live.bits[pc as usize * words..][..words];
                    changed |= *stored != set[..];
                    stored.copy_from_slice(&set);
                }
            }
        }
        Some(live)
    }

    /// The number of live registers, summed over all instructions.
    pub(crate) fn total(&self) -> usize {
        self.bits.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The registers that are live before any of `pcs`.
    pub(crate) fn before(&self, pcs: impl IntoIterator<Item = Pc>) -> RegisterSet {
        let mut set = smallvec![0; self.words];
        pcs.into_iter().for_each(|pc| self.add_to(&mut set, pc));
        RegisterSet(set)
    }

    /// Adds the registers that are live before `pc`.
    fn add_to(&self, set: &mut [u64], pc: Pc) {
        set.iter_mut().zip(&self.bits[pc as usize * self.words..]).for_each(|(word, live)| *word |= live);
    }

    /// Whether the instruction at `pc`, or a later one, may read what a register holds now.
    pub fn is_live(&self, pc: Pc, reg: usize) -> bool {
        self.bits[pc as usize * self.words + reg / 64] >> (reg % 64) & 1 != 0
    }
}

pub struct RegisterSet(SmallVec<[u64; 2]>);

impl RegisterSet {
    pub fn all(count: u16) -> Self {
        let word = |first: u16| u64::MAX >> (64 - (count - first).min(64));
        Self((0..count).step_by(64).map(word).collect())
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn groups(&self) -> impl Iterator<Item = Group> + '_ {
        self.0.iter().enumerate().filter(|&(_, &bits)| bits != 0).map(|(index, &bits)| Group { index, bits })
    }

    /// In ascending order.
    pub fn members(&self) -> impl Iterator<Item = usize> + '_ {
        self.groups().flat_map(Group::members)
    }
}

/// The members of a set among 64 neighbouring registers.
#[derive(Clone, Copy, PartialEq)]
pub struct Group {
    pub index: usize,
    bits: u64,
}

impl Group {
    pub fn index_of(reg: usize) -> usize {
        reg / 64
    }

    pub fn members(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.bits), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| self.index * 64 + rest.trailing_zeros() as usize)
    }
}
