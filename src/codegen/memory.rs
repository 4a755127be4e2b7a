//! Executable memory for position-independent code.
//!
//! Code is packed into chunks. On Linux a chunk is mapped twice, once to write and once to
//! run. On macOS it is one `MAP_JIT` mapping, which each thread sees as either writable or executable.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Blocks start on cache lines, so that new code shares none with code that is running.
const ALIGNMENT: usize = 64;
const CHUNK_SIZE: usize = 1 << 20;

/// A pool of executable memory. It is unmapped when the pool and all its blocks have been dropped.
#[derive(Clone, Default)]
pub struct CodeMemory {
    chunks: Arc<Mutex<Vec<Chunk>>>,
}

/// Code that can run. Dropping it frees its memory for other code, so no thread may be in it by then.
pub struct CodeBlock {
    memory: CodeMemory,
    chunk: usize,
    address: usize,
    size: usize,
}

struct Chunk {
    pages: system::Pages,
    /// The sizes of the free ranges, by offset. No two are neighbours.
    free: BTreeMap<usize, usize>,
}

fn footprint(size: usize) -> usize {
    size.max(1).next_multiple_of(ALIGNMENT)
}

impl Chunk {
    fn take(&mut self, size: usize) -> Option<usize> {
        let (&offset, &available) = self.free.iter().find(|&(_, &available)| available >= size)?;
        self.free.remove(&offset);
        if available > size {
            self.free.insert(offset + size, available - size);
        }
        Some(offset)
    }

    fn give_back(&mut self, offset: usize, size: usize) {
        let size = size + self.free.remove(&(offset + size)).unwrap_or(0);
        match self.free.range_mut(..offset).next_back() {
            Some((start, before)) if start + *before == offset => *before += size,
            _ => _ = self.free.insert(offset, size),
        }
    }
}

impl CodeMemory {
    /// An empty pool.
    pub fn new() -> Self {
        Self::default()
    }

    fn chunks(&self) -> MutexGuard<'_, Vec<Chunk>> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies code into the pool. Once this returns, any thread may run it.
    pub fn publish(&self, code: &[u8]) -> io::Result<CodeBlock> {
        let size = footprint(code.len());
        let mut chunks = self.chunks();
        let (chunk, offset) = loop {
            if let Some(found) =
                chunks.iter_mut().enumerate().find_map(|(index, chunk)| Some((index, chunk.take(size)?)))
            {
                break found;
            }
            let size = size.next_multiple_of(CHUNK_SIZE);
            chunks.push(Chunk { pages: system::Pages::new(size)?, free: BTreeMap::from([(0, size)]) });
        };
        let pages = &mut chunks[chunk].pages;
        let (written, address) = (pages.write(offset, code), pages.address() + offset);
        drop(chunks);
        let block = CodeBlock { memory: self.clone(), chunk, address, size: code.len() };
        written.map(|()| block)
    }
}

impl CodeBlock {
    /// The machine address of the first byte.
    pub fn address(&self) -> usize {
        self.address
    }

    /// How many bytes were published.
    pub fn size(&self) -> usize {
        self.size
    }
}

