//! Questions about classes, asked as late and as rarely as possible.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::well_known::OBJECT;
use crate::model::{AccessFlags, Class, Type};

/// What the verifier asks of a runtime. It never asks about an array or a primitive.
pub trait Hierarchy {
    /// The class or interface of this name; `None` if it is missing or cannot be linked.
    ///
    /// The answer must never change, and superclasses must form no cycle. Any object may stand for a class
    /// that gets `None`, so no instance field or method may resolve through its name.
    fn linkable_class(&self, name: &Type) -> Option<Arc<Class>>;

    /// The superclass of a class that this hierarchy has given. Where there are several class loaders, its name may mean
    /// another class here. Classes are told apart by the address of their definition.
    fn superclass(&self, class: &Arc<Class>) -> Option<Arc<Class>> {
        self.linkable_class(class.superclass.as_ref()?)
    }

    /// Whether this class belongs to the runtime's library, whose constructors no program may skip.
    fn is_library_class(&self, name: &Type) -> bool;
}

/// Whether a value of one type may be used as another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    Yes,
    No,
    /// The value's class is missing, so only a cast at run time can tell.
    AfterCast,
}

/// A [`Hierarchy`] with a cache, for the verification of one method.
pub(super) struct Classes<'a> {
    hierarchy: &'a dyn Hierarchy,
    answers: RefCell<FxHashMap<Type, Option<Arc<Class>>>>,
}

impl<'a> Classes<'a> {
    pub fn new(hierarchy: &'a dyn Hierarchy) -> Self {
        Self { hierarchy, answers: RefCell::default() }
    }

    fn get(&self, name: &Type) -> Option<Arc<Class>> {
        if name.is_array() {
            return None;
        }
        self.answers.borrow_mut().entry(name.clone()).or_insert_with(|| self.hierarchy.linkable_class(name)).clone()
    }

    fn is_missing(&self, name: &Type) -> bool {
        !name.is_array() && !name.is_object() && self.get(name).is_none()
    }

    /// Whether this is a missing class, or an array of one.
    pub fn names_missing(&self, name: &Type) -> bool {
        name.component()
            .map_or_else(|| name.is_reference() && self.is_missing(name), |component| self.names_missing(&component))
    }

    pub fn is_library(&self, name: &Type) -> bool {
        self.hierarchy.is_library_class(name)
    }

    /// A class and its superclasses, nearest first; nothing for an array or a missing class.
    pub fn ancestry(&self, name: &Type) -> impl Iterator<Item = Arc<Class>> {
        // Any object may stand for an interface, whatever superclass that claims.
        let is_class = |class: &Class| !class.flags.contains(AccessFlags::INTERFACE);
        std::iter::successors(self.get(name), move |class| self.hierarchy.superclass(class).filter(|_| is_class(class)))
    }

    /// Whether the class is the one that its name means here.
    fn is_visible(&self, class: &Arc<Class>) -> bool {
        self.get(&class.name).is_some_and(|named| Arc::ptr_eq(&named, class))
    }

    /// Whether a reference of type `value` may be used as a `target`.
    pub fn fit(&self, value: &Type, target: &Type) -> Fit {
        if value == target || target.is_object() {
            return Fit::Yes;
        }
        if target.is_array() {
            return reference_components(value, target).map_or(Fit::No, |(value, target)| self.fit(&value, &target));
        }
        let is_trusted = self.get(target).is_some_and(|class| !class.flags.contains(AccessFlags::INTERFACE));
        if !is_trusted || self.ancestry(value).any(|class| class.name == *target && self.is_visible(&class)) {
            Fit::Yes
        } else if self.is_missing(value) {
            Fit::AfterCast
        } else {
            Fit::No
        }
    }

    /// The nearest type that covers both. A missing class covers everything, as nothing is assumed of it.
    pub fn join(&self, first: &Type, second: &Type) -> Type {
        if first == second || self.is_missing(first) {
            return first.clone();
        }
        if self.is_missing(second) {
            return second.clone();
        }
        if let Some((first, second)) = reference_components(first, second) {
            return self.join(&first, &second).array();
        }
        let [first, second] = [first, second].map(|name| self.ancestry(name).collect::<Vec<_>>());
        let shared = first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| Arc::ptr_eq(a, b));
        let visible = shared.filter(|(class, _)| self.is_visible(class));
        visible.last().map_or_else(|| Type::new(OBJECT), |(class, _)| class.name.clone())
    }
}

/// The components of two arrays of references.
fn reference_components(first: &Type, second: &Type) -> Option<(Type, Type)> {
    first.component().filter(Type::is_reference).zip(second.component().filter(Type::is_reference))
}
