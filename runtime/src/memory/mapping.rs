//! The reservation of address space, and the advice that the system gets about it.

use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::os::fd::AsRawFd;
use std::ptr;
use std::sync::atomic::AtomicU64;

use dexlift_compiler::abi::Address;

/// The lowest address that can be accessed. Systems do not map the pages below it.
pub(super) const LOWEST: Address = 64 << 10;
/// A multiple of the page size of every supported system.
pub(super) const PAGE: u32 = 64 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Zeroed, lazily committed memory for the addresses from [`LOWEST`] to `end`.
pub(super) struct Mapping {
    /// The machine address that stands for the address 0.
    pub(super) base: usize,
    /// How many addresses from [`LOWEST`] are mapped.
    pub(super) length: u32,
    /// What to unmap.
    reserved: Range<usize>,
}

/// # Safety
/// With `MAP_FIXED`, the caller owns the pages at `at`.
unsafe fn map(at: usize, length: usize, flags: i32) -> io::Result<usize> {
    let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
    // SAFETY: the mapping is anonymous, and replaces only what the caller owns.
    let start = unsafe { libc::mmap(at as *mut c_void, length, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
    if start == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(start.expose_provenance()) }
}

impl Mapping {
    pub(super) fn new(end: Address) -> io::Result<Self> {
        let length = end - LOWEST;
        if let Some(mapping) = Self::zero_based(length) {
            return Ok(mapping);
        }
        let size = end as usize + HUGE_PAGE;
        // SAFETY: it replaces nothing.
        let start = unsafe { map(0, size, 0) }?;
        Ok(Self { base: start.next_multiple_of(HUGE_PAGE), length, reserved: start..start + size })
    }

    #[cfg(target_os = "linux")]
    fn zero_based(length: u32) -> Option<Self> {
        // SAFETY: it replaces nothing.
        let start = unsafe { map(LOWEST as usize, length as usize, libc::MAP_FIXED_NOREPLACE) }.ok()?;
        let mapping = Self { base: 0, length, reserved: start..start + length as usize };
        // Old kernels and emulators take the address as a hint.
        (start == LOWEST as usize).then_some(mapping)
    }

    #[cfg(not(target_os = "linux"))]
    fn zero_based(_length: u32) -> Option<Self> {
        None
    }

    /// The machine address of a range, which must be mapped.
    pub(super) fn pointer(&self, start: Address, size: u64) -> *mut u8 {
        assert!(start >= LOWEST && u64::from(start - LOWEST) + size <= self.length.into(), "{start:#x} is unmapped");
        ptr::with_exposed_provenance_mut(self.base + start as usize)
    }

    /// Gives whole pages back to the system. They read as zero afterwards.
    pub(super) fn release(&self, pages: Range<Address>) {
        let start = self.pointer(pages.start, pages.len() as u64);
        // SAFETY: the pages are ours, and stay mapped.
        let is_released =
            cfg!(target_os = "linux") && unsafe { libc::madvise(start.cast(), pages.len(), libc::MADV_DONTNEED) } == 0;
        // SAFETY: as above. Elsewhere that advice does not clear the pages.
        if !is_released && unsafe { map(start as usize, pages.len(), libc::MAP_FIXED) }.is_err() {
            // SAFETY: as above.
            unsafe { start.write_bytes(0, pages.len()) };
        }
    }

    /// Puts part of a file in the place of whole pages. They stay writable, so that no guest can cause a fault: where
    /// the mapping is not shared, a write goes to a private copy.
    pub(super) fn map_file(&self, at: Range<Address>, file: &File, offset: u64, is_shared: bool) -> io::Result<()> {
        let (start, access) = (self.pointer(at.start, at.len() as u64).cast(), libc::PROT_READ | libc::PROT_WRITE);
        let flags =
            libc::MAP_FIXED | if is_shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE | libc::MAP_NORESERVE };
        // SAFETY: the pages are ours, and no slice points into them.
        let mapped = unsafe { libc::mmap(start, at.len(), access, flags, file.as_raw_fd(), offset as libc::off_t) };
        if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub(super) fn sync_file(&self, pages: Range<Address>) -> io::Result<()> {
        // SAFETY: the pages are ours, and the call does not change them.
        let outcome =
            unsafe { libc::msync(self.pointer(pages.start, pages.len() as u64).cast(), pages.len(), libc::MS_SYNC) };
        if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    /// Puts zeroed pages in the place of a file's.
    pub(super) fn unmap_file(&self, pages: Range<Address>) {
        let start = self.pointer(pages.start, pages.len() as u64);
        // SAFETY: the pages are ours, and stay mapped.
        unsafe { map(start as usize, pages.len(), libc::MAP_FIXED) }.expect("one mapping can replace another");
    }

    /// Asks for huge pages, which save page faults and misses in the address cache.
    pub(super) fn use_huge_pages(&self, pages: Range<Address>) {
        let _start = self.pointer(pages.start, pages.len() as u64);
        #[cfg(target_os = "linux")]
        // SAFETY: the pages are ours, and the advice does not change their contents.
        unsafe {
            libc::madvise(_start.cast(), pages.len(), libc::MADV_HUGEPAGE)
        };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the range that `map` returned, and all access to it borrows the mapping.
        unsafe { libc::munmap(self.reserved.start as *mut c_void, self.reserved.len()) };
    }
}

/// Words that start as zero, and cost memory only once they are used.
pub struct ZeroedWords(memmap2::MmapMut);

impl ZeroedWords {
    /// Reserves this many.
    pub fn new(count: usize) -> io::Result<Self> {
        memmap2::MmapMut::map_anon(count * size_of::<u64>()).map(Self)
    }
}

impl Deref for ZeroedWords {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is writable, aligned to a page and reached in no other way, and any bits are a word.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len() / size_of::<u64>()) }
    }
}
