//! Weak, soft and phantom references, and finalizable objects.

use std::collections::VecDeque;

use dexlift_compiler::abi::Address;

use super::stopped::AllRoots;
use super::{Heap, Ref, Strength, Visitor};

/// Work that a collection leaves for the guest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending {
    /// A reference was cleared, and belongs on its queue.
    Reference,
    /// An object became unreachable, and its finalizer is due.
    Finalization,
}

#[derive(Default)]
pub(super) struct Tracked {
    /// Objects whose finalizers are not due yet, and that a young collection must look at.
    young_finalizable: Vec<Address>,
    old_finalizable: Vec<Address>,
    /// Indexed by [`Pending`].
    pending: [VecDeque<Address>; 2],
}

impl Tracked {
    pub(super) fn pending_count(&self) -> usize {
        self.pending.iter().map(VecDeque::len).sum()
    }

    pub(super) fn visit_pending(&mut self, visitor: &mut Visitor<'_>) {
        self.pending.iter_mut().flatten().for_each(visitor);
    }

    pub(super) fn promote_finalizable(&mut self, young_start: Address) {
        self.old_finalizable.extend(self.young_finalizable.extract_if(.., |object| *object < young_start));
    }

    /// After a full collection, all objects are old.
    pub(super) fn move_finalizable(&mut self, destination: impl Fn(Address) -> Address) {
        self.old_finalizable.extend(self.young_finalizable.drain(..).map(destination));
    }
}

/// What the two collectors have in common.
pub(super) trait Tracer {
    /// Makes an object live, and returns the address by which it is known from now on.
    fn keep(&mut self, object: Address) -> Address;

    /// That address, if the object is live so far.
    fn survivor(&self, object: Address) -> Option<Address>;

    /// Makes all live that kept objects reach strongly. Returns the references met whose referents may die.
    fn trace(&mut self) -> Vec<Address>;
}

/// Traces from the kept objects, and then deals with the weaker ways to reach one, from strong to weak.
pub(super) fn finish_tracing(tracer: &mut impl Tracer, roots: &mut AllRoots<'_, '_>, is_full: bool) {
    let memory = roots.memory;
    let Tracked { young_finalizable: finalizable, old_finalizable, pending: [cleared, due] } = &mut *roots.tracked;
    let mut settle = |tracer: &dyn Tracer, reference: Address| {
        let shape = memory.shape(reference);
        let slot = reference + u32::from(shape.referent);
        let referent = memory.read(slot);
        if referent != 0 {
            let survivor = tracer.survivor(referent);
            memory.write(slot, survivor.unwrap_or(0));
            if survivor.is_none() && memory.read::<Address>(reference + u32::from(shape.queue)) != 0 {
                cleared.push_back(reference);
            }
        }
    };

    let is_phantom = |&reference: &Address| memory.shape(reference).strength == Strength::Phantom as u8;
    let (phantom, weak): (Vec<_>, Vec<_>) = tracer.trace().into_iter().partition(is_phantom);
    weak.into_iter().for_each(|reference| settle(tracer, reference));

    if is_full {
        finalizable.splice(..0, old_finalizable.drain(..));
    }
    // All are judged before any is kept, since they may refer to each other.
    let dead: Vec<_> = finalizable.extract_if(.., |object| tracer.survivor(*object).is_none()).collect();
    finalizable.iter_mut().for_each(|object| *object = tracer.keep(*object));
    due.extend(dead.into_iter().map(|object| tracer.keep(object)));

    tracer.trace().into_iter().chain(phantom).for_each(|reference| settle(tracer, reference));
    roots.update_weak(|object| tracer.survivor(object).unwrap_or(0));
}

impl Heap {
    pub(super) fn register_finalizable(&self, object: Ref) {
        self.tracked.lock().young_finalizable.push(object.0);
    }

    /// Whether a collection has left work of this kind. One that leaves some wakes all threads.
    pub fn has_pending(&self, kind: Pending) -> bool {
        !self.tracked.lock().pending[kind as usize].is_empty()
    }

    /// Takes the oldest piece of work of this kind. The thread must be running.
    pub fn take_pending(&self, kind: Pending) -> Option<Ref> {
        self.tracked.lock().pending[kind as usize].pop_front().map(Ref)
    }
}
