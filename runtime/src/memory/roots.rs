//! References to objects, and the places outside the heap that hold them.

use std::ops::ControlFlow;

use dexlift_compiler::abi::{Address, elements_offset};
use dexlift_compiler::bytecode::{Pc, Storage};
use dexlift_compiler::host::MethodId;

use super::Group;

/// A reference to an object, or null. It is stale after a safepoint, unless it lay in a root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Ref(pub Address);

impl Ref {
    /// The null reference.
    pub const NULL: Self = Self(0);

    /// Whether this is null.
    #[inline]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    /// The address of an element of this array.
    #[inline]
    pub fn cell(self, index: u32, element: Storage) -> Address {
        self.0 + elements_offset(element) + index * element.size()
    }
}

/// Reads and updates one slot that holds a reference. It passes over null and the termination marker.
pub type Visitor<'a> = dyn FnMut(&mut Address) + 'a;

/// The references that a thread holds outside the heap. They are visited on the collecting thread.
pub trait Roots: Send {
    /// Shows each slot to the visitor, exactly once.
    fn visit(&mut self, visitor: &mut Visitor<'_>);

    /// The size of the frames that a visit walks, apart from those on the machine's stack. It is a cost of
    /// each collection, by which they are spaced.
    fn frame_bytes(&self) -> usize {
        0
    }

    /// Shows the groups of the code that the thread is running.
    fn visit_groups(&self, _visit: &mut dyn FnMut(Group)) {}

    /// Shows the methods that the thread is running, innermost first, each with its pc unless it is native.
    fn visit_calls(&self, _visit: &mut dyn FnMut(MethodId, Option<Pc>) -> ControlFlow<()>) {}
}

impl Roots for () {
    fn visit(&mut self, _: &mut Visitor<'_>) {}
}

impl Roots for Ref {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        visitor(&mut self.0);
    }
}

impl<const N: usize> Roots for [Ref; N] {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.iter_mut().for_each(|object| object.visit(visitor));
    }
}

impl Roots for Vec<Ref> {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.iter_mut().for_each(|object| object.visit(visitor));
    }
}

impl<R: Roots> Roots for &mut R {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        R::visit(self, visitor);
    }

    fn frame_bytes(&self) -> usize {
        R::frame_bytes(self)
    }

    fn visit_calls(&self, visit: &mut dyn FnMut(MethodId, Option<Pc>) -> ControlFlow<()>) {
        R::visit_calls(self, visit);
    }

    fn visit_groups(&self, visit: &mut dyn FnMut(Group)) {
        R::visit_groups(self, visit);
    }
}

impl<A: Roots, B: Roots> Roots for (A, B) {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.0.visit(visitor);
        self.1.visit(visitor);
    }

    fn frame_bytes(&self) -> usize {
        self.0.frame_bytes() + self.1.frame_bytes()
    }

    fn visit_calls(&self, visit: &mut dyn FnMut(MethodId, Option<Pc>) -> ControlFlow<()>) {
        self.0.visit_calls(visit);
        self.1.visit_calls(visit);
    }

    fn visit_groups(&self, visit: &mut dyn FnMut(Group)) {
        self.0.visit_groups(visit);
        self.1.visit_groups(visit);
    }
}
