//! Owns the linked classes, and finds them by name and by id.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use dexlift_compiler::abi::{Address, MethodRecord};
use dexlift_compiler::bytecode::Type;
use dexlift_compiler::host::{ClassId, MethodId};
use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::{Class, LinkError, Method};
use crate::threads::ThreadHandle;
use crate::vm::Runtime;

/// A method record is followed by the machine address of its [`Method`].
const METHOD_POINTER: Address = size_of::<MethodRecord>() as Address;
pub(super) const METHOD_RECORD_SIZE: u32 = METHOD_POINTER + 8;

#[derive(Default)]
pub(crate) struct ClassTable {
    contents: RwLock<Contents>,
    /// Threads that wait for another to initialize a class.
    pub(super) waiters: Mutex<Vec<ThreadHandle>>,
}

#[derive(Default)]
struct Contents {
    by_name: FxHashMap<Type, Result<ClassId, LinkError>>,
    /// Never shrinks, and no class moves or changes once it is here.
    classes: Vec<Arc<Class>>,
    /// The entry of methods without compiled code; 0 until something is compiled.
    interpreter_entry: usize,
}

impl Runtime {
    #[inline(always)]
    pub fn class(&self, id: ClassId) -> &Class {
        // SAFETY: only `settle` lets an id out, after it has tagged the record with a class that the table keeps.
        unsafe { &*(self.space().class_tag(id) as *const Class) }
    }

    #[inline(always)]
    pub fn method(&self, id: MethodId) -> &Method {
        // SAFETY: as in `class`; the method lies in a class that the table keeps.
        unsafe { &*(self.space().load::<u64>(id.0 + METHOD_POINTER) as *const Method) }
    }

    /// What an earlier attempt to load this name gave.
    pub(super) fn settled(&self, name: &Type) -> Option<Result<&Class, LinkError>> {
        let outcome = self.classes.contents.read().by_name.get(name)?.clone();
        Some(outcome.map(|id| self.class(id)))
    }

    /// The class of this name, if it has been loaded.
    pub fn loaded(&self, name: &Type) -> Option<&Class> {
        self.settled(name)?.ok()
    }

    /// Fixes for good what a name stands for. If another thread was first, its answer holds.
    pub(super) fn settle(
        &self,
        name: &Type,
        link: impl FnOnce() -> Result<Class, LinkError>,
    ) -> Result<&Class, LinkError> {
        let mut contents = self.classes.contents.write();
        if let Some(earlier) = contents.by_name.get(name) {
            return earlier.clone().map(|id| self.class(id));
        }
        let outcome = link().map(|class| {
            let (class, space) = (Arc::new(class), self.space());
            space.set_class_tag(class.id, Arc::as_ptr(&class) as u64);
            for method in &class.methods {
                space.store(method.id.0 + METHOD_POINTER, std::ptr::from_ref(method) as u64);
                space.method_record(method.id).entry.store(contents.interpreter_entry, Ordering::Relaxed);
            }
            let id = class.id;
            contents.classes.push(class);
            id
        });
        contents.by_name.insert(name.clone(), outcome.clone());
        outcome.map(|id| self.class(id))
    }

    /// Gives every method, present and future, an entry for compiled code to call. Done once, before any is compiled.
    pub fn set_interpreter_entry(&self, entry: usize) {
        let mut contents = self.classes.contents.write();
        contents.interpreter_entry = entry;
        for method in contents.classes.iter().flat_map(|class| &class.methods) {
            self.space().method_record(method.id).entry.store(entry, Ordering::Release);
        }
    }

    /// Sends new calls of a method to compiled code, or back to the interpreter.
    pub fn set_compiled_entry(&self, method: &Method, entry: Option<usize>) {
        let fallback = self.classes.contents.read().interpreter_entry;
        method.compiled.store(entry.unwrap_or(0), Ordering::Release);
        self.space().method_record(method.id).entry.store(entry.unwrap_or(fallback), Ordering::Release);
    }
}
