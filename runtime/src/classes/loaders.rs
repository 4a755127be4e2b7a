//! Class loaders, and what each name stands for in each.
//!
//! Code is verified by names, and compiled code trusts the result. So where the code of two loaders meets, in a call,
//! a field or an override, each name in the descriptor must stand for one class in both. That is a *constraint*. It is
//! checked as soon as both loaders have the name, and loads nothing.

use std::sync::atomic::Ordering;

use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::Type;
use dexlift_compiler::host::ClassId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Asker, Class, Classes, Known, LinkError, Question, Role};
use crate::memory::{Group, Ref};

/// A class is identified by its name together with the loader that defines it. The names in its code are looked up by
/// that loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Loader(pub u32);

impl Loader {
    /// Has the JDK's packages: from the core library, else from the JDK.
    pub const BOOT: Self = Self(0);
    /// Asks `BOOT` first. It defines the program's classes, and the Android classes that the program lacks.
    pub const APP: Self = Self(1);

    /// Whether the program has made it. Such a loader is asked by calling its `loadClass`, and can be unloaded.
    pub fn is_guest(self) -> bool {
        self.0 > Self::APP.0
    }

    pub fn group(self) -> Group {
        if self.is_guest() { Group(self.0) } else { Group::PERMANENT }
    }
}

/// Whether only the boot loader can define a class of this name, so that it means the same everywhere.
pub(crate) fn is_reserved(name: &Type) -> bool {
    let element = name.descriptor().trim_start_matches('[');
    !element.starts_with('L') || element.starts_with("Ljava/") || element.starts_with("Ljdk/internal/core/")
}

/// What a name stands for: a class, or nothing for good.
type Meaning = Option<ClassId>;

/// What must hold of a name that a loader does not have yet.
enum Constraint {
    Is(Meaning),
    /// These loaders do not have it either.
    SameAs(Vec<Loader>),
}

#[derive(Default)]
struct Namespace {
    /// What came of each name that the loader has defined, or that a guest's loader has given when it was asked.
    classes: FxHashMap<Type, Result<ClassId, LinkError>>,
    constraints: FxHashMap<Type, Constraint>,
    /// For a guest's loader, the root of its `ClassLoader`.
    object: Address,
}

#[derive(Default)]
pub(super) struct Namespaces {
    by_loader: FxHashMap<Loader, Namespace>,
    guests_made: u32,
}

fn violation(name: &Type) -> LinkError {
    let name = name.java_name();
    LinkError::new(
        Known::LinkageError,
        format_args!("loader constraint violation: two loaders have different classes {name}"),
    )
}

impl Namespaces {
    pub fn get(&self, loader: Loader, name: &Type) -> Option<&Result<ClassId, LinkError>> {
        self.by_loader.get(&loader)?.classes.get(name)
    }

    fn of(&mut self, loader: Loader) -> &mut Namespace {
        self.by_loader.entry(loader).or_default()
    }

    /// What the name stands for, or must come to stand for.
    fn meaning(&self, loader: Loader, name: &Type) -> Option<Meaning> {
        let own = self.get(loader, name).map(|outcome| outcome.as_ref().ok().copied());
        own.or_else(|| match self.by_loader.get(&loader)?.constraints.get(name)? {
            Constraint::Is(meaning) => Some(*meaning),
            Constraint::SameAs(_) => None,
        })
    }

    /// Fails if a constraint keeps the loader from having a new class of this name.
    pub fn check_unbound(&self, loader: Loader, name: &Type) -> Result<(), LinkError> {
        self.meaning(loader, name).map_or(Ok(()), |_| Err(violation(name)))
    }

    /// Fixes what a name stands for in a loader that did not have it, and must stand for in those bound to that.
    pub fn insert(&mut self, classes: &Classes, loader: Loader, name: &Type, outcome: Result<ClassId, LinkError>) {
        self.expect(classes, loader, name, outcome.as_ref().ok().copied());
        self.of(loader).constraints.remove(name);
        self.of(loader).classes.insert(name.clone(), outcome);
    }

    fn expect(&mut self, classes: &Classes, loader: Loader, name: &Type, meaning: Meaning) {
        let mut pending = vec![loader];
        while let Some(loader) = pending.pop() {
            let group = meaning.map_or(Group::PERMANENT, |class| classes.space().group_of(class));
            classes.heap.link_groups(loader.group(), group);
            if let Some(Constraint::SameAs(others)) =
                self.of(loader).constraints.insert(name.clone(), Constraint::Is(meaning))
            {
                pending.extend(others.into_iter().filter(|&other| self.meaning(other, name).is_none()));
            }
        }
    }

    fn bind(&mut self, loader: Loader, other: Loader, name: &Type) {
        let constraint = self.of(loader).constraints.entry(name.clone()).or_insert(Constraint::SameAs(Vec::new()));
        if let Constraint::SameAs(others) = constraint
            && others.last() != Some(&other)
        {
            others.push(other);
        }
    }

