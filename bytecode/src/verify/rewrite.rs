//! Checks the notes of type inference against the class hierarchy, and edits the code as they ask.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::hierarchy::{Classes, Fit};
use super::notes::{Cause, Fault, Inference, Note, Role};
use super::structure::require;
use super::types::RegType;
use crate::limits;
use crate::model::{Class, Code, Insn, Pc, TryRange, Type};

/// The changes that make a verified method safe to run.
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
                        // Such a cast cuts its try range in two, which copies the handlers: see `insert_casts`.
                        if !original.can_throw() {
                            copied_handlers += code.handlers_at(pc).len();
                            let within_limit = limits::METHOD_TABLES.check(copied_handlers);
                            within_limit.map_err(|limit| Fault { pc, cause: limit.to_string() })?;
                        }
                        edits.casts.push((pc, Insn::CheckCast { object: register, class: target.clone() }));
                    }
                    Fit::No => match through_declaring_class(classes, edits.edit(pc, original)) {
                        Some((holder, insn)) if role == Role::Receiver && fit(&holder) == Fit::Yes => {
                            *edits.edit(pc, original) = insn;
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
            Note::Storage(real) => {
                if let Insn::ArrayGet { storage, .. }
                | Insn::ArrayPut { storage, .. }
                | Insn::FieldGet { storage, .. }
                | Insn::FieldPut { storage, .. } = edits.edit(pc, original)
                {
                    *storage = real;
                }
            }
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

/// The class that declares the member that `insn` names, and the instruction with that class in its reference.
fn through_declaring_class(classes: &Classes, insn: &Insn) -> Option<(Type, Insn)> {
    let mut insn = insn.clone();
    if let Insn::FieldGet { field, .. } | Insn::FieldPut { field, .. } = &mut insn {
        let declares = |class: &Arc<Class>| class.fields.iter().any(|own| own.name == field.name && own.ty == field.ty);
        let holder = classes.ancestry(&field.class).find(declares)?.name.clone();
        Arc::make_mut(field).class = holder.clone();
        return Some((holder, insn));
    }
    let Insn::Invoke { method, .. } = &mut insn else { return None };
    let declares =
        |class: &Arc<Class>| class.methods.iter().any(|own| own.name == method.name && own.proto == method.proto);
    let holder = classes.ancestry(&method.class).find(declares)?.name.clone();
    Arc::make_mut(method).class = holder.clone();
    Some((holder, insn))
}

impl Edits {
    /// The replacement for the instruction at `pc`, at first a copy of it. Calls must come in ascending order of `pc`.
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
        // A runtime keeps this for good.
        code.insns.shrink_to_fit();
        code.offsets.shrink_to_fit();
        code.lines.shrink_to_fit();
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

/// Inserts each cast before its instruction. Jumps, handlers and debug tables then point at the first cast.
fn insert_casts(code: &mut Code, casts: Vec<(Pc, Insn)>) {
    let places: Vec<Pc> = casts.iter().map(|&(pc, _)| pc).collect();
    let moved = |pc: Pc| pc.saturating_add(places.partition_point(|&place| place < pc) as Pc);

    // Inference did not merge the registers at an instruction that cannot throw into the handlers around it. So a cast
    // before such an instruction must not reach them, and is left out of every try range.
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
