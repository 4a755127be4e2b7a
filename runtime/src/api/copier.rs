//! Brings values out of the guest, as copies or as handles.

use std::sync::Arc;

use dexlift_compiler::bytecode::Storage;

use super::value::Held;
use super::{Object, Value};
use crate::classes::{Class, Known};
use crate::exec::{Thread, Thrown, Value as Guest};
use crate::memory::Ref;
use crate::objects::strings;

/// Arrays can share their parts, so a copy can be far larger than the heap. What does not fit stays a handle.
const COPY_BYTES: usize = 256 << 20;
const COPY_DEPTH: usize = 32;

/// Makes [`Value`]s. It reaches no safepoint until it fails.
pub(super) struct Copier<'t, 'vm> {
    thread: &'t mut Thread<'vm>,
    budget: usize,
    /// The arrays that are being copied.
    open: Vec<Ref>,
}

impl<'t, 'vm> Copier<'t, 'vm> {
    pub fn new(thread: &'t mut Thread<'vm>) -> Self {
        Self { thread, budget: COPY_BYTES, open: Vec::new() }
    }

    /// One that gives a handle for every object.
    pub fn holding(thread: &'t mut Thread<'vm>) -> Self {
        Self { budget: 0, ..Self::new(thread) }
    }

    pub fn value(&mut self, value: Guest, storage: Option<Storage>) -> Result<Value, Thrown> {
        Ok(match (value, storage) {
            (Guest::Void, _) => Value::Void,
            (Guest::Int(value), Some(Storage::Boolean)) => Value::Boolean(value != 0),
            (Guest::Int(value), Some(Storage::Byte)) => Value::Byte(value as i8),
            (Guest::Int(value), Some(Storage::Char)) => Value::Char(value as u16),
            (Guest::Int(value), Some(Storage::Short)) => Value::Short(value as i16),
            (Guest::Int(value), _) => Value::Int(value),
            (Guest::Long(value), _) => Value::Long(value),
            (Guest::Float(value), _) => Value::Float(value),
            (Guest::Double(value), _) => Value::Double(value),
            (Guest::Ref(object), _) => self.object(object)?,
        })
    }

    pub fn object(&mut self, object: Ref) -> Result<Value, Thrown> {
        if object.is_null() {
            return Ok(Value::Null);
        }
        let class = self.thread.class_of(object);
        if self.budget > 0
            && let Some(copy) = self.copy(object, class)?
        {
            return Ok(copy);
        }
        let heap = &self.thread.vm.heap;
        let root = heap.new_root(object).ok_or_else(|| self.thread.out_of_memory())?;
        Ok(Value::Object(Object(Arc::new(Held { root, heap: Arc::downgrade(heap), class: class.java_name() }))))
    }

    fn afford(&mut self, bytes: usize) -> bool {
        self.budget.checked_sub(bytes).map(|rest| self.budget = rest).is_some()
    }

    fn load(&mut self, address: u32, storage: Storage) -> Result<Value, Thrown> {
        let bits = self.thread.space().load_bits(address, storage, false);
        self.value(Guest::from_bits(Some(storage), bits), Some(storage))
    }

    fn copy(&mut self, object: Ref, class: &Class) -> Result<Option<Value>, Thrown> {
        let space = self.thread.space();
        if let Some(field) = class.field("value") {
            if class.known.and_then(Known::unboxed).is_some() {
                return self.load(object.0 + field.offset, field.storage).map(Some);
            }
            if class.is(Known::String) {
                let fits = self.afford(2 * space.length(space.field(object, field.offset)) as usize);
                return Ok(fits.then(|| Value::from_utf16(strings::text(self.thread.classes, object))));
            }
        }
        let Some(storage) = class.element() else { return Ok(None) };
        let length = space.length(object);
        if storage == Storage::Byte {
            return Ok(self.afford(length as usize).then(|| Value::Bytes(space.to_vec(object))));
        }
        if self.open.len() == COPY_DEPTH
            || self.open.contains(&object)
            || !self.afford(length as usize * size_of::<Value>())
        {
            return Ok(None);
        }
        self.open.push(object);
        let items: Result<_, _> = (0..length).map(|index| self.load(object.cell(index, storage), storage)).collect();
        self.open.pop();
        Ok(Some(Value::Array(items?)))
    }
}
