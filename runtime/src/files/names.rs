//! The operations on paths: asking about files, and making, renaming and removing them.

use std::ffi::OsStr;
use std::fs::{self, FileTimes};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::SystemTime;

use cap_primitives::fs::{
    self as capped, AccessModes, AccessType, DirBuilderExt, FollowSymlinks, Metadata, MetadataExt, SystemTimeSpec,
};
use rustix::io::Errno;

use super::grants::{Intent, Place};
use super::{Access, Failure, Files, Result};

/// A file by its path, with whether a link there is followed, or by its descriptor.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Path(&'a [u8], bool),
    Open(i32),
}

/// What `stat` says, in the order that `HostFiles` names.
pub(crate) type Status = [i64; 14];

/// A folder on the way to a grant can be passed through, and shows nothing else.
const PASSAGE_MODE: i64 = 0o040_111;

fn status_of(found: &Metadata) -> Status {
    [
        found.mode().into(),
        found.ino() as i64,
        found.dev() as i64,
        found.rdev() as i64,
        found.nlink() as i64,
        found.uid().into(),
        found.gid().into(),
        found.size() as i64,
        found.atime(),
        found.atime_nsec(),
        found.mtime(),
        found.mtime_nsec(),
        found.ctime(),
        found.ctime_nsec(),
    ]
}

impl Files {
    pub fn status(&self, target: Target<'_>) -> Result<Status> {
        let found = match target {
            Target::Open(descriptor) => Metadata::from_file(&*self.file(descriptor)?)?,
            Target::Path(path, follows) => match self.place(path, follows, Intent::Read) {
                Err(Failure::Withheld { path, .. }) if self.grants().leads_to_grant(&path) => {
                    // Programs tell folders apart by their inodes.
                    return Ok([PASSAGE_MODE, passage_number(&path), -1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
                }
                place => place.and_then(|it| Ok(capped::stat(&it.folder, &it.below, FollowSymlinks::No)?))?,
            },
        };
        Ok(status_of(&found))
    }

    /// Fails unless the file exists, and may be used in these ways.
    pub fn check_access(&self, path: &[u8], [readable, writable, executable]: [bool; 3]) -> Result<()> {
        self.status(Target::Path(path, true))?;
        if !(readable || writable || executable) {
            return Ok(());
        }
        let Place { folder, below, .. } =
            self.place(path, true, if writable { Intent::Write } else { Intent::Read })?;
        let modes = AccessType::Access(AccessModes { readable, writable, executable });
        Ok(capped::access(&folder, &below, modes, FollowSymlinks::Yes)?)
    }

    /// The names in a folder, each followed by a zero byte.
    pub fn list(&self, path: &[u8]) -> Result<Vec<u8>> {
        let Place { folder, below, access } = self.place(path, true, Intent::Read)?;
        let mut names = Vec::new();
        for entry in capped::read_dir(&folder, &below)? {
            let name = entry?.file_name().into_vec();
            if access != Access::Input || !name.starts_with(b".") {
                names.extend(name.into_iter().chain([0]));
            }
        }
        Ok(names)
    }

    pub fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        let Place { folder, below, .. } = self.place(path, false, Intent::Read)?;
        Ok(capped::read_link_contents(&folder, &below)?.into_os_string().into_vec())
    }

    /// The absolute path with no link in it, as far as the guest may know.
    pub fn real_path(&self, path: &[u8], must_exist: bool) -> Result<Vec<u8>> {
        if must_exist {
            self.status(Target::Path(path, true))?;
        }
        Ok(self.grants().resolve(path, true, !must_exist)?.into_os_string().into_vec())
    }

    /// The size of a block, and the counts of all blocks, the free ones and those that the user may take.
    pub fn space(&self, path: &[u8]) -> Result<[i64; 4]> {
        self.status(Target::Path(path, true))?;
        let found = rustix::fs::fstatvfs(&*self.place(path, true, Intent::Read)?.folder)?;
        Ok([found.f_frsize, found.f_blocks, found.f_bfree, found.f_bavail].map(|count| count as i64))
    }

    pub fn make_folder(&self, path: &[u8], mode: u32) -> Result<()> {
        let Place { folder, below, .. } = match self.place(path, false, Intent::Manage) {
            // Whoever makes a folder with its parents tries those that exist too.
            Err(Failure::Withheld { .. }) if self.status(Target::Path(path, false)).is_ok() => Err(Errno::EXIST.into()),
            place => place,
        }?;
        Ok(capped::create_dir(&folder, &below, capped::DirBuilder::new().mode(mode & 0o777).options())?)
    }

    pub fn remove(&self, path: &[u8], is_folder: bool) -> Result<()> {
        let Place { folder, below, .. } = self.place(path, false, Intent::Manage)?;
        Ok(if is_folder { capped::remove_dir(&folder, &below) } else { capped::remove_file(&folder, &below) }?)
    }

    pub fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        let (from, to) = (self.place(from, false, Intent::Manage)?, self.place(to, false, Intent::Manage)?);
        Ok(capped::rename(&from.folder, &from.below, &to.folder, &to.below)?)
    }

