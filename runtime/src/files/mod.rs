//! A guest's files: what it has been granted, and what it has open. Operations are those of POSIX, on paths as bytes.

mod descriptors;
mod grants;
mod names;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use descriptors::{Lock, OpenFlags};
pub(crate) use grants::Access;
use grants::{Grants, Intent, Place};
pub(crate) use names::Target;
use parking_lot::{Mutex, MutexGuard};

/// Where a guest sees its private folder for temporary files.
pub(crate) const TEMPORARY_FOLDER: &str = "/dexlift-tmp";

const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

#[derive(Debug)]
pub(crate) enum Failure {
    Host(io::Error),
    /// No grant allows it. This says nothing of whether the path exists.
    Withheld {
        path: PathBuf,
        is_write: bool,
    },
    /// It would make a file shorter than its mapping, and a touch of the lost pages would kill the process.
    Mapped,
    /// It is a pipe, a socket or a device, on which a thread could wait where no timeout reaches it.
    Special,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Host(error)
    }
}

impl From<rustix::io::Errno> for Failure {
    fn from(error: rustix::io::Errno) -> Self {
        Self::Host(error.into())
    }
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Lists the grants that every program has. That may open files, so it waits until the guest first names a path.
type Defaults = Box<dyn FnOnce() -> Vec<(PathBuf, Access)> + Send>;

pub(crate) struct Files {
    grants: Mutex<Grants>,
    defaults: Mutex<Option<Defaults>>,
    open: Mutex<descriptors::Table>,
}

impl Files {
    /// Fails, with the path, if one of the `given` grants does not exist.
    pub fn new(given: &[(PathBuf, Access)], defaults: Defaults) -> std::result::Result<Self, String> {
        let mut grants = Grants::new();
        for (path, access) in given {
            grants.add(path, *access).map_err(|error| format!("cannot grant {}: {error}", path.display()))?;
        }
        grants.add_private(TEMPORARY_FOLDER, &[]);
        Ok(Self { grants: Mutex::new(grants), defaults: Mutex::new(Some(defaults)), open: Mutex::default() })
    }

    /// Shows one more private folder at `path`, to which the `aliases` lead too.
    pub fn add_private(&self, path: &str, aliases: &[&str]) {
        self.grants.lock().add_private(path, aliases);
    }

    /// Removes what the guest has written in its private folders.
    pub fn remove_private_folders(&self) {
        self.grants.lock().remove_private_folders();
    }

    pub fn working_folder(&self) -> PathBuf {
        self.grants.lock().working_folder.clone()
    }

    /// The user's home, if a grant lies in it or holds it.
    pub fn home(&self) -> Option<PathBuf> {
        std::env::home_dir().filter(|home| self.grants.lock().touches(home))
    }

    fn grants(&self) -> MutexGuard<'_, Grants> {
        let mut grants = self.grants.lock();
        if let Some(defaults) = self.defaults.lock().take() {
            let devices = DEVICES.map(|path| (Path::new(path).to_owned(), Access::Device));
            // What does not exist needs no grant.
            defaults().into_iter().chain(devices).for_each(|(path, access)| _ = grants.add(&path, access));
        }
        grants
    }

    fn place(&self, path: &[u8], follows: bool, intent: Intent) -> Result<Place> {
        let mut grants = self.grants();
        let resolved = grants.resolve(path, follows, false)?;
        grants.place(&resolved, intent)
    }
}
