//! A place where a file is found by its path: what Java calls an entry of the class path.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::files;
use crate::classfile;
use crate::error::ReadError;
use crate::model::{Class, Type};

const VERSIONS: &str = "META-INF/versions/";
/// The JDK ignores the folders of a multi-release JAR for releases before this one.
const FIRST_VERSION: u32 = 8;

#[derive(Clone)]
pub(super) struct Root {
    contents: Contents,
    /// Its canonical path, if it is a whole file or folder. It tells when two roots are the same.
    pub identity: Option<PathBuf>,
}

#[derive(Clone)]
enum Contents {
    /// The entries below `prefix`. `versions` are those of a multi-release JAR, the latest first.
    Archive { archive: Arc<Archive>, prefix: String, versions: Vec<u32> },
    /// A folder, by its canonical path.
    Folder(PathBuf),
    /// A class file that is an input by itself, at the path that its class's name gives.
    ClassFile { path: String, bytes: Arc<[u8]> },
}

/// A file that a [`Root`] has.
pub(super) enum Found<'a> {
    Entry(&'a Archive, String),
    /// By its canonical path.
    File(PathBuf),
    Bytes(&'a [u8]),
}

impl Root {
    pub fn archive(archive: &Arc<Archive>, is_multi_release: bool, identity: Option<PathBuf>) -> Self {
        let paths = archive.paths().filter(|_| is_multi_release);
        let mut versions: Vec<_> = paths.filter_map(|path| Some(split_version(path)?.0)).collect();
        versions.sort_unstable_by(|a, b| b.cmp(a));
        versions.dedup();
        Self { contents: Contents::Archive { archive: archive.clone(), prefix: String::new(), versions }, identity }
    }

    pub fn inside_archive(archive: &Arc<Archive>, prefix: &str) -> Self {
        let contents = Contents::Archive { archive: archive.clone(), prefix: prefix.to_owned(), versions: Vec::new() };
        Self { contents, identity: None }
    }

    pub fn folder(folder: PathBuf) -> Self {
        Self { identity: Some(folder.clone()), contents: Contents::Folder(folder) }
    }

    pub fn class_file(name: &Type, bytes: Arc<[u8]>) -> Option<Self> {
        Some(Self { contents: Contents::ClassFile { path: name.class_file_path()?, bytes }, identity: None })
    }

    pub fn is_multi_release(&self) -> bool {
        matches!(&self.contents, Contents::Archive { versions, .. } if !versions.is_empty())
    }

    /// The file or folder at `path`, as the Java of this `release` sees it.
    pub fn find(&self, path: &str, release: u32) -> Option<Found<'_>> {
        match &self.contents {
            Contents::Archive { archive, prefix, versions } => {
                let versions = versions.iter().filter(|&&version| version <= release && !path.starts_with("META-INF/"));
                let versioned = versions.map(|version| format!("{VERSIONS}{version}/{path}"));
                let mut paths = versioned.chain([format!("{prefix}{path}"), format!("{prefix}{path}/")]);
                Some(Found::Entry(archive, paths.find(|path| archive.contains(path))?))
            }
            Contents::Folder(folder) => {
                let path = folder.join(visible_below(path)?).canonicalize().ok()?;
                (path.is_file() || path.is_dir()).then_some(Found::File(path))
            }
            Contents::ClassFile { path: own, bytes } => (path == own).then_some(Found::Bytes(bytes)),
        }
    }
}

impl Found<'_> {
    /// The contents. A folder on disk gives the names in it, as on HotSpot.
    pub fn read(&self) -> Result<Vec<u8>, ReadError> {
        match self {
            Self::Entry(archive, path) => archive.read(path),
            Self::Bytes(bytes) => Ok(bytes.to_vec()),
            Self::File(path) if path.is_dir() => {
                let lines = files::children(path)?
                    .into_iter()
                    .filter_map(|child| Some([child.file_name()?.as_encoded_bytes(), b"\n"].concat()));
                Ok(lines.flatten().collect())
            }
            Self::File(path) => files::read_resource(path),
        }
    }

    /// The class in this file. `None` if it is not `name`: such a file is data, as Jython's `Lib/os$py.class` is.
    pub fn read_class(&self, name: &Type) -> Option<Result<Arc<Class>, ReadError>> {
        let (file, bytes) = match self {
            Self::Entry(archive, path) => (archive.entry_name(path), self.read()),
            Self::File(path) => (path.to_string_lossy().into_owned(), files::read_resource(path)),
            Self::Bytes(_) => (name.to_string(), self.read()),
        };
        let class = bytes.and_then(|bytes| classfile::read(&file, bytes.into()));
        class.map(|class| (class.name == *name).then(|| Arc::new(class))).transpose()
    }
}

/// Splits `META-INF/versions/11/a/B.class` into the release and `a/B.class`.
pub(super) fn split_version(path: &str) -> Option<(u32, &str)> {
    let (digits, rest) = path.strip_prefix(VERSIONS)?.split_once('/')?;
    Some((files::plain_number(digits).filter(|&version| version >= FIRST_VERSION)?, rest))
}

/// The path without `.` and `..`. `None` if it leaves the folder that it starts in, or names a hidden file.
fn visible_below(path: &str) -> Option<PathBuf> {
    let mut below = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::Normal(name) if !files::is_hidden(name) => below.push(name),
            Component::ParentDir if below.pop() => {}
            Component::CurDir => {}
            _ => return None,
        }
    }
    Some(below)
}