    /// The new name would let the guest write the file, so the old one must too.
    pub fn hard_link(&self, existing: &[u8], new: &[u8]) -> Result<()> {
        let (from, to) = (self.place(existing, false, Intent::Manage)?, self.place(new, false, Intent::Manage)?);
        Ok(capped::hard_link(&from.folder, &from.below, &to.folder, &to.below)?)
    }

    /// A link stays behind, and the user's own tools follow it. So it may only lead to what the guest can read.
    pub fn symbolic_link(&self, target: &[u8], new: &[u8]) -> Result<()> {
        let Place { folder, below, .. } = self.place(new, false, Intent::Manage)?;
        let (mut grants, target) = (self.grants(), Path::new(OsStr::from_bytes(target)));
        let destination = grants.resolve(new, false, false)?.with_file_name("").join(target);
        let destination = grants.resolve(destination.as_os_str().as_bytes(), false, true)?;
        grants.place(&destination, Intent::Read)?;
        Ok(capped::symlink_contents(target, &folder, below)?)
    }

    /// Sets the permissions, but never those that let a file run as its owner.
    pub fn set_mode(&self, target: Target<'_>, mode: u32) -> Result<()> {
        let permissions = fs::Permissions::from_mode(mode & 0o1777);
        Ok(match target {
            Target::Open(descriptor) => self.manageable(descriptor)?.set_permissions(permissions),
            Target::Path(path, follows) => {
                let Place { folder, below, .. } = self.place(path, follows, Intent::Manage)?;
                capped::set_permissions(&folder, &below, capped::Permissions::from_std(permissions))
            }
        }?)
    }

    pub fn set_times(&self, target: Target<'_>, accessed: SystemTime, modified: SystemTime) -> Result<()> {
        Ok(match target {
            Target::Open(descriptor) => {
                self.manageable(descriptor)?.set_times(FileTimes::new().set_accessed(accessed).set_modified(modified))
            }
            Target::Path(path, follows) => {
                let Place { folder, below, .. } = self.place(path, follows, Intent::Manage)?;
                let spec = |time| Some(SystemTimeSpec::Absolute(cap_primitives::time::SystemTime::from_std(time)));
                capped::set_times_nofollow(&folder, &below, spec(accessed), spec(modified))
            }
        }?)
    }

    /// The system lets an owner change a file through a descriptor that was opened only for reading.
    fn manageable(&self, descriptor: i32) -> Result<std::sync::Arc<fs::File>> {
        let (file, access) = self.opened(descriptor)?;
        let withheld = || Failure::Withheld { path: "an open file".into(), is_write: true };
        access.allows(Intent::Manage).then_some(file).ok_or_else(withheld)
    }
}

fn passage_number(path: &Path) -> i64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, path) as i64
}
