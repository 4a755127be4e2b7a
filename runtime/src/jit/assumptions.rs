//! What compiled code assumes about the running program, and the invalidation of that code when it stops being true.
//!
//! Two events can break an assumption. A class is *admitted* when its initialization begins, which is before its first
//! instance exists. A final field is *distrusted* before anything but its initializer writes it.

use std::sync::Arc;

use dexlift_compiler::bytecode::AccessFlags;
use dexlift_compiler::host::{Assumption, ClassId, MethodId};
use parking_lot::MutexGuard;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code_map::Installed;
use super::{Event, State};
use crate::classes::{Class, Field};
use crate::heap::Roots;
use crate::threads::Mutator;
use crate::vm::{Mode, Runtime, Thread};

#[derive(Default)]
pub(super) struct Assumptions {
    /// For each class, the admitted classes among it and its subclasses.
    instantiable: FxHashMap<ClassId, Vec<ClassId>>,
    /// Final fields, by holder and offset.
    distrusted: FxHashSet<(ClassId, u32)>,
    dependents: FxHashMap<Subject, Vec<(Assumption, Arc<Installed>)>>,
}

/// What an assumption is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Subclasses(ClassId),
    Field(ClassId, u32),
}

impl Subject {
    fn of(assumption: Assumption) -> Self {
        match assumption {
            Assumption::UniqueTarget { class, .. } => Self::Subclasses(class),
            Assumption::ConstantField { holder, offset } => Self::Field(holder, offset),
            _ => unreachable!("the host offers nothing else to assume"),
        }
    }
}

impl Assumptions {
    pub fn unique_target(&self, vm: &Runtime, class: ClassId, method: MethodId) -> Option<MethodId> {
        let mut targets = self.instantiable.get(&class)?.iter().map(|&class| vm.select_id(class, method));
        let first = targets.next()?;
        targets.all(|target| target == first).then_some(first)?
    }

    pub fn is_distrusted(&self, holder: ClassId, offset: u32) -> bool {
        self.distrusted.contains(&(holder, offset))
    }

    /// Records what the code assumes, if all of it still holds.
    pub fn depend(&mut self, vm: &Runtime, code: &Arc<Installed>) -> bool {
        let holds = code.records.assumptions.iter().all(|&assumption| match assumption {
            Assumption::UniqueTarget { class, method, target } => self.unique_target(vm, class, method) == Some(target),
            Assumption::ConstantField { holder, offset } => !self.is_distrusted(holder, offset),
            _ => unreachable!("the host offers nothing else to assume"),
        });
        for &assumption in code.records.assumptions.iter().filter(|_| holds) {
            self.dependents.entry(Subject::of(assumption)).or_default().push((assumption, Arc::clone(code)));
        }
        holds
    }

    pub fn forget(&mut self, code: &Arc<Installed>) {
        for &assumption in &code.records.assumptions {
            self.dependents.entry(Subject::of(assumption)).or_default().retain(|(_, other)| !Arc::ptr_eq(other, code));
        }
    }

    fn dependents(&self, subject: Subject) -> impl Iterator<Item = &(Assumption, Arc<Installed>)> {
        self.dependents.get(&subject).into_iter().flatten()
    }

    /// The code that an instance of this class would break.
    fn broken_by(&self, vm: &Runtime, class: &Class) -> Vec<Arc<Installed>> {
        let dependents = vm.ancestry(class).flat_map(|ancestor| self.dependents(Subject::Subclasses(ancestor.id)));
        let broken = dependents.filter(|&&(assumption, _)| {
            matches!(assumption, Assumption::UniqueTarget { method, target, .. }
                if vm.select_id(class.id, method) != Some(target))
        });
        broken.map(|(_, code)| Arc::clone(code)).collect()
    }

    fn add(&mut self, vm: &Runtime, class: &Class) {
        for ancestor in vm.ancestry(class) {
            self.instantiable.entry(ancestor.id).or_default().push(class.id);
        }
    }
}

impl Runtime {
    fn needs_admission(&self, class: &Class) -> bool {
        self.jit.mode != Mode::Interpret && class.is_instantiable()
    }

    /// Admits a class unless that would invalidate code, and tells whether it did.
    pub fn admit_if_harmless(&self, class: &Class) -> bool {
        if !self.needs_admission(class) {
            return true;
        }
        let assumptions = &mut self.jit.state.lock().assumptions;
        let is_harmless = assumptions.broken_by(self, class).is_empty();
        if is_harmless {
            assumptions.add(self, class);
        }
        is_harmless
    }

    /// As [`Thread::distrust`], for any thread that may touch the heap.
    pub(super) fn distrust(&self, mutator: &mut Mutator, roots: &mut impl Roots, field: &Field) {
        if self.jit.mode == Mode::Interpret || !field.flags.contains(AccessFlags::FINAL) {
            return;
        }
        let mut state = self.jit.state.lock();
        state.assumptions.distrusted.insert((field.holder, field.offset));
        let dependents = state.assumptions.dependents(Subject::Field(field.holder, field.offset));
        let broken: Vec<_> = dependents.map(|(_, code)| Arc::clone(code)).collect();
        self.invalidate(mutator, roots, state, &broken, self.class(field.holder));
    }

    /// Returns once nothing enters the code, and each of its frames is bound to deoptimize.
    fn invalidate(
        &self,
        mutator: &mut Mutator,
        roots: &mut impl Roots,
        mut state: MutexGuard<'_, State>,
        broken: &[Arc<Installed>],
        by: &Class,
    ) {
        if broken.is_empty() {
            return;
        }
        broken.iter().flat_map(|code| &code.flag).for_each(|flag| self.space().store_volatile(flag.address, 1u32));
        let retired: Vec<_> = broken.iter().filter(|code| self.retire(&mut state, code)).collect();
        drop(state);
        // Code tests its flag after each safepoint. Until all threads have passed one, the code stays on record, so
        // that another thread that breaks it waits too.
        mutator.stop_the_world(roots, |_| {});
        broken.iter().for_each(|code| self.jit.state.lock().assumptions.forget(code));
        if let Some(observer) = &self.jit.observer {
            for code in retired {
                observer(Event::Invalidated { method: &self.method(code.method).reference(), by: &by.name });
            }
        }
    }
}

impl Thread<'_> {
    /// Returns once no thread can run code that does not expect instances of this class. This is a safepoint.
    pub fn admit(&mut self, class: &Class) {
        let vm = self.vm;
        if !vm.needs_admission(class) {
            return;
        }
        let mut state = vm.jit.state.lock();
        state.assumptions.add(vm, class);
        let broken = state.assumptions.broken_by(vm, class);
        vm.invalidate(&mut self.mutator, &mut self.stack, state, &broken, class);
    }

    /// Returns once no thread can run code that takes the field for constant. Whoever writes a field other than
    /// through bytecode, or hands out the means to, calls this first. This is a safepoint.
    pub fn distrust(&mut self, field: &Field) {
        self.vm.distrust(&mut self.mutator, &mut self.stack, field);
    }
}
