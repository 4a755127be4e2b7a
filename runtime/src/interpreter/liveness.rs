//! Which registers may still be read as references.
//!
//! The collector clears the others, so that an object dies at the same point as in compiled code.

use dexlift_compiler::bytecode::{Code, Insn, Numeric, Pc, Reg, UnaryOp, Width};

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
                for register in written_registers(insn) {
                    live[register / 64] &= !(1 << (register % 64));
                }
                if insn.can_throw() {
                    code.handlers_at(pc as Pc).iter().for_each(|handler| merge(&mut live, handler.target));
                }
                read_references(insn, |register| live[usize::from(register) / 64] |= 1 << (register % 64));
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

/// The registers that an instruction overwrites when it completes.
pub(crate) fn written_registers(insn: &Insn) -> std::ops::Range<usize> {
    let is_wide = |ty: Numeric| matches!(ty, Numeric::Long | Numeric::Double);
    let (dst, wide) = match *insn {
        Insn::Move { width, dst, .. } | Insn::MoveResult { width, dst } => (dst, width == Width::Wide),
        Insn::ConstWide { dst, .. } => (dst, true),
        Insn::ArrayGet { storage, dst, .. } | Insn::FieldGet { storage, dst, .. } => {
            (dst, storage.width() == Width::Wide)
        }
        Insn::Unary { op: UnaryOp::Neg(ty) | UnaryOp::Not(ty) | UnaryOp::Convert(_, ty), dst, .. }
        | Insn::Binary { ty, dst, .. } => (dst, is_wide(ty)),
        Insn::MoveException { dst }
        | Insn::Const { dst, .. }
        | Insn::ConstString { dst, .. }
        | Insn::ConstClass { dst, .. }
        | Insn::ConstMethodHandle { dst, .. }
        | Insn::ConstMethodType { dst, .. }
        | Insn::InstanceOf { dst, .. }
        | Insn::ArrayLength { dst, .. }
        | Insn::NewInstance { dst, .. }
        | Insn::NewArray { dst, .. }
        | Insn::Compare { dst, .. }
        | Insn::Unary { op: UnaryOp::Truncate(_), dst, .. } => (dst, false),
        _ => return 0..0,
    };
    usize::from(dst)..usize::from(dst) + 1 + usize::from(wide)
}

/// Names every register that an instruction may read as a reference, and perhaps others that it reads.
fn read_references(insn: &Insn, mut read: impl FnMut(Reg)) {
    match *insn {
        Insn::Move { src: register, .. }
        | Insn::Return { src: register, .. }
        | Insn::MonitorEnter { object: register }
        | Insn::MonitorExit { object: register }
        | Insn::CheckCast { object: register, .. }
        | Insn::InstanceOf { object: register, .. }
        | Insn::ArrayLength { array: register, .. }
        | Insn::FillArrayData { array: register, .. }
        | Insn::ArrayGet { array: register, .. }
        | Insn::Throw { exception: register } => read(register),
        Insn::ArrayPut { src, array, .. } => [src, array].into_iter().for_each(read),
        Insn::FieldGet { object, .. } => object.into_iter().for_each(read),
        Insn::If { left: one, right: other, .. } | Insn::FieldPut { src: one, object: other, .. } => {
            other.into_iter().chain([one]).for_each(read);
        }
        Insn::FilledNewArray { ref args, .. }
        | Insn::Invoke { ref args, .. }
        | Insn::InvokePolymorphic { ref args, .. }
        | Insn::InvokeCustom { ref args, .. } => args.iter().copied().for_each(read),
        Insn::Nop
        | Insn::MoveResult { .. }
        | Insn::MoveException { .. }
        | Insn::ReturnVoid
        | Insn::Const { .. }
        | Insn::ConstWide { .. }
        | Insn::ConstString { .. }
        | Insn::ConstClass { .. }
        | Insn::ConstMethodHandle { .. }
        | Insn::ConstMethodType { .. }
        | Insn::NewInstance { .. }
        | Insn::NewArray { .. }
        | Insn::Goto { .. }
        | Insn::Switch { .. }
        | Insn::Compare { .. }
        | Insn::Unary { .. }
        | Insn::Binary { .. } => {}
    }
}
