//! Allocation from a thread's own buffer.

use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

use dexlift_compiler::abi::{CLASS_OFFSET, LENGTH_OFFSET};
use dexlift_compiler::host::ClassId;

use super::{Block, Depth, Mutator, OutOfMemory, Ref, Request, Roots};

/// A buffer is zeroed at once, and is still in the first-level cache when it is used.
const BUFFER_SIZE: u32 = 16 << 10;
/// A buffer with more left than this is kept when an object does not fit in it.
const MAX_WASTE: u64 = 1 << 10;

impl Mutator {
    /// A zeroed instance.
    #[inline]
    pub fn new_instance(&mut self, class: ClassId, roots: &mut impl Roots) -> Result<Ref, OutOfMemory> {
        let shape = self.space().shape(class);
        let (size, is_finalizable) = (shape.size, shape.is_finalizable());
        let object = self.allocate(size.into(), roots)?;
        self.space().set_field(object, CLASS_OFFSET, class.0);
        if is_finalizable {
            self.heap.register_finalizable(object);
        }
        // A thread that gets the object through a race must still see its header.
        fence(Ordering::Release);
        Ok(object)
    }

    /// A zeroed array.
    #[inline]
    pub fn new_array(&mut self, class: ClassId, length: u32, roots: &mut impl Roots) -> Result<Ref, OutOfMemory> {
        let array = self.allocate(self.space().shape(class).array_size(length), roots)?;
        self.space().set_field(array, CLASS_OFFSET, class.0);
        self.space().set_field(array, LENGTH_OFFSET, length);
        fence(Ordering::Release);
        Ok(array)
    }

    /// A shallow copy, unlocked and with no hash.
    pub fn clone_object(&mut self, object: Ref, roots: &mut impl Roots) -> Result<Ref, OutOfMemory> {
        let class = self.space().class_of(object);
        let original = self.push_local(object);
        let copy = if self.space().shape(class).is_array() {
            self.new_array(class, self.space().length(object), roots)
        } else {
            self.new_instance(class, roots)
        };
        let original = self.pop_local(original);
        self.space().copy_body(original, copy?);
        fence(Ordering::Release);
        copy
    }

    /// Sets whether allocation may go a little past the heap's limit, and returns the old setting.
    pub fn use_reserve(&mut self, may_use_reserve: bool) -> bool {
        std::mem::replace(&mut self.may_use_reserve, may_use_reserve)
    }

    /// Runs a full collection.
    pub fn collect(&mut self, roots: &mut impl Roots) {
        let heap = Arc::clone(&self.heap);
        self.stop_the_world(roots, |world| heap.collect(world, Depth::Full));
    }

    /// The bytes of all objects that any thread has allocated.
    pub fn allocated_bytes(&mut self, roots: &mut impl Roots) -> u64 {
        self.stop_the_world(roots, |world| world.allocated_bytes())
    }

    #[inline(always)]
    fn allocate(&mut self, size: u64, roots: &mut impl Roots) -> Result<Ref, OutOfMemory> {
        let context = self.context();
        let (top, end) = (context.alloc_top, *context.alloc_end);
        if *top + size > end {
            let left = end - *top;
            return self.allocate_slowly(size, left, roots);
        }
        *top += size;
        Ok(Ref((*top - size) as u32))
    }

    #[cold]
    fn allocate_slowly(&mut self, size: u64, left: u64, roots: &mut dyn Roots) -> Result<Ref, OutOfMemory> {
        let size = u32::try_from(size).map_err(|_| OutOfMemory)?;
        let mut preferred = if left > MAX_WASTE { size } else { BUFFER_SIZE };
        if self.schedule().is_some_and(|schedule| schedule.is_due_at_allocation()) {
            self.collect_for_stress(roots, false);
        }
        if let Some(schedule) = &mut self.schedule {
            preferred = schedule.ration(size, preferred);
        }
        let request = Request { size, preferred, may_use_reserve: self.may_use_reserve };
        let Block { addresses, dirty } = loop {
            if let Some(block) = self.heap.take(request) {
                break block;
            }
            if let Some(block) = self.try_with_world(roots, |heap, world| heap.collect_and_take(world, request)) {
                break block.ok_or(OutOfMemory)?;
            }
        };
        self.space().fill(addresses.start, dirty, 0);
        self.private().taken_bytes += addresses.len() as u64;
        if addresses.start + size < addresses.end {
            let context = self.context();
            let unused = *context.alloc_end - *context.alloc_top;
            (*context.alloc_top, *context.alloc_end) = ((addresses.start + size).into(), addresses.end.into());
            self.private().taken_bytes -= unused;
        }
        Ok(Ref(addresses.start))
    }
}
