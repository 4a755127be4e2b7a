//! Owns the linked classes, finds them by id, and frees those of dead loaders.
//!
//! An id is the address of a record in the guest's space. The record holds the class's *number*, which is an index into
//! the table here, and never a pointer: a wrong id finds the wrong class or panics, and cannot reach the host's memory.

use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use dexlift_compiler::abi::{Address, MethodRecord, PRIMARY_SUPERS};
use dexlift_compiler::bytecode::Type;
use dexlift_compiler::codegen::{CodeBlock, InstalledStubs};
use dexlift_compiler::host::{ClassId, MethodId};
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};

use super::loaders::Namespaces;
use super::{Class, Classes, LinkError, Loader, Method};
use crate::memory::Group;

/// A method's record is followed by its class's number, and by its index among that class's methods.
const METHOD_PLACE: Address = size_of::<MethodRecord>() as Address;
pub(super) const METHOD_RECORD_SIZE: u32 = METHOD_PLACE + 8;

/// The table has this many chunks of this many classes. The space for records runs out first.
const CHUNK: usize = 512;

/// Classes lie outside the heap, and would never cause the collection that frees them. One is due when guests' loaders
/// have twice as many as survived the last, and this many more.
const UNCHECKED_CLASSES: usize = 2000;

type Chunk = [AtomicPtr<Class>; CHUNK];

pub(super) struct Table {
    /// Each slot is null, or owns a boxed class. Classes never move, so they are read with no lock.
    by_number: Box<[OnceLock<Box<Chunk>>; CHUNK]>,
    pub index: RwLock<Index>,
    /// The internal packages of the library that a loader's classes may use. Linking asks while `index` is locked.
    pub exports: Mutex<FxHashMap<Loader, FxHashSet<String>>>,
}

#[derive(Default)]
pub(super) struct Index {
    pub names: Namespaces,
    /// Numbers from here on have never been used.
    next_number: u32,
    free_numbers: Vec<u32>,
    guest_classes: usize,
    survivors: usize,
    /// The entry of methods without compiled code; 0 until something is compiled.
    interpreter_entry: usize,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            by_number: Box::new([const { OnceLock::new() }; CHUNK]),
            index: RwLock::default(),
            exports: Mutex::default(),
        }
    }
}

impl Table {
    #[inline(always)]
    fn get(&self, number: u32) -> Option<&Class> {
        let slot = &self.by_number[number as usize / CHUNK % CHUNK].get()?[number as usize % CHUNK];
        // SAFETY: the slot owns the class, until `unload` frees it when nothing refers to it.
        unsafe { slot.load(Ordering::Acquire).as_ref() }
    }

    fn slots(&self) -> impl Iterator<Item = &AtomicPtr<Class>> {
        self.by_number.iter().map_while(OnceLock::get).flat_map(|chunk| chunk.iter())
    }

    /// # Safety
    /// Nothing refers to the slot's class, or will.
    unsafe fn free(slot: &AtomicPtr<Class>) {
        let class = slot.swap(ptr::null_mut(), Ordering::AcqRel);
        // SAFETY: the pointer came from a box, and the caller's promise.
        drop((!class.is_null()).then(|| unsafe { Box::from_raw(class) }));
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        // SAFETY: each reference to a class borrows the table.
        self.slots().for_each(|slot| unsafe { Self::free(slot) });
    }
}

impl Classes {
    #[inline(always)]
    pub fn class(&self, id: ClassId) -> &Class {
        self.table.get(self.space().class_number(id)).expect("an id stands for a linked class")
    }

    #[inline(always)]
    pub fn method(&self, id: MethodId) -> &Method {
        let place: u64 = self.space().load(id.0.wrapping_add(METHOD_PLACE));
        &self.table.get(place as u32).expect("an id stands for a linked method").methods[(place >> 32) as usize]
    }

    fn all(&self, index: &Index) -> impl Iterator<Item = &Class> {
        (0..index.next_number).filter_map(|number| self.table.get(number))
    }

    /// How many classes are loaded.
    pub fn count(&self) -> usize {
        let index = self.table.index.read();
        index.next_number as usize - index.free_numbers.len()
    }

    /// What came of the name in this loader, if anything has.
    pub(super) fn defined(&self, loader: Loader, name: &Type) -> Option<Result<&Class, LinkError>> {
        let outcome = self.table.index.read().names.get(loader, name)?.clone();
        Some(outcome.map(|id| self.class(id)))
    }

    /// The class that this loader has under a name, with no search.
    pub fn loaded(&self, loader: Loader, name: &Type) -> Option<&Class> {
        self.defined(loader, name)?.ok()
    }

