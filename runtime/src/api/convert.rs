//! Moves values into the guest. Compiled code trusts types, so all that goes in is checked here.

use std::sync::Arc;

use dexlift_compiler::bytecode::{Storage, Type};

use super::{Error, Object, Value};
use crate::classes::{Known, Loader, Method};
use crate::exec::{Thread, Thrown, Value as Guest};
use crate::memory::Ref;

/// A type, with the loader that knows its name.
pub(super) type Wanted<'a> = (Loader, &'a Type);

pub(super) enum Trouble {
    Thrown,
    Refused(Error),
    Mismatch(String),
}

impl From<Thrown> for Trouble {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

fn mismatch(value: &Value, ty: &Type) -> Trouble {
    Trouble::Mismatch(format!("{:.80} is not a value of type {}", format!("{value:?}"), ty.java_name()))
}

/// The values as the guest has them. They are stale after the next safepoint.
pub(super) fn all_to_guest<'a>(
    thread: &mut Thread<'_>,
    values: impl Iterator<Item = (&'a Value, Wanted<'a>)>,
) -> Result<Vec<Guest>, Trouble> {
    let mut converted = Vec::new();
    for (value, wanted) in values {
        let guest = to_guest(thread, value, wanted)?;
        converted.push((guest, if let Guest::Ref(object) = guest { Some(thread.root(object)) } else { None }));
    }
    Ok(converted.into_iter().map(|(guest, local)| local.map_or(guest, |local| Guest::Ref(thread.get(local)))).collect())
}

pub(super) fn to_guest(thread: &mut Thread<'_>, value: &Value, wanted @ (_, ty): Wanted<'_>) -> Result<Guest, Trouble> {
    match ty.storage() {
        None => Ok(Guest::Void),
        Some(Storage::Reference) => reference(thread, value, wanted).map(Guest::Ref),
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

fn reference(thread: &mut Thread<'_>, value: &Value, (loader, ty): Wanted<'_>) -> Result<Ref, Trouble> {
    let object = match value {
        Value::Null => return Ok(Ref::NULL),
        Value::String(text) => thread.new_string(text)?,
        Value::Utf16(units) => thread.new_string_utf16(units)?,
        Value::Bytes(bytes) => thread.new_array_of(bytes)?,
        Value::Array(items) => array(thread, items, (loader, &ty.component().unwrap_or_else(|| Known::Object.name())))?,
        Value::Object(object) => held(thread, object)?,
        _ => boxed(thread, value, ty)?,
    };
    let object = thread.root(object);
    let (wanted, object) = (thread.load(loader, ty)?, thread.mutator.pop_local(object));
    if thread.classes.is_subtype(thread.class_of(object), wanted) { Ok(object) } else { Err(mismatch(value, ty)) }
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
    // A number that fits goes into the box that is asked for, whatever its own type.
    let (storage, class) = Known::BOXES[Known::named(ty).and_then(Known::unboxed).unwrap_or(own) as usize];
    let (bare, class) = (primitive(value, storage).ok_or_else(|| mismatch(value, ty))?, thread.classes.core(class));
    let takes_bare = |method: &&Method| method.proto.params.iter().map(Type::storage).eq([Some(storage)]);
    let value_of = class.methods.iter().filter(|method| &*method.name == "valueOf").find(takes_bare);
    Ok(thread.invoke(value_of.expect("each box has a `valueOf`"), &[bare])?.object())
}

fn array(thread: &mut Thread<'_>, items: &[Value], (loader, element): Wanted<'_>) -> Result<Ref, Trouble> {
    let class = thread.load(loader, &element.array())?;
    let array = thread.new_array(class, items.len().try_into().unwrap_or(i32::MAX))?;
    let local = thread.root(array);
    for (index, item) in (0..).zip(items) {
        match (to_guest(thread, item, (loader, element))?, element.storage()) {
            (Guest::Ref(item), _) => thread.space().set_element(thread.get(local), index, item),
            (item, Some(storage)) => {
                thread.space().store_bits(thread.get(local).cell(index, storage), storage, item.bits(), false)
            }
            (_, None) => {}
        }
    }
    Ok(thread.mutator.pop_local(local))
}
