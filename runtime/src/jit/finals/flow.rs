//! Forward searches over verified bytecode.

use dexlift_compiler::bytecode::{Code, Insn, Pc, Reg, Width};
use rustc_hash::FxHashSet;

/// How many steps all the searches of one [`Flow`] may take together.
const MOST_STEPS: usize = 1 << 21;

/// Its searches give `None` once they have used up their common budget.
#[derive(Default)]
pub struct Flow {
    steps: usize,
}

impl Flow {
    /// Follows references through moves. A pair is a register as it is before an instruction; the result holds each
    /// pair that may contain what one of the given pairs did.
    pub fn copies(&mut self, code: &Code, from: impl IntoIterator<Item = (Pc, Reg)>) -> Option<FxHashSet<(Pc, Reg)>> {
        self.search(from, |(pc, register), pending| {
            let insn = &code.insns[pc as usize];
            let kept = (!insn.written_registers().contains(&register.into())).then_some(register);
            let copy = match *insn {
                Insn::Move { width: Width::Reference, dst, src } if src == register => Some(dst),
                _ => None,
            };
            pending.extend(handlers(code, pc).map(|handler| (handler, register)));
            for register in kept.into_iter().chain(copy) {
                pending.extend(successors(code, pc).map(|next| (next, register)));
            }
        })
    }

    /// The instructions that may run after one of the given ones has started.
    pub fn after(&mut self, code: &Code, from: &[Pc]) -> Option<FxHashSet<Pc>> {
        let next = |pc| successors(code, pc).chain(handlers(code, pc));
        self.search(from.iter().copied().flat_map(next), |pc, pending| pending.extend(next(pc)))
    }

    fn search<T: Copy + Eq + std::hash::Hash>(
        &mut self,
        from: impl IntoIterator<Item = T>,
        expand: impl Fn(T, &mut Vec<T>),
    ) -> Option<FxHashSet<T>> {
        let (mut from, mut seen, mut pending) = (from.into_iter(), FxHashSet::default(), Vec::new());
        while let Some(next) = pending.pop().or_else(|| from.next()) {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return None;
            }
            if seen.insert(next) {
                expand(next, &mut pending);
            }
        }
        Some(seen)
    }
}

/// Where an instruction goes on if it does not throw. Unreachable code may run off the end.
pub fn successors(code: &Code, pc: Pc) -> impl Iterator<Item = Pc> {
    let insn = &code.insns[pc as usize];
    insn.targets().chain((insn.falls_through() && pc as usize + 1 < code.insns.len()).then_some(pc + 1))
}

fn handlers(code: &Code, pc: Pc) -> impl Iterator<Item = Pc> {
    let handlers = if code.insns[pc as usize].can_throw() { code.handlers_at(pc) } else { &[] };
    handlers.iter().map(|handler| handler.target)
}
