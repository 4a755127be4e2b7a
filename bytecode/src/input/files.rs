//! Finds input files, and tells their kinds.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::file_error;
use crate::{ReadError, dex, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Dex,
    ClassFile,
    Archive,
    Smali,
}

impl Kind {
    /// How many bytes [`Kind::of`] and [`Kind::of_named`] look at.
    const HEAD: usize = 4096;

    /// The kind of a file that was come across in a folder.
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.starts_with(dex::MAGIC) => Some(Self::Dex),
            // Mach-O libraries start with the same number, and then have a small count where the version is.
            [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..45, ..] => None,
            [0xca, 0xfe, 0xba, 0xbe, ..] => Some(Self::ClassFile),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Archive),
            _ => name.ends_with(".smali").then_some(Self::Smali),
        }
    }

    /// The kind of a file that the user named, and which therefore should be an input.
    pub fn of_named(name: &str, bytes: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(Self::HEAD)]);
        let is_smali = head.trim_start_matches('\u{feff}').lines().any(|line| line.trim_start().starts_with(".class "));
        // An archive is read from its end, so a script may precede it.
        let is_archive = [".apk", ".jar", ".zip"].iter().any(|extension| name.ends_with(extension));
        Self::of(name, bytes).or(is_smali.then_some(Self::Smali)).or(is_archive.then_some(Self::Archive))
    }
}

/// Reads a file, unless its first bytes show that it is of no kind.
pub(super) fn read(
    path: &Path,
    kind_of: fn(&str, &[u8]) -> Option<Kind>,
) -> Result<Option<(Kind, Vec<u8>)>, ReadError> {
    let name = &path.to_string_lossy();
    let failed = |error| file_error(name, error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len() as usize;
    let mut bytes = Vec::with_capacity(Kind::HEAD);
    (&file).take(Kind::HEAD as u64).read_to_end(&mut bytes).map_err(failed)?;
    let Some(kind) = kind_of(name, &bytes) else { return Ok(None) };
    limits::FILE_SIZE.check(size).map_err(|limit| file_error(name, limit))?;
    bytes.try_reserve_exact(size.saturating_sub(bytes.len())).map_err(|error| file_error(name, error))?;
    file.take(limits::FILE_SIZE.most as u64).read_to_end(&mut bytes).map_err(failed)?;
    Ok(Some((kind, bytes)))
}

/// The files below a folder, in a fixed order, without hidden ones.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![folder.to_owned()], HashSet::new());
    while let Some(folder) = pending.pop() {
        let failed = |error| file_error(&folder.to_string_lossy(), error);
        // Links can lead in a circle.
        if !seen.insert(folder.canonicalize().map_err(failed)?) {
            continue;
        }
        let mut entries = fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(failed)?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut paths: Vec<_> = entries.iter().map(fs::DirEntry::path).collect();
        paths.sort();
        let (plain, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_file());
        files.extend(plain);
        pending.extend(others.into_iter().rev().filter(|path| path.is_dir()));
    }
    Ok(files)
}
