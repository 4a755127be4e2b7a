//! The DEX reader. Opening a file reads its header and the names of its classes; all else is decoded on demand.
//!
//! The checksum and the signature are not compared, since patched and dumped files rarely have them right.

mod class;
mod code;
mod cursor;
mod pool;
#[cfg(test)]
mod tests;
mod value;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cursor::Cursor;

use crate::error::{Place, ReadError};
use crate::limits;
use crate::model::{Class, Type};
use crate::reading::fault::{Fault, Result, bail};

/// The bytes that start a DEX file.
pub(super) const MAGIC: &[u8] = b"dex\n";

const HEADER_SIZE: usize = 0x70;
const FIRST_CONTAINER_VERSION: u32 = 41;

/// A class in a DEX file that has not been decoded.
pub(super) struct ClassDef {
    dex: Arc<Dex>,
    at: usize,
}

impl ClassDef {
    pub fn read(&self) -> std::result::Result<Class, ReadError> {
        self.dex.class(self.at).map_err(|fault| self.dex.file.error(fault))
    }
}

/// Lists the classes of a DEX file, or of all those in a container.
pub(super) fn open(name: &str, bytes: Vec<u8>) -> std::result::Result<Vec<(Type, ClassDef)>, ReadError> {
    let file = Arc::new(File { name: name.to_owned(), bytes, spent: AtomicUsize::new(0) });
    list_classes(&file).map_err(|fault| file.error(fault))
}

fn list_classes(file: &Arc<File>) -> Result<Vec<(Type, ClassDef)>> {
    let mut classes = Vec::new();
    let mut header = Some(0);
    while let Some(start) = header {
        let (dex, next) = Dex::parse(file.clone(), start)?;
        let dex = Arc::new(dex);
        for index in 0..dex.classes.count {
            let mut entry = dex.entry(&dex.classes, index, start)?;
            let at = entry.at;
            file.spend(File::NODE, at)?;
            classes.push((dex.ty(entry.u32()?, at)?, ClassDef { dex: dex.clone(), at }));
        }
        header = next;
    }
    Ok(classes)
}

/// The bytes of a file, which since version 041 can hold several DEX files that share data.
struct File {
    name: String,
    bytes: Vec<u8>,
    /// How many items have been decoded. A character counts as one, and anything larger as [`File::NODE`].
    spent: AtomicUsize,
}

impl File {
    const NODE: usize = 4;

    fn error(&self, fault: Fault) -> ReadError {
        ReadError { file: self.name.clone(), place: Place::Offset(fault.at as u64), message: fault.message }
    }

    /// Counts decoded items against the limit. Many offsets can point at the same data, so a small file could otherwise
    /// decode to a huge amount.
    fn spend(&self, items: usize, at: usize) -> Result<()> {
        let spent = self.spent.fetch_add(items, Ordering::Relaxed) + items;
        limits::DEX_EXPANSION.check(spent.saturating_sub(4 * self.bytes.len())).map_err(|limit| Fault::new(at, limit))
    }
}

/// An array of fixed-size entries.
struct Table {
    what: &'static str,
    start: usize,
    count: u32,
    entry_size: usize,
}

impl Table {
    /// Reads a count and an offset.
    fn parse(cursor: &mut Cursor<'_>, file: &File, what: &'static str, entry_size: usize) -> Result<Self> {
        let at = cursor.at;
        let (count, start) = (cursor.u32()?, cursor.u32()? as usize);
        if count > 0 && start + count as usize * entry_size > file.bytes.len() {
            bail!(at, "the {what} table runs past the end of the file");
        }
        Ok(Self { what, start, count, entry_size })
    }

    fn empty(what: &'static str) -> Self {
        Self { what, start: 0, count: 0, entry_size: 0 }
    }
}

struct Dex {
    file: Arc<File>,
    strings: Table,
    types: Table,
    protos: Table,
    fields: Table,
    methods: Table,
    classes: Table,
    call_sites: Table,
    method_handles: Table,
    caches: pool::Caches,
}

impl Dex {
    /// Reads the header at `start`, and says where the container's next one is.
    fn parse(file: Arc<File>, start: usize) -> Result<(Self, Option<usize>)> {
        let mut header = Cursor::new(&file.bytes, start);
        let version = parse_version(&mut header)?;
        header.take(24)?;
        let (size, _header_size, endian_tag) = (header.u32()? as usize, header.u32()?, header.u32()?);
        if endian_tag != 0x1234_5678 {
            bail!(header.at - 4, "the byte order mark is {endian_tag:#x}, but only little-endian DEX is read");
        }
        if size < HEADER_SIZE || start + size > file.bytes.len() {
            bail!(start + 32, "the header gives a size of {size} bytes, but there are {}", file.bytes.len() - start);
        }
        header.take(8)?;
        let map = header.u32()? as usize;
        let mut table = |what, entry_size| Table::parse(&mut header, &file, what, entry_size);
        let (strings, types, protos) = (table("string", 4)?, table("type", 4)?, table("prototype", 12)?);
        let (fields, methods, classes) = (table("field", 8)?, table("method", 8)?, table("class", 32)?);
        header.take(8)?;
        let end = if version >= FIRST_CONTAINER_VERSION { header.u32()? as usize } else { 0 };
        let (call_sites, method_handles) = parse_map(&file, map)?;
        let caches = pool::Caches::default();
        let dex = Self { file, strings, types, protos, fields, methods, classes, call_sites, method_handles, caches };
        Ok((dex, Some(start + size).filter(|&next| next < end)))
    }

    fn cursor(&self, offset: u32) -> Cursor<'_> {
        Cursor::new(&self.file.bytes, offset as usize)
    }

    /// A cursor at an entry of a table. `from` is where the index was read, for the error if it is out of range.
    fn entry(&self, table: &Table, index: u32, from: usize) -> Result<Cursor<'_>> {
        if index >= table.count {
            bail!(from, "{} index {index} is out of range: the file has {}", table.what, table.count);
        }
        Ok(Cursor::new(&self.file.bytes, table.start + index as usize * table.entry_size))
    }

    /// Reads `count` items. The count comes from the file, so nothing is reserved for it.
    fn list<T>(
        &self,
        count: u32,
        cursor: &mut Cursor<'_>,
        mut item: impl FnMut(&mut Cursor<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| self.file.spend(File::NODE, cursor.at).and_then(|()| item(cursor))).collect()
    }
}

fn parse_version(header: &mut Cursor<'_>) -> Result<u32> {
    let at = header.at;
    let digits = header.take(8)?.strip_prefix(MAGIC).and_then(|rest| rest.strip_suffix(&[0]));
    match digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) {
        Some(version @ 35..=41) => Ok(version),
        Some(version) => bail!(at + 4, "DEX version {version:03} is not supported, only 035 to 041"),
        None => bail!(at, "this is not a DEX header"),
    }
}

/// Finds the call sites and the method handles, which only the map lists.
fn parse_map(file: &File, offset: usize) -> Result<(Table, Table)> {
    let (mut call_sites, mut method_handles) = (Table::empty("call site"), Table::empty("method handle"));
    let mut map = Cursor::new(&file.bytes, offset);
    let count = if offset == 0 { 0 } else { map.u32()? };
    for _ in 0..count {
        file.spend(1, map.at)?;
        match map.u32()? & 0xffff {
            7 => call_sites = Table::parse(&mut map, file, call_sites.what, 4)?,
            8 => method_handles = Table::parse(&mut map, file, method_handles.what, 8)?,
            _ => drop(map.take(8)?),
        }
    }
    Ok((call_sites, method_handles))
}