    pub fn forget(&mut self, dead: &FxHashSet<Group>) {
        self.by_loader.retain(|loader, _| !dead.contains(&loader.group()));
        for constraint in self.by_loader.values_mut().flat_map(|namespace| namespace.constraints.values_mut()) {
            if let Constraint::SameAs(others) = constraint {
                others.retain(|other| !dead.contains(&other.group()));
            }
        }
    }
}

impl Classes {
    /// Starts a loader for a `ClassLoader` of the program; `None` if there is no room.
    pub fn add_loader(&self, object: Ref) -> Option<Loader> {
        let names = &mut self.table.index.write().names;
        names.guests_made = names.guests_made.checked_add(1).filter(|&count| count < i32::MAX as u32)?;
        let loader = Loader(Loader::APP.0 + names.guests_made);
        names.of(loader).object = self.heap.new_group(loader.group(), object)?;
        self.has_guests.store(true, Ordering::Relaxed);
        Some(loader)
    }

    /// Whether the program has ever made a loader.
    #[inline(always)]
    pub fn has_guests(&self) -> bool {
        self.has_guests.load(Ordering::Relaxed)
    }

    /// The `ClassLoader` of a guest's loader, or null for the others. The calling thread must be running.
    pub fn loader_object(&self, loader: Loader) -> Ref {
        let root = loader.is_guest().then(|| Some(self.table.index.read().names.by_loader.get(&loader)?.object));
        root.flatten().map_or(Ref::NULL, |root| self.space().load(root))
    }

    /// The classes that a loader has defined so far, apart from arrays and those that no name finds.
    pub fn defined_by(&self, loader: Loader) -> Vec<&Class> {
        let index = self.table.index.read();
        let known = index.names.by_loader.get(&loader).into_iter().flat_map(|names| names.classes.values().flatten());
        let classes = known.map(|&id| self.class(id));
        classes.filter(|class| class.loader == loader && class.def.is_some() && class.role == Role::Named).collect()
    }

    /// Lets a loader's classes use an internal package, such as `sun/misc/`.
    pub fn export(&self, package: String, to: Loader) {
        self.table.exports.lock().entry(to).or_default().insert(package);
    }

    pub(super) fn is_exported(&self, package: &str, to: Loader) -> bool {
        self.table.exports.lock().get(&to).is_some_and(|packages| packages.contains(package))
    }

    /// Keeps the class that a guest's loader has given for a name. An earlier answer holds.
    pub fn record(&self, loader: Loader, name: &Type, class: &Class) -> Result<(), LinkError> {
        let names = &mut self.table.index.write().names;
        match names.meaning(loader, name) {
            _ if names.get(loader, name).is_some() => {}
            Some(expected) if expected != Some(class.id) => return Err(violation(name)),
            _ => names.insert(self, loader, name, Ok(class.id)),
        }
        Ok(())
    }

    /// Fixes that a name of a question is missing, for whoever asked. Fails with the error if that is to be thrown now.
    pub fn give_up(&self, question: &Question, name: &Type) -> Result<(), LinkError> {
        let (loader, error) = (question.loader, self.sources.missing(question.loader, name));
        match question.asker {
            Asker::Anyone => return Err(error),
            Asker::Class(class) => drop(self.class(class).failed_names.lock().insert(name.clone(), error)),
            Asker::Verifier => {
                let names = &mut self.table.index.write().names;
                if names.get(loader, name).is_none() {
                    // If another loader has bound it, objects of that class may arrive whatever this one can load.
                    let outcome = names.meaning(loader, name).flatten().ok_or(error);
                    names.insert(self, loader, name, outcome);
                }
            }
        }
        Ok(())
    }

    /// Requires that two loaders take each of these types for the same.
    pub(super) fn agree<'a>(
        &self,
        loaders: [Loader; 2],
        types: impl Iterator<Item = &'a Type>,
    ) -> Result<(), LinkError> {
        for ty in types.filter(|ty| loaders[0] != loaders[1] && !is_reserved(ty)) {
            let name = &Type::new(ty.descriptor().trim_start_matches('['));
            let from_boot = loaders.map(|loader| match loader {
                Loader::BOOT => Some(self.load(loader, name).ok().map(|class| class.id)),
                Loader::APP if self.sources.asks_boot_first(name) => Some(Some(self.load(Loader::BOOT, name).ok()?.id)),
                _ => None,
            });
            let (names, [first, second]) = (&mut self.table.index.write().names, loaders);
            match [0, 1].map(|side| from_boot[side].or_else(|| names.meaning(loaders[side], name))) {
                [Some(one), Some(other)] if one != other => return Err(violation(name)),
                [Some(_), Some(_)] => {}
                [Some(meaning), None] => names.expect(self, second, name, meaning),
                [None, Some(meaning)] => names.expect(self, first, name, meaning),
                [None, None] => {
                    [(first, second), (second, first)].into_iter().for_each(|(a, b)| names.bind(a, b, name))
                }
            }
        }
        Ok(())
    }
}
