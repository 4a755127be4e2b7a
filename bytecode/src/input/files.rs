//! Finds input files, and tells their kinds.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::ReadError;
use crate::{dex, limits};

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

    /// The extensions of the archives that are made to hold code.
    const PACKAGES: [&str; 8] = ["apk", "xapk", "apks", "apkm", "aab", "aar", "jar", "war"];

    /// The kind that the extension of a name stands for.
    pub fn of_extension(name: &str) -> Option<Self> {
        let kinds = [(Self::Dex, &["dex"][..]), (Self::ClassFile, &["class"]), (Self::Smali, &["smali"])];
        let mut kinds = kinds.into_iter().chain([(Self::Archive, &Self::PACKAGES[..])]);
        kinds.find(|(_, extensions)| has_extension(name, extensions)).map(|(kind, _)| kind)
    }

    /// The kind of a file in a folder, where most files are no inputs.
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.starts_with(dex::MAGIC) => Some(Self::Dex),
            // Mach-O libraries start with the same number, and then have a small count where the version is.
            [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 0..45, ..] => None,
            [0xca, 0xfe, 0xba, 0xbe, ..] => Some(Self::ClassFile),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Archive),
            // An archive is read from its end, so a script that launches it may come first.
            [b'#', b'!', ..] if has_extension(name, &Self::PACKAGES) => Some(Self::Archive),
            // Passing over a damaged `classes2.dex` would lose part of an app without a word.
            _ if Path::new(name).file_name().is_some_and(|name| name.to_str().and_then(dex_number).is_some()) => {
                Some(Self::Dex)
            }
            _ => has_extension(name, &["smali"]).then_some(Self::Smali),
        }
    }

    /// The kind of a file that the user named, and which therefore should be an input.
    pub fn of_named(name: &str, bytes: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(Self::HEAD)]);
        let is_smali = head.trim_start_matches('\u{feff}').lines().any(|line| line.trim_start().starts_with(".class "));
        let is_launcher = bytes.starts_with(b"#!") || bytes.starts_with(b"MZ");
        let is_archive = is_launcher || has_extension(name, &Self::PACKAGES) || has_extension(name, &["zip"]);
        Self::of(name, bytes).or(is_smali.then_some(Self::Smali)).or(is_archive.then_some(Self::Archive))
    }
}

/// Whether a name ends with a dot and one of these, in any letter case.
pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

/// A number as a tool puts it into a name: with no sign and no leading zero.
pub(super) fn plain_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))
}

/// 1 for `classes.dex`, and 2 for `classes2.dex`. Android never asks for `classes1.dex` or `classes02.dex`.
pub(super) fn dex_number(name: &str) -> Option<u32> {
    match name.strip_prefix("classes")?.strip_suffix(".dex")? {
        "" => Some(1),
        digits => plain_number(digits).filter(|&number| number > 1),
    }
}

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Reads a file, unless its first bytes show that it is of no kind.
pub(super) fn read(
    path: &Path,
    kind_of: fn(&str, &[u8]) -> Option<Kind>,
) -> Result<Option<(Kind, Vec<u8>)>, ReadError> {
    let name = &path.to_string_lossy();
    let failed = |error| ReadError::in_file(name, error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len() as usize;
    let mut bytes = Vec::with_capacity(Kind::HEAD);
    (&file).take(Kind::HEAD as u64).read_to_end(&mut bytes).map_err(failed)?;
    let Some(kind) = kind_of(name, &bytes) else { return Ok(None) };
    limits::FILE_SIZE.check(size).map_err(|limit| ReadError::in_file(name, limit))?;
    bytes.try_reserve_exact(size.saturating_sub(bytes.len())).map_err(|error| ReadError::in_file(name, error))?;
    file.take(limits::FILE_SIZE.most as u64).read_to_end(&mut bytes).map_err(failed)?;
    Ok(Some((kind, bytes)))
}

/// The files below a folder, in a fixed order, without hidden ones.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let (mut files, mut pending, mut seen) = (Vec::new(), vec![folder.to_owned()], HashSet::new());
    while let Some(folder) = pending.pop() {
        let failed = |error| ReadError::in_file(&folder.to_string_lossy(), error);
        // Links can lead in a circle.
        if !seen.insert(folder.canonicalize().map_err(failed)?) {
            continue;
        }
        let (plain, others): (Vec<_>, Vec<_>) = children(&folder)?.into_iter().partition(|path| path.is_file());
        files.extend(plain);
        pending.extend(others.into_iter().rev().filter(|path| path.is_dir()));
    }
    Ok(files)
}

/// What a folder holds, in order of name, without hidden files.
pub(super) fn children(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| ReadError::in_file(&folder.to_string_lossy(), error))?;
    let visible = entries.iter().filter(|entry| !is_hidden(&entry.file_name()));
    let mut paths: Vec<_> = visible.map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

/// Reads a file of any kind.
pub(super) fn read_resource(path: &Path) -> Result<Vec<u8>, ReadError> {
    let name = &path.to_string_lossy();
    let size = fs::metadata(path).map_err(|error| ReadError::in_file(name, error))?.len();
    limits::ENTRY_SIZE.check(size as usize).map_err(|limit| ReadError::in_file(name, limit))?;
    fs::read(path).map_err(|error| ReadError::in_file(name, error))
}
