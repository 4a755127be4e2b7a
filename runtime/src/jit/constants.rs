//! Which final fields the compiler may trust. Bytecode can write a final field from any method of its class, and
//! reflection from anywhere.

use std::sync::Arc;

use dexlift_compiler::bytecode::{AccessFlags, Code, FieldRef, Insn, Pc, Reg, Width};

use crate::classes::{Class, Field, Method, Origin};
use crate::vm::{Mode, Runtime, Thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Constancy {
    Mutable,
    /// Only the class's initializer writes it, or a constructor on its own receiver.
    Constructed,
    /// And each object's is written at most once, so any value but zero is its last.
    WrittenOnce,
}

impl Runtime {
    pub(super) fn constancy(&self, field: &Field) -> Constancy {
        let class = self.class(field.holder);
        if !field.flags.contains(AccessFlags::FINAL) || field.is_volatile() {
            return Constancy::Mutable;
        }
        let known = self.jit.final_fields.read().get(&class.id).cloned();
        if known.is_none() && class.origin != Origin::App {
            // javac compiled the library, where `System.in`, `out` and `err` are not final.
            return Constancy::WrittenOnce;
        }
        let all = known.unwrap_or_else(|| {
            let scanned = self.scan_writes(class);
            Arc::clone(self.jit.final_fields.write().entry(class.id).or_insert(scanned))
        });
        all[index_of(class, field)]
    }

    fn scan_writes(&self, class: &Class) -> Arc<[Constancy]> {
        let mut all = vec![Constancy::WrittenOnce; class.fields.len()];
        for (method, declared) in class.methods.iter().zip(class.def.iter().flat_map(|def| &def.methods)) {
            // Decoding is much cheaper than verifying, and few methods write a final field.
            let decoded = declared.code.as_ref().and_then(|source| source.load().ok());
            if decoded.is_some_and(|code| self.final_writes(class, &code).next().is_some())
                && let Ok(code) = self.code(method)
            {
                self.limit_by(method, &code, &mut all);
            }
        }
        all.into()
    }

    /// Lowers the constancy of the fields that a method writes to what it allows.
    fn limit_by(&self, method: &Method, code: &Code, all: &mut [Constancy]) {
        let class = self.class(method.holder);
        let is_initializer = class.initializer().is_some_and(|initializer| initializer.id == method.id);
        let receivers = if method.is_constructor() && !method.is_static() { receivers(code) } else { Vec::new() };
        let may_repeat = may_repeat(class, code);
        let mut is_written = vec![false; all.len()];
        for (pc, object, index) in self.final_writes(class, code) {
            let is_own = match object {
                Some(object) => receivers.get(pc).is_some_and(|known| known.iter().flatten().any(|&own| own == object)),
                None => is_initializer,
            };
            let is_repeated = std::mem::replace(&mut is_written[index], true) || may_repeat;
            all[index] = all[index].min(match (is_own, is_repeated) {
                (false, _) => Constancy::Mutable,
                (true, true) => Constancy::Constructed,
                (true, false) => Constancy::WrittenOnce,
            });
        }
    }

    /// The place, the object's register and the field's index of each store to a final field of the class.
    fn final_writes(&self, class: &Class, code: &Code) -> impl Iterator<Item = (usize, Option<Reg>, usize)> {
        let own_final = |reference: &FieldRef| {
            class.field(&reference.name)?;
            let field = self.find_field(self.load(&reference.class).ok()?, &reference.name, Some(&reference.ty))?;
            (field.holder == class.id && field.flags.contains(AccessFlags::FINAL)).then(|| index_of(class, field))
        };
        code.insns.iter().enumerate().filter_map(move |(pc, insn)| match insn {
            Insn::FieldPut { object, field, .. } => Some((pc, *object, own_final(field)?)),
            _ => None,
        })
    }
}

impl Thread<'_> {
    /// Reflection has written a field. If that was trusted, no later call trusts the final fields of its class's
    /// objects. The static ones stay, since reflection cannot write them. This is a safepoint.
    pub fn distrust(&mut self, field: &Field) {
        let (vm, jit) = (self.vm, &self.vm.jit);
        if jit.mode == Mode::Interpret || vm.constancy(field) == Constancy::Mutable {
            return;
        }
        let class = vm.class(field.holder);
        self.blocking(|| {
            let _no_compilation = jit.turn.lock();
            for code in jit.code.trusting(class.id) {
                vm.retire(&mut jit.state.lock(), &code);
            }
            // Only now, since another writer that finds the field mutable goes on at once.
            let lowered = |field: &Field| if field.is_static() { vm.constancy(field) } else { Constancy::Mutable };
            let all = class.fields.iter().map(lowered).collect();
            jit.final_fields.write().insert(class.id, all);
            jit.class_infos.write().retain(|&other, _| !vm.is_subtype_id(other, class.id));
        });
    }
}

fn index_of(class: &Class, field: &Field) -> usize {
    class.fields.element_offset(field).expect("a field lies in the class that declares it")
}

/// Whether a constructor has a loop, or calls another of its class, so that one object may meet a store twice.
fn may_repeat(class: &Class, code: &Code) -> bool {
    code.insns.iter().zip(0..).any(|(insn, pc): (_, Pc)| {
        let handlers = code.handlers_at(pc).iter().map(|handler| handler.target);
        matches!(insn, Insn::Invoke { method, .. } if method.is_constructor() && method.class == class.name)
            || insn.targets().chain(handlers).any(|target| target <= pc)
    })
}

/// For each reachable instruction of an instance method, some registers that certainly hold its receiver.
fn receivers(code: &Code) -> Vec<Option<Vec<Reg>>> {
    /// Keeps the search linear, whatever the code.
    const MAX_COPIES: usize = 8;
    let mut known = vec![None::<Vec<Reg>>; code.insns.len()];
    let mut pending = vec![(0, vec![code.registers - code.ins])];
    while let Some((pc, mut own)) = pending.pop() {
        if let Some(earlier) = &known[pc as usize] {
            own.retain(|register| earlier.contains(register));
            if own.len() == earlier.len() {
                continue;
            }
        }
        known[pc as usize] = Some(own.clone());
        let insn = &code.insns[pc as usize];
        let handlers = code.handlers_at(pc).iter().filter(|_| insn.can_throw());
        pending.extend(handlers.map(|handler| (handler.target, own.clone())));
        let copy = match *insn {
            Insn::Move { width: Width::Reference, dst, src } if own.contains(&src) => Some(dst),
            _ => None,
        };
        own.retain(|&register| !insn.written_registers().contains(&register.into()));
        if own.len() < MAX_COPIES {
            own.extend(copy);
        }
        pending.extend(insn.targets().chain(insn.falls_through().then_some(pc + 1)).map(|next| (next, own.clone())));
    }
    known
}
