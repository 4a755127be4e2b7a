//! The part of the space that does not move: records, statics and roots.

use std::mem::offset_of;
use std::sync::Arc;

use dexlift_compiler::abi::{Address, ClassRecord};
use dexlift_compiler::host::ClassId;

use super::layout::Shape;
use super::space::CARD_TABLE_END;
use super::{Heap, Layout, Ref};

/// Where metadata ends. It starts after the card table.
pub(super) const METADATA_END: Address = 128 << 20;

/// Slots for roots. A free one holds null, so the collector visits all alike.
#[derive(Default)]
pub(super) struct Slots {
    pub(super) all: Vec<Address>,
    free: Vec<Address>,
}

#[derive(Default)]
pub(super) struct Metadata {
    used: u32,
    pub(super) strong: Slots,
    pub(super) weak: Slots,
}

impl Metadata {
    fn allocate(&mut self, size: u32, alignment: u32) -> Option<Address> {
        let start = (CARD_TABLE_END + self.used).next_multiple_of(alignment);
        self.used = start.checked_add(size).filter(|&end| end <= METADATA_END)? - CARD_TABLE_END;
        Some(start)
    }

    fn slots(&mut self, is_weak: bool) -> &mut Slots {
        if is_weak { &mut self.weak } else { &mut self.strong }
    }
}

/// A slot that follows an object as it moves. Read and write it only on a thread that is running.
pub struct Root {
    heap: Arc<Heap>,
    slot: Address,
    is_weak: bool,
}

impl Root {
    /// The address of the slot.
    pub fn address(&self) -> Address {
        self.slot
    }

    /// The object.
    #[inline]
    pub fn get(&self) -> Ref {
        self.heap.space.load_volatile(self.slot)
    }

    /// Replaces the object.
    pub fn set(&self, object: Ref) {
        self.heap.space.store_volatile(self.slot, object);
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        // A collection holds this lock, so any thread may drop a root.
        let mut metadata = self.heap.metadata.lock();
        self.set(Ref::NULL);
        metadata.slots(self.is_weak).free.push(self.slot);
    }
}

impl Heap {
    /// Permanent zeroed memory, aligned to 8; `None` if the area is full.
    pub fn new_metadata(&self, size: u32) -> Option<Address> {
        self.metadata.lock().allocate(size.max(1), 8)
    }

    /// A zeroed class record and virtual table. Its `mirror` is a root.
    pub fn new_class_record(&self, layout: &Layout, vtable_len: u32) -> Option<ClassId> {
        let (mut shape, far) = Shape::new(layout);
        if !far.is_empty() {
            shape.far_references = self.new_metadata(u32::try_from(4 * (far.len() + 1)).ok()?)?;
            far.iter().zip(0..).for_each(|(&offset, index)| self.space.store(shape.far_references + 4 * index, offset));
        }
        let size = vtable_len.checked_mul(4)?.checked_add(Shape::SIZE + size_of::<ClassRecord>() as u32)?;
        let class = ClassId(self.new_metadata(size)? + Shape::SIZE);
        self.space.set_shape(class, shape);
        self.add_static_root(class.0 + offset_of!(ClassRecord, mirror) as u32);
        Some(class)
    }

    /// Makes four bytes of metadata a root for good. A slot must be added only once.
    pub fn add_static_root(&self, slot: Address) {
        assert!((CARD_TABLE_END..METADATA_END).contains(&slot) && slot.is_multiple_of(4));
        self.metadata.lock().strong.all.push(slot);
    }

    /// A root that keeps an object alive; `None` if the metadata area is full.
    pub fn new_root(self: &Arc<Self>, object: Ref) -> Option<Root> {
        self.root(object, false)
    }

    /// A root that reads null once its object has died; `None` if the metadata area is full.
    pub fn new_weak_root(self: &Arc<Self>, object: Ref) -> Option<Root> {
        self.root(object, true)
    }

    fn root(self: &Arc<Self>, object: Ref, is_weak: bool) -> Option<Root> {
        let mut metadata = self.metadata.lock();
        let slot = metadata.slots(is_weak).free.pop().or_else(|| {
            let slot = metadata.allocate(4, 4)?;
            metadata.slots(is_weak).all.push(slot);
            Some(slot)
        })?;
        self.space.store_volatile(slot, object);
        Some(Root { heap: Arc::clone(self), slot, is_weak })
    }
}
