//! APK, JAR and ZIP files. Opening one reads only its directory.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::file_error;
use crate::{ReadError, Type, limits};

pub(super) struct Archive {
    name: String,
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
        let damaged = |error| file_error(name, format_args!("the archive is damaged: {error}"));
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let mut entries = HashMap::new();
        for (index, record) in zip.entries().enumerate() {
            let count = (index + 1).max(zip.entries_hint() as usize);
            limits::ARCHIVE_ENTRIES.check(count).map_err(|limit| file_error(name, limit))?;
            let record = record.map_err(damaged)?;
            let entry =
                Entry { location: record.wayfinder(), method: record.compression_method(), crc: record.crc32() };
            match entries.entry(String::from_utf8_lossy(record.file_path().as_ref()).into_owned()) {
                Slot::Vacant(slot) => drop(slot.insert(entry)),
                // Tools disagree on which of the two counts, which has been used to hide code.
                Slot::Occupied(slot) if slot.get().crc != entry.crc && is_code(slot.key()) => {
                    return Err(file_error(name, format_args!("two different entries are named {:?}", slot.key())));
                }
                Slot::Occupied(_) => {}
            }
        }
        Ok(Self { name: name.to_owned(), zip, entries })
    }

    /// The entries with classes, in the order in which they count. An app's are `classes.dex`, `classes2.dex` and so
    /// on; whatever else it carries is data.
    pub fn code_paths(&self) -> Result<Vec<&str>, ReadError> {
        let is_app = self.entries.contains_key("classes.dex");
        let paths = self.entries.keys().map(String::as_str);
        let mut paths: Vec<_> =
            paths.filter(|path| if is_app { dex_number(path).is_some() } else { is_code(path) }).collect();
        paths.sort_unstable_by_key(|path| (dex_number(path), *path));
        let size = paths.iter().fold(0, |size: usize, path| size.saturating_add(self.entries[*path].size()));
        limits::ARCHIVE_SIZE.check(size).map_err(|limit| file_error(&self.name, limit))?;
        Ok(paths)
    }

    /// What messages call an entry.
    pub fn entry_name(&self, path: &str) -> String {
        format!("{}!{path}", self.name)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.entries.contains_key(path)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.unpack(path).map_err(|message| file_error(&self.entry_name(path), message))
    }

    fn unpack(&self, path: &str) -> Result<Vec<u8>, String> {
        let entry = self.entries.get(path).ok_or("there is no such entry")?;
        limits::ENTRY_SIZE.check(entry.size()).map_err(|limit| limit.to_string())?;
        let packed =
            self.zip.get_entry(entry.location).map_err(|error| format!("the entry is damaged: {error}"))?.data();
        // Android takes every other method for deflate, and some apps rely on that.
        let bytes = match entry.method {
            CompressionMethod::STORE => Some(packed.to_vec()),
            _ => miniz_oxide::inflate::decompress_to_vec_with_limit(packed, entry.size() + 1).ok(),
        };
        match bytes {
            Some(bytes) if bytes.len() == entry.size() && crc32fast::hash(&bytes) == entry.crc => Ok(bytes),
            Some(_) => Err("the entry is damaged: its size or checksum is not the one in the directory".to_owned()),
            None if entry.method == CompressionMethod::DEFLATE => {
                Err("the entry is damaged or encrypted: it does not unpack to its stated size".to_owned())
            }
            None => Err(format!("the compression method {} is not supported", entry.method)),
        }
    }

    /// The manifest's `Main-Class`.
    pub fn main_class(&self) -> Option<Type> {
        let manifest = self.read("META-INF/MANIFEST.MF").ok()?;
        let manifest = String::from_utf8_lossy(&manifest).replace("\r\n", "\n").replace("\n ", "");
        let mut headers = manifest.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
        let (_, class) = headers.find(|(key, _)| key.eq_ignore_ascii_case("Main-Class"))?;
        Type::parse(&format!("L{};", class.trim().replace('.', "/")))
    }
}

fn is_code(path: &str) -> bool {
    let is_metadata = ["META-INF/", "__MACOSX/"].iter().any(|folder| path.starts_with(folder));
    let has_extension = [".class", ".dex", ".smali"].iter().any(|extension| path.ends_with(extension));
    has_extension && !is_metadata && !path.ends_with(super::MODULE_INFO)
}

fn dex_number(path: &str) -> Option<u32> {
    match path.strip_prefix("classes")?.strip_suffix(".dex")? {
        "" => Some(1),
        digits => digits.parse().ok(),
    }
}