impl Drop for CodeBlock {
    fn drop(&mut self) {
        let chunk = &mut self.memory.chunks()[self.chunk];
        chunk.give_back(self.address - chunk.pages.address(), footprint(self.size));
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::c_void;
    use std::fs::File;
    use std::os::fd::{AsRawFd, FromRawFd};
    use std::{io, ptr};

    /// One mapping of a chunk.
    struct View {
        address: usize,
        size: usize,
    }

    impl View {
        fn checked(start: *mut c_void, size: usize) -> io::Result<Self> {
            if start == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            Ok(Self { address: start.expose_provenance(), size })
        }

        /// A writable view of a file, or of fresh memory.
        fn new(file: Option<&File>, size: usize) -> io::Result<Self> {
            let flags = libc::MAP_SHARED | if file.is_none() { libc::MAP_ANONYMOUS } else { 0 };
            let (protection, descriptor) = (libc::PROT_READ | libc::PROT_WRITE, file.map_or(-1, File::as_raw_fd));
            // SAFETY: a fresh mapping, of nothing that has a name.
            Self::checked(unsafe { libc::mmap(ptr::null_mut(), size, protection, flags, descriptor, 0) }, size)
        }

        fn pointer(&self, offset: usize) -> *mut c_void {
            ptr::with_exposed_provenance_mut(self.address + offset)
        }

        fn make_executable(&self) -> io::Result<()> {
            // SAFETY: the pages are this view's.
            match unsafe { libc::mprotect(self.pointer(0), self.size, libc::PROT_READ | libc::PROT_EXEC) } {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        }
    }

    impl Drop for View {
        fn drop(&mut self) {
            // SAFETY: the mapping is this view's, and all blocks in it are gone.
            unsafe { libc::munmap(self.pointer(0), self.size) };
        }
    }

    /// `perf` looks up names only for code in anonymous memory.
    fn anonymous_pages(size: usize) -> io::Result<Pages> {
        let first = View::new(None, size)?;
        // SAFETY: with an old size of 0, this maps the same pages again and leaves the first mapping alone.
        let second = View::checked(unsafe { libc::mremap(first.pointer(0), 0, size, libc::MREMAP_MAYMOVE) }, size)?;
        Ok(Pages { writable: first, executable: second, file: None })
    }

    /// qemu cannot map anonymous memory twice.
    fn file_pages(size: usize) -> io::Result<Pages> {
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"dexlift-code".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is open, and has no other owner.
        let file = unsafe { File::from_raw_fd(descriptor) };
        file.set_len(size as u64)?;
        Ok(Pages {
            writable: View::new(Some(&file), size)?,
            executable: View::new(Some(&file), size)?,
            file: Some(file),
        })
    }

    pub(super) struct Pages {
        writable: View,
        executable: View,
        file: Option<File>,
    }

    impl Pages {
        pub(super) fn new(size: usize) -> io::Result<Self> {
            let pages = anonymous_pages(size).or_else(|_| file_pages(size))?;
            pages.executable.make_executable().map(|()| pages)
        }

        pub(super) fn address(&self) -> usize {
            self.executable.address
        }

        pub(super) fn write(&mut self, offset: usize, code: &[u8]) -> io::Result<()> {
            assert!(offset + code.len() <= self.writable.size);
            // SAFETY: the range is mapped, and no block uses it.
            unsafe { self.writable.pointer(offset).copy_from_nonoverlapping(code.as_ptr().cast(), code.len()) };
            #[cfg(target_arch = "aarch64")]
            flush_instruction_cache(&self.executable, offset, code.len());
            self.file.as_ref().map_or(Ok(()), |file| self.remap(file, offset, code.len().max(1)))
        }

        /// qemu ignores a flush, and runs what it translated earlier until the pages are mapped anew. That is
        /// one step, so the threads that are in them do not notice.
        fn remap(&self, file: &File, offset: usize, size: usize) -> io::Result<()> {
            let (protection, flags) = (libc::PROT_READ | libc::PROT_EXEC, libc::MAP_SHARED | libc::MAP_FIXED);
            // SAFETY: the pages are ours, and get the contents that they have.
            let mapped = unsafe {
                let start = offset - offset % libc::sysconf(libc::_SC_PAGESIZE) as usize;
                let size = offset + size - start;
                libc::mmap(self.executable.pointer(start), size, protection, flags, file.as_raw_fd(), start as _)
            };
            if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(()) }
        }
    }

    /// x86-64 keeps its caches coherent by itself.
    #[cfg(target_arch = "aarch64")]
    fn flush_instruction_cache(view: &View, offset: usize, size: usize) {
        unsafe extern "C" {
            fn __clear_cache(start: *mut c_void, end: *mut c_void);
        }
        const SYNC_CORES: i32 = 1 << 5;
        const REGISTER_SYNC_CORES: i32 = 1 << 6;
        // SAFETY: the range is mapped, and the system calls touch no memory.
        unsafe {
            __clear_cache(view.pointer(offset), view.pointer(offset + size));
            // Other cores must also drop what they have fetched ahead. Where the kernel lacks this call,
            // they do at their next interrupt.
            libc::syscall(libc::SYS_membarrier, REGISTER_SYNC_CORES, 0, 0);
            libc::syscall(libc::SYS_membarrier, SYNC_CORES, 0, 0);
        }
    }
}

#[cfg(target_os = "macos")]
mod system {
    use std::ffi::c_void;
    use std::{io, ptr};

