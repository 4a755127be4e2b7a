//! Which registers are read again, before each instruction.

use super::flow::{Flow, live_handlers};
use crate::bytecode::{Code, Insn, Operand, Pc, Reg};

/// One bit set for each instruction. A wide value counts as its low register.
pub struct LiveRegisters {
    words: usize,
    bits: Vec<u64>,
}

impl LiveRegisters {
    pub fn new(code: &Code, flow: &Flow) -> Self {
        let words = usize::from(code.registers).div_ceil(64);
        let mut live = Self { words, bits: vec![0; words * code.insns.len()] };
        let mut set = vec![0; words];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in flow.order.iter().rev().map(|&block| &flow.blocks[block]) {
                set.fill(0);
                block.successors.iter().for_each(|&next| live.add_to(&mut set, flow.blocks[next].pcs.start));
                for pc in block.pcs.clone().rev() {
                    let insn = &code.insns[pc as usize];
                    if let Some(reg) = destination(insn) {
                        set[usize::from(reg / 64)] &= !(1 << (reg % 64));
                    }
                    for_each_source(insn, |reg| set[usize::from(reg / 64)] |= 1 << (reg % 64));
                    if !block.handlers.is_empty() && insn.can_throw() {
                        live_handlers(code, pc).iter().for_each(|handler| live.add_to(&mut set, handler.target));
                    }
                    let stored = &mut live.bits[pc as usize * words..][..words];
                    changed |= *stored != set[..];
                    stored.copy_from_slice(&set);
                }
            }
        }
        live
    }

    /// The sum over all instructions.
    pub fn total(&self) -> usize {
        self.bits.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn empty_set(&self) -> Vec<u64> {
        vec![0; self.words]
    }

    /// Adds the registers that are live before `pc`.
    pub fn add_to(&self, set: &mut [u64], pc: Pc) {
        set.iter_mut().zip(&self.bits[pc as usize * self.words..]).for_each(|(word, live)| *word |= live);
    }

    pub fn is_live(&self, pc: Pc, reg: usize) -> bool {
        self.bits[pc as usize * self.words + reg / 64] >> (reg % 64) & 1 != 0
    }
}

/// The registers of a set, in ascending order.
pub fn members(set: &[u64]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

pub fn destination(insn: &Insn) -> Option<Reg> {
    match *insn {
        Insn::Move { dst, .. }
        | Insn::MoveResult { dst, .. }
        | Insn::MoveException { dst }
        | Insn::Const { dst, .. }
        | Insn::ConstWide { dst, .. }
        | Insn::ConstString { dst, .. }
        | Insn::ConstClass { dst, .. }
        | Insn::ConstMethodHandle { dst, .. }
        | Insn::ConstMethodType { dst, .. }
        | Insn::InstanceOf { dst, .. }
        | Insn::ArrayLength { dst, .. }
        | Insn::NewInstance { dst, .. }
        | Insn::NewArray { dst, .. }
        | Insn::Compare { dst, .. }
        | Insn::ArrayGet { dst, .. }
        | Insn::FieldGet { dst, .. }
        | Insn::Unary { dst, .. }
        | Insn::Binary { dst, .. } => Some(dst),
        _ => None,
    }
}

/// The high halves of wide arguments are among them, but never hold a value.
pub fn for_each_source(insn: &Insn, mut visit: impl FnMut(Reg)) {
    match *insn {
        Insn::Move { src: reg, .. }
        | Insn::Return { src: reg, .. }
        | Insn::MonitorEnter { object: reg }
        | Insn::MonitorExit { object: reg }
        | Insn::CheckCast { object: reg, .. }
        | Insn::InstanceOf { object: reg, .. }
        | Insn::ArrayLength { array: reg, .. }
        | Insn::NewArray { length: reg, .. }
        | Insn::FillArrayData { array: reg, .. }
        | Insn::Throw { exception: reg }
        | Insn::Switch { key: reg, .. }
        | Insn::Unary { src: reg, .. }
        | Insn::Binary { left: reg, right: Operand::Literal(_), .. } => visit(reg),
        Insn::Compare { left, right, .. }
        | Insn::Binary { left, right: Operand::Reg(right), .. }
        | Insn::ArrayGet { array: left, index: right, .. } => [left, right].into_iter().for_each(visit),
        Insn::If { left: reg, right: other, .. } | Insn::FieldPut { src: reg, object: other, .. } => {
            other.into_iter().chain([reg]).for_each(visit);
        }
        Insn::FieldGet { object, .. } => object.into_iter().for_each(visit),
        Insn::ArrayPut { src, array, index, .. } => [src, array, index].into_iter().for_each(visit),
        Insn::FilledNewArray { ref args, .. }
        | Insn::Invoke { ref args, .. }
        | Insn::InvokePolymorphic { ref args, .. }
        | Insn::InvokeCustom { ref args, .. } => args.iter().copied().for_each(visit),
        _ => {}
    }
}
