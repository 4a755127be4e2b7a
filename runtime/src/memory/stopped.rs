//! What both collectors work with: the roots, and the objects of a heap whose threads have stopped.

use std::ops::Range;

use dexlift_compiler::abi::{Address, CARD_SHIFT, DIRTY_CARD, LENGTH_OFFSET, TERMINATION};
use dexlift_compiler::host::ClassId;

use super::layout::Shape;
use super::metadata::Metadata;
use super::space::CARD_TABLE;
use super::tracked::Tracked;
use super::{Heap, Scalar, Space, Visitor, World};

/// The collector's view of the space, which is an object's address at a time.
#[derive(Clone, Copy)]
pub(super) struct Memory<'a>(&'a Space);

impl<'a> Memory<'a> {
    #[inline(always)]
    pub(super) fn read<T: Scalar>(self, address: Address) -> T {
        self.0.load(address)
    }

    #[inline(always)]
    pub(super) fn write<T: Scalar>(self, address: Address, value: T) {
        self.0.store(address, value);
    }

    /// Moves an object down, or to where it does not overlap itself.
    #[inline(always)]
    pub(super) fn move_object(self, from: Address, to: Address, size: u32) {
        let copy = |offset| self.write(to + offset, self.read::<u64>(from + offset));
        if size <= 32 {
            // Four words that may coincide: no branch on the size, and all are read before any is written.
            let last = size - 8;
            let offsets = [0, last.min(8), last.min(16), last];
            let words = offsets.map(|offset| self.read::<u64>(from + offset));
            for (offset, word) in offsets.into_iter().zip(words) {
                self.write(to + offset, word);
            }
        } else if size <= 64 {
            (0..size / 8).for_each(|word| copy(word * 8));
        } else {
            self.0.copy_bytes(from, to, size);
        }
    }

    #[inline(always)]
    pub(super) fn mark_card(self, address: Address) {
        self.write(CARD_TABLE + (address >> CARD_SHIFT), DIRTY_CARD);
    }

    #[inline(always)]
    pub(super) fn shape(self, object: Address) -> &'a Shape {
        self.0.shape(ClassId(self.read(object)))
    }

    #[inline(always)]
    pub(super) fn size(self, object: Address, shape: &Shape) -> u32 {
        if shape.is_array() { shape.array_size(self.read(object + LENGTH_OFFSET)) as u32 } else { shape.size }
    }

    /// The addresses that the elements of an array of references take.
    #[inline(always)]
    pub(super) fn elements(self, array: Address, shape: &Shape) -> Range<Address> {
        let start = array + shape.size;
        start..start + 4 * self.read::<u32>(array + LENGTH_OFFSET)
    }

    /// Calls `visit` with the address of each strong reference in an object.
    #[inline(always)]
    pub(super) fn each_slot(self, object: Address, shape: &Shape, mut visit: impl FnMut(Address)) {
        let mut near = shape.near_references;
        while near != 0 {
            visit(object + 4 * near.trailing_zeros());
            near &= near - 1;
        }
        if shape.kind == Shape::PLAIN {
            return;
        }
        if shape.is_reference_array() {
            let elements = self.elements(object, shape);
            (0..elements.len() as u32 / 4).for_each(|index| visit(elements.start + 4 * index));
        } else if shape.far_references != 0 {
            let offsets = (0..).map(|index| self.read::<u32>(shape.far_references + 4 * index));
            offsets.take_while(|&offset| offset != 0).for_each(|offset| visit(object + offset));
        }
    }
}

/// Every reference from outside the heap.
pub(super) struct AllRoots<'a, 'w> {
    pub(super) space: &'a Space,
    pub(super) memory: Memory<'a>,
    pub(super) tracked: &'a mut Tracked,
    heap: &'a Heap,
    pub(super) world: &'a mut World<'w>,
    pub(super) metadata: &'a Metadata,
}

impl<'a, 'w> AllRoots<'a, 'w> {
    pub(super) fn new(
        heap: &'a Heap,
        world: &'a mut World<'w>,
        metadata: &'a Metadata,
        tracked: &'a mut Tracked,
    ) -> Self {
        let space = heap.space();
        Self { space, memory: Memory(space), tracked, heap, world, metadata }
    }

    /// Replaces each strong root that is not null, and returns the work of finding them, in slots or their worth.
    pub(super) fn update_strong(&mut self, mut update: impl FnMut(Address) -> Address) -> u64 {
        let mut count = self.update_ungrouped(&mut update);
        for members in self.metadata.groups.values() {
            self.update_slots(members.slots(), &mut update);
            count += (members.statics.len() + members.roots.len()) as u64;
        }
        count
    }

    /// As [`AllRoots::update_strong`], without the roots of groups.
    pub(super) fn update_ungrouped(&mut self, mut update: impl FnMut(Address) -> Address) -> u64 {
        self.update_slots(self.metadata.strong.all.iter().copied(), &mut update);
        let mut count = (self.metadata.strong.all.len() + self.world.frame_bytes() / 4) as u64;
        let visitor: &mut Visitor<'_> = &mut |slot| {
            count += 1;
            if *slot > TERMINATION {
                *slot = update(*slot);
            }
        };
        self.world.visit_roots(visitor);
        self.heap.monitors.visit_objects(visitor);
        self.tracked.visit_pending(visitor);
        count
    }

    /// Replaces each weak root that is not null.
    pub(super) fn update_weak(&mut self, update: impl FnMut(Address) -> Address) {
        self.update_slots(self.metadata.weak.all.iter().copied(), update);
    }

    pub(super) fn update_slots(
        &self,
        slots: impl Iterator<Item = Address>,
        mut update: impl FnMut(Address) -> Address,
    ) {
        for slot in slots {
            let object = self.memory.read(slot);
            if object != 0 {
                // A thread that is not running may test a root for null meanwhile.
                self.space.store(slot, update(object));
            }
        }
    }
}