    unsafe extern "C" {
        fn sys_icache_invalidate(start: *mut c_void, size: usize);
    }

    pub(super) struct Pages {
        address: usize,
        size: usize,
    }

    impl Pages {
        pub(super) fn new(size: usize) -> io::Result<Self> {
            let protection = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
            let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
            // SAFETY: a fresh anonymous mapping.
            match unsafe { libc::mmap(ptr::null_mut(), size, protection, flags, -1, 0) } {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                start => Ok(Self { address: start.expose_provenance(), size }),
            }
        }

        pub(super) fn address(&self) -> usize {
            self.address
        }

        pub(super) fn write(&mut self, offset: usize, code: &[u8]) -> io::Result<()> {
            assert!(offset + code.len() <= self.size);
            let start = ptr::with_exposed_provenance_mut::<u8>(self.address + offset);
            // SAFETY: the range is mapped and free, and only this thread's view turns writable.
            unsafe {
                libc::pthread_jit_write_protect_np(0);
                start.copy_from_nonoverlapping(code.as_ptr(), code.len());
                libc::pthread_jit_write_protect_np(1);
                sys_icache_invalidate(start.cast(), code.len());
            }
            Ok(())
        }
    }

    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: this is the mapping that `new` made, and all its blocks are gone.
            unsafe { libc::munmap(ptr::with_exposed_provenance_mut(self.address), self.size) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A function that returns `value`, padded to `size` bytes.
    fn returning(value: u16, size: usize) -> Vec<u8> {
        let mut code = if cfg!(target_arch = "aarch64") {
            [0x5280_0000 | u32::from(value) << 5, 0xD65F_03C0].map(u32::to_le_bytes).concat()
        } else {
            [&[0xB8][..], &u32::from(value).to_le_bytes(), &[0xC3]].concat()
        };
        code.resize(size, 0);
        code
    }

    fn call(block: &CodeBlock) -> u16 {
        // SAFETY: the block holds a function from `returning`.
        unsafe { std::mem::transmute::<usize, extern "C" fn() -> u32>(block.address())() as u16 }
    }

    #[test]
    fn blocks_are_packed_and_freed_neighbours_merge() {
        let memory = CodeMemory::new();
        let [a, b, c, d] = [1, 2, 3, 4].map(|value| memory.publish(&returning(value, 40)).unwrap());
        assert_eq!([&a, &b, &c, &d].map(call), [1, 2, 3, 4]);
        let start = a.address();
        assert_eq!((start % 64, d.address() - start), (0, 192));
        drop((a, c, b));
        let merged = memory.publish(&returning(5, 192)).unwrap();
        assert_eq!((merged.address(), call(&merged), call(&d)), (start, 5, 4));
    }

    #[test]
    fn a_block_may_be_larger_than_a_chunk_and_outlive_the_pool() {
        let block = CodeMemory::new().publish(&returning(7, 3 * CHUNK_SIZE + 1)).unwrap();
        assert_eq!(call(&block), 7);
    }

    #[test]
    fn reused_addresses_run_the_new_code_while_other_threads_run_theirs() {
        let memory = &CodeMemory::new();
        std::thread::scope(|scope| {
            for first in [0, 1000, 2000] {
                scope.spawn(move || {
                    for value in first..first + 1000 {
                        assert_eq!(call(&memory.publish(&returning(value, 8)).unwrap()), value);
                    }
                });
            }
        });
        assert_eq!(memory.chunks()[0].free.len(), 1);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn no_mapping_of_code_is_writable_and_executable() {
        let block = CodeMemory::new().publish(&returning(1, 8)).unwrap();
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let ours = maps.lines().find(|line| line.starts_with(&format!("{:x}-", block.address()))).unwrap();
        assert!(ours.contains(" r-xs "), "{ours}");
    }
}
