//! Strings between Rust and the heap, and the table of interned ones.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{Ordering, fence};

use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::JavaString;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::classes::{Classes, Known, KnownField};
use crate::memory::{Group, Mutator, OutOfMemory, Ref, Root, Roots};

/// The text in a string's array of bytes: Latin-1 if its `coder` is 0, else UTF-16.
pub fn decode(bytes: &[u8], coder: u8) -> Vec<u16> {
    match coder {
        0 => bytes.iter().map(|&byte| byte.into()).collect(),
        _ => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
    }
}

/// A string's bytes and its coder. One whose constructor has not run is empty.
fn stored(classes: &Classes, string: Ref) -> (Vec<u8>, u8) {
    let space = classes.space();
    match space.field(string, classes.offset(KnownField::StringValue)) {
        Ref::NULL => (Vec::new(), 0),
        value => (space.to_vec(value), space.field(string, classes.offset(KnownField::StringCoder))),
    }
}

pub fn text(classes: &Classes, string: Ref) -> Vec<u16> {
    let (bytes, coder) = stored(classes, string);
    decode(&bytes, coder)
}

/// Lone surrogates become U+FFFD.
pub fn to_rust(classes: &Classes, string: Ref) -> String {
    match stored(classes, string) {
        (bytes, 0) if bytes.is_ascii() => String::from_utf8(bytes).unwrap_or_default(),
        (bytes, coder) => String::from_utf16_lossy(&decode(&bytes, coder)),
    }
}

pub fn make(
    classes: &Classes,
    mutator: &mut Mutator,
    roots: &mut impl Roots,
    text: &[u16],
) -> Result<Ref, OutOfMemory> {
    let is_wide = text.iter().any(|&unit| unit > 0xff);
    let bytes: Vec<u8> = match is_wide {
        true => text.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
        false => text.iter().map(|&unit| unit as u8).collect(),
    };
    from_bytes(classes, mutator, roots, &bytes, is_wide)
}

/// A string of Latin-1, or of UTF-16 that does not fit in that.
pub fn from_bytes(
    classes: &Classes,
    mutator: &mut Mutator,
    roots: &mut impl Roots,
    bytes: &[u8],
    is_wide: bool,
) -> Result<Ref, OutOfMemory> {
    let space = classes.space();
    let length = i32::try_from(bytes.len()).map_err(|_| OutOfMemory)?;
    let mut value = mutator.new_array(classes.core(Known::ByteArray).id, length as u32, roots)?;
    space.write_elements(value, 0, bytes);
    let string = mutator.new_instance(classes.core(Known::String).id, &mut (roots, &mut value))?;
    space.set_field(string, classes.offset(KnownField::StringValue), value);
    space.set_field(string, classes.offset(KnownField::StringCoder), u8::from(is_wide));
    fence(Ordering::Release);
    Ok(string)
}

/// The one string for each text that a literal or `String.intern` has asked for.
#[derive(Default)]
pub(crate) struct Interned(Mutex<Table>);

/// No safepoint is reached while this is locked.
#[derive(Default)]
struct Table {
    /// Code refers to these roots for as long as its group lives.
    literals: FxHashMap<Group, FxHashMap<JavaString, Root>>,
    /// Weak roots of the strings that no permanent literal has, by the hash of their text. A copy of the text
    /// would lie outside the heap and its limit.
    weak: FxHashMap<u64, SmallVec<[Root; 1]>>,
    /// How many of those were alive when the dead ones were last removed.
    survivors: usize,
    hasher: RandomState,
}

impl Interned {
    /// The address of the root that holds a string literal for the code of a group.
    pub fn literal(
        &self,
        classes: &Classes,
        mutator: &mut Mutator,
        roots: &mut impl Roots,
        (group, text): (Group, &JavaString),
    ) -> Result<Address, OutOfMemory> {
        if let Some(root) = self.0.lock().literal(group, text) {
            return Ok(root.address());
        }
        let fresh = make(classes, mutator, roots, text)?;
        let mut table = self.0.lock();
        if let Some(root) = table.literal(group, text) {
            return Ok(root.address());
        }
        let root = match group {
            Group::PERMANENT => mutator.heap().new_root(table.find_weak(classes, text).unwrap_or(fresh)),
            _ => mutator.heap().new_group_root(group, table.intern(classes, mutator, text, fresh)?),
        };
        let literals = table.literals.entry(group).or_default();
        Ok(literals.entry(text.clone()).or_insert(root.ok_or(OutOfMemory)?).address())
    }

    pub fn intern(&self, classes: &Classes, mutator: &Mutator, string: Ref) -> Result<Ref, OutOfMemory> {
        self.0.lock().intern(classes, mutator, &text(classes, string), string)
    }

    pub fn forget(&self, dead: &FxHashSet<Group>) {
        self.0.lock().literals.retain(|group, _| !dead.contains(group));
    }
}

impl Table {
    fn literal(&self, group: Group, text: &[u16]) -> Option<&Root> {
        [group, Group::PERMANENT].iter().find_map(|group| self.literals.get(group)?.get(text))
    }

    fn intern(&mut self, classes: &Classes, mutator: &Mutator, text: &[u16], string: Ref) -> Result<Ref, OutOfMemory> {
        if let Some(earlier) =
            self.literal(Group::PERMANENT, text).map(Root::get).or_else(|| self.find_weak(classes, text))
        {
            return Ok(earlier);
        }
        self.add_weak(text, mutator.heap().new_weak_root(string).ok_or(OutOfMemory)?);
        Ok(string)
    }

    fn find_weak(&self, classes: &Classes, wanted: &[u16]) -> Option<Ref> {
        let mut candidates = self.weak.get(&self.hasher.hash_one(wanted))?.iter().map(Root::get);
        candidates.find(|&string| !string.is_null() && text(classes, string) == wanted)
    }

    fn add_weak(&mut self, text: &[u16], root: Root) {
        if self.weak.len() > 2 * self.survivors + 256 {
            self.weak.retain(|_, roots| roots.iter().any(|root| !root.get().is_null()));
            self.survivors = self.weak.len();
        }
        let roots = self.weak.entry(self.hasher.hash_one(text)).or_default();
        roots.retain(|root| !root.get().is_null());
        roots.push(root);
    }
}
