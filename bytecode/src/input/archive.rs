//! ZIP archives. Opening one reads only its directory.
//!
//! An archive opens if Android's libziparchive or the JDK's `ZipFile` opens it. Neither compares checksums, nor heeds
//! the flag for encryption, and apps set both wrongly to stop tools that do.

use std::collections::HashMap;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::files::has_extension;
use crate::error::ReadError;
use crate::limits::{self, Limit};

pub(super) struct Archive {
    pub name: String,
    zip: ZipSliceArchive<Vec<u8>>,
    entries: HashMap<String, Entry>,
}

struct Entry {
    location: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    crc: u32,
}

impl Entry {
    fn size(&self) -> usize {
        self.location.uncompressed_size_hint().try_into().unwrap_or(usize::MAX)
    }
}

impl Archive {
    pub fn open(name: &str, bytes: Vec<u8>) -> Result<Self, ReadError> {
        let damaged = |error| ReadError::in_file(name, format_args!("the archive is damaged: {error}"));
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let stated_count = zip.entries_hint() as usize;
        let mut entries = HashMap::new();
        for (index, record) in zip.entries().enumerate() {
            // Android reads as many records as are stated, whatever follows them. The JDK reads on, since the count
            // wraps around in old JARs with more than 65,535 entries.
            if index >= stated_count && (record.is_err() || entries.contains_key("classes.dex")) {
                break;
            }
            let count = stated_count.max(index + 1);
            limits::ARCHIVE_ENTRIES.check(count).map_err(|limit| ReadError::in_file(name, limit))?;
            let record = record.map_err(damaged)?;
            let path = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
            let entry =
                Entry { location: record.wayfinder(), method: record.compression_method(), crc: record.crc32() };
            // Of two entries with one name the JDK takes the last. Android refuses them: they have hidden code.
            let differs = |earlier: &Entry| earlier.crc != entry.crc;
            if has_extension(&path, &["dex"]) && entries.get(&path).is_some_and(differs) {
                return Err(ReadError::in_file(name, format_args!("two different entries are named {path:?}")));
            }
            entries.insert(path, entry);
        }
        Ok(Self { name: name.to_owned(), zip, entries })
    }

    /// The paths of all entries, in no order. That of a folder ends with a slash.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// What messages call an entry.
    pub fn entry_name(&self, path: &str) -> String {
        format!("{}!{path}", self.name)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    /// The sum of the sizes that these entries state.
    pub fn unpacked_size<'a>(&self, paths: impl Iterator<Item = &'a str>) -> usize {
        paths.filter_map(|path| self.entries.get(path)).map(Entry::size).fold(0, usize::saturating_add)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.read_within(path, limits::ENTRY_SIZE)
    }

    pub fn read_within(&self, path: &str, limit: Limit) -> Result<Vec<u8>, ReadError> {
        self.unpack(path, limit).map_err(|message| ReadError::in_file(&self.entry_name(path), message))
    }

    fn unpack(&self, path: &str, limit: Limit) -> Result<Vec<u8>, String> {
        let entry = self.entries.get(path).ok_or("there is no such entry")?;
        limit.check(entry.size()).map_err(|limit| limit.to_string())?;
        let packed = self.zip.get_entry(entry.location).map_err(|error| format!("the entry is damaged: {error}"))?;
        let bytes = match entry.method {
            // Android goes by the unpacked size alone, so the packed size may be wrong.
            CompressionMethod::STORE => {
                let rest = &self.zip.get_ref()[packed.compressed_data_range().0 as usize..];
                rest.get(..entry.size()).map(<[u8]>::to_vec)
            }
            // Android takes every other method for deflate, and some apps rely on that.
            _ => miniz_oxide::inflate::decompress_to_vec_with_limit(packed.data(), entry.size() + 1).ok(),
        };
        bytes.filter(|bytes| bytes.len() == entry.size()).ok_or_else(|| match entry.method {
            CompressionMethod::STORE | CompressionMethod::DEFLATE => {
                "the entry is damaged or encrypted: it does not unpack to its stated size".to_owned()
            }
            method => format!("the compression method {method} is not supported"),
        })
    }
}
