//! The `lib/modules` file of a JDK, in the format that the JDK calls jimage.
//!
//! ```text
//! header     seven 32-bit words, in the byte order of the JDK's machine
//! redirects  a word for each slot: a perfect hash table over the names of the files
//! offsets    a word for each slot: where its location starts
//! locations  for each file, the parts of its name and the place of its contents
//! strings    the parts of names, each ended by a zero
//! contents
//! ```
//!
//! All before the contents is the index, about 1% of the image. It is read at once, and each file when it is asked for.
//! Mapping the image would need `unsafe`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::limits;

const MAGIC: u32 = 0xcafe_dada;
const MAJOR_VERSION: u32 = 1;
const HEADER_SIZE: usize = 28;
/// The multiplier of the FNV-1 hash, which is also its first seed here.
const HASH_PRIME: u32 = 0x0100_0193;
/// The header of a compressed file: a magic word, two 64-bit sizes, two offsets of strings and a flag.
const COMPRESSION_HEADER_SIZE: usize = 29;

pub(super) struct Image {
    file: Mutex<File>,
    /// The redirects, offsets, locations and strings.
    index: Vec<u8>,
    slots: usize,
    strings_start: usize,
}

/// A file in the image. Its full name is `/module/parent/base.extension`.
pub(super) struct Location<'a> {
    pub module: &'a str,
    pub parent: &'a str,
    pub base: &'a str,
    pub extension: &'a str,
    offset: u64,
    /// Zero if the file is not compressed.
    compressed_size: u64,
    size: u64,
}

impl Image {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let header = read_exactly(&mut file, HEADER_SIZE as u64)?;
        let [magic, version, _flags, _files, slots, locations_size, strings_size] =
            std::array::from_fn(|index| word(&header, index));
        if magic != MAGIC || version >> 16 != MAJOR_VERSION || slots == 0 {
            return Err(io::Error::other("this is not a module image of a known version for this machine"));
        }
        let strings_start = 8 * u64::from(slots) + u64::from(locations_size);
        let index = read_exactly(&mut file, strings_start + u64::from(strings_size))?;
        Ok(Self { file: Mutex::new(file), index, slots: slots as usize, strings_start: strings_start as usize })
    }

    /// The contents of a module's file, if it has one at this path.
    pub fn read(&self, module: &str, path: &str) -> io::Result<Option<Vec<u8>>> {
        let location = self.find(&format!("/{module}/{path}"))?;
        let location = location.filter(|location| location.module == module && location.has_path(path));
        location.map(|location| self.contents(&location)).transpose()
    }

    /// The modules that have files in a package. Its entry has two words for each module with such a folder: whether
    /// that holds only other folders, and the module's name.
    pub fn modules_with(&self, package: &str) -> io::Result<Vec<&str>> {
        let name = format!("/packages/{package}");
        let Some(location) = self.find(&name)?.filter(|it| it.module == "packages" && it.base == package) else {
            return Ok(Vec::new());
        };
        let entries = self.contents(&location)?;
        let with_files = entries.as_chunks::<8>().0.iter().filter(|entry| word(*entry, 0) == 0);
        Ok(with_files.filter_map(|entry| self.string(word(entry, 1).into())).collect())
    }

    /// The entry `/modules` has a word for each: where its location starts.
    pub fn module_names(&self) -> io::Result<Vec<&str>> {
        let Some(location) = self.find("/modules")? else { return Ok(Vec::new()) };
        let starts = self.contents(&location)?;
        starts.as_chunks::<4>().0.iter().map(|start| Ok(self.location_at(word(start, 0))?.base)).collect()
    }

    /// The only location that can have this name.
    fn find(&self, name: &str) -> io::Result<Option<Location<'_>>> {
        let hash = |seed| name.bytes().fold(seed, |hash: u32, byte| hash.wrapping_mul(HASH_PRIME) ^ u32::from(byte));
        let slot_for = |seed| (hash(seed) & 0x7fff_ffff) as usize % self.slots;
        // A redirect is the slot itself if no names collide there, and else a seed that tells them apart.
        let slot = match word(&self.index, slot_for(HASH_PRIME)) as i32 {
            0 => return Ok(None),
            complement @ ..0 => !complement as usize,
            seed => slot_for(seed as u32),
        };
        self.location(slot).map(Some)
    }

    pub fn locations(&self) -> impl Iterator<Item = io::Result<Location<'_>>> {
        (0..self.slots).map(|slot| self.location(slot))
    }

    fn location(&self, slot: usize) -> io::Result<Location<'_>> {
        self.location_at(if slot < self.slots { word(&self.index, self.slots + slot) } else { u32::MAX })
    }

    fn location_at(&self, start: u32) -> io::Result<Location<'_>> {
        let decode = || {
            let [_, module, parent, base, extension, offset, compressed_size, size] =
                attributes(self.index.get(8 * self.slots..self.strings_start)?.get(start as usize..)?)?;
            Some(Location {
                module: self.string(module)?,
                parent: self.string(parent)?,
                base: self.string(base)?,
                extension: self.string(extension)?,
                offset,
                compressed_size,
                size,
            })
        };
        decode().ok_or_else(|| io::Error::other("the index of the module image is damaged"))
    }

    fn string(&self, offset: u64) -> Option<&str> {
        let rest = self.index[self.strings_start..].get(offset as usize..)?;
        std::ffi::CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
    }

    fn contents(&self, location: &Location) -> io::Result<Vec<u8>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(location.offset.saturating_add((HEADER_SIZE + self.index.len()) as u64)))?;
        if location.compressed_size == 0 {
            return read_exactly(&mut file, location.size);
        }
        let packed = read_exactly(&mut file, location.compressed_size)?;
        let stream = packed.get(COMPRESSION_HEADER_SIZE..).unwrap_or_default();
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stream, limits::ENTRY_SIZE.most).ok();
        bytes
            .filter(|bytes| bytes.len() as u64 == location.size)
            .ok_or_else(|| io::Error::other("the module image is damaged, or compressed with something other than zip"))
    }
}

impl Location<'_> {
    fn has_path(&self, path: &str) -> bool {
        let slash = if self.parent.is_empty() { "" } else { "/" };
        let dot = if self.extension.is_empty() { "" } else { "." };
        [self.parent, slash, self.base, dot, self.extension].into_iter().try_fold(path, str::strip_prefix) == Some("")
    }
}

/// The values of a location, by kind. Each is a byte with its kind and length, then a big-endian number.
fn attributes(mut bytes: &[u8]) -> Option<[u64; 8]> {
    let mut values = [0; 8];
    loop {
        let (&tag, rest) = bytes.split_first()?;
        let (kind, length) = (usize::from(tag >> 3), usize::from(tag & 7) + 1);
        if kind == 0 {
            return Some(values);
        }
        let (number, rest) = rest.split_at_checked(length)?;
        if let Some(value) = values.get_mut(kind) {
            *value = number.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
        }
        bytes = rest;
    }
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_ne_bytes(bytes.as_chunks().0[index])
}

fn read_exactly(file: &mut File, size: u64) -> io::Result<Vec<u8>> {
    limits::ENTRY_SIZE.check(size.try_into().unwrap_or(usize::MAX)).map_err(io::Error::other)?;
    let mut bytes = vec![0; size as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