    /// Whether code has been verified on the premise that a loader has no such class.
    pub fn is_missing_for_good(&self, loader: Loader, name: &Type) -> bool {
        self.defined(loader, name).is_some_and(|outcome| outcome.is_err_and(|error| error.is_missing_class()))
    }

    /// Fixes for good what a loader defines under a name. If another thread was first, its answer holds. A guest's loader
    /// may try again after a failure.
    pub(super) fn define_once(
        &self,
        loader: Loader,
        name: &Type,
        link: impl FnOnce() -> Result<Class, LinkError>,
    ) -> Result<&Class, LinkError> {
        let index = &mut *self.table.index.write();
        if let Some(earlier) = index.names.get(loader, name) {
            return earlier.clone().map(|id| self.class(id));
        }
        index.names.check_unbound(loader, name)?;
        let outcome = link().map(|class| self.adopt(index, class));
        if outcome.is_ok() || !loader.is_guest() {
            index.names.insert(self, loader, name, outcome.clone());
        }
        outcome.map(|id| self.class(id))
    }

    fn adopt(&self, index: &mut Index, class: Class) -> ClassId {
        let (id, space) = (class.id, self.space());
        let number = index.free_numbers.pop().unwrap_or(index.next_number);
        index.next_number = index.next_number.max(number + 1);
        index.guest_classes += usize::from(class.loader.is_guest());
        space.set_class_number(id, number);
        for method in &class.methods {
            space.store(method.id.0 + METHOD_PLACE, (method.index as u64) << 32 | u64::from(number));
            space.method_record(method.id).entry.store(index.interpreter_entry, Ordering::Relaxed);
        }
        let new_chunk = || Box::new([const { AtomicPtr::new(ptr::null_mut()) }; CHUNK]);
        let chunk = self.table.by_number[number as usize / CHUNK].get_or_init(new_chunk);
        chunk[number as usize % CHUNK].store(Box::into_raw(Box::new(class)), Ordering::Release);
        id
    }

    /// Whether a full collection should look for dead loaders now. It is said once.
    pub fn is_unloading_due(&self) -> bool {
        let index = &mut *self.table.index.write();
        let is_due = index.guest_classes > 2 * index.survivors + UNCHECKED_CLASSES;
        index.survivors = if is_due { index.guest_classes } else { index.survivors };
        is_due
    }

    /// Frees the classes of dead groups, and clears their ids from the caches and the profiles of the others.
    ///
    /// # Safety
    /// The collector has just found the groups dead, and all threads are still stopped. It has then seen every thread
    /// that may hold a reference to a class, for such a thread holds a root that keeps the class's loader: its running
    /// code, an argument of its native method, or a compilation's pin.
    pub unsafe fn unload(&self, dead: &FxHashSet<Group>) {
        let (index, space) = (&mut *self.table.index.write(), self.space());
        let is_dead = |class: ClassId| class.0 != 0 && dead.contains(&space.group_of(class));
        index.names.forget(dead);
        self.table.exports.lock().retain(|loader, _| !dead.contains(&loader.group()));
        self.taints.lock().retain(|&class, _| !is_dead(class));
        for (slot, number) in self.table.slots().zip(0..) {
            match self.table.get(number) {
                Some(class) if is_dead(class.id) => {
                    // SAFETY: the caller's promise.
                    unsafe { Table::free(slot) };
                    index.free_numbers.push(number);
                    index.guest_classes -= 1;
                }
                Some(class) => {
                    let cached = space.class_record(class.id).supers[PRIMARY_SUPERS..].iter();
                    let stale = cached.filter(|answer| is_dead(ClassId(answer.load(Ordering::Relaxed) & !1)));
                    stale.for_each(|answer| answer.store(0, Ordering::Relaxed));
                    class.methods.iter().filter_map(Method::body).for_each(|body| body.forget_classes(is_dead));
                }
                None => {}
            }
        }
        index.survivors = index.guest_classes;
    }

    /// Gives every method, present and future, an entry for compiled code to call. Done once, before any is compiled.
    pub fn set_interpreter_entry(&self, stubs: &InstalledStubs) {
        let mut index = self.table.index.write();
        index.interpreter_entry = stubs.call_method();
        for method in self.all(&index).flat_map(|class| &class.methods) {
            self.space().method_record(method.id).entry.store(index.interpreter_entry, Ordering::Release);
        }
    }

    /// Sends new calls of a method to compiled code.
    ///
    /// # Safety
    /// The code was compiled for calls of this method. It lives until it has been replaced here, and no frame runs it.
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
