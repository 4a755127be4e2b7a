//! Settles what inference left open, and edits the code to suit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::flow::Inference;
use super::hierarchy::{Classes, Fit};
use super::structure::require;
use super::types::{RefId, RegType};
use super::{Cause, Fault};
use crate::{Code, Insn, Pc, Reg, Storage, TryRange, Type, limits};

/// What a reference is to its instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Value,
    /// The object of a field access or a virtual call. It only has to be of the class that declares the member.
    Receiver,
}

/// Something to check or change at an instruction.
pub(super) enum Note {
    /// `register` holds a `value`, and is used as a `target`.
    Use {
        register: Reg,
        value: RefId,
        target: Type,
        role: Role,
    },
    /// A constructor of `owner` runs where one of `from` is due.
    SkipsConstructors {
        from: Type,
        owner: Type,
    },
    /// The true type of the field or element.
    Storage(Storage),
    Replace(Insn),
}

/// Changes to a method that is known to be sound with them.
#[derive(Default)]
pub(super) struct Edits {
    replacements: Vec<(Pc, Insn)>,
    /// Each goes before the instruction at its pc. In ascending order.
    casts: Vec<(Pc, Insn)>,
}

pub(super) fn plan(classes: &Classes, inference: &Inference, code: &Code) -> Result<Edits, Fault> {
    let mut edits = Edits::default();
    // An answer can take a walk up the whole hierarchy, and the same questions come again and again.
    let mut fits = FxHashMap::default();
    let mut copied_handlers = 0;
    for &(pc, ref note) in &inference.notes {
        let original = &code.insns[pc as usize];
        match *note {
            Note::Use { register, value, ref target, role } => {
                let fit = |target: &Type| inference.references.fit(classes, value, target);
                // Any object passes for a missing class, but storing one in a field of that class must fail to link.
                let is_stray_store = || {
                    matches!(original, Insn::FieldPut { .. })
                        && role == Role::Value
                        && classes.names_missing(target)
                        && !inference.references.types(value).iter().all(|ty| classes.names_missing(ty))
                };
                match *fits.entry((value, target)).or_insert_with(|| fit(target)) {
                    Fit::Yes if !is_stray_store() => {}
                    Fit::Yes | Fit::AfterCast => {
                        // Such a cast cuts its try range in two.
                        if !original.can_throw() {
                            copied_handlers += code.handlers_at(pc).len();
                            let within_limit = limits::METHOD_TABLES.check(copied_handlers);
                            within_limit.map_err(|limit| Fault { pc, cause: limit.to_string() })?;
                        }
                        edits.casts.push((pc, Insn::CheckCast { object: register, class: target.clone() }));
                    }
                    Fit::No => match declaring_class(classes, original) {
                        Some(holder) if role == Role::Receiver && fit(&holder) == Fit::Yes => {
                            rebind(edits.edit(pc, original), holder);
                        }
                        _ => {
                            let held = inference.references.describe(RegType::Reference(value));
                            let cause = format!("v{register} holds {held}, but {target} is needed");
                            return Err(Fault { pc, cause });
                        }
                    },
                }
            }
            Note::SkipsConstructors { ref from, ref owner } => {
                check_skipped(classes, from, owner).map_err(|cause| Fault { pc, cause })?;
            }
            Note::Storage(real) => match edits.edit(pc, original) {
                Insn::ArrayGet { storage, .. }
                | Insn::ArrayPut { storage, .. }
                | Insn::FieldGet { storage, .. }
                | Insn::FieldPut { storage, .. } => *storage = real,
                _ => unreachable!("only accesses have a storage"),
            },
            Note::Replace(ref insn) => *edits.edit(pc, original) = insn.clone(),
        }
    }
    Ok(edits)
}

fn check_skipped(classes: &Classes, from: &Type, owner: &Type) -> Result<(), Cause> {
    // A missing class has no instances, so that call never runs.
    require!(classes.fit(from, owner) != Fit::No, "a constructor of {owner} cannot initialize a {from}");
    let mut skipped = classes.ancestry(from).take_while(|class| class.name != *owner);
    match skipped.find(|class| classes.is_library(&class.name) && class.superclass.is_some()) {
        Some(class) => Err(format!("calling a constructor of {owner} skips those of {}", class.name)),
        None => Ok(()),
    }
}

