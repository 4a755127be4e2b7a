//! Where a constructor still has its object to itself.
//!
//! The object *escapes* where it is stored, thrown or returned, or passed to a method that may let it escape. Calls
//! with one fixed target are followed, so `this(...)`, `super(...)` and private helpers do no harm by themselves. A
//! virtual call always counts as an escape, since a subclass that is loaded later can override its target.

use dexlift_compiler::bytecode::{Code, Insn, Pc, Reg};
use dexlift_compiler::host::{Dispatch, Intrinsic};
use rustc_hash::FxHashSet;

use super::flow::{Flow, successors};
use crate::classes::{Classes, Method};
use crate::jit::intrinsics::intrinsic;

/// How many calls deep the object is followed.
const MOST_DEPTH: usize = 24;

pub struct PrivateReceiver {
    /// The registers that may hold the receiver before each instruction.
    receiver: FxHashSet<(Pc, Reg)>,
    /// Those among them that may also hold something else.
    other: FxHashSet<(Pc, Reg)>,
    /// The instructions that may run once it has escaped.
    after_escape: FxHashSet<Pc>,
}

impl PrivateReceiver {
    /// `None` if the search runs out of steps.
    pub fn find(classes: &Classes, flow: &mut Flow, constructor: &Method, code: &Code) -> Option<Self> {
        let this = code.registers - code.ins;
        let receiver = flow.copies(code, [(0, this)])?;
        let holders: FxHashSet<_> = receiver.iter().map(|&(_, register)| register).collect();
        let mut other_values: Vec<_> = holders.iter().filter(|&&it| it != this).map(|&it| (0, it)).collect();
        for (insn, pc) in code.insns.iter().zip(0..) {
            let may_copy_receiver = matches!(*insn, Insn::Move { src, .. } if receiver.contains(&(pc, src)));
            if let Some(register) = insn.destination().filter(|it| holders.contains(it) && !may_copy_receiver) {
                other_values.extend(successors(code, pc).map(|next| (next, register)));
            }
        }
        let other = flow.copies(code, other_values)?;
        let mut search = Search { classes, flow, depth: 0 };
        let escapes: Vec<_> = search.escapes(constructor, code, &receiver).collect();
        Some(Self { after_escape: flow.after(code, &escapes)?, receiver, other })
    }

    /// Whether a register certainly holds the receiver at an instruction, and nobody else has seen that yet.
    pub fn is_in(&self, pc: Pc, register: Reg) -> bool {
        let place = (pc, register);
        self.receiver.contains(&place) && !self.other.contains(&place) && !self.after_escape.contains(&pc)
    }
}

struct Search<'a> {
    classes: &'a Classes,
    flow: &'a mut Flow,
    depth: usize,
}

impl Search<'_> {
    /// The instructions at which an object may escape from the registers that hold it.
    fn escapes(&mut self, method: &Method, code: &Code, held: &FxHashSet<(Pc, Reg)>) -> impl Iterator<Item = Pc> {
        let escaping =
            held.iter().filter(|&&(pc, register)| self.lets_escape(method, &code.insns[pc as usize], register));
        escaping.map(|&(pc, _)| pc)
    }

    fn lets_escape(&mut self, method: &Method, insn: &Insn, register: Reg) -> bool {
        let mut is_used = false;
        insn.for_each_source(|source| is_used |= source == register);
        is_used
            && match insn {
                Insn::Move { .. }
                | Insn::If { .. }
                | Insn::CheckCast { .. }
                | Insn::InstanceOf { .. }
                | Insn::MonitorEnter { .. }
                | Insn::MonitorExit { .. }
                | Insn::FieldGet { .. } => false,
                Insn::FieldPut { src, .. } => *src == register,
                Insn::Invoke { kind, method: callee, args } => {
                    let call = self.classes.resolver(method).call(*kind, callee).ok();
                    let Some(call) = call.filter(|call| call.dispatch == Dispatch::Direct) else { return true };
                    let positions = args.iter().zip(0..).filter(|&(&arg, _)| arg == register);
                    self.keeps_private(call.method, positions.map(|(_, position)| position)) != Some(true)
                }
                _ => true,
            }
    }

    /// Whether a method lets no object escape that it gets in the argument registers at these positions.
    fn keeps_private(&mut self, method: &Method, positions: impl Iterator<Item = Reg>) -> Option<bool> {
        if intrinsic(self.classes.class(method.holder), method) == Some(Intrinsic::GetClass) {
            return Some(true);
        }
        let code = self.classes.code(method).ok().filter(|_| self.depth < MOST_DEPTH)?;
        let held = self.flow.copies(&code, positions.map(|position| (0, code.registers - code.ins + position)))?;
        self.depth += 1;
        let is_private = self.escapes(method, &code, &held).next().is_none();
        self.depth -= 1;
        Some(is_private)
    }
}
