//! Which registers may still be read.
//!
//! The collector clears the others, so that an object dies at the same point as in compiled code.

use dexlift_compiler::bytecode::{Code, Pc};

/// Past this many steps, every register of a method counts as live.
const BUDGET: usize = 1 << 22;

/// One set of registers for each instruction, as it starts.
pub(super) struct Liveness {
    words: usize,
    bits: Vec<u64>,
}

impl Liveness {
    pub fn of(code: &Code) -> Option<Self> {
        let words = usize::from(code.registers).div_ceil(64);
        let mut budget = BUDGET.checked_sub(words * code.insns.len())?;
        let mut bits = vec![0; words * code.insns.len()];
        let mut live = vec![0; words];
        loop {
            let mut has_changed = false;
            for (pc, insn) in code.insns.iter().enumerate().rev() {
                let mut merge = |live: &mut [u64], successor: Pc| {
                    budget = budget.saturating_sub(words);
                    let set = bits.iter().skip(successor as usize * words);
                    live.iter_mut().zip(set).for_each(|(word, other)| *word |= other);
                };
                live.fill(0);
                let next = insn.falls_through().then_some(pc as Pc + 1);
                insn.targets().chain(next).for_each(|successor| merge(&mut live, successor));
                for register in insn.written_registers() {
                    live[register / 64] &= !(1 << (register % 64));
                }
                if insn.can_throw() {
                    code.handlers_at(pc as Pc).iter().for_each(|handler| merge(&mut live, handler.target));
                }
                insn.for_each_source(|register| live[usize::from(register) / 64] |= 1 << (register % 64));
                let known = &mut bits[pc * words..][..words];
                has_changed |= *known != *live;
                known.copy_from_slice(&live);
            }
            if !has_changed {
                return Some(Self { words, bits });
            }
            if budget == 0 {
                return None;
            }
        }
    }

    pub fn contains(&self, pc: Pc, register: usize) -> bool {
        self.bits[pc as usize * self.words + register / 64] >> (register % 64) & 1 != 0
    }
}
