//! What compiled code assumes about the running program, and the invalidation of that code when it stops being true.
//!
//! Two events can break an assumption. A class is *admitted* when its initialization begins, which is before its first
//! instance exists. A final field is *distrusted* before anything but its initializer writes it.

use std::sync::Arc;

use dexlift_compiler::bytecode::AccessFlags;
use dexlift_compiler::host::{Assumption, ClassId, MethodId};
use parking_lot::MutexGuard;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, Installed, Jit, Mode, State, tiering};
use crate::classes::{Class, Classes, Field, Method};
use crate::memory::{Mutator, Roots, Tracking};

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
    pub fn unique_target(&self, classes: &Classes, class: ClassId, method: MethodId) -> Option<MethodId> {
        let mut targets = self.instantiable.get(&class)?.iter().map(|&class| classes.select_id(class, method));
        let first = targets.next()?;
        targets.all(|target| target == first).then_some(first)?
    }

    pub fn is_distrusted(&self, holder: ClassId, offset: u32) -> bool {
        self.distrusted.contains(&(holder, offset))
    }

    /// Records what the code assumes, if all of it still holds.
    pub fn depend(&mut self, classes: &Classes, code: &Arc<Installed>) -> bool {
        let holds = code.records.assumptions.iter().all(|&assumption| match assumption {
            Assumption::UniqueTarget { class, method, target } => {
                self.unique_target(classes, class, method) == Some(target)
            }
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
            let dependents = self.dependents.get_mut(&Subject::of(assumption));
            dependents.into_iter().for_each(|list| list.retain(|(_, other)| !Arc::ptr_eq(other, code)));
        }
    }

    pub fn forget_classes(&mut self, is_dead: impl Fn(ClassId) -> bool) {
        self.instantiable.retain(|&class, _| !is_dead(class));
        self.instantiable.values_mut().for_each(|classes| classes.retain(|&class| !is_dead(class)));
        self.distrusted.retain(|&(class, _)| !is_dead(class));
        self.dependents.retain(|&(Subject::Subclasses(class) | Subject::Field(class, _)), _| !is_dead(class));
    }

    fn dependents(&self, subject: Subject) -> impl Iterator<Item = &(Assumption, Arc<Installed>)> {
        self.dependents.get(&subject).into_iter().flatten()
    }

    /// The code that an instance of this class would break.
    fn broken_by(&self, classes: &Classes, class: &Class) -> Vec<Arc<Installed>> {
        let dependents = classes.ancestry(class).flat_map(|ancestor| self.dependents(Subject::Subclasses(ancestor.id)));
        let broken = dependents.filter(|&&(assumption, _)| {
            matches!(assumption, Assumption::UniqueTarget { method, target, .. }
                if classes.select_id(class.id, method) != Some(target))
        });
        broken.map(|(_, code)| Arc::clone(code)).collect()
    }

    fn add(&mut self, classes: &Classes, class: &Class) {
        for ancestor in classes.ancestry(class) {
            self.instantiable.entry(ancestor.id).or_default().push(class.id);
        }
    }
}

impl Jit {
    fn needs_admission(&self, class: &Class) -> bool {
        self.settings.mode != Mode::Interpret && class.is_instantiable()
    }

    /// Returns once no thread can run code that does not expect instances of this class.
    pub fn admit(&self, mutator: &mut Mutator, roots: &mut impl Roots, class: &Class) {
        if self.needs_admission(class) {
            let mut state = self.state.lock();
            state.assumptions.add(&self.vm.classes, class);
            let broken = state.assumptions.broken_by(&self.vm.classes, class);
            invalidate(self, mutator, roots, state, &broken, class);
        }
    }

    /// Returns once no thread can run code that takes the field for constant.
    pub fn distrust(&self, mutator: &mut Mutator, roots: &mut impl Roots, field: &Field) {
        if self.settings.mode == Mode::Interpret || !field.flags.contains(AccessFlags::FINAL) {
            return;
        }
        let mut state = self.state.lock();
        state.assumptions.distrusted.insert((field.holder, field.offset));
        let dependents = state.assumptions.dependents(Subject::Field(field.holder, field.offset));
        let broken: Vec<_> = dependents.map(|(_, code)| Arc::clone(code)).collect();
        invalidate(self, mutator, roots, state, &broken, self.vm.classes.class(field.holder));
    }

    /// Comes before a call of a constructor in this method first runs, in case it constructs an object again.
    pub fn distrust_reconstructed_fields(&self, mutator: &mut Mutator, roots: &mut impl Roots, method: &Method) {
        if self.settings.mode != Mode::Interpret {
            self.finals.reconstructed_fields(method).into_iter().for_each(|field| self.distrust(mutator, roots, field));
        }
    }
}

/// Initializes a class if no program can tell: that runs no code, makes no object and invalidates nothing. Compiled
/// code then needs no check for it. Returns whether the class is initialized now.
pub(super) fn initialize_silently(jit: &Jit, class: &Class) -> bool {
    let classes = &jit.vm.classes;
    classes.is_initialized(class)
        || class.initializer().is_none()
            && class.tracking != Tracking::Finalizable
            && class.initial_values().next().is_none()
            && classes.initialized_first(class).all(|first| initialize_silently(jit, first))
            && admit_if_harmless(jit, class)
            && classes.skip_initializing(class)
}

/// Admits a class unless that would invalidate code, and tells whether it did.
fn admit_if_harmless(jit: &Jit, class: &Class) -> bool {
    if !jit.needs_admission(class) {
        return true;
    }
    let assumptions = &mut jit.state.lock().assumptions;
    let is_harmless = assumptions.broken_by(&jit.vm.classes, class).is_empty();
    if is_harmless {
        assumptions.add(&jit.vm.classes, class);
    }
    is_harmless
}

/// Returns once nothing enters the code, and each of its frames is bound to deoptimize.
fn invalidate(
    jit: &Jit,
    mutator: &mut Mutator,
    roots: &mut impl Roots,
    mut state: MutexGuard<'_, State>,
    broken: &[Arc<Installed>],
    by: &Class,
) {
    if broken.is_empty() {
        return;
    }
    broken.iter().flat_map(|code| &code.flag).for_each(|flag| mutator.space().store_volatile(flag.address, 1u32));
    let retired: Vec<_> = broken.iter().filter(|code| tiering::retire(jit, &mut state, code)).collect();
    drop(state);
    // Code tests its flag after each safepoint. Until all threads have passed one, the code stays on record, so that
    // another thread that breaks it waits too.
    mutator.stop_the_world(roots, |_| {});
    broken.iter().for_each(|code| jit.state.lock().assumptions.forget(code));
    if let Some(observer) = &jit.settings.observer {
        for code in retired {
            observer(Event::Invalidated { method: &jit.vm.classes.method(code.method).reference(), by: &by.name });
        }
    }
}
