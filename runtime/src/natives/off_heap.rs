//! Memory outside the heap, and the runs of bytes that lie either there or in an array.

use dexlift_compiler::abi::{Address, elements_offset};
use dexlift_compiler::bytecode::Storage;

use crate::classes::Known;
use crate::exec::{Native, Result, Thread, natives};
use crate::memory::Ref;

pub(super) const NATIVES: &[Native] = natives! {
    "jdk/internal/misc/OffHeap.allocate(J)J" =>
        |t: &mut Thread, size: i64| t.vm.heap.allocate_off_heap(size as u64).map_or(0, i64::from),
    "jdk/internal/misc/OffHeap.release(J)Z" => release,
    "jdk/internal/misc/OffHeap.blockAt(J)J" => block_at,
    "jdk/internal/misc/Unsafe.copyMemory(Ljava/lang/Object;JLjava/lang/Object;JJ)V" => copy,
    "jdk/internal/misc/Unsafe.setMemory(Ljava/lang/Object;JJB)V" => fill,
};

fn release(t: &mut Thread, start: i64) -> bool {
    Address::try_from(start).is_ok_and(|start| {
        // Once the block is free, another thread may map a file at its address.
        t.vm.files.forget_mapping(start, || t.vm.heap.free_off_heap(start))
    })
}

/// The block's start in the high half, and its end in the low one.
fn block_at(t: &mut Thread, address: i64) -> i64 {
    let block = Address::try_from(address).ok().and_then(|address| t.vm.heap.off_heap_block(address));
    block.map_or(0, |block| i64::from(block.start) << 32 | i64::from(block.end))
}

/// The address of bytes that lie among the elements of an array of numbers or, if `base` is null, in one block outside
/// the heap. It is valid until the next safepoint.
pub(super) fn bytes_in(t: &mut Thread, base: Ref, offset: i64, size: i64) -> Result<Address> {
    let room = if base.is_null() {
        let block = Address::try_from(offset).ok().and_then(|address| t.vm.heap.off_heap_block(address));
        block.map(|block| i64::from(block.start)..=block.end.into()).or((size == 0).then_some(offset..=offset))
    } else {
        t.class_of(base).element().filter(|&element| element != Storage::Reference).map(|element| {
            let start = i64::from(elements_offset(element));
            start..=start + i64::from(t.space().length(base)) * i64::from(element.size())
        })
    };
    if room.is_some_and(|room| room.contains(&offset) && (0..=room.end() - offset).contains(&size)) {
        // No bytes lie anywhere, and the space takes only its own addresses.
        return Ok(if size == 0 { t.classes.core(Known::Object).id.0 } else { base.0 + offset as u32 });
    }
    let message = format_args!("{size} bytes at {offset} lie in no array of numbers and no allocated memory");
    Err(t.throw(Known::IllegalArgumentException, message))
}

fn copy(t: &mut Thread, _: Ref, from: Ref, from_offset: i64, to: Ref, to_offset: i64, size: i64) -> Result<()> {
    let (from, to) = (bytes_in(t, from, from_offset, size)?, bytes_in(t, to, to_offset, size)?);
    t.space().copy_bytes(from, to, size as u32);
    Ok(())
}

fn fill(t: &mut Thread, _: Ref, base: Ref, offset: i64, size: i64, byte: i8) -> Result<()> {
    bytes_in(t, base, offset, size).map(|start| t.space().fill(start, size as u32, byte as u8))
}
