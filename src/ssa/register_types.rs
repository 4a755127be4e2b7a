//! What each register holds when a block starts.

use std::collections::BTreeSet;

use crate::analysis::bytecode_blocks::{Flow, live_handlers};
use crate::bytecode::{Code, Insn, Storage, Type, UnaryOp};
use crate::contract::host::{ClassId, Host, MethodInfo};
use crate::ir::{Kind, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterType {
    /// Never written, half of a wide value, or different things on different paths.
    Dead,
    /// An int, a float or null, as its uses decide.
    Zero,
    /// Any other constant, or a merge of constants: an int or a float.
    Untyped,
    UntypedWide,
    Typed(Ty),
}

impl RegisterType {
    fn is_wide(self) -> bool {
        self.ty().is_some_and(|ty| ty.kind.is_wide())
    }
}

/// For each block, its registers and then the result of a call or the exception that was caught.
pub struct RegisterTypes(Vec<Vec<RegisterType>>);

/// The types of the receiver and the parameters.
pub fn parameter_types<'a>(method: &'a MethodInfo, host: &'a dyn Host) -> impl Iterator<Item = Ty> + 'a {
    let receiver = (!method.is_static).then(|| Ty::declared(method.holder, &method.reference.class, host).non_null());
    receiver
        .into_iter()
        .chain(method.reference.proto.params.iter().map(move |param| Ty::declared(method.holder, param, host)))
}

impl RegisterTypes {
    pub fn kinds(code: &Code, flow: &Flow, method: &MethodInfo) -> Self {
        Solver { code, flow, holder: method.holder, host: None }.solve(method)
    }

    /// As `kinds`, but with the classes of references, which loads them. An entry at a loop needs that, since it reads
    /// its values from the interpreter's frame.
    pub fn with_classes(code: &Code, flow: &Flow, method: &MethodInfo, host: &dyn Host) -> Self {
        Solver { code, flow, holder: method.holder, host: Some(host) }.solve(method)
    }

    pub fn at(&self, block: usize) -> &[RegisterType] {
        &self.0[block]
    }
}

struct Solver<'a> {
    code: &'a Code,
    flow: &'a Flow,
    holder: ClassId,
    host: Option<&'a dyn Host>,
}

