//! Which classes can have instances, and the code that relies on there being no others.
//!
//! A class is admitted when its initialization begins, which is before its first instance exists.

use std::sync::Arc;

use dexlift_compiler::host::{Assumption, ClassId, MethodId};
use rustc_hash::FxHashMap;

use super::Event;
use super::code_map::Installed;
use crate::classes::Class;
use crate::vm::{Mode, Runtime, Thread};

#[derive(Default)]
pub(super) struct Hierarchy {
    /// For each class, the admitted classes among it and its subclasses.
    instantiable: FxHashMap<ClassId, Vec<ClassId>>,
    /// For each class, the code that expects all of those to select a target for a method.
    dependents: FxHashMap<ClassId, Vec<Dependent>>,
}

struct Dependent {
    method: MethodId,
    target: MethodId,
    code: Arc<Installed>,
}

/// The class, the method and the target of each assumption.
fn assumptions(code: &Installed) -> impl Iterator<Item = (ClassId, MethodId, MethodId)> {
    code.records.assumptions.iter().map(|&assumption| match assumption {
        Assumption::UniqueTarget { class, method, target } => (class, method, target),
        _ => unreachable!("the host offers nothing else to assume"),
    })
}

impl Hierarchy {
    pub fn unique_target(&self, vm: &Runtime, class: ClassId, method: MethodId) -> Option<MethodId> {
        let mut targets = self.instantiable.get(&class)?.iter().map(|&class| vm.select_id(class, method));
        let first = targets.next()?;
        targets.all(|target| target == first).then_some(first)?
    }

    /// Records what the code assumes, if all of it still holds.
    pub fn depend(&mut self, vm: &Runtime, code: &Arc<Installed>) -> bool {
        let holds =
            assumptions(code).all(|(class, method, target)| self.unique_target(vm, class, method) == Some(target));
        for (class, method, target) in assumptions(code).filter(|_| holds) {
            self.dependents.entry(class).or_default().push(Dependent { method, target, code: Arc::clone(code) });
        }
        holds
    }

    pub fn forget(&mut self, code: &Arc<Installed>) {
        for (class, ..) in assumptions(code) {
            self.dependents.entry(class).or_default().retain(|dependent| !Arc::ptr_eq(&dependent.code, code));
        }
    }

    /// The code that an instance of this class would break.
    fn broken_by(&self, vm: &Runtime, class: &Class) -> Vec<Arc<Installed>> {
        let dependents = vm.ancestry(class).filter_map(|ancestor| self.dependents.get(&ancestor.id)).flatten();
        let broken = dependents.filter(|dependent| vm.select_id(class.id, dependent.method) != Some(dependent.target));
        broken.map(|dependent| Arc::clone(&dependent.code)).collect()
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
        let hierarchy = &mut self.jit.state.lock().hierarchy;
        let is_harmless = hierarchy.broken_by(self, class).is_empty();
        if is_harmless {
            hierarchy.add(self, class);
        }
        is_harmless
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
        state.hierarchy.add(vm, class);
        let broken = state.hierarchy.broken_by(vm, class);
        broken.iter().flat_map(|code| &code.flag).for_each(|flag| vm.space().store_volatile(flag.address, 1u32));
        let retired: Vec<_> = broken.iter().filter(|code| vm.retire(&mut state, code)).collect();
        drop(state);
        if broken.is_empty() {
            return;
        }
        // Code tests its flag after each safepoint. Until all threads have passed one, the code stays on record, so
        // that another class that breaks it waits too.
        self.mutator.stop_the_world(&mut self.stack, |_| {});
        broken.iter().for_each(|code| vm.jit.state.lock().hierarchy.forget(code));
        if let Some(observer) = &vm.jit.observer {
            for code in retired {
                observer(Event::Invalidated { method: &vm.method(code.method).reference(), by: &class.name });
            }
        }
    }
}
