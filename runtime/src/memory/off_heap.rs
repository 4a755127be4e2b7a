//! The memory of direct buffers and mapped files.
//!
//! It is a region of the space that holds only numbers. So its addresses work wherever those of fields do, and one that
//! is used after it was freed can reach neither an object nor the host's memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;

use dexlift_compiler::abi::Address;
use range_alloc::RangeAllocator;

use super::Heap;
use super::mapping::PAGE;

const ALIGNMENT: u32 = 16;

pub(super) struct OffHeap {
    free: RangeAllocator<Address>,
    /// Where each block ends, by its start, and whether a file is mapped there.
    blocks: BTreeMap<Address, (Address, bool)>,
    /// The bytes of all blocks but the mapped ones.
    allocated: u64,
}

impl OffHeap {
    pub(super) fn new(region: Range<Address>) -> Self {
        Self { free: RangeAllocator::new(region), blocks: BTreeMap::new(), allocated: 0 }
    }

    fn take(&mut self, size: u64, is_mapped: bool) -> Option<Range<Address>> {
        let alignment = if is_mapped { PAGE } else { ALIGNMENT };
        let size = u32::try_from(size.max(1)).ok()?.checked_next_multiple_of(alignment)?;
        let fits = size as usize <= self.free.initial_range().len();
        let block = fits.then(|| self.free.allocate_range_aligned(size, alignment).ok())??;
        self.blocks.insert(block.start, (block.end, is_mapped));
        self.allocated += if is_mapped { 0 } else { size.into() };
        Some(block)
    }
}

impl Heap {
    /// A block with any contents; `None` if all blocks together would be larger than the heap may be.
    pub fn allocate_off_heap(&self, size: u64) -> Option<Address> {
        let (limit, mut off_heap) = (self.max_bytes(), self.off_heap.lock());
        (off_heap.allocated.saturating_add(size) <= limit).then(|| off_heap.take(size, false))?.map(|block| block.start)
    }

    /// The block that holds an address.
    pub fn off_heap_block(&self, address: Address) -> Option<Range<Address>> {
        let off_heap = self.off_heap.lock();
        let (&start, &(end, _)) = off_heap.blocks.range(..=address).next_back()?;
        (address < end).then_some(start..end)
    }

    /// Maps part of a file. The file must not become shorter than that part while it is mapped.
    pub fn map_file(&self, file: &File, offset: u64, length: u64, is_shared: bool) -> io::Result<Address> {
        let block = self.off_heap.lock().take(length, true).ok_or(rustix::io::Errno::NOMEM)?;
        let mapped = self.space.mapping.map_file(block.start..block.start + length as u32, file, offset, is_shared);
        mapped.map(|()| block.start).inspect_err(|_| _ = self.free_off_heap(block.start))
    }

    /// Writes the changes to the mapping that holds an address out to its file.
    pub fn sync_mapped_file(&self, address: Address) -> io::Result<()> {
        self.space.mapping.sync_file(self.off_heap_block(address).ok_or(rustix::io::Errno::NOMEM)?)
    }

    /// Frees or unmaps a block. Returns false if none starts at the address.
    pub fn free_off_heap(&self, start: Address) -> bool {
        let mut off_heap = self.off_heap.lock();
        let Some((end, is_mapped)) = off_heap.blocks.remove(&start) else { return false };
        let pages = start.next_multiple_of(PAGE)..end / PAGE * PAGE;
        if is_mapped {
            self.space.mapping.unmap_file(pages);
        } else {
            off_heap.allocated -= u64::from(end - start);
            if !pages.is_empty() {
                self.space.mapping.release(pages);
            }
        }
        off_heap.free.free_range(start..end);
        true
    }
}
