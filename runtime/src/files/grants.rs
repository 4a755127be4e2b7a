//! Which files a guest may reach, and the way from its paths to them.
//!
//! A path is followed one name at a time. Inside a grant the host is asked about each name, and a link is replaced by
//! its target. Outside, nothing is asked, so nothing can be learned: a name is taken as it is, and `..` takes it back.
//! What the walk ends in is then opened with `cap-primitives`, which cannot leave the granted folder. So a link that
//! appears between the walk and the operation is no way out either.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_primitives::ambient_authority;
use cap_primitives::fs::{self as capped, FollowSymlinks};
use rustix::io::Errno;
use tempfile::TempDir;

use super::{Failure, Result};

/// As on Linux.
const MOST_LINKS: usize = 40;
const LONGEST_PATH: usize = 4096;

/// What a grant allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Write,
    Read,
    /// Reading, but not of hidden files: a folder of classes may be a checkout, with `.git` and `.env`.
    Input,
    /// Reading, also where its links lead. Debian keeps a JDK's configuration in `/etc`.
    Jdk,
    /// Opening one device, for reading or writing.
    Device,
    /// Writing, in a folder that is made for this VM and removed with it.
    Private,
}

/// What an operation wants to do with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intent {
    Read,
    /// To change the contents of a file.
    Write,
    /// To make, remove or rename it, or to change its attributes.
    Manage,
}

impl Access {
    pub(super) fn allows(self, intent: Intent) -> bool {
        match self {
            Self::Write | Self::Private => true,
            Self::Device => intent != Intent::Manage,
            Self::Read | Self::Input | Self::Jdk => intent == Intent::Read,
        }
    }
}

struct Grant {
    /// Where the guest sees it, with no link in it.
    path: PathBuf,
    access: Access,
    /// It is one file, and `folder` is the one that holds it.
    is_file: bool,
    folder: Option<Arc<File>>,
}

/// A path below an open folder.
pub(super) struct Place {
    pub folder: Arc<File>,
    pub below: PathBuf,
    pub access: Access,
}

#[derive(Default)]
pub(super) struct Grants {
    list: Vec<Grant>,
    /// Paths by which the user has named a grant, with where they lead.
    aliases: Vec<(PathBuf, PathBuf)>,
    private: Vec<TempDir>,
    pub working_folder: PathBuf,
}

impl Grants {
    pub fn new() -> Self {
        Self { working_folder: std::env::current_dir().unwrap_or_else(|_| "/".into()), ..Self::default() }
    }

    /// Grants a file or a folder of the host, at the host's path.
    pub fn add(&mut self, path: &Path, access: Access) -> io::Result<()> {
        let (named, real) = (self.normalized(path), path.canonicalize()?);
        let is_file = !real.is_dir();
        if is_file && access == Access::Write {
            return Err(Errno::NOTDIR.into());
        }
        if named != real {
            self.aliases.push((named, real.clone()));
        }
        self.list.push(Grant { path: real, access, is_file, folder: None });
        Ok(())
    }

    /// Shows a private folder at a path that need not exist on the host.
    pub fn add_private(&mut self, path: &str, aliases: &[&str]) {
        self.aliases.extend(aliases.iter().map(|alias| (alias.into(), path.into())));
        self.list.push(Grant { path: path.into(), access: Access::Private, is_file: false, folder: None });
    }

    pub fn remove_private_folders(&mut self) {
        self.private.clear();
        self.list.iter_mut().filter(|grant| grant.access == Access::Private).for_each(|grant| grant.folder = None);
    }

    /// Whether a folder, or something in it, was granted by the user.
    pub fn touches(&self, folder: &Path) -> bool {
        let mut given = self.list.iter().filter(|grant| matches!(grant.access, Access::Read | Access::Write));
        given.any(|grant| grant.path.starts_with(folder) || folder.starts_with(&grant.path))
    }

    /// Whether a resolved path is a folder on the way to a grant. The guest may know that it exists, and no more.
    pub fn leads_to_grant(&self, path: &Path) -> bool {
        let paths = self.list.iter().map(|grant| &grant.path).chain(self.aliases.iter().map(|(alias, _)| alias));
        paths.chain([&self.working_folder.join("name")]).any(|other| other != path && other.starts_with(path))
    }

    /// The absolute path with no `.` or `..`, by its text alone.
    fn normalized(&self, path: &Path) -> PathBuf {
        let mut normal = PathBuf::new();
        for component in self.working_folder.join(path).components() {
            match component {
                Component::ParentDir => drop(normal.pop()),
                other => normal.push(other),
            }
        }
        normal
    }

