//! Strings between Rust and the heap, and the table of interned ones.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{Ordering, fence};

use dexlift_compiler::abi::Address;
use dexlift_compiler::bytecode::JavaString;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Result, Runtime, Thread};
use crate::heap::{Ref, Root, Roots};
use crate::threads::{Mutator, OutOfMemory};

/// No safepoint is reached while this is locked.
#[derive(Default)]
pub(super) struct Interned {
    /// Code refers to these roots for good.
    literals: FxHashMap<JavaString, Root>,
    /// Weak roots of the strings that only `String.intern` has seen, by the hash of their text. A copy of the text
    /// would lie outside the heap and its limit.
    others: FxHashMap<u64, SmallVec<[Root; 1]>>,
    /// How many of those were alive when they were last swept.
    survivors: usize,
    hasher: RandomState,
}

impl Interned {
    fn find_weak(&self, vm: &Runtime, text: &[u16]) -> Option<Ref> {
        let mut candidates = self.others.get(&self.hasher.hash_one(text))?.iter().map(Root::get);
        candidates.find(|&string| !string.is_null() && vm.text_of(string) == text)
    }

    fn add_weak(&mut self, text: &[u16], root: Root) {
        if self.others.len() > 2 * self.survivors + 256 {
            self.others.retain(|_, roots| roots.iter().any(|root| !root.get().is_null()));
            self.survivors = self.others.len();
        }
        let roots = self.others.entry(self.hasher.hash_one(text)).or_default();
        roots.retain(|root| !root.get().is_null());
        roots.push(root);
    }
}

/// The text in a string's array of bytes.
pub(super) fn decode(bytes: &[u8], coder: u8) -> Vec<u16> {
    match coder {
        0 => bytes.iter().map(|&byte| byte.into()).collect(),
        _ => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
    }
}

impl Runtime {
    /// A string whose constructor has not run is empty.
    fn text_of(&self, string: Ref) -> Vec<u16> {
        let (known, space) = (self.known(), self.space());
        match space.field(string, known.value) {
            Ref::NULL => Vec::new(),
            value => decode(&space.to_vec(value), space.field(string, known.coder)),
        }
    }

    fn make_string(
        &self,
        mutator: &mut Mutator,
        roots: &mut impl Roots,
        text: &[u16],
    ) -> std::result::Result<Ref, OutOfMemory> {
        let (known, space) = (self.known(), self.space());
        let is_wide = text.iter().any(|&unit| unit > 0xff);
        let bytes: Vec<u8> = match is_wide {
            true => text.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
            false => text.iter().map(|&unit| unit as u8).collect(),
        };
        let length = i32::try_from(bytes.len()).map_err(|_| OutOfMemory)?;
        let mut value = mutator.new_array(known.bytes, length as u32, roots)?;
        space.write_elements(value, 0, &bytes);
        let string = mutator.new_instance(known.string, &mut (roots, &mut value))?;
        space.set_field(string, known.value, value);
        space.set_field(string, known.coder, u8::from(is_wide));
        fence(Ordering::Release);
        Ok(string)
    }

    /// The address of the root that holds a string literal, made by any thread.
    pub fn make_literal(
        &self,
        mutator: &mut Mutator,
        roots: &mut impl Roots,
        text: &JavaString,
    ) -> std::result::Result<Address, OutOfMemory> {
        if let Some(root) = self.strings.lock().literals.get(text) {
            return Ok(root.address());
        }
        let fresh = self.make_string(mutator, roots, text)?;
        let mut table = self.strings.lock();
        if !table.literals.contains_key(text) {
            let earlier = table.find_weak(self, text);
            table.literals.insert(text.clone(), self.heap.new_root(earlier.unwrap_or(fresh)).ok_or(OutOfMemory)?);
        }
        Ok(table.literals[text].address())
    }
}

impl Thread<'_> {
    pub fn new_string(&mut self, text: &str) -> Result<Ref> {
        self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn new_string_utf16(&mut self, text: &[u16]) -> Result<Ref> {
        self.vm.make_string(&mut self.mutator, &mut self.stack, text).map_err(|_| self.out_of_memory())
    }

    /// The address of the root that holds a string literal.
    pub fn literal(&mut self, text: &JavaString) -> Result<Address> {
        self.vm.make_literal(&mut self.mutator, &mut self.stack, text).map_err(|_| self.out_of_memory())
    }

    pub fn intern(&mut self, string: Ref) -> Result<Ref> {
        let (vm, text) = (self.vm, self.string_utf16(string));
        let mut table = vm.strings.lock();
        if let Some(earlier) = table.literals.get(&text[..]).map(Root::get).or_else(|| table.find_weak(vm, &text)) {
            return Ok(earlier);
        }
        let added = vm.heap.new_weak_root(string).map(|root| table.add_weak(&text, root));
        drop(table);
        added.map(|_| string).ok_or_else(|| self.out_of_memory())
    }

    /// Lone surrogates become replacement characters.
    pub fn string(&self, string: Ref) -> String {
        String::from_utf16_lossy(&self.string_utf16(string))
    }

    pub fn string_utf16(&self, string: Ref) -> Vec<u16> {
        self.vm.text_of(string)
    }
}
