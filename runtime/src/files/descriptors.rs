//! Open files, by the numbers that the guest knows them by.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use cap_primitives::fs::{self as capped, FollowSymlinks, OpenOptions, OpenOptionsExt};
use rustc_hash::FxHashMap;
use rustix::io::Errno;

use super::grants::Intent;
use super::{Access, Failure, Files, Result};

/// The numbers below are the standard streams, which the library serves without coming here.
const FIRST: usize = 3;
const MOST_OPEN: usize = 4096;

bitflags::bitflags! {
    /// `HostFiles` has the same bits.
    #[derive(Clone, Copy)]
    pub(crate) struct OpenFlags: i32 {
        const READ = 1;
        const WRITE = 2;
        const APPEND = 4;
        const CREATE = 8;
        const EXCLUSIVE = 16;
        const TRUNCATE = 32;
        const NO_FOLLOW = 64;
        const SYNC = 128;
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Lock {
    Shared,
    Exclusive,
    Release,
}

/// A file's device and inode.
type Identity = (u64, u64);

#[derive(Default)]
pub(super) struct Table {
    files: Vec<Option<(Arc<File>, Access)>>,
    /// For each mapping, by its address, the file and how long that must stay.
    mappings: FxHashMap<u32, (Identity, u64)>,
}

impl Table {
    fn insert(&mut self, file: Arc<File>, access: Access) -> Result<i32> {
        let index = self.files.iter().position(Option::is_none).unwrap_or(self.files.len());
        if index == MOST_OPEN {
            return Err(Errno::MFILE.into());
        }
        self.files.resize(self.files.len().max(index + 1), None);
        self.files[index] = Some((file, access));
        Ok((FIRST + index) as i32)
    }

    fn slot(&mut self, descriptor: i32) -> Result<&mut Option<(Arc<File>, Access)>> {
        Ok(self.files.get_mut((descriptor as usize).wrapping_sub(FIRST)).ok_or(Errno::BADF)?)
    }

    fn resize(&self, file: &File, length: u64) -> Result<()> {
        let identity = file.metadata().map(|found| (found.dev(), found.ino()))?;
        if self.mappings.values().any(|&(mapped, end)| mapped == identity && length < end) {
            return Err(Failure::Mapped);
        }
        Ok(file.set_len(length)?)
    }
}

impl Files {
    pub fn open(&self, path: &[u8], flags: OpenFlags, mode: u32) -> Result<i32> {
        let has = |flag| flags.contains(flag);
        let writes = flags.intersects(OpenFlags::WRITE | OpenFlags::APPEND);
        let follows = !has(OpenFlags::NO_FOLLOW) && !has(OpenFlags::EXCLUSIVE);
        let place = self.place(path, follows, if writes { Intent::Write } else { Intent::Read })?;
        let mut options = OpenOptions::new();
        options.read(has(OpenFlags::READ)).write(writes).append(has(OpenFlags::APPEND)).mode(mode & 0o777);
        options.create(has(OpenFlags::CREATE) && writes).create_new(has(OpenFlags::EXCLUSIVE) && writes);
        // Without blocking, since opening a pipe waits for its other end.
        options.custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY | if has(OpenFlags::SYNC) { libc::O_SYNC } else { 0 });
        if capped::stat(&place.folder, &place.below, FollowSymlinks::No).is_ok_and(|found| found.is_symlink()) {
            return Err(if has(OpenFlags::EXCLUSIVE) { Errno::EXIST } else { Errno::LOOP }.into());
        }
        let file = capped::open(&place.folder, &place.below, &options)?;
        let kind = file.metadata()?.file_type();
        if !kind.is_file() && !kind.is_dir() && !super::DEVICES.iter().any(|it| it.as_bytes() == path) {
            return Err(Failure::Special);
        }
        let mut table = self.open.lock();
        if has(OpenFlags::TRUNCATE) && writes && kind.is_file() {
            table.resize(&file, 0)?;
        }
        table.insert(Arc::new(file), place.access)
    }

    /// An open file, and what its grant allows.
    pub(super) fn opened(&self, descriptor: i32) -> Result<(Arc<File>, Access)> {
        Ok(self.open.lock().slot(descriptor)?.clone().ok_or(Errno::BADF)?)
    }

    pub fn file(&self, descriptor: i32) -> Result<Arc<File>> {
        self.opened(descriptor).map(|(file, _)| file)
    }

    pub fn close(&self, descriptor: i32) -> Result<()> {
        Ok(self.open.lock().slot(descriptor)?.take().map(drop).ok_or(Errno::BADF)?)
    }

    pub fn set_length(&self, descriptor: i32, length: u64) -> Result<()> {
        let file = self.file(descriptor)?;
        self.open.lock().resize(&file, length)
    }

    /// Has `map` map a file's bytes up to `end`, and keeps the file that long until [`Files::forget_mapping`].
    pub fn map(&self, descriptor: i32, end: u64, map: impl FnOnce(&File) -> io::Result<u32>) -> Result<u32> {
        let (file, mut table) = (self.file(descriptor)?, self.open.lock());
        let found = file.metadata()?;
        if !found.is_file() || found.len() < end {
            return Err(Errno::INVAL.into());
        }
        Ok(map(&file).inspect(|&address| _ = table.mappings.insert(address, ((found.dev(), found.ino()), end)))?)
    }

    /// Has `unmap` free the block at an address, while no other file can be mapped there.
    pub fn forget_mapping(&self, address: u32, unmap: impl FnOnce() -> bool) -> bool {
        let mut table = self.open.lock();
        table.mappings.remove(&address);
        unmap()
    }

    /// Takes or releases a lock on some bytes, without waiting. A `length` of 0 is all the rest. Returns false if
    /// another process is in the way.
    #[expect(unsafe_code, reason = "only the C library locks part of a file")]
    pub fn lock(&self, descriptor: i32, start: i64, length: i64, lock: Lock) -> Result<bool> {
        let file = self.file(descriptor)?;
        // SAFETY: zeros are a valid `flock`.
        let mut request: libc::flock = unsafe { std::mem::zeroed() };
        (request.l_start, request.l_len) = (start, length);
        request.l_type = match lock {
            Lock::Shared => libc::F_RDLCK,
            Lock::Exclusive => libc::F_WRLCK,
            Lock::Release => libc::F_UNLCK,
        } as _;
        // SAFETY: the file is open, and the call only reads the request.
        if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLK, &request) } == 0 {
            return Ok(true);
        }
        let error = io::Error::last_os_error();
        if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) { Ok(false) } else { Err(error.into()) }
    }
}