    /// The absolute path with no link in it, apart from the last name unless `follows`. That name need not exist. If
    /// `is_lenient`, none need.
    pub fn resolve(&mut self, path: &[u8], follows: bool, is_lenient: bool) -> Result<PathBuf> {
        let names = |path: &[u8]| -> Vec<OsString> {
            let names = path.rsplit(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"."));
            names.map(|name| OsStr::from_bytes(name).to_owned()).collect()
        };
        match path.len() {
            0 => return Err(Errno::NOENT.into()),
            LONGEST_PATH.. => return Err(Errno::NAMETOOLONG.into()),
            _ => {}
        }
        let mut current = if path.starts_with(b"/") { "/".into() } else { self.working_folder.clone() };
        let (mut pending, mut links) = (names(path), 0..MOST_LINKS);
        while let Some(name) = pending.pop() {
            if name == ".." {
                current.pop();
                continue;
            }
            current.push(name);
            match self.link_at(&current, pending.is_empty(), follows) {
                Ok(Some(target)) => {
                    links.next().ok_or(Errno::LOOP)?;
                    current.pop();
                    if target.is_absolute() {
                        current = "/".into();
                    }
                    pending.extend(names(target.as_os_str().as_bytes()));
                }
                Err(error) if !is_lenient => return Err(error),
                Ok(None) | Err(_) => {}
            }
        }
        Ok(current)
    }

    /// Where a resolved path leads on to, if its last name is a link that must be followed.
    fn link_at(&mut self, path: &Path, is_last: bool, follows: bool) -> Result<Option<PathBuf>> {
        let Place { folder, below, access } = match self.place(path, Intent::Read) {
            Err(Failure::Withheld { .. }) => {
                return Ok(self.aliases.iter().find(|(alias, _)| alias == path).map(|(_, real)| real.clone()));
            }
            place => place?,
        };
        match capped::stat(&folder, &below, FollowSymlinks::No) {
            _ if is_last && !follows => Ok(None),
            Ok(found) if found.is_symlink() && access == Access::Jdk => {
                let target = path.canonicalize()?;
                if self.place(&target, Intent::Read).is_err() {
                    self.add(&target, Access::Jdk)?;
                }
                Ok(Some(target))
            }
            Ok(found) if found.is_symlink() => Ok(Some(capped::read_link_contents(&folder, &below)?)),
            Ok(found) if !is_last && !found.is_dir() => Err(Errno::NOTDIR.into()),
            Err(error) if !is_last => Err(error.into()),
            Ok(_) | Err(_) => Ok(None),
        }
    }

    /// Where a resolved path lies, if some grant allows this.
    pub fn place(&mut self, path: &Path, intent: Intent) -> Result<Place> {
        let covers = |grant: &&mut Grant| {
            let is_hidden = |below: &Path| below.iter().any(|name| name.as_bytes().starts_with(b"."));
            path.strip_prefix(&grant.path).is_ok_and(|below| match grant.access {
                _ if grant.is_file => below.as_os_str().is_empty(),
                access => access != Access::Input || !is_hidden(below),
            })
        };
        // A private folder hides what the host has at its path. Else the outermost grant can also remove an inner one.
        let rank = |grant: &&mut Grant| {
            let is_writable = grant.access.allows(Intent::Manage);
            (grant.access == Access::Private, is_writable, grant.access != Access::Input, !grant.path.as_os_str().len())
        };
        let allowing = self.list.iter_mut().filter(|grant| grant.access.allows(intent));
        let withheld = || Failure::Withheld { path: path.to_owned(), is_write: intent != Intent::Read };
        let grant = allowing.filter(covers).max_by_key(rank).ok_or_else(withheld)?;
        let top = grant.path.parent().filter(|_| grant.is_file).unwrap_or(&grant.path);
        let folder = match &grant.folder {
            Some(folder) => Arc::clone(folder),
            None if grant.access == Access::Private => {
                let for_owner = std::fs::Permissions::from_mode(0o700);
                let made = tempfile::Builder::new().prefix("dexlift-").permissions(for_owner).tempdir()?;
                let folder = capped::open_ambient_dir(made.path(), ambient_authority())?;
                self.private.push(made);
                Arc::new(folder)
            }
            None => Arc::new(capped::open_ambient_dir(top, ambient_authority())?),
        };
        grant.folder = Some(Arc::clone(&folder));
        let below = path.strip_prefix(top).ok().filter(|below| !below.as_os_str().is_empty());
        Ok(Place { folder, below: below.unwrap_or(Path::new(".")).to_owned(), access: grant.access })
    }
}