/// The class that declares the member that `insn` names.
fn declaring_class(classes: &Classes, insn: &Insn) -> Option<Type> {
    let holder = match insn {
        Insn::FieldGet { field, .. } | Insn::FieldPut { field, .. } => classes
            .ancestry(&field.class)
            .find(|class| class.fields.iter().any(|own| own.name == field.name && own.ty == field.ty)),
        Insn::Invoke { method, .. } => classes
            .ancestry(&method.class)
            .find(|class| class.methods.iter().any(|own| own.name == method.name && own.proto == method.proto)),
        _ => None,
    };
    holder.map(|class| class.name.clone())
}

fn rebind(insn: &mut Insn, holder: Type) {
    match insn {
        Insn::FieldGet { field, .. } | Insn::FieldPut { field, .. } => Arc::make_mut(field).class = holder,
        Insn::Invoke { method, .. } => Arc::make_mut(method).class = holder,
        _ => unreachable!("only members have a declaring class"),
    }
}

impl Edits {
    /// The replacement of the instruction at `pc`, which is at or after all that have been edited.
    fn edit(&mut self, pc: Pc, original: &Insn) -> &mut Insn {
        if self.replacements.last().is_none_or(|&(last, _)| last != pc) {
            self.replacements.push((pc, original.clone()));
        }
        &mut self.replacements.last_mut().expect("there is one for this pc").1
    }

    pub fn apply(mut self, mut code: Code) -> Code {
        for (pc, insn) in self.replacements {
            code.insns[pc as usize] = insn;
        }
        let reachable = reachable(&code);
        for (insn, _) in code.insns.iter_mut().zip(&reachable).filter(|&(_, &reachable)| !reachable) {
            *insn = Insn::Nop;
        }
        let registers = usize::from(code.registers);
        code.locals.retain(|local| usize::from(local.register) + local.ty.register_count().max(1) <= registers);
        self.casts.retain(|&(pc, _)| reachable[pc as usize]);
        if !self.casts.is_empty() {
            insert_casts(&mut code, self.casts);
        }
        code
    }
}

fn reachable(code: &Code) -> Vec<bool> {
    let mut reached = vec![false; code.insns.len()];
    let mut pending = vec![0];
    while let Some(pc) = pending.pop() {
        if std::mem::replace(&mut reached[pc as usize], true) {
            continue;
        }
        let insn = &code.insns[pc as usize];
        if insn.can_throw() {
            let handlers = code.handlers_at(pc);
            let tried = handlers.iter().position(|handler| handler.class.is_none()).map_or(handlers.len(), |at| at + 1);
            pending.extend(handlers[..tried].iter().map(|handler| handler.target).filter(|&pc| !reached[pc as usize]));
        }
        pending.extend(insn.targets().chain(insn.falls_through().then_some(pc + 1)));
    }
    reached
}

/// Whatever named an instruction now names the first of its casts.
fn insert_casts(code: &mut Code, casts: Vec<(Pc, Insn)>) {
    let places: Vec<Pc> = casts.iter().map(|&(pc, _)| pc).collect();
    let moved = |pc: Pc| pc.saturating_add(places.partition_point(|&place| place < pc) as Pc);

    // No handler expects the registers at an instruction that cannot throw, so its casts lie outside all ranges.
    let cannot_throw = |&&pc: &&Pc| !code.insns[pc as usize].can_throw();
    let gaps: Vec<Pc> = places.iter().filter(cannot_throw).copied().collect();
    for mut range in std::mem::take(&mut code.tries) {
        range.handlers.iter_mut().for_each(|handler| handler.target = moved(handler.target));
        let inside = gaps[gaps.partition_point(|&gap| gap < range.start)..].iter().take_while(|&&gap| gap < range.end);
        let mut start = range.start;
        for &end in inside.chain([&range.end]) {
            if start < end {
                code.tries.push(TryRange { start: moved(start), end: moved(end), handlers: range.handlers.clone() });
            }
            start = end + 1;
        }
    }
    code.lines.iter_mut().for_each(|entry| entry.pc = moved(entry.pc));
    code.locals.iter_mut().for_each(|local| (local.start, local.end) = (moved(local.start), moved(local.end)));
    for table in [&mut code.offsets, &mut code.smali_lines] {
        let copies = |pc| (moved(pc + 1) - moved(pc)) as usize;
        *table = (0..).zip(&*table).flat_map(|(pc, &entry)| std::iter::repeat_n(entry, copies(pc))).collect();
    }
    let mut casts = casts.into_iter().peekable();
    for (pc, mut insn) in (0..).zip(std::mem::take(&mut code.insns)) {
        while let Some((_, cast)) = casts.next_if(|&(place, _)| place == pc) {
            code.insns.push(cast);
        }
        insn.retarget(moved);
        code.insns.push(insn);
    }
}
