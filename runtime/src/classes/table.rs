//! Owns the linked classes, and finds them by loader and name, and by id.
//!
//! An id is the address of a record in the guest's space. The record holds the class's *number*, which is an index into
//! the table here, and never a pointer: a wrong id finds the wrong class or panics, and cannot reach the host's memory.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use dexlift_compiler::abi::{Address, MethodRecord};
use dexlift_compiler::bytecode::Type;
use dexlift_compiler::codegen::{CodeBlock, InstalledStubs};
use dexlift_compiler::host::{ClassId, MethodId};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::{Class, Classes, LinkError, Loader, Method};

/// A method's record is followed by its class's number, and by its index among that class's methods.
const METHOD_PLACE: Address = size_of::<MethodRecord>() as Address;
pub(super) const METHOD_RECORD_SIZE: u32 = METHOD_PLACE + 8;

/// The table has this many chunks of this many classes. The space for records runs out first.
const CHUNK: usize = 512;

type Chunk<T> = Box<[OnceLock<T>; CHUNK]>;

fn new_chunk<T>() -> Chunk<T> {
    Box::new([const { OnceLock::new() }; CHUNK])
}

pub(super) struct Table {
    /// Classes never move, so they are read with no lock.
    by_number: Chunk<Chunk<Box<Class>>>,
    index: RwLock<Index>,
}

#[derive(Default)]
struct Index {
    /// For each defining loader, what came of each name that it has a definition for.
    by_name: FxHashMap<Loader, FxHashMap<Type, Result<ClassId, LinkError>>>,
    count: u32,
    /// The entry of methods without compiled code; 0 until something is compiled.
    interpreter_entry: usize,
}

impl Default for Table {
    fn default() -> Self {
        Self { by_number: new_chunk(), index: RwLock::default() }
    }
}

impl Table {
    #[inline(always)]
    fn get(&self, number: u32) -> &Class {
        let chunk = self.by_number[number as usize / CHUNK % CHUNK].get();
        chunk.and_then(|chunk| chunk[number as usize % CHUNK].get()).expect("an id stands for a linked class")
    }
}

impl Classes {
    #[inline(always)]
    pub fn class(&self, id: ClassId) -> &Class {
        self.table.get(self.space().class_number(id))
    }

    #[inline(always)]
    pub fn method(&self, id: MethodId) -> &Method {
        let place: u64 = self.space().load(id.0.wrapping_add(METHOD_PLACE));
        &self.table.get(place as u32).methods[(place >> 32) as usize]
    }

    /// What an earlier attempt of this loader to define the name gave.
    pub(super) fn defined(&self, loader: Loader, name: &Type) -> Option<Result<&Class, LinkError>> {
        let outcome = self.table.index.read().by_name.get(&loader)?.get(name)?.clone();
        Some(outcome.map(|id| self.class(id)))
    }

    /// The class that this loader has defined under a name, if it has.
    pub fn loaded(&self, loader: Loader, name: &Type) -> Option<&Class> {
        self.defined(loader, name)?.ok()
    }

    /// Fixes for good what a loader defines under a name. If another thread was first, its answer holds.
    pub(super) fn define_once(
        &self,
        loader: Loader,
        name: &Type,
        link: impl FnOnce() -> Result<Class, LinkError>,
    ) -> Result<&Class, LinkError> {
        let index = &mut *self.table.index.write();
        let names = index.by_name.entry(loader).or_default();
        if let Some(earlier) = names.get(name) {
            return earlier.clone().map(|id| self.class(id));
        }
        let outcome = link().map(|class| {
            let (number, space) = (index.count, self.space());
            index.count += 1;
            space.set_class_number(class.id, number);
            for method in &class.methods {
                space.store(method.id.0 + METHOD_PLACE, (method.index as u64) << 32 | u64::from(number));
                space.method_record(method.id).entry.store(index.interpreter_entry, Ordering::Relaxed);
            }
            let chunk = self.table.by_number[number as usize / CHUNK].get_or_init(new_chunk);
            chunk[number as usize % CHUNK].get_or_init(|| Box::new(class)).id
        });
        names.insert(name.clone(), outcome.clone());
        outcome.map(|id| self.class(id))
    }

    /// Gives every method, present and future, an entry for compiled code to call. Done once, before any is compiled.
    pub fn set_interpreter_entry(&self, stubs: &InstalledStubs) {
        let mut index = self.table.index.write();
        index.interpreter_entry = stubs.call_method();
        for method in (0..index.count).flat_map(|number| &self.table.get(number).methods) {
            self.space().method_record(method.id).entry.store(index.interpreter_entry, Ordering::Release);
        }
    }

    /// Sends new calls of a method to compiled code.
    ///
    /// # Safety
    /// The code was compiled for calls of this method. It lives until it has been replaced here, and no frame runs it.
    #[expect(unsafe_code, reason = "whoever calls the method jumps to this address")]
    pub unsafe fn set_compiled_entry(&self, method: &Method, code: &CodeBlock) {
        method.compiled.store(code.address(), Ordering::Release);
        self.space().method_record(method.id).entry.store(code.address(), Ordering::Release);
    }

    /// Sends new calls of a method back to the interpreter.
    pub fn clear_compiled_entry(&self, method: &Method) {
        method.compiled.store(0, Ordering::Release);
        self.space().method_record(method.id).entry.store(self.table.index.read().interpreter_entry, Ordering::Release);
    }
}
