//! Moves values into the guest and out of it. Compiled code trusts types, so all that goes in is checked here.

use std::sync::Arc;

use dexlift_compiler::abi::elements_offset;
use dexlift_compiler::bytecode::{Storage, Type};

use super::value::Held;
use super::{Object, Value};
use crate::classes::{Class, OBJECT};
use crate::heap::Ref;
use crate::vm::{Thread, Thrown, Value as Guest};

/// Each primitive's descriptor, with the class that boxes it.
const BOXES: [(Storage, &str, &str); 8] = [
    (Storage::Boolean, "Z", "Ljava/lang/Boolean;"),
    (Storage::Byte, "B", "Ljava/lang/Byte;"),
    (Storage::Char, "C", "Ljava/lang/Character;"),
    (Storage::Short, "S", "Ljava/lang/Short;"),
    (Storage::Int, "I", "Ljava/lang/Integer;"),
    (Storage::Long, "J", "Ljava/lang/Long;"),
    (Storage::Float, "F", "Ljava/lang/Float;"),
    (Storage::Double, "D", "Ljava/lang/Double;"),
];

/// Arrays can share their parts, so a copy can be far larger than the heap. What does not fit stays a handle.
const COPY_BYTES: usize = 256 << 20;
const COPY_DEPTH: usize = 32;

pub(super) enum Trouble {
    Thrown,
    Mismatch(String),
}

impl From<Thrown> for Trouble {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

fn mismatch(value: &Value, ty: &Type) -> Trouble {
    Trouble::Mismatch(format!("{:.80} is not a value of type {}", format!("{value:?}"), ty.java_name()))
}

/// The values as the guest has them. They are stale after the next safepoint.
pub(super) fn all_to_guest<'a>(
    thread: &mut Thread<'_>,
    values: impl Iterator<Item = (&'a Value, &'a Type)>,
) -> Result<Vec<Guest>, Trouble> {
    let mut converted = Vec::new();
    for (value, ty) in values {
        let guest = to_guest(thread, value, ty)?;
        converted.push((guest, if let Guest::Ref(object) = guest { Some(thread.root(object)) } else { None }));
    }
    Ok(converted.into_iter().map(|(guest, local)| local.map_or(guest, |local| Guest::Ref(thread.get(local)))).collect())
}

pub(super) fn to_guest(thread: &mut Thread<'_>, value: &Value, ty: &Type) -> Result<Guest, Trouble> {
    match ty.storage() {
        None => Ok(Guest::Void),
        Some(Storage::Reference) => reference(thread, value, ty).map(Guest::Ref),
        Some(storage) => primitive(value, storage).ok_or_else(|| mismatch(value, ty)),
    }
}

fn primitive(value: &Value, storage: Storage) -> Option<Guest> {
    Some(match (storage, value) {
        (Storage::Boolean, &Value::Boolean(value)) => Guest::Int(value.into()),
        (Storage::Byte, _) => Guest::Int(i8::try_from(value.as_integer()?).ok()?.into()),
        (Storage::Char, _) => Guest::Int(u16::try_from(value.as_integer()?).ok()?.into()),
        (Storage::Short, _) => Guest::Int(i16::try_from(value.as_integer()?).ok()?.into()),
        (Storage::Int, _) => Guest::Int(value.as_integer()?.try_into().ok()?),
        (Storage::Long, _) => Guest::Long(value.as_integer()?),
        (Storage::Float, &Value::Float(value)) => Guest::Float(value),
        (Storage::Double, &Value::Float(value)) => Guest::Double(value.into()),
        (Storage::Double, &Value::Double(value)) => Guest::Double(value),
        _ => return None,
    })
}

fn reference(thread: &mut Thread<'_>, value: &Value, ty: &Type) -> Result<Ref, Trouble> {
    let object = match value {
        Value::Null => return Ok(Ref::NULL),
        Value::String(text) => thread.new_string(text)?,
        Value::Utf16(units) => thread.new_string_utf16(units)?,
        Value::Bytes(bytes) => thread.new_array_of(bytes)?,
        Value::Array(items) => array(thread, items, &ty.component().unwrap_or_else(|| Type::new(OBJECT)))?,
        Value::Object(object) => held(thread, object)?,
        _ => boxed(thread, value, ty)?,
    };
    let wanted = thread.vm.load(ty).map_err(|error| thread.raise(&error))?;
    if thread.vm.is_subtype(thread.class_of(object), wanted) { Ok(object) } else { Err(mismatch(value, ty)) }
}

pub(super) fn held(thread: &Thread<'_>, object: &Object) -> Result<Ref, Trouble> {
    match object.0.heap.as_ptr() == Arc::as_ptr(&thread.vm.heap) {
        true => Ok(object.0.root.get()),
        false => Err(Trouble::Mismatch(format!("{object:?} belongs to another VM"))),
    }
}

fn boxed(thread: &mut Thread<'_>, value: &Value, ty: &Type) -> Result<Ref, Trouble> {
    let own = match value {
        Value::Boolean(_) => Storage::Boolean,
        Value::Byte(_) => Storage::Byte,
        Value::Char(_) => Storage::Char,
        Value::Short(_) => Storage::Short,
        Value::Int(_) => Storage::Int,
        Value::Long(_) => Storage::Long,
        Value::Float(_) => Storage::Float,
        Value::Double(_) => Storage::Double,
        _ => return Err(mismatch(value, ty)),
    };
    let (storage, letter, class) = *BOXES.iter().find(|row| row.2 == ty.descriptor()).unwrap_or(&BOXES[own as usize]);
    let bare = primitive(value, storage).ok_or_else(|| mismatch(value, ty))?;
    Ok(thread.call(&format!("{}.valueOf({letter}){class}", &class[1..class.len() - 1]), &[bare])?.object())
}

fn array(thread: &mut Thread<'_>, items: &[Value], element: &Type) -> Result<Ref, Trouble> {
    let class = thread.class(element.array().descriptor())?;
    let array = thread.new_array(class, items.len().try_into().unwrap_or(i32::MAX))?;
    let local = thread.root(array);
    for (index, item) in (0..).zip(items) {
        match (to_guest(thread, item, element)?, element.storage()) {
            (Guest::Ref(item), _) => thread.space().set_element(thread.get(local), index, item),
            (item, Some(storage)) => {
                thread.space().store_bits(cell(thread.get(local), index, storage), storage, item.bits(), false)
            }
            (_, None) => {}
        }
    }
    Ok(thread.mutator.pop_local(local))
}

fn cell(array: Ref, index: u32, storage: Storage) -> u32 {
    array.0 + elements_offset(storage) + index * storage.size()
}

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
        let (space, descriptor) = (self.thread.space(), class.name.descriptor());
        if let Some(field) = class.field("value") {
            if BOXES.iter().any(|row| row.2 == descriptor) {
                return self.load(object.0 + field.offset, field.storage).map(Some);
            }
            if descriptor == "Ljava/lang/String;" {
                let fits = self.afford(2 * space.length(space.field(object, field.offset)) as usize);
                return Ok(fits.then(|| Value::from_utf16(self.thread.string_utf16(object))));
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
        let items: Result<_, _> = (0..length).map(|index| self.load(cell(object, index, storage), storage)).collect();
        self.open.pop();
        Ok(Some(Value::Array(items?)))
    }
}
