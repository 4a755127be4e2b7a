//! Moves values into the guest. Compiled code trusts types, so all that goes in is checked here.

use std::sync::Arc;

use dexlift_compiler::bytecode::{Storage, Type};

use super::{Object, Value};
use crate::classes::OBJECT;
use crate::heap::Ref;
use crate::vm::{Thread, Thrown, Value as Guest};

/// Each primitive's descriptor, with the class that boxes it.
pub(super) const BOXES: [(Storage, &str, &str); 8] = [
    (Storage::Boolean, "Z", "Ljava/lang/Boolean;"),
    (Storage::Byte, "B", "Ljava/lang/Byte;"),
    (Storage::Char, "C", "Ljava/lang/Character;"),
    (Storage::Short, "S", "Ljava/lang/Short;"),
    (Storage::Int, "I", "Ljava/lang/Integer;"),
    (Storage::Long, "J", "Ljava/lang/Long;"),
    (Storage::Float, "F", "Ljava/lang/Float;"),
    (Storage::Double, "D", "Ljava/lang/Double;"),
];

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
                thread.space().store_bits(thread.get(local).cell(index, storage), storage, item.bits(), false)
            }
            (_, None) => {}
        }
    }
    Ok(thread.mutator.pop_local(local))
}