impl Solver<'_> {
    fn solve(&self, method: &MethodInfo) -> RegisterTypes {
        let (code, flow) = (self.code, self.flow);
        let mut entries = vec![Vec::new(); flow.blocks.len()];
        entries[0] = vec![RegisterType::Dead; usize::from(code.registers) + 1];
        let mut reg = usize::from(code.registers - code.ins);
        let receiver = (!method.is_static).then_some(&method.reference.class);
        for param in receiver.into_iter().chain(method.reference.proto.params.iter()) {
            entries[0][reg] = self.declared(param);
            reg += param.register_count();
        }
        let mut work = BTreeSet::from([0]);
        while let Some(rank) = work.pop_first() {
            let block = &flow.blocks[flow.order[rank]];
            let mut slots = entries[flow.order[rank]].clone();
            let mut flow_into = |target: usize, slots: &[RegisterType]| {
                if self.merge(&mut entries[target], slots) {
                    work.insert(flow.blocks[target].rank);
                }
            };
            for pc in block.pcs.clone() {
                let insn = &code.insns[pc as usize];
                if !block.handlers.is_empty() && insn.can_throw() {
                    slots[usize::from(code.registers)] = RegisterType::Typed(Kind::Ref.into());
                    live_handlers(code, pc).iter().for_each(|handler| flow_into(flow.block_at(handler.target), &slots));
                }
                self.step(insn, &mut slots);
            }
            block.successors.iter().for_each(|&target| flow_into(target, &slots));
        }
        RegisterTypes(entries)
    }

    fn merge(&self, known: &mut Vec<RegisterType>, incoming: &[RegisterType]) -> bool {
        if known.is_empty() {
            known.extend(incoming);
            return true;
        }
        let mut changed = false;
        for (known, &incoming) in known.iter_mut().zip(incoming).filter(|(known, incoming)| **known != **incoming) {
            let joined = match (*known, incoming) {
                (a, b) if a.is_wide() != b.is_wide() => RegisterType::Dead,
                (RegisterType::Zero, other) | (other, RegisterType::Zero) => other,
                (RegisterType::Typed(ty), RegisterType::Untyped | RegisterType::UntypedWide)
                | (RegisterType::Untyped | RegisterType::UntypedWide, RegisterType::Typed(ty))
                    if ty.kind != Kind::Ref =>
                {
                    RegisterType::Typed(ty)
                }
                (RegisterType::Typed(a), RegisterType::Typed(b)) if a.kind == b.kind => {
                    RegisterType::Typed(self.host.map_or(a, |host| a.join(b, host)))
                }
                _ => RegisterType::Dead,
            };
            changed |= std::mem::replace(known, joined) != joined;
        }
        changed
    }

    fn declared(&self, ty: &Type) -> RegisterType {
        RegisterType::Typed(self.host.map_or_else(|| Kind::of(ty).into(), |host| Ty::declared(self.holder, ty, host)))
    }

    fn step(&self, insn: &Insn, slots: &mut [RegisterType]) {
        let result = slots.len() - 1;
        let typed = |kind: Kind| RegisterType::Typed(kind.into());
        let slot = match insn {
            Insn::Move { src, .. } => slots[usize::from(*src)],
            Insn::MoveResult { .. } | Insn::MoveException { .. } => slots[result],
            Insn::Const { bits: 0, .. } => RegisterType::Zero,
            Insn::Const { .. } => RegisterType::Untyped,
            Insn::ConstWide { .. } => RegisterType::UntypedWide,
            Insn::InstanceOf { .. } | Insn::ArrayLength { .. } | Insn::Compare { .. } => typed(Kind::Int),
            Insn::NewInstance { class, .. } | Insn::NewArray { class, .. } | Insn::FilledNewArray { class, .. } => {
                self.declared(class)
            }
            Insn::CheckCast { object, class } => {
                let object = &mut slots[usize::from(*object)];
                if let (RegisterType::Typed(old), RegisterType::Typed(cast), Some(host)) =
                    (*object, self.declared(class), self.host)
                {
                    *object = RegisterType::Typed(if cast.class.is_some() { cast } else { old.join(cast, host) });
                }
                return;
            }
            Insn::ArrayGet { storage, array, .. } => match (slots[usize::from(*array)], self.host) {
                // The array is the constant null, so the load always throws. The verifier lets its result be used as
                // any type.
                (RegisterType::Zero, _) if Kind::from(*storage).is_wide() => RegisterType::UntypedWide,
                (RegisterType::Zero, _) => RegisterType::Zero,
                (RegisterType::Typed(array), Some(host)) if *storage == Storage::Reference => {
                    RegisterType::Typed(array.element(host))
                }
                _ => typed((*storage).into()),
            },
            Insn::FieldGet { field, .. } => self.declared(&field.ty),
            Insn::Invoke { method, .. } => self.declared(&method.proto.result),
            Insn::InvokePolymorphic { proto, .. } => self.declared(&proto.result),
            Insn::InvokeCustom { site, .. } => self.declared(&site.proto.result),
            Insn::Unary { op: UnaryOp::Neg(ty) | UnaryOp::Not(ty) | UnaryOp::Convert(_, ty), .. }
            | Insn::Binary { ty, .. } => typed((*ty).into()),
            Insn::Unary { op: UnaryOp::Truncate(_), .. } => typed(Kind::Int),
            Insn::ConstString { .. }
            | Insn::ConstClass { .. }
            | Insn::ConstMethodHandle { .. }
            | Insn::ConstMethodType { .. } => typed(Kind::Ref),
            // These have no value, and verified code does not ask for their result.
            Insn::Nop
            | Insn::ReturnVoid
            | Insn::Return { .. }
            | Insn::Throw { .. }
            | Insn::Goto { .. }
            | Insn::Switch { .. }
            | Insn::If { .. }
            | Insn::MonitorEnter { .. }
            | Insn::MonitorExit { .. }
            | Insn::FillArrayData { .. }
            | Insn::ArrayPut { .. }
            | Insn::FieldPut { .. } => typed(Kind::Ref),
        };
        let Some(dst) = insn.destination().map(usize::from) else {
            slots[result] = slot;
            return;
        };
        if dst > 0 && slots[dst - 1].is_wide() {
            slots[dst - 1] = RegisterType::Dead;
        }
        slots[dst] = slot;
        if slot.is_wide() {
            slots[dst + 1] = RegisterType::Dead;
        }
    }
}
